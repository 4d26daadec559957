"""What an import shows and asks before it stores anything, and the list of what it left out."""

import csv
import io
import tracemalloc

import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command

from annotation.formats import TransferReport
from annotation.formats.reading import clean_rows
from annotation.kinds import SENTENCE
from annotation.models import Judgment, Project, Resolution
from annotation.models.exchange import ReportPage
from baobian.errors import InputError
from baobian.jobs.progress_bar import follow
from baobian.models import User
from tests.annotation.exchange.helpers import TEXT, as_bytes, counts_in, give, outcome, zipped
from tests.annotation.exchange.test_imports import gold, start, votes
from tests.annotation.exchange.test_inference import labelled, opened
from tests.factories import answer, api, export, make_project, make_user, run_jobs, take

MARKED = {"id": "D1", "target": "屏幕", "phrase": "很清晰", "polarity": 1}


@pytest.fixture
def team(db):
    return make_project(["很好", "很差", "到了"], kind="sentence")


@pytest.fixture
def labels(db, tmp_path, monkeypatch, capfd):
    """Runs the command on a table, and gives what it wrote."""

    def run_here(job, *rest):
        run_jobs()
        job.refresh_from_db()
        follow(job, *rest)

    monkeypatch.setattr("annotation.management.commands.labels.follow", run_here)
    make_user(is_superuser=True)

    def run(content, *arguments):
        (tmp_path / "a.csv").write_bytes(as_bytes(content))
        call_command("labels", tmp_path / "a.csv", *arguments)
        return "".join(capfd.readouterr())

    return run


def page_after(client, reply):
    run_jobs()
    return client.get(reply.url, follow=True)


def previewed(client, team, content, name="a.csv", use="gold"):
    client.force_login(team.organizer)
    body = {"file": ContentFile(as_bytes(content), name), "use": use}
    return page_after(client, client.post(f"/projects/{team.project.pk}/exchange/", body))


def submit(client, page, **body):
    return page_after(client, client.post(page.request["PATH_INFO"], {"use": "gold"} | body))


def listed(user, transfer):
    content = api(user).get(f"/api/v1/transfers/{transfer['id']}/left-out/").getvalue()
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_every_line_that_stays_out_is_listed(team):
    rows = [{"text": f"别的{number}", "label": 1} for number in range(4500)]
    rows += [{"text": "很好", "label": 1}] * 2 + [{"label": 1}, {"text": "到了"}]
    result = give(team, rows)
    lines = [(row["code"], row["file"], int(row["line"])) for row in listed(team.organizer, result)]
    codes = ["unmatched"] * 4500 + [None, "duplicate", "empty", "unlabelled"]
    wanted = [(code, "labels.jsonl", line) for line, code in enumerate(codes, 1) if code]
    assert sorted(lines) == sorted(wanted)
    assert gold(team) == [("D1", "positive", "imported")]


def test_a_confidence_that_is_no_number_is_reported_and_costs_no_answer(team):
    result = give(team, "id,label,confidence\nD1,1,n/a\n", "a.csv")
    assert result["counts"] == {"gold": 1, "numbers": 1}


def test_a_zips_other_files_are_reported_and_a_files_content_tells_its_format(team):
    files = {"a.txt": [{"text": "很好", "label": ["pos"]}], "更多.docx": "?"}
    assert give(team, zipped(files), "a.zip")["counts"] == {"gold": 1, "files": 1}


def test_a_long_list_is_not_kept_in_memory():
    report = TransferReport(lists=True)
    tracemalloc.start()
    for line in range(30_000):
        report.add("unmatched", f"a.csv:{line}")
    count = sum(map(len, report.listing.take_pages()))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (count, peak < 2_500_000) == (30_000, True)


