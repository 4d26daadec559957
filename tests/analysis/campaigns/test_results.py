import json
import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from analysis import methods
from analysis.campaigns import baselines, ranking_job
from analysis.demo.simulation import finish_jobs
from analysis.scoring import TRACKS, score
from analysis.scoring.offline import OfflineScorer
from analysis.suggestions.services import preannotate
from annotation.documents.splits import correct_split
from annotation.models import Project
from annotation.projects.services import add_member, create_project
from annotation.projects.settings import change_settings
from baobian.errors import ConflictError
from baobian.jobs.registry import JOB_KINDS, MODELS
from baobian.jobs.sweeper import requeue_silent_jobs
from baobian.models import Job
from corpus.formats import Source
from tests.analysis.campaigns.helpers import (
    PERFECT,
    as_lines,
    board,
    call,
    fetch,
    file_rows,
    hand_in,
    label,
    make_campaign,
    make_gold,
    make_team,
    publish,
    release,
    start_judging,
)
from tests.factories import answer, api, make_corpus, make_user, send, take

pytestmark = pytest.mark.django_db
RUN = PERFECT["sentence"]
HALF = [{"id": "D1", "label": "positive"}, {"id": "D2", "label": "positive"}]


def everything_seen_by(user, world, runs):
    """The status and content of each page and call that a team could try."""
    client = Client()
    client.force_login(user)
    track = f"tracks/{world.track}/"
    paths = [world.path + end for end in ("", "team/", "teams/", "results/", "overview/?as=csv")]
    paths += [track + end for end in ("", "entry/", "submissions/", "leaderboard/", "judging/")]
    paths += [f"{track}files/{name}/" for name in ("corpus", "sample", "gold", "training")]
    paths += [
        f"submissions/{run['id']}/{end}" for run in runs for end in ("", "file/", "mistakes/")
    ]
    paths += [f"jobs/{run['job']}/" for run in runs]
    replies = {p + path: client.get(p + path) for path in paths for p in ("/", "/api/v1/")}
    return {
        path: (reply.status_code, re.sub(rb'token" value="\w+"', b"", reply.getvalue()))
        for path, reply in replies.items()
    }


def with_training(world, texts, kind="sentence", status=200, **split):
    """A project in which everything is positive."""
    corpus, names = make_corpus(world.organizer, texts), [each.username for each in world.judges]
    project = create_project(
        world.organizer,
        name="训练",
        corpus=corpus.pk,
        kind=kind,
        annotators=names,
        calibration=0,
    )
    finish_jobs()
    for judge in world.judges:
        for _ in texts:
            assignment = take(judge, project)
            marks = [{"target": None, "phrase": assignment["text"], "polarity": 1}]
            send(judge, assignment, {"triples": marks} if kind == "triple" else "positive")
    release(world, project, test_percent=0, **split)
    training = {"training": {"project": project.pk, "release": 1}}
    return call(world.organizer, "patch", f"tracks/{world.track}/", training, status)


def with_development(world):
    with_training(world, ["很好", "不错", "屏幕清晰"], dev_percent=100)
    body = {"name": "开发", "closes_at": "2099-01-01", "is_development": True}
    return call(world.organizer, "post", f"{world.path}phases/", body)["id"]


def test_nothing_that_a_team_sees_changes_with_gold_or_scores_until_publication():
    world = make_campaign()
    user, rival = make_team(world), make_team(world, "对手队")
    runs = [hand_in(user, world.track, HALF), hand_in(rival, world.track, RUN, name="绝密.jsonl")]
    before = everything_seen_by(user, world, runs)
    make_gold(world)
    assert [row["value"] for row in board(world.organizer, world.track)["rows"]] == [1, 1 / 3]
    assert everything_seen_by(user, world, runs) == before
    assert not re.search("对手队|绝密", b"".join(body for _, body in before.values()).decode())
    call(user, "post", f"submissions/{runs[0]['id']}/mistakes/", status=403)
    assert Client().get(f"/api/v1/tracks/{world.track}/leaderboard/").status_code == 403

    publish(world)
    assert [row["team"] for row in board(None, world.track)["rows"]] == ["对手队", user.username]
    own = call(user, "get", f"submissions/{runs[0]['id']}/")
    assert (own["release"], own["scores"]["overall"]["opinion_precision"]) == (1, 1)
    call(user, "get", f"submissions/{runs[1]['id']}/", status=404)
    call(user, "post", f"submissions/{runs[0]['id']}/mistakes/")
    finish_jobs()
    listed = map(json.loads, fetch(user, f"submissions/{runs[0]['id']}/mistakes/").splitlines())
    assert [(row["kind"], row["id"]) for row in listed] == [
        ("polarity", "D2"),
        ("missed", "D4"),
        ("missed", "D5"),
    ]


