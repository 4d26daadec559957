from types import SimpleNamespace

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import OperationalError
from django.urls import reverse

from annotation.exchange import jobs as exchange
from annotation.exchange.targets import documents_in, sentences_in
from annotation.formats import LabelRecord
from annotation.models import Judgment, Project, Suggestion
from annotation.models.exchange import Transfer
from annotation.queue.importing import Importer
from baobian.models import Job, User
from corpus.models import Corpus
from tests.annotation.exchange.helpers import TEXT, download, give, outcome, upload, zipped
from tests.factories import (
    answer,
    api,
    disputes,
    export,
    make_project,
    make_user,
    rule,
    run_jobs,
    send,
    take,
    triple,
)

pytestmark = pytest.mark.django_db


def gold(team):
    return [(row["id"], row["label"], row["basis"]) for row in export(team)]


def votes(key, **labels):
    return [{"id": key, "annotator": name, "label": label} for name, label in labels.items()]


def start(user, content, name="labels.jsonl", **choices):
    result = upload(user, "from-labels", content, name, **choices)
    project = Project.objects.filter(pk=result["project"]).first()
    return SimpleNamespace(organizer=user, project=project, result=result)


@pytest.fixture
def team():
    return make_project(["很好", "很差", "到了"], kind="sentence")


def test_rows_match_by_id_where_the_text_agrees_and_else_by_text(team):
    rows = [
        {"id": "D1", "label": 1},
        {"id": "D1", "text": " 很差", "label": "负面"},
        {"id": "D3", "text": "别的话", "label": "none"},
    ]
    result = give(team, rows)
    assert gold(team) == [("D1", "positive", "imported"), ("D2", "negative", "imported")]
    assert result["report"]["left_out"][0]["first"] == ["labels.jsonl:3"]
    assert take(team.annotators[0], team.project)["item"] == "D3"
    assert give(team, rows)["counts"] == {"known": 2, "unmatched": 1}
    assert "No row matches" in give(team, rows[2:])["error"]


def test_votes_no_longer_move_imported_gold(team):
    held = [take(person, team.project) for person in team.annotators]
    give(team, [{"id": "D1", "label": "mixed"}])
    for person, assignment in zip(team.annotators, held, strict=True):
        assert send(person, assignment, "none").status_code == 200
    assert gold(team) == [("D1", "mixed", "imported")]
    assert len(export(team, "history")) == 2


def test_gold_that_is_here_is_replaced_only_on_request(team):
    for person in team.annotators:
        answer(person, team.project, "positive")
    rows = [{"id": "D1", "label": "mixed"}]
    assert give(team, rows)["counts"] == {"kept": 1}
    assert gold(team) == [("D1", "positive", "agreed")]
    give(team, rows, replace=True)
    assert gold(team) == [("D1", "mixed", "imported")]


def test_rows_that_contradict_each_other_settle_nothing(team):
    result = give(team, votes("D1", a="positive", b="none"))
    assert (result["counts"], gold(team)) == ({"contradicted": 2}, [])


def test_a_bad_last_line_stores_nothing():
    team = make_project([TEXT, "很好"])
    wrong = {"phrase": "很好", "phrase_span": [0, 2], "polarity": 5}
    rows = [{"id": "D1", "label": "none"}, {"id": "D2", "triples": [wrong]}]
    result = give(team, rows, use="judgments", annotator="新人")
    assert result["error"] == "labels.jsonl, line 2: Polarity must be 1 or -1, not “5”."
    assert not Judgment.objects.exists()
    assert not User.objects.filter(username="新人").exists()


def test_peoples_answers_go_through_the_usual_consensus(team):
    rows = votes("D1", a="none", b="none", c="mixed") + votes("D3", a="none")
    rows += votes("D2", a="none", b="mixed", c="mixed")
    assert give(team, rows, use="judgments")["counts"] == {
        "judgments": 7,
        "people": 3,
        "unseated": 1,
    }
    assert gold(team) == [("D1", "none", "agreed"), ("D2", "mixed", "majority")]
    assert answer(team.annotators[0], team.project, "none")["item"] == "D3"
    assert gold(team)[-1] == ("D3", "none", "agreed")
    rows[0]["label"] = "mixed"
    assert give(team, rows, use="judgments")["counts"] == {"known": 6, "kept": 1}
    newcomer = User.objects.get(username="a")
    assert (newcomer.is_active, newcomer.has_usable_password()) == (False, False)
    assert not newcomer.memberships.get().is_active


def test_someone_whose_seat_an_import_takes_loses_no_answer(team):
    held = take(team.annotators[0], team.project)
    give(team, votes("D1", a="none", b="none"), use="judgments")
    assert send(team.annotators[0], held, "mixed").status_code == 200
    assert [row["counted"] for row in export(team, "history")] == [True, True, False]


