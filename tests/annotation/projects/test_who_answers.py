import pytest

from annotation.models import Assignment
from tests.factories import answer, api, export, make_project, make_user, send, take

pytestmark = pytest.mark.django_db
TEXTS = [f"第{n}台很好" for n in range(4)]


def call(team, path="", method="patch", **body):
    send = getattr(api(team.organizer), method)
    return send(f"/api/v1/projects/{team.project.pk}/{path}", body)


def create(team, people, **settings):
    names = [each.username for each in team.annotators[:people]]
    body = {"name": "新", "corpus": team.project.corpus_id, "kind": "sentence", "annotators": names}
    return api(team.organizer).post("/api/v1/projects/", body | settings)


def test_a_project_takes_the_settings_and_refuses_too_few_people():
    team = make_project(TEXTS, "sentence", annotators=3)
    shown = ("answers", "overlap", "audit_share", "unaided_share")
    assert [create(team, 2).json()[name] for name in shown] == [2, 0.2, 0.1, 0.1]
    chosen = dict(zip(shown, (3, 0.5, 0, 1), strict=True))
    assert create(team, 3, **chosen).json().items() >= chosen.items()
    assert "need 3 annotators, and the project has 2" in create(team, 2, answers=3).json()["detail"]
    assert "set the overlap to 0" in create(team, 1, answers=1).json()["detail"]
    assert create(team, 1, answers=1, overlap=0).status_code == 201
    for wrong in ({"answers": 0}, {"answers": 10}, {"overlap": 20}, {"audit_share": "nan"}):
        assert create(team, 3, **wrong).status_code == 400
    assert call(team, answers=4).status_code == 400


def test_settings_change_only_while_no_gold_depends_on_them():
    team = make_project(TEXTS, "sentence", models=1, audit_share=0)
    held = take(team.annotators[0], team.project)
    assert call(team, answers=1, overlap=0).status_code == 200
    assert not Assignment.objects.filter(state="leased").exists()
    send(team.annotators[0], held, "positive")
    assert [row["basis"] for row in export(team)] == ["single"]
    assert call(team, answers=2).status_code == call(team, overlap=0.5).status_code == 409
    assert call(team, answers=1, audit_share=0.5, unaided_share=0.3).status_code == 200
    answer(team.models[0], team.project, "positive")
    assert "audit share" in call(team, audit_share=0).json()["detail"]


def test_the_settings_page_takes_percentages_and_refuses_a_stale_change(client):
    team = make_project(TEXTS, "sentence", annotators=3)
    client.force_login(team.organizer)
    path = f"/projects/{team.project.pk}/settings/"
    form = client.get(path).context["form"]
    body = {each.name: each.value() for each in form if each.value() not in (None, False)}
    body = {name: value for name, value in body.items() if name != "scheme"}
    assert (body["answers"], body["overlap"]) == (2, "20")
    assert client.post(path, body | {"answers": 3, "unaided_share": "7"}).status_code == 302
    team.project.refresh_from_db()
    assert (team.project.answers, team.project.unaided_share) == (3, 0.07)
    answer(team.annotators[0], team.project, "positive")
    assert "can no longer change" in client.post(path, body).content.decode()
    del body["answers"], body["overlap"]
    assert client.post(path, body).status_code == 302
    team.project.refresh_from_db()
    assert (team.project.answers, team.project.overlap) == (3, 0.2)


def test_a_models_account_is_not_offered_as_an_annotator(client):
    team = make_project(TEXTS, "sentence", models=1)
    client.force_login(team.organizer)
    offered = dict(client.get("/projects/new/").context["form"].fields["annotators"].choices)
    assert set(offered) == {each.username for each in (team.organizer, *team.annotators)}


def test_only_an_account_without_work_or_power_becomes_a_model():
    team, bot = make_project(TEXTS, "sentence"), make_user("bot")

    def give(user, role):
        return call(team, "members/", "post", username=user.username, role=role).status_code

    assert give(bot, "model") == 200
    assert call(team, method="get").json()["models"] == ["bot"]
    assert give(team.organizer, "model") == give(make_user(is_superuser=True), "model") == 400
    for user in (bot, team.annotators[0]):
        answer(user, team.project, "positive")
    assert give(bot, "annotator") == give(team.annotators[0], "model") == 409
    bot.is_superuser = True
    assert api(bot).get(f"/api/v1/projects/{team.project.pk}/disputes/").status_code == 403
