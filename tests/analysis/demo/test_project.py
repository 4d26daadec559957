import pytest

from analysis.demo.project import build_demo
from annotation.items.verification import find_faults
from annotation.models import Project


@pytest.mark.django_db
def test_the_demo_has_a_quadruple_project_with_work_at_every_stage():
    build_demo()
    project = Project.objects.get(scheme_json__preset="quadruple")
    states = set(project.items.values_list("state", flat=True))
    assert states == {"open", "third", "disputed", "settled"}
    assert not list(find_faults())
