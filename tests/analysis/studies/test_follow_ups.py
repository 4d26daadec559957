import pytest

from annotation.items import search
from annotation.items.filters import Filters
from annotation.models import Project
from tests.analysis.studies.lab import BLAME, PRAISE, reviews
from tests.factories import make_corpus, make_project, make_user, send, take


@pytest.fixture
def corpus(lab):
    return make_corpus(lab.user, reviews(), "auto")


@pytest.fixture
def people(db):
    return [make_user(), make_user()]


def start(lab, study, people, **body):
    body |= {"name": "项目", "annotators": [each.username for each in people]}
    return Project.objects.get(pk=lab.post(f"studies/{study['id']}/project/", body)["id"])


def test_induced_words_become_a_lexicon(lab, corpus):
    study = lab.study(corpus, family="induce", parameters={"by_domain": True})
    page = lab.submit(f"/corpora/studies/{study['id']}/", {"domain": "酒店"})
    expected = dict.fromkeys(PRAISE, 1) | dict.fromkeys(BLAME, -1)
    assert lab.polarities(page.context["lexicon"].pk) == expected
    url = f"studies/{study['id']}/lexicon/"
    assert lab.polarities(lab.post(url)["id"]) == expected
    assert "no words of that domain" in lab.refusal(url, {"domain": "影视"})
    assert "least_confidence" in lab.refusal(url, {"least_confidence": "nan"})


def test_checked_words_become_a_lexicon_by_majority(lab, corpus, people):
    study = lab.study(corpus, family="induce")
    project = start(lab, study, people, words=4, depth=3, calibration=0)
    words = [row["word"] for row in lab.rows(study)[:4]]
    assert "no settled words" in lab.refusal(f"projects/{project.pk}/lexicon/")
    verdicts = [(-1, -1, 1), (None, None, 1), (1, -1, None), ("void", "void", 1)]
    items = project.items.order_by("position")
    said = {}
    for word, sides in zip(words, verdicts, strict=True):
        keys = [item.key for item in items if item.candidate_word == word]
        said |= dict(zip(keys, sides, strict=True))
    for person in people:
        while held := take(person, project):
            side, span = said[held["item"]], held["candidate"]
            mark = {"word": held["text"][slice(*span)], "word_span": span, "polarity": side}
            send(person, held, "void" if side == "void" else {"words": [mark] if side else []})
    assert f"/projects/{project.pk}/lexicon/" in lab.pages.get("/lexicons/").text
    lexicon = lab.submit(f"/projects/{project.pk}/lexicon/").context["lexicon"]
    assert lab.polarities(lexicon.pk) == {words[0]: -1, words[1]: 0, words[3]: 1}


def test_only_the_right_sources_have_follow_ups(lab, corpus):
    study = lab.study(corpus, method="edit", unit="document")
    assert "word polarity" in lab.refusal(f"studies/{study['id']}/lexicon/")
    body = {"name": "项目", "annotators": [lab.user.username]}
    assert "sentence clusters" in lab.refusal(f"studies/{study['id']}/project/", body)
    team = make_project(["很好"])
    lab.api.force_authenticate(team.organizer)
    assert "word project" in lab.refusal(f"projects/{team.project.pk}/lexicon/")


@pytest.mark.parametrize("shared", [True, False])
def test_varied_sentences_are_calibrated_on_and_the_rest_follow(lab, corpus, people, shared):
    study = lab.study(corpus, method="edit")
    varied = study["summary"]["varied"][:8]
    aside = varied[0].partition("-")[0]
    corpus.documents.filter(key=aside).update(is_excluded=True)
    varied = [key for key in varied if not key.startswith(f"{aside}-")]
    project = start(lab, study, people, kind="emotion", calibration=8, share_duplicates=shared)
    items = list(project.items.order_by("pk"))
    assert [item.key for item in items[: len(varied)]] == varied
    assert [item.position for item in items] == list(range(1, len(items) + 1))
    assert [item.state for item in items[7:9]] == ["calibration", "open"]
    rest = [item.sentence_id for item in items[len(varied) :]]
    assert rest == sorted(rest)
    held = list(project.occurrences.values_list("sentence", flat=True))
    assert len(held) == len(set(held)) == 78
    assert take(people[0], project)["item"] == varied[0]


@pytest.mark.parametrize(("nearby", "leads"), [(1, 100), (1, 3), (12, 100)])
def test_browsing_by_domain_finds_picked_items(lab, corpus, people, monkeypatch, nearby, leads):
    monkeypatch.setattr(search, "NEARBY", nearby)
    monkeypatch.setattr(search, "LEADS", leads)
    study = lab.study(corpus, method="edit")
    form = {"name": "项目", "kind": "triple", "calibration": 10}
    form["annotators"] = [each.username for each in people]
    project = lab.submit(f"/corpora/studies/{study['id']}/project/", form).context["project"]
    finder = search.ItemSearch(lab.user, project, Filters(domain="酒店"))
    wanted = list(finder.everything().order_by("position").values_list("position", flat=True))
    for edge in range(1, 30, 2):
        after = [item.position for item in finder.page(4, after=edge).rows]
        assert after == [place for place in wanted if place > edge][:4]
        if len(earlier := [place for place in wanted if place < edge]) > 4:
            assert [item.position for item in finder.page(4, before=edge).rows] == earlier[-4:]


def test_an_induced_lexicon_fixes_no_polarity_that_depends_on_the_target(lab):
    study = lab.study(make_corpus(lab.user, ["性价比很高，房间也干净"]), family="induce")
    assert {row["word"] for row in lab.rows(study)} == {"高", "干净"}
    assert lab.polarities(lab.post(f"studies/{study['id']}/lexicon/")["id"]) == {"干净": 1}


def test_a_result_records_only_the_lexicons_that_its_method_used(lab):
    contrasts = [f"房间很{good}，但是很{bad}。" for good in PRAISE for bad in BLAME]
    corpus = make_corpus(lab.user, [*reviews(), *contrasts], "auto")
    signs = dict.fromkeys(PRAISE, 1) | dict.fromkeys(BLAME, -1)
    polar = lab.upload("".join(f"{word},{sign}\n" for word, sign in signs.items()))
    thesaurus = lab.upload("Eb30A01= 漂亮 好看\n", "cilin.txt")

    def recorded(method, *chosen):
        return [
            each["id"] for each in lab.study(corpus, method=method, lexicons=chosen)["lexicons"]
        ]

    assert recorded("bsorn") == []
    assert recorded("blend", polar, thesaurus) == [None, polar, thesaurus]
    assert recorded("lsm", polar) == [polar]
    for method, lexicon in [("ansorn", polar), ("plsa", polar), ("edit", thesaurus)]:
        body = {"method": method, "lexicons": [lexicon]}
        assert "cannot use anything in" in lab.refusal(f"corpora/{corpus.pk}/studies/", body)


def test_gold_that_shows_a_word_changing_sides_by_its_target_fixes_neither(lab):
    said = {"性价比高": 1, "质量高": 1, "价格高": -1, "屏幕大": 1}
    team = make_project(list(said), kind="word")
    for person in team.annotators:
        while held := take(person, team.project):
            text = held["text"]
            send(person, held, {"words": [{"word": text[-1], "polarity": said[text]}]})
    lab.api.force_authenticate(team.organizer)
    assert lab.polarities(lab.post(f"projects/{team.project.pk}/lexicon/")["id"]) == {"大": 1}