def test_work_is_never_put_under_an_account_out_of_reach(team):
    other = make_project(["很好"], kind="sentence")
    give(other, votes("D1", theirs="none"), use="judgments")
    admin, own = make_user("Root", is_superuser=True), make_user(created_by=team.organizer)
    for name in ("root", "theirs", other.organizer.username, other.annotators[0].username):
        result = give(team, votes("D1", **{name: "none"}), use="judgments")
        assert f"do not manage these accounts: {name}" in result["error"]
    assert (export(team, "history"), admin.memberships.count()) == ([], 0)
    rows = votes("D1", root="none", **{own.username: "none"})
    give(team, rows, use="judgments", people={"root": "root-old"})
    assert {row["annotator"] for row in export(team, "judgments")} == {"root-old", own.username}


def test_suggestions_are_shown_and_are_no_votes(team):
    rows = [{"id": "D1", "label": "positive", "confidence": 0.8}]
    assert give(team, rows, use="suggestions")["counts"] == {"suggestions": 1}
    assert give(team, rows, use="suggestions")["counts"] == {"known": 1}
    suggestion = take(team.annotators[0], team.project)["suggestion"]
    assert (suggestion, gold(team)) == ({"label": "positive", "confidence": 0.8}, [])


def test_a_documents_marks_go_to_its_sentences():
    text = "屏幕很亮。就是太费电。到了。"
    team = make_project([text, "很好。很快。"], split="auto")
    marks = [triple(text, "屏幕", "很亮", 1), triple(text, "屏幕", "太费电", -1)]
    result = give(team, [{"text": text, "triples": marks}, {"id": "D2", "label": "positive"}])
    assert result["counts"] == {"gold": 2, "far_targets": 1, "withheld": 1, "unplaced": 1}
    assert [row["id"] for row in export(team)] == ["D1-1", "D1-3"]
    give(team, [{"text": text, "triples": marks}], ignore="far_targets")
    assert [row["triples"] for row in export(team)] == [
        marks[:1],
        [triple("就是太费电。", None, "太费电", -1)],
        [],
    ]


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx"])
def test_a_project_moves_with_its_people_gold_and_agreement(format):
    texts = [{"text": "很好", "domain": "数码"}, "一般", "难说", "-_-", "很好", "没人标"]
    team = make_project(texts, kind="sentence", arbiters=1)
    give(team, [{"id": "D1", "label": "mixed", "confidence": 0.7}], use="suggestions")
    give(team, [{"id": "D4", "label": "void", "reason": "garbled"}])
    (first, second), [third] = team.annotators, team.arbiters
    for person, said in (
        (first, ["positive", "none", "none"]),
        (second, ["positive", "mixed", "mixed"]),
        (third, ["mixed", "negative"]),
    ):
        for label in said:
            answer(person, team.project, {"label": label, "note": "=想了很久"})
    rule(third, disputes(third, team.project)[0], "positive")
    before = export(team, "everything")
    assert {row.get("basis") for row in before} == {None, "agreed", "majority", "ruled", "imported"}
    assert any(row.get("suggested") for row in before)
    content, _ = download(team, f"what=everything&as={format}")
    names = {person.username for person in (first, second, third)}
    for person in User.objects.all():  # The new server knows none of them.
        User.objects.filter(pk=person.pk).update(username=f"old-{person.pk}")

    moved = start(
        make_user(is_organizer=True), content, f"a.{format}", kind="sentence", use="stated"
    )
    assert export(moved, "everything") == before
    assert moved.project.items.count() == team.project.items.count()
    inactive = moved.project.members.filter(is_active=False)
    assert dict(inactive.values_list("user__username", "role")) == dict.fromkeys(
        names, "annotator"
    ) | {third.username: "arbiter"}
    counts = give(moved, content, f"a.{format}", use="stated")["counts"]
    assert counts.keys() == {"known", "shared", "unlabelled"}
    assert counts["unlabelled"] == 1


def test_a_labelled_file_becomes_a_project_in_one_step_or_leaves_nothing():
    organizer = make_user(is_organizer=True)
    table = "编号,评论,标签\n007,很好,1\n008,很好,0\n009,没标,\n"
    failed = start(organizer, table, "酒店.csv", kind="sentence").result
    assert (failed["names"], Corpus.objects.count()) == ({"1": "positive", "0": None}, 0)
    address, body = f"/api/v1/transfers/{failed['id']}/", {"mapping": {"0": "negative"}}
    done = outcome(organizer, api(organizer).post(address, body).json())
    team = SimpleNamespace(organizer=organizer, project=Project.objects.get(pk=done["project"]))
    assert gold(team) == [("007", "positive", "imported"), ("008", "negative", "imported")]
    assert (team.project.name, team.project.items.count()) == ("酒店", 3)
    assert api(organizer).post(address, body).status_code == 409


def test_an_answer_file_can_bring_its_texts():
    organizer, key = make_user(is_organizer=True), "2\tANSWER\t0\tDoc1-1\t-1\n"
    assert "contains no texts" in start(organizer, key, "a.txt", kind="sentence").result["error"]
    texts = ContentFile("id,text\nDoc1-1,很差\n".encode(), "texts.csv")
    team = start(organizer, key, "a.txt", kind="sentence", texts=texts)
    assert gold(team) == [("Doc1-1", "negative", "imported")]