@pytest.mark.parametrize("use", ["gold", "judgments", "suggestions"])
def test_a_preview_stores_nothing_and_counts_what_the_import_then_does(team, use):
    give(team, votes("D1", a="none") + votes("D2", a="none"), use=use)
    stored = Judgment.objects.count(), Resolution.objects.count(), User.objects.count()
    rows = votes("D1", a="none") + votes("D2", a="mixed") + votes("D3", b="none")
    shown = give(team, rows + votes("D9", b="none"), use=use, preview=True)
    assert stored == (Judgment.objects.count(), Resolution.objects.count(), User.objects.count())
    assert "unmatched" in [row["code"] for row in listed(team.organizer, shown)]
    address = f"/api/v1/transfers/{shown['id']}/"
    done = outcome(team.organizer, api(team.organizer).post(address, {}).json())
    assert done["counts"] == counts_in(shown["proposal"])
    assert api(team.organizer).post(address, {}).status_code == 409
    assert not ReportPage.objects.filter(transfer=shown["id"]).exists()


def test_the_page_offers_the_columns_and_reads_again_before_it_imports(team, client):
    page = previewed(client, team, "甲,乙,丙\n很好,1,-1\n很差,-1,1\n")
    assert "Choose it among: 甲, 乙, 丙" in page.text
    assert '<option value="甲">' in page.text
    page = submit(client, page, text_field="甲", label_column="丙")
    assert [row["answer"]["label"] for row in page.context["proposal"]["examples"]] == [
        "negative",
        "positive",
    ]
    page = submit(client, page, text_field="甲", label_column="乙")
    assert ("Check it again" in page.text, gold(team)) == (True, [])
    assert "Items given gold: 2" in submit(client, page, text_field="甲", label_column="乙").text
    assert "nothing was done this time" in submit(client, page, label_column="丙").text
    assert [label for _, label, _ in gold(team)] == ["positive", "negative"]


def test_a_stale_preview_keeps_the_work_done_since(team, client):
    page = previewed(client, team, "text,label\n很好,-1\n")
    for person in team.annotators:
        answer(person, team.project, "positive")
    assert "differ from work already here" in submit(client, page).text
    assert gold(team) == [("D1", "positive", "agreed")]


def test_trying_again_shows_the_error_beside_the_names_that_it_asks_about(team, client):
    rows = [{"id": "D1", "label": "赞"}, {"id": "D2", "label": 1, "polarity": -1}]
    failed = give(team, rows)
    client.force_login(team.organizer)
    page = client.get(client.get(f"/jobs/{failed['job']}/").context["retry_url"])
    assert "line 2: This row&#x27;s label is 1" in page.text


def test_the_layout_can_be_chosen(db):
    team = make_project(['"真"好；很值'], kind="sentence")
    table = '编号|text|label\nD7|"真"好；很值|1\n'.encode("gb18030")
    choices = {"encoding": "gb18030", "separator": "bar", "quoting": "none", "id_column": "-"}
    found = give(team, table, "a.csv", **choices)["table"]
    assert [column["role"] for column in found["columns"]] == [None, "text", "label"]
    assert gold(team) == [("D1", "positive", "imported")]


@pytest.mark.parametrize("kind", ["sentence", "word"])
def test_marks_that_a_project_cannot_hold_keep_the_item_open_until_one_tick(db, client, kind):
    team = make_project([TEXT], kind=kind)
    assert give(team, [MARKED])["counts"] == {"marks": 1, "withheld": 1}
    assert give(team, [MARKED], use="judgments", annotator="a")["counts"]["withheld"] == 1
    assert (export(team, "history"), export(team)) == ([], [])
    page = previewed(client, team, [MARKED], "a.jsonl")
    assert 'name="accepted" value="marks"' in page.text
    submit(client, page, accepted="marks")
    assert len(export(team)) == 1


def test_marks_under_an_unknown_key_are_not_taken_for_none(db):
    team = make_project([TEXT])
    rows = [{"id": "D1", "label": "none", "tuples": [["屏幕", "很清晰"]]}]
    assert (give(team, rows)["counts"]["withheld"], gold(team)) == (1, [])
    assert give(team, rows, ignore="tuples")["counts"]["gold"] == 1