def test_a_new_release_scores_again_unless_the_track_names_one():
    world = make_campaign()
    hand_in(make_team(world), world.track, RUN[:2])
    project = start_judging(world)
    label(world.judges, project, most=2)
    release(world, project)

    def shown():
        finish_jobs()
        found = board(world.organizer, world.track)
        [row] = found["rows"]
        return found["release"], round(row["value"], 2), row["scores"]["counts"]["unresolved"]

    assert shown() == (1, 1, 4)
    label(world.judges, project)
    assert call(world.organizer, "get", f"tracks/{world.track}/")["stage"] == "settled"
    release(world, project)
    assert shown() == (2, 0.67, 0)
    call(world.organizer, "patch", f"tracks/{world.track}/", {"release": 1})
    release(world, project)
    assert shown() == (1, 1, 4)


def test_scoring_whose_worker_dies_is_done_again_and_holds_up_publication(clock):
    world = make_campaign()
    hand_in(make_team(world), world.track, RUN)
    call(world.organizer, "post", f"phases/{world.phase}/close/")
    call(world.organizer, "patch", world.path, {"state": "published"}, status=409)
    make_gold(world)
    job = call(world.organizer, "patch", f"tracks/{world.track}/", {"keep_neutral": True})["job"]
    Job.objects.filter(pk=job).update(state="running", attempt=1)
    call(world.organizer, "patch", world.path, {"state": "published"}, status=409)
    clock(minutes=1)
    requeue_silent_jobs()
    finish_jobs()
    publish(world)
    assert board(None, world.track)["is_current"]


def test_a_pool_hides_team_and_rank_and_a_late_run_adds_only_its_new_items():
    world = make_campaign("retrieval")
    first, late, path = make_team(world, "甲队"), make_team(world), f"tracks/{world.track}/judging/"
    ranked = [{"topic": "1", "id": f"D{n}", "score": n} for n in (5, 3, 1)]
    hand_in(first, world.track, ranked)
    costs = call(world.organizer, "get", f"{path}?depth=2")
    assert (costs["costs"], costs["items"]) == ([1, 2, 3], 2)
    assert "P_10" in costs["deeper_measures"]
    assert call(world.organizer, "get", f"{path}?depth=3")["deeper_measures"] == []
    project = start_judging(world, depth=2)
    items = project.items.order_by("position").values_list("key", flat=True)
    assert list(items.all()) == ["1:D3", "1:D5"]
    assert "甲队" not in str(call(world.judges[0], "post", f"projects/{project.pk}/next/"))
    hand_in(late, world.track, PERFECT["retrieval"])
    assert call(world.organizer, "get", f"tracks/{world.track}/")["stage"] == "late"
    assert call(world.organizer, "get", path)["items"] == 2
    assert start_judging(world) == project
    assert list(items.all()) == ["1:D3", "1:D5", "1:D1", "2:D4"]


def test_a_word_that_runs_across_sentences_does_not_stop_the_pool():
    world = make_campaign()
    corpus = make_corpus(world.organizer, ["屏幕清晰。电池糟糕。"], split="auto")
    body = {"kind": "word", "corpus": corpus.pk}
    track = call(world.organizer, "post", f"{world.path}tracks/", body)["id"]
    rows = [{"id": "D1", "word": word, "polarity": 1} for word in ("清晰。电池", "清晰")]
    hand_in(make_team(world), track, rows)
    assert [item.candidate_word for item in start_judging(world, track).items.all()] == ["清晰"]


@pytest.mark.parametrize("kind", PERFECT)
def test_the_published_gold_gives_the_same_scores_offline(kind, tmp_path):
    world = make_campaign(kind)
    user, rows = make_team(world), PERFECT[kind][1:]
    run = hand_in(user, world.track, rows)
    sample = fetch(user, f"tracks/{world.track}/files/sample/")
    assert hand_in(user, world.track, sample)["state"] == "accepted"
    project = start_judging(world)
    label(world.judges, project, most=project.items.count() - 1)
    release(world, project)
    publish(world, accept_gaps=True)
    (path := tmp_path / "gold.zip").write_bytes(fetch(user, f"tracks/{world.track}/files/gold/"))
    offline = OfflineScorer(TRACKS[kind])
    gold = offline.read_gold(path)
    parsed = offline.check(Source("run.jsonl", as_lines(rows)), gold).parsed()
    online = call(user, "get", f"submissions/{run['id']}/")["scores"]
    assert online["counts"]["unresolved"] == 1
    assert score(parsed, gold).summary == online


