import pytest
from django.core.files.base import ContentFile

from annotation.calibration.services import end_calibration
from annotation.models import Project, Topic
from annotation.pairs import NewTopic, Pair
from annotation.pairs.search import query_terms
from annotation.projects.filling import add_pairs
from annotation.queue import filling
from baobian.jobs.services import error_of
from baobian.models import Job
from corpus.text.tokens import tokenizer_for
from tests.factories import answer, api, make_corpus, make_project, make_user, run_jobs

pytestmark = pytest.mark.django_db

NEWS = [
    {"text": "今天天气不错，午后有人在公园里谈起房产税。随后大家就散了。", "domain": "金融"},
    {"text": "房产税来了。房产税不合理。", "domain": "金融"},
    {"text": "2014年的iPhone很贵。", "domain": "数码"},
    {"text": "ＩＰＨＯＮＥ４的屏幕很清晰。", "domain": "数码"},
    {"text": "房产税来了。房产税不合理。", "domain": "金融"},
]
TOPICS = [NewTopic("1", "房产税"), NewTopic("2", "iPhone 4", "手机")]


def keys(project):
    return list(project.items.order_by("position").values_list("key", flat=True))


def grow(team, texts):
    """Append documents as an import does, with the counts raised last."""
    corpus = team.project.corpus
    for position, text in enumerate(texts, corpus.document_count):
        key = f"D{position + 1}"
        document = corpus.documents.create(position=position, key=key, text=text)
        document.sentences.create(number=1, key=key, start=0, end=len(text))
    corpus.document_count += len(texts)
    corpus.sentence_count += len(texts)
    corpus.save()


def take_in(team):
    return api(team.organizer).post(f"/api/v1/projects/{team.project.pk}/new-documents/")


def test_a_topic_gets_the_whole_documents_that_hold_its_terms_best_first():
    team = make_project(NEWS, "retrieval", split="auto", topics=[*TOPICS, NewTopic("3", "火星")])
    assert keys(team.project) == ["1:D2", "1:D5", "1:D1", "2:D4"]
    item = team.project.items.get(position=1)
    assert (item.text, item.sentence.key, item.topic.key) == (NEWS[1]["text"], "D2-1", "1")
    topics = api(team.organizer).get(f"/api/v1/projects/{team.project.pk}/topics/").json()
    assert [(topic["terms"], topic["domain"], topic["is_unfound"]) for topic in topics] == [
        (["房产税"], "金融", False),
        (["iPhone", "4"], "手机", False),
        (["火星"], "", True),
    ]
    for user in team.annotators:
        answer(user, team.project, "negative")
    assert team.project.items.get(state="settled") == item


@pytest.mark.parametrize(
    ("query", "terms"),
    [("对房产税的看法", ["房产税", "看法"]), ("《战狼》 演技", ["战狼", "演技"]), ("的", ["的"])],
)
def test_a_querys_terms_are_its_content_words(query, terms):
    assert query_terms(query, tokenizer_for("")) == terms


def test_calibration_takes_a_turn_from_each_topic_and_has_no_tickets():
    project = make_project(NEWS, "retrieval", topics=TOPICS, depth=2, calibration=2).project
    assert keys(project) == ["1:D2", "2:D4", "1:D5"]
    assert project.items.filter(state="calibration").count() == 2
    assert project.tickets.get().position == 3


def test_a_later_list_adds_only_the_pairs_that_are_new():
    team = make_project(NEWS, "retrieval", topics=TOPICS, pairs=[Pair("2", "D1"), Pair("1", "D1")])
    pairs = [{"topic": topic, "document": "D1"} for topic in (1, "9", "9")]
    body = {"pairs": pairs, "topics": [{"id": "9", "query": "公园"}]}
    reply = api(team.organizer).post(f"/api/v1/projects/{team.project.pk}/pairs/", body)
    assert reply.status_code == 202
    run_jobs()
    assert keys(team.project) == ["2:D1", "1:D1", "9:D1"]
    assert team.project.tickets.count() == team.project.occurrences.count() == 3


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "nothing to add"),
        ({"pairs": [{"topic": "7", "document": "D1"}]}, "no topic “7”"),
        ({"pairs": [{"topic": "1"}]}, "id is missing"),
        ({"pairs": [["1", "D1"]]}, "not an object"),
        ({"topics": [{"id": "1", "query": "遗产税"}]}, "already “房产税”"),
    ],
)
def test_bad_pairs_are_refused_at_once(body, cause):
    team = make_project(NEWS, "retrieval", topics=TOPICS)
    reply = api(team.organizer).post(f"/api/v1/projects/{team.project.pk}/pairs/", body)
    assert cause in reply.json()["detail"]