def test_a_tools_number_is_tied_to_an_account_whose_owner_is_not_asked_again(team, client):
    person = team.annotators[0]
    User.objects.filter(pk=person.pk).update(created_by=team.organizer)
    result = [{"type": "choices", "from_name": "c", "value": {"choices": ["positive"]}}]
    tasks = [{"data": {"text": "很好"}, "annotations": [{"completed_by": 7, "result": result}]}]
    assert "only as numbers: 7" in give(team, tasks, use="judgments")["error"]
    assert "only as numbers" in start(team.organizer, tasks, use="judgments").result["error"]
    page = previewed(client, team, tasks, "a.json", "judgments")
    assert f'<option value="{person.username}">' in page.text
    page = submit(client, page, use="judgments", people0=person.username)
    submit(client, page, use="judgments", people0=person.username)
    assert [row["annotator"] for row in export(team, "judgments")] == [person.username]
    assert take(person, team.project)["item"] == "D2"
    assert not User.objects.filter(username="7").exists()


def test_a_student_number_is_a_user_name(team):
    assert give(team, votes("D1", **{"2021001": "none"}), use="judgments")["counts"]["people"] == 1


def test_beside_a_0_for_no_opinion_1_is_asked_about():
    for infer in (True, False):
        with pytest.raises(InputError, match="Map 1 to one of"):
            opened(labelled(0, 1), SENTENCE, mapping={"0": "none"}, infer=infer)
    for given, mapping, wanted in (
        ((0, 1), {"1": "keep"}, ["none", "1"]),
        ((0, 1), {"1": "negative"}, ["none", "negative"]),
        ((0, 1, -1), {}, ["none", "positive", "negative"]),
    ):
        file = opened(labelled(*given), SENTENCE, mapping={"0": "none"} | mapping)
        assert [row.answer.label for row in clean_rows(file)] == wanted


@pytest.mark.parametrize(
    "given",
    [("positive", "negative", "postive"), ("negative", "postive"), ("正面", "负面", "正而")],
)
def test_a_stray_label_is_named_and_kept_only_on_request(given):
    with pytest.raises(InputError, match=f"but not: {given[-1]}"):
        opened(labelled(*given), SENTENCE)
    for choice in ({"own_labels": True}, {"mapping": {given[-1]: "keep"}}):
        assert opened(labelled(*given), SENTENCE, **choice).kind.labels == given
    assert opened(labelled(*given), SENTENCE, mapping={given[-1]: "positive"}).kind == SENTENCE


def test_scoring_names_a_stray_label_of_the_gold(tmp_path, capsys):
    (file := tmp_path / "a.csv").write_text("id,label\n1,positive\n2,negative\n3,postive\n")
    with pytest.raises(CommandError, match=r"line 4: .*postive.*--own-labels"):
        call_command("score", "sentence", file, file)
    call_command("score", "sentence", file, file, "--own-labels")
    assert "3 answered" in capsys.readouterr().out


def test_the_command_reports_an_empty_text_and_goes_on(labels, tmp_path):
    table, report = "label,review\n1,很香\n0,\n0,太咸\n", tmp_path / "report.csv"
    assert '"gold":2' in labels(table, "--map", "0=negative", "--report", report)
    assert "empty,Rows with no text,a.csv,3," in report.read_text()
    assert Project.objects.get().kind == "sentence"


def test_the_command_lists_the_columns_and_the_option(labels):
    table = "帖子,打分\n很香,1\n"
    with pytest.raises(CommandError, match=r"帖子, 打分\. Use --text-column"):
        labels(table)
    with pytest.raises(CommandError, match=r"帖子, 打分\. Use --label-column"):
        labels(table, "--text-column", "帖子")
    assert '"gold":1' in labels(table, "--text-column", "帖子", "--label-column", "打分")