def test_training_data_and_baselines_share_no_text_with_the_test(monkeypatch):
    world, learned = make_campaign(), []
    user, fit = make_team(world), methods.fit_method
    with_training(world, ["很好", "屏幕清晰", "劇情 精彩"], dev_percent=0)
    assert [row["text"] for row in file_rows(user, world.track, "training")] == ["很好"]

    def spy(*given, examples, **options):
        learned.extend(example.text for example in examples)
        return fit(*given, examples=examples, **options)

    monkeypatch.setattr(baselines, "fit_method", spy)
    project = start_judging(world)
    preannotate(world.organizer, project.pk)
    finish_jobs()
    label(world.judges, project)
    release(world, project)
    path = f"tracks/{world.track}/baselines/"
    entered = call(world.organizer, "post", path)
    assert call(world.organizer, "post", path, {"method": "lexicon"})["id"] == entered["id"]
    assert JOB_KINDS[Job.objects.get(pk=entered["job"]).kind].queue == MODELS
    finish_jobs()
    [row] = board(world.organizer, world.track)["rows"]
    assert (learned, row["baseline"], row["was_suggested"]) == (["很好"], "lexicon", True)
    assert call(world.organizer, "get", f"{world.path}overview/")["rows"] == []


def test_a_leaderboard_names_the_model_that_helped_to_make_its_gold(client):
    world, bot = make_campaign(), make_user("bot")
    project = start_judging(world)
    change_settings(world.organizer, project.pk, audit_share=0)
    add_member(world.organizer, project.pk, "bot", "model")
    label([bot, world.judges[0]], project)
    release(world, project)
    call(world.organizer, "post", f"tracks/{world.track}/baselines/")
    finish_jobs()
    client.force_login(world.organizer)
    assert "favour similar systems: bot." in client.get(f"/tracks/{world.track}/leaderboard/").text


def test_training_data_that_is_all_test_text_is_refused():
    said = with_training(make_campaign(), ["屏幕清晰"], status=400)
    assert "no train or dev rows left" in said["detail"]


def test_a_development_phase_has_a_live_board_on_gold_of_its_own():
    world = make_campaign()
    user, phase = make_team(world), with_development(world)
    make_gold(world)
    assert [row["text"] for row in file_rows(user, world.track, "dev-corpus")] == ["很好", "不错"]
    run = hand_in(user, world.track, HALF[:1], phase=phase)
    hand_in(user, world.track, RUN, phase=world.phase)
    assert run["scores"]["overall"]["polarity_recall"] == 0.5
    assert [row["run"] for row in board(None, world.track)["rows"]] == [run["id"]]
    assert "开发" in Client().get(f"/{world.path}results/").text
    call(user, "get", f"tracks/{world.track}/leaderboard/?phase={world.phase}", status=403)
    call(user, "get", f"tracks/{world.track}/files/dev-gold/", status=404)
    call(user, "post", f"submissions/{run['id']}/mistakes/", status=403)
    call(world.organizer, "patch", f"phases/{phase}/", {"has_live_board": False})
    call(user, "get", f"tracks/{world.track}/leaderboard/", status=403)
    call(world.organizer, "patch", f"phases/{phase}/", {"is_development": False}, status=409)


def test_a_development_run_whose_scoring_fails_costs_no_quota(monkeypatch):
    world = make_campaign()
    user, phase = make_team(world), with_development(world)
    with monkeypatch.context() as patch:
        patch.setattr(ranking_job, "score", lambda *given, **options: 1 / 0)
        run = hand_in(user, world.track, HALF, phase=phase)
    assert call(user, "get", f"tracks/{world.track}/")["phases"][1]["runs_left"]["in_all"] == 20
    call(world.organizer, "post", f"tracks/{world.track}/rescore/")
    finish_jobs()
    assert call(user, "get", f"submissions/{run['id']}/")["scores"]["overall"]["polarity_f1"] == 1


def test_the_test_texts_wait_for_their_phase_and_do_not_change():
    world = make_campaign()
    user = make_team(world)
    world.corpus.documents.filter(key="D1").update(is_excluded=True)
    assert len(file_rows(user, world.track, "corpus")) == 6
    ahead = {"opens_at": "2098-01-01", "closes_at": "2099-01-01"}
    call(world.organizer, "patch", f"phases/{world.phase}/", ahead)
    call(user, "get", f"tracks/{world.track}/files/corpus/", status=404)


def test_what_a_campaign_depends_on_is_not_deleted():
    world = make_campaign()
    said = call(world.organizer, "post", f"corpora/{world.corpus.pk}/delete/", status=409)
    assert "campaign" in said["detail"]
    project = start_judging(world)
    api(world.organizer).delete(f"/api/v1/projects/{project.pk}/")
    finish_jobs()
    assert Project.objects.get(pk=project.pk).state == "archived"
    hand_in(make_team(world), world.track, RUN)
    for path in (world.path, f"tracks/{world.track}/", f"phases/{world.phase}/"):
        call(world.organizer, "delete", path, status=409)