def test_a_candidate_is_the_word_in_its_sentence_and_is_never_shared():
    texts = ["我的爱好是摄影。这𠮷镜头真好。", "我的爱好是摄影。", "这𠮷镜头真好。"]
    pairs = [Pair("好", "D2"), Pair("好"), Pair("糟糕")]
    project = make_project(texts, "word", split="auto", pairs=pairs).project
    assert list(project.items.order_by("position").values_list("key", "text", "candidate")) == [
        ("好:D2", "我的爱好是摄影。", [3, 4]),
        ("好:D1", "这𠮷镜头真好。", [5, 6]),
        ("好:D3", "这𠮷镜头真好。", [5, 6]),
    ]
    assert project.words.get(is_unfound=True).word == "糟糕"


@pytest.mark.parametrize(
    ("bad", "cause"),
    [(("清晰", "D9"), "has no document “D9”"), (("清晰", "D1"), "“清晰” is in no sentence")],
)
def test_a_pair_that_is_not_in_the_corpus_fails_the_job_and_adds_nothing(bad, cause):
    team = make_project(NEWS, "word", pairs=[Pair("不错", "D1")])
    pairs = [Pair("清晰", "D4"), Pair(*bad, file="run.txt", line=2)]
    job = add_pairs(team.organizer, team.project.pk, pairs)
    run_jobs()
    job.refresh_from_db()
    assert error_of(job).startswith("run.txt, line 2")
    assert cause in error_of(job)
    assert keys(team.project) == ["不错:D1"]


def test_an_interrupted_addition_resumes_without_doubles(monkeypatch):
    team = make_project(NEWS, "retrieval", topics=TOPICS[1:])
    monkeypatch.setattr("annotation.queue.pairing.DOCUMENTS_PER_BATCH", 1)
    monkeypatch.setattr("annotation.projects.jobs.DOCUMENTS_PER_BATCH", 1)

    def die_at_the_third(project, items):
        if project.items.count() == 2:
            raise KeyboardInterrupt
        filling.add_pair_items(project, items)

    job = add_pairs(team.organizer, team.project.pk, topics=TOPICS)
    with monkeypatch.context() as dying:
        dying.setattr("annotation.projects.jobs.add_pair_items", die_at_the_third)
        with pytest.raises(KeyboardInterrupt):
            run_jobs()
    Job.objects.filter(pk=job.pk).update(state="queued")
    run_jobs()
    assert keys(team.project) == ["2:D4", "1:D2", "1:D5", "1:D1"]


def test_new_documents_are_added_by_one_job_at_a_time():
    team = make_project(["很好"], "sentence", calibration=2)
    assert take_in(team).status_code == 409
    grow(team, ["很好", "很差", "一般"])
    assert take_in(team).status_code == 202
    assert "being added" in take_in(team).json()["detail"]
    run_jobs()
    states = team.project.items.order_by("position").values_list("key", "state")
    assert list(states) == [("D1", "calibration"), ("D3", "calibration"), ("D4", "open")]
    assert team.project.occurrences.count() == 4
    assert "no new documents" in take_in(team).json()["detail"]


def test_items_added_after_calibration_go_to_the_queue():
    team = make_project(["很好"], "sentence", calibration=50)
    grow(team, ["很差"])
    take_in(team)
    end_calibration(team.organizer, team.project.pk)
    run_jobs()
    assert team.project.tickets.count() == 2


@pytest.mark.parametrize(
    ("kind", "sought", "key"),
    [("retrieval", {"topics": TOPICS}, "1:D6"), ("word", {"pairs": [Pair("不错")]}, "不错:D6")],
)
def test_topics_and_words_are_looked_for_in_new_documents(kind, sought, key):
    team = make_project(NEWS, kind, **sought)
    before = keys(team.project)
    grow(team, ["房产税不错"])
    take_in(team)
    run_jobs()
    assert keys(team.project) == [*before, key]
    assert take_in(team).status_code == 409


@pytest.mark.parametrize(
    ("kind", "file", "expected"),
    [
        ("emotion", None, ["D2"]),
        ("retrieval", "1\t房产税", ["1:D2"]),
        ("retrieval", "1\t公园", None),
    ],
)
def test_a_project_on_a_subset_leaves_out_the_rest_and_the_excluded(client, kind, file, expected):
    organizer = make_user("a", is_organizer=True)
    corpus = make_corpus(organizer, NEWS)
    subset = corpus.subsets.create(name="抽样")
    subset.documents.set(corpus.documents.filter(key__in=["D1", "D2"]))
    corpus.documents.filter(key="D1").update(is_excluded=True)
    client.force_login(organizer)
    form = client.get(f"/projects/new/?corpus={corpus.pk}&subset={subset.pk}").context["form"]
    body = {field.name: field.value() for field in form if field.initial}
    body |= {"name": "项目", "kind": kind, "annotators": ["a"]}
    body["topics_file"] = ContentFile((file or "left over").encode(), "topics.txt")
    job_page = client.post("/projects/new/", body)["Location"]
    run_jobs()
    if expected:
        assert keys(Project.objects.get(subset=subset, calibration=50)) == expected
    else:
        assert "No document contains any" in client.get(job_page).text
        assert not Project.objects.exists()
        assert not Topic.objects.exists()
