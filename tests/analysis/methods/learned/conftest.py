import pytest

from analysis.methods.learned import prior, training

STARTS = {}


@pytest.fixture(autouse=True)
def shared_starts(monkeypatch):
    """Loading the lexicon takes longer than learning from toy gold, so plain tasks share it."""

    def prior_for(task):
        if task.texts or task.lexicons or task.dictionary:
            return prior.prior_for(task)
        if (key := (task.kind, task.labels)) not in STARTS:
            STARTS[key] = prior.prior_for(task)
        return STARTS[key]

    monkeypatch.setattr(training, "prior_for", prior_for)
