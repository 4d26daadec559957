from analysis.llm.consent import locked_usage
from analysis.llm.prompts import current_version
from tests.baobian.roles import OWNER

_PAGE, _API = "projects/<project_id>/", "api/v1/projects/<project_id>/"
_PATHS = ("llm/", "llm/consent/", "llm/trials/", "llm/trials/<trial_id>/", "failures/", "seat/")
ALLOWED = {start + path: OWNER for start in (_PAGE, _API) for path in _PATHS}


def make_ids(team):
    project = team.project
    return {
        "trial_id": current_version(project, locked_usage(project))
        .trials.create(job=project.job)
        .pk
    }


def valid_requests(team, ids):
    return {f"{_API}seat/": {"method": "lexicon"}}
