import pytest

from tests.analysis.learning.helpers import truth
from tests.analysis.studies.lab import Lab
from tests.llm_stand_in import StandIn


@pytest.fixture
def lab(db):
    return Lab()


@pytest.fixture
def llm(db, monkeypatch):
    """The admin's language model, which gives the labels of `learning.helpers`."""
    with StandIn(lambda request: {"label": truth(request.text)}) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr("analysis.methods.llm.client.PAUSES", ())
        yield server