def test_an_interrupted_import_goes_on_where_it_stopped(team, monkeypatch):
    monkeypatch.setattr(exchange, "BATCH_SIZE", 1)
    store, calls = Importer.store, []

    def fail_once(importer, plan):
        calls.append(store(importer, plan))
        if len(calls) == 2:
            raise OperationalError

    monkeypatch.setattr(Importer, "store", fail_once)
    with pytest.raises(OperationalError):
        give(team, [row for n in (1, 2, 3) for row in votes(f"D{n}", a="none")], use="judgments")
    Job.objects.filter(state="running").update(state="queued")
    run_jobs()
    assert Transfer.objects.get().report["counts"] == {"people": 1, "judgments": 3}
    assert Judgment.objects.count() == 3


def test_a_failed_imports_file_is_kept_for_a_day(team, clock):
    give(team, [{"id": "D1", "label": "好评如潮"}])
    [(_, stored)] = Transfer.objects.get().uploads.values()
    exchange.delete_old_uploads()
    assert default_storage.exists(stored)
    clock(days=2)
    exchange.delete_old_uploads()
    assert not default_storage.exists(stored)


def test_the_page_asks_what_names_mean_and_then_reports(team, client):
    client.force_login(team.organizer)
    file = ContentFile(zipped({"小王.jsonl": [{"text": "很好", "label": ["赞"]}]}), "a.zip")
    job = client.post(f"/projects/{team.project.pk}/exchange/", {"file": file, "use": "judgments"})
    run_jobs()
    again = client.get(job.url).url
    assert list(client.get(again).context["form"].asked["mapping"].values()) == ["赞"]
    job = client.post(again, {"use": "judgments", "mapping0": "positive", "people0": "wang"})
    run_jobs()
    assert not Judgment.objects.exists()
    job = client.post(client.get(job.url).url, {"use": "judgments"})
    run_jobs()
    assert "Answers added: 1" in client.get(job.url, follow=True).text
    [row] = export(team, "judgments")
    assert (row["annotator"], row["label"], Suggestion.objects.count()) == ("wang", "positive", 0)


def test_the_command_reads_a_brat_folder(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr("annotation.management.commands.labels.follow", lambda *_: run_jobs())
    admin = make_user(is_superuser=True)
    (tmp_path / "x.txt").write_text(TEXT)
    (tmp_path / "x.ann").write_text("T1\tGood 3 5\t清晰\n")
    call_command("labels", tmp_path, "--new", "word", "--use", "gold", "--map", "Good=positive")
    assert '"gold":1' in capfd.readouterr().out
    [row] = export(SimpleNamespace(organizer=admin, project=Project.objects.get()))
    assert row["words"] == [{"word": "清晰", "word_span": [3, 5], "polarity": 1}]


def test_a_sentence_label_is_no_proof_that_it_has_no_opinion_word():
    team = make_project(["很好", "很差", "到了"], kind="word")
    marked = {"id": "D2", "label": -1, "words": [{"word": "差", "polarity": -1}]}
    result = give(team, [{"id": "D1", "label": 1}, marked, {"id": "D3", "label": "none"}])
    assert result["counts"] == {"gold": 2, "no_words": 1}
    assert [(row["id"], len(row["words"])) for row in export(team)] == [("D2", 1), ("D3", 0)]


def test_a_label_that_its_rows_polarity_contradicts_stops_the_import(team):
    rows = [{"id": "D1", "label": 1, "polarity": 1}, {"id": "D2", "label": 1, "polarity": -1}]
    assert "line 2: This row's label is 1 but its polarity is -1" in give(team, rows)["error"]
    assert gold(team) == []


@pytest.mark.parametrize("page", ["projects", "new-project", "import-corpus"])
def test_starting_from_labelled_data_is_offered(client, page):
    client.force_login(make_user(is_organizer=True))
    assert f'href="{reverse("new-from-labels")}"' in client.get(reverse(page)).text


def test_a_short_file_reads_only_the_documents_that_it_may_be_about():
    texts = ["好。屏幕很亮，就是太贵了。", "物流很快。", "包装 太差。", "不错。"]
    team = make_project(texts, "sentence", split="auto")
    rows = [{"text": "包装太差。"}, {"id": "D4-1"}, {"text": texts[0]}, {"text": "没有这一句"}]
    records = [LabelRecord("a", 1, row.get("id", ""), row.get("text", ""), {}) for row in rows]
    assert [each.key for each in sentences_in(team.project, records)] == ["D3-1", "D4-1"]
    assert [each.key for each in documents_in(team.project, records[2:])] == ["D1"]
    give(team, [row | {"label": "none"} for row in rows], use="gold")
    assert [row[0] for row in gold(team)] == ["D1-1", "D1-2", "D3-1", "D4-1"]