def test_a_cancelled_project_frees_its_track_and_an_unused_campaign_can_be_deleted():
    world = make_campaign()
    body = {"annotators": [each.username for each in world.judges]}
    job = call(world.organizer, "post", f"tracks/{world.track}/judging/", body)["job"]
    call(world.organizer, "post", f"jobs/{job}/cancel/")
    JOB_KINDS["prepare"].close(Job.objects.get(pk=job))
    assert call(world.organizer, "get", f"tracks/{world.track}/")["project"] is None
    call(world.organizer, "post", f"tracks/{world.track}/baselines/")
    make_gold(world)
    call(world.organizer, "delete", world.path)
    assert call(world.organizer, "get", "campaigns/") == []


def test_no_page_asks_more_queries_of_more_teams():
    world, client = make_campaign(), Client()
    client.force_login(world.organizer)
    hand_in(make_team(world), world.track, RUN)
    make_gold(world)
    pages = [world.path + end for end in ("", "organize/", "teams/", "results/")]
    pages += [f"tracks/{world.track}/{end}" for end in ("", "leaderboard/")]
    pages += [f"api/v1/{world.path}teams/", f"api/v1/tracks/{world.track}/submissions/"]

    def count(page):
        with CaptureQueriesContext(connection) as queries:
            assert client.get(f"/{page}").status_code == 200
        return len(queries)

    before = list(map(count, pages))
    for _ in range(2):
        hand_in(make_team(world), world.track, HALF)
    assert list(map(count, pages)) == before


def test_an_emotion_track_is_judged_in_full_and_its_pages_open():
    world, client = make_campaign("emotion"), Client()
    run = hand_in(make_team(world), world.track, [{"id": f"D{n}", "label": "like"} for n in (1, 2)])
    project = start_judging(world)
    for judge in world.judges:
        for said in ("like", "anger"):
            answer(judge, project, said)
    release(world, project)
    assert board(world.organizer, world.track, "?measure=accuracy")["rows"][0]["value"] == 0.5
    client.force_login(world.organizer)
    client.post(mistakes := f"/submissions/{run['id']}/mistakes/")
    finish_jobs()
    assert "Anger" in client.get(mistakes).text
    assert "0.500" in client.get(f"/tracks/{world.track}/leaderboard/?measure=like_precision").text
    table = fetch(world.organizer, f"tracks/{world.track}/leaderboard/?as=csv").decode()
    measure = "Overall · All labels · Macro F1 · Scored on 2 of 6 items"
    heads = f'{measure},"95% interval, from","95% interval, to",Accuracy'
    assert table.splitlines()[0] == f"\ufeffRank,Team,Run,{heads}"


def test_a_retrieval_mistake_names_its_query():
    world, client = make_campaign("retrieval"), Client()
    run = hand_in(make_team(world), world.track, [{"topic": "2", "id": "D1", "score": 1}])
    make_gold(world)
    client.force_login(world.organizer)
    client.post(mistakes := f"/submissions/{run['id']}/mistakes/")
    finish_jobs()
    assert "2 · 剧情" in client.get(mistakes).text


def test_retrieval_development_data_holds_no_test_topic():
    world = make_campaign("retrieval")
    user, topics = make_team(world), [{"id": "7", "query": "电池"}, {"id": "8", "query": "屏幕"}]
    body = {"name": "往届", "corpus": world.corpus.pk, "kind": "retrieval", "calibration": 0}
    body |= {"topics": topics, "annotators": [each.username for each in world.judges]}
    project = Project.objects.get(pk=call(world.organizer, "post", "projects/", body)["id"])
    finish_jobs()
    for judge in world.judges:
        for _ in range(3):
            answer(judge, project, "negative")
    release(world, project, dev_percent=100, test_percent=0)
    training = {"training": {"project": project.pk, "release": 1}}
    call(world.organizer, "patch", f"tracks/{world.track}/", training)
    body = {"name": "开发", "closes_at": "2099-01-01", "is_development": True}
    phase = call(world.organizer, "post", f"{world.path}phases/", body)["id"]
    assert [row["query"] for row in file_rows(user, world.track, "dev-topics")] == ["电池"]
    run = hand_in(user, world.track, b"7 Q0 D2 1 1.0 tag", name="run.trec", phase=phase)
    assert run["scores"]["overall"]["opinion_map"] == 1


def test_the_sentence_ids_of_a_public_campaign_stay():
    world = make_campaign("word")
    corpus = make_corpus(world.organizer, ["屏幕清晰。电池糟糕。"], split="auto")
    call(world.organizer, "post", f"{world.path}tracks/", {"kind": "triple", "corpus": corpus.pk})
    with pytest.raises(ConflictError, match="refer to this document"):
        correct_split(world.organizer, corpus.pk, 0, cut=2)
