"""Projects with a scheme, from a labelled file and back."""

import json
from types import SimpleNamespace

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command

from annotation.exchange.jobs import delete_old_uploads
from annotation.models import Project, Suggestion
from annotation.models.exchange import Transfer
from corpus.models import Corpus
from tests.annotation.exchange.helpers import TEXT, as_bytes, download, give, outcome, upload
from tests.factories import api, export, make_project, make_user, run_jobs, take, triple

pytestmark = pytest.mark.django_db

FIELDS = ["stars", "code", "tags", "aspects"]
MARK = triple(TEXT, "屏幕", "很清晰", 1) | {"category": "=显示", "valence": 6.25}
ROWS = [
    {
        "id": "007",
        "text": TEXT,
        "triples": [MARK],
        "stars": 4.5,
        "code": "@甲",
        "tags": ["a,b", "c"],
    }
    | {"aspects": {"价格": 1, "服务": 0}, "split": "test", "sentiment": "差", "target": "手机"},
    {"id": "8", "text": TEXT, "triples": [], "stars": 1, "code": None, "tags": [], "aspects": {}}
    | {"split": "train", "sentiment": "好", "target": "电脑", "medium": "weibo"},
]


def start(content, name="a.jsonl", user=None, **choices):
    user = user or make_user(is_organizer=True)
    result = upload(user, "from-labels", content, name, **choices)
    project = Project.objects.filter(pk=result["project"]).first()
    return SimpleNamespace(organizer=user, project=project, result=result)


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx"])
def test_every_type_of_field_and_each_column_comes_back(format):
    rows = [row | {"label": "none" if not row["triples"] else "positive"} for row in ROWS]
    team = start(rows, kind="triple", fields=FIELDS)
    assert export(team) == [row | {"basis": "imported"} for row in rows]
    content, _ = download(team, f"as={format}")
    assert give(team, content, f"a.{format}")["counts"] == {"known": 2, "columns": 3}
    again = start(content, f"a.{format}", kind="triple", fields=FIELDS)
    assert (export(again), again.project.scheme) == (export(team), team.project.scheme)


