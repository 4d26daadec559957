import pytest

from tests.analysis.studies.lab import Lab


@pytest.fixture
def lab(db):
    return Lab()
