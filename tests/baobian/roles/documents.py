from tests.baobian.roles import OWNER
from tests.factories import api, make_corpus, run_jobs

PAGES = [
    *("", "search/", "duplicates/", "aside/", "subsets/", "subsets/<subset_id>/delete/"),
    *("dictionary/", "settings/", "archive/", "delete/"),
    *("documents/<position>/", "statistics/", "statistics/<project_id>/"),
]
CALLS = [
    *("documents/", "documents/<position>/", "documents/<position>/split/", "search/"),
    *("statistics/", "duplicates/", "duplicates/aside/", "aside/"),
    *("subsets/", "subsets/<subset_id>/", "dictionary/", "settings/", "delete/"),
]
ALLOWED = {
    "api/v1/projects/<project_id>/gold-statistics/": OWNER,
    **{f"corpora/<corpus_id>/{page}": OWNER for page in PAGES},
    **{f"api/v1/corpora/<corpus_id>/{call}": OWNER for call in CALLS},
}


def make_ids(team):
    return {"position": 0, "subset_id": team.project.corpus.subsets.create(name="样本").pk}


def valid_requests(team, ids):
    page, call = "corpora/<corpus_id>/", "api/v1/corpora/<corpus_id>/"
    split = make_corpus(team.organizer, ["很好。很差。"], split="auto")
    client, scans = api(team.organizer), f"/api/v1/corpora/{ids['corpus_id']}/duplicates/"
    client.post(scans)
    run_jobs()
    return {
        f"{page}aside/": {"all_back": ""},
        f"{page}duplicates/": {"all_back": ""},
        f"{call}aside/": {"positions": [0]},
        f"{call}dictionary/": {"words": ["很好"]},
        f"{call}documents/<position>/split/": {"<corpus_id>": split.pk, "join": 3},
        f"{call}duplicates/aside/": {"scan": client.get(scans).json()["scan"]},
        f"{call}search/": {"q": "好"},
        f"{call}subsets/": {"name": "另一样本", "size": 1},
    }
