from tests.baobian.roles import ADMIN, MEMBERS, ORGANIZERS, OWNER, SIGNED_IN, another_project

ALLOWED = {
    "projects/<project_id>/log/": OWNER,
    "api/v1/projects/<project_id>/log/": OWNER,
    "log/": ADMIN,
    "api/v1/log/": ADMIN,
    "": SIGNED_IN,
    "projects/new/": ORGANIZERS,
    "projects/preview/": ORGANIZERS,
    "projects/<project_id>/guideline/": OWNER | MEMBERS,
    "projects/<project_id>/guideline/edit/": OWNER,
    "projects/<project_id>/settings/": OWNER,
    "projects/<project_id>/settings/state/": OWNER,
    "projects/<project_id>/settings/grow/": OWNER,
    "projects/<project_id>/settings/pairs/": OWNER,
    "projects/<project_id>/settings/delete/": OWNER,
    "api/v1/projects/": {"GET": SIGNED_IN, "POST": OWNER},
    "api/v1/projects/<project_id>/": OWNER,
    "api/v1/projects/<project_id>/new-documents/": OWNER,
    "api/v1/projects/<project_id>/topics/": OWNER,
    "api/v1/projects/<project_id>/pairs/": OWNER,
    "api/v1/projects/<project_id>/guideline/": {"GET": OWNER | MEMBERS, "POST": OWNER},
    "api/v1/projects/<project_id>/guideline/examples/": OWNER,
}
# Any organizer may create a project, but not on this corpus.
REFUSED_WITH_400 = {"api/v1/projects/": {"other organizer"}}


def valid_requests(team, ids):
    call, names = "api/v1/projects/<project_id>/", [user.username for user in team.annotators]
    new = {"name": "新项目", "corpus": ids["corpus_id"], "kind": "word", "annotators": names}
    topics = [{"id": "1", "query": "很好"}]
    retrieval = another_project(team, "retrieval", topics=topics)
    return {
        "api/v1/projects/": new,
        call: {"name": "新名字"},
        f"{call}guideline/": {"texts": {"en": "Read twice."}, "based_on": 1},
        f"{call}guideline/examples/": {"item": ids["item_id"]},
        f"{call}pairs/": {
            "<project_id>": retrieval.pk,
            "pairs": [{"topic": "1", "document": "D2"}],
        },
    }