def test_the_command_names_fields_and_the_label(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr("annotation.management.commands.labels.follow", lambda *_: run_jobs())
    admin, path = make_user(is_superuser=True), tmp_path / "a.csv"
    path.write_text("text,label,立场看法,力度\n很好,旧,支持,3\n很差,旧,存疑,5\n")
    arguments = ["--new", "sentence", "--use", "gold", "--label-column", "立场看法"]
    call_command("labels", path, *arguments, "--preview")
    assert json.loads(capfd.readouterr().out)["scheme"] == {"labels": ["支持", "存疑"]}
    call_command("labels", path, *arguments, "--field", "力度")
    project = Project.objects.get(pk=json.loads(capfd.readouterr().out)["project"])
    row = export(SimpleNamespace(organizer=admin, project=project))[1]
    assert (row["label"], row["力度"], row["corpus_label"]) == ("存疑", 5, "旧")


def test_rows_with_one_text_and_no_ids_stay_apart():
    rows = [
        {"text": "还行", "label": label, "shop": shop} for label, shop in ((1, 1), (1, 2), (-1, 2))
    ]
    back = export(start(rows, kind="sentence"))
    assert [(row["label"][:3], row["shop"]) for row in back] == [("pos", 1), ("pos", 2), ("neg", 2)]


def test_stances_are_matched_by_text_and_target():
    rows = [
        {"id": "1", "text": "早该这样", "target": "限行", "label": "favor"},
        {"id": "1", "text": "早该这样", "target": "涨价", "label": "against"},
    ]
    team = start(rows, kind="stance")
    assert [(r["target"], r["label"]) for r in export(team)] == [
        ("限行", "favor"),
        ("涨价", "against"),
    ]
    other = [
        {"text": "早该这样", "target": "涨价", "label": "neither"},
        {"text": "早该这样", "label": "neither"},
        {"id": "1", "target": "放假", "label": "neither"},
    ]
    assert give(team, other, replace=True)["counts"] == {"gold": 1, "unmatched": 2}
    assert [row["label"] for row in export(team)] == ["favor", "neither"]
    assert [row["target"] for row in export(team, "sentences")] == ["限行", "涨价"]


def test_columns_never_take_the_place_of_an_answer_and_are_not_handed_out():
    columns = {"label": "旧", "corpus_label": "更旧", "note": "注", "round": 2, "polarity": -1}
    team = make_project([{"text": "很好"} | columns, {"text": "没标", "label": 1}], kind="sentence")
    give(team, [{"id": "D1", "label": "positive"}])
    [row] = export(team)
    assert row == {"id": "D1", "text": "很好", "label": "positive", "basis": "imported"} | {
        "corpus_label": "旧",
        "corpus_corpus_label": "更旧",
        "corpus_note": "注",
        "round": 2,
        "polarity": -1,
    }
    assert export(team, "sentences")[1] == {"id": "D2", "text": "没标"}
    moved = start(download(team, "what=everything")[0], kind="sentence", use="stated")
    assert [row["label"] for row in export(moved)] == ["positive"]


def test_a_documents_further_spans_move_into_its_sentences():
    text = "到了。小王说屏幕很亮。"
    team = make_project([text], preset="holder", split="auto")
    give(team, [{"text": text, "triples": [{"phrase": "很亮", "holder": "小王", "polarity": 1}]}])
    [mark] = export(team)[1]["triples"]
    assert (mark["holder_span"], mark["phrase_span"]) == ([0, 2], [5, 7])


def test_a_partial_answer_is_only_a_suggestion():
    team = make_project([TEXT], preset="quadruple")
    rows = [{"id": "D1", "triples": [triple(TEXT, "屏幕", "很清晰", 1)]}]
    for use in ("gold", "judgments"):
        result = give(team, rows, use=use, annotator="新人")
        assert result["counts"] == {"incomplete": 1, "withheld": 1}
    assert give(team, rows, use="suggestions")["counts"] == {"suggestions": 1}
    assert Suggestion.objects.get().answer["triples"][0]["category"] is None
    assert take(team.annotators[0], team.project)["item"] == "D1"


def test_a_whole_row_does_not_stand_in_for_one_that_lost_a_mark():
    team = make_project([TEXT])
    rows = [{"id": "D1", "triples": [MARK]}, {"id": "D1", "triples": []}]
    assert (give(team, rows)["counts"]["contradicted"], export(team)) == (1, [])


def test_a_preview_stores_nothing_and_goes_on_once():
    rows = [{"text": "很贵", "aspects": {"价格": -1}, "stars": 3}]
    team = start(rows, kind="sentence", preview=True)
    proposal, user = team.result["proposal"], team.organizer
    assert (proposal["fields"], proposal["scheme"]["labels"]) == (["aspects"], [])
    assert not Corpus.objects.exists()
    address = f"/api/v1/transfers/{team.result['id']}/"
    done = outcome(user, api(user).post(address, {}, format="json").json())
    assert Project.objects.get(pk=done["project"]).scheme_json == proposal["scheme"]
    assert api(user).post(address, {}, format="json").status_code == 409


def test_a_previews_file_is_kept_for_a_day(clock):
    start([{"text": "好", "label": 1}], kind="sentence", preview=True)
    [(_, stored)] = Transfer.objects.get().uploads.values()
    clock(days=2)
    delete_old_uploads()
    assert not default_storage.exists(stored)


def test_the_page_proposes_a_scheme_and_takes_the_ticked_keys(client):
    client.force_login(make_user(is_organizer=True))
    file = ContentFile(as_bytes([row | {"label": None} for row in ROWS]), "a.jsonl")
    job = client.post("/projects/from-labels/", {"file": file, "kind": "triple", "use": "gold"})
    run_jobs()
    page = client.get(job.url, follow=True)
    assert "A number from 1 to 9" in page.text
    assert not Corpus.objects.exists()
    boxes = {name: key for key, name in page.context["form"].ticks.items()}
    assert "split" not in boxes
    client.post(page.request["PATH_INFO"], {"use": "gold", boxes["stars"]: "on"})
    run_jobs()
    assert [field.name for field in Project.objects.get().scheme.fields] == ["stars"]


def test_the_export_page_says_what_a_format_lacks_of_the_scheme(client):
    team = make_project([TEXT], preset="quadruple")
    client.force_login(team.organizer)
    page = client.get(f"/projects/{team.project.pk}/exchange/")
    lacks = {each["name"]: each["lacks"] for each in page.context["formats"]}
    assert (lacks["csv"], lacks["aste"]) == ("", "Category, Marks without a phrase")


@pytest.mark.parametrize(
    ("meanings", "labels"),
    [
        (["Great", "Awful"], ["Great", "Awful"]),
        (["positive", "negative"], ["positive", "negative"]),
    ],
)
def test_the_page_keeps_a_files_own_labels_or_maps_them(client, meanings, labels):
    client.force_login(user := make_user(is_organizer=True))
    file = ContentFile("text,label\n很好,Great\n很差,Awful\n".encode(), "a.csv")
    job = client.post("/projects/from-labels/", {"file": file, "kind": "sentence", "use": "gold"})
    run_jobs()
    address = client.get(job.url, follow=True).request["PATH_INFO"]
    client.post(address, {"use": "gold", "mapping0": meanings[0], "mapping1": meanings[1]})
    run_jobs()
    team = SimpleNamespace(organizer=user, project=Project.objects.get())
    assert [row["label"] for row in export(team)] == labels


def test_a_third_answer_is_not_seated_where_numbers_agree_within_their_tolerance():
    field = {"name": "x", "type": "number", "min": 1, "max": 9, "tolerance": 1}
    team = make_project(["很好"], kind="sentence", scheme={"labels": [], "fields": [field]})
    rows = [{"id": "D1", "annotator": name, "x": x} for name, x in (("a", 6), ("b", 7), ("c", 1))]
    assert give(team, rows, use="judgments")["counts"]["unseated"] == 1
    assert export(team)[0]["x"] == 6.5


def test_an_export_is_not_mistaken_for_another_tools_file_by_its_columns():
    team = make_project([{"text": "很好", "entities": [], "opinions": ["好"]}], kind="sentence")
    give(team, [{"id": "D1", "label": "positive"}])
    assert export(start(download(team, "as=jsonl")[0], kind="sentence")) == export(team)
