"""Each API call that is more than the organizer's plain GET."""

from benchmarks.wide.calling import Call, get, post
from benchmarks.wide.site import (
    ADMIN,
    AHEAD,
    ANNOTATOR,
    ANNOTATORS,
    ARBITER,
    CAPTAIN,
    OUTSIDER,
    PASSWORD,
)

_TEAM = {"name": "new", "kind": "triple", "annotators": ANNOTATORS}
_CORPUS, _PROJECT = "corpora/{corpus_id}/", "projects/{project_id}/"
_OWN = "assignments/{assignment_id}/"
_DEADLINE = "2099-01-01"


def _delete(path: str, who: str = "organizer") -> Call:
    return Call("DELETE", path, who=who)


def _patch(path: str, **body: object) -> Call:
    return Call("PATCH", path, body)


_ACCOUNTS = [
    post("token/", "", username=OUTSIDER, password=PASSWORD),
    _delete("tokens/", OUTSIDER),
    post("users/", username="new", password=PASSWORD),
    post("users/{user_id}/", real_name="某人"),
    post("users/{user_id}/password/"),
    post("users/{user_id}/reset-link/"),
    post("users/class-list/", text="学号,姓名\n1001,某人"),
    post("users/class-list/reset/", text=OUTSIDER),
    post("invitations/"),
    _delete("invitations/{invitation_id}/"),
    get("log/", ADMIN),
    post("jobs/{job_id}/cancel/"),
]
_CORPORA = [
    post("corpora/", file="{short_file}"),
    post("corpora/preview/", file="{short_file}"),
    post(f"{_CORPUS}imports/", documents=[{"text": "很好"}]),
    get(f"{_CORPUS}documents/?start={{last_position}}"),
    get(f"{_CORPUS}documents/?aside=true"),
    get(f"{_CORPUS}documents/?subset={{sample}}"),
    get(f"{_CORPUS}documents/?subset={{subset_id}}"),
    get("corpora/{long_corpus}/documents/0/"),
    post("corpora/{spare_corpus}/documents/0/split/", cut=5),
    get(f"{_CORPUS}search/?q=屏幕"),
    post(f"{_CORPUS}statistics/"),
    post(f"{_CORPUS}duplicates/"),
    post(f"{_CORPUS}duplicates/aside/", scan="{scan}", group=1),
    post(f"{_CORPUS}aside/", positions=["{position}"]),
    post(f"{_CORPUS}subsets/", name="new", size=100),
    _delete(f"{_CORPUS}subsets/{{subset_id}}/"),
    post(f"{_CORPUS}dictionary/", words=["给力"]),
    post(f"{_CORPUS}settings/", credit="public sets"),
    post("corpora/{spare_corpus}/delete/"),
]
_WORK = [
    *(
        call
        for who in (ANNOTATOR, AHEAD)
        for call in (
            post(f"{_PROJECT}next/?ahead=8", who),
            get(f"{_PROJECT}me/", who),
            get(f"{_PROJECT}me/answers/", who),
            get(f"{_PROJECT}me/answers/?search=龘", who),
        )
    ),
    post("projects/{retrieval}/next/", AHEAD),
    post(f"{_OWN}answer/", ANNOTATOR, label="none"),
    post(f"{_OWN}skip/", ANNOTATOR, reason="难"),
    post(f"{_OWN}question/", ANNOTATOR, text="这算观点吗？"),
    get(_OWN, ANNOTATOR),
    get(f"{_OWN}document/", ANNOTATOR),
    post(f"{_PROJECT}words/", ANNOTATOR, texts=["屏幕很清晰，可是电池不太耐用"] * 8),
    post("questions/{question_id}/reply/", text="算"),
    get(f"{_PROJECT}disputes/", ARBITER),
    get("items/{disputed}/document/"),
    post("items/{disputed}/ruling/", label="none", stamp="{stamp}"),
    get("projects/{calibrating}/calibration/"),
    post("projects/{calibrating}/calibration/adopt/", judgment="{calibration_answer}"),
    post("projects/{calibrating}/calibration/end/"),
]
_PROJECTS = [
    post("projects/", corpus="{corpus_id}", **_TEAM),
    _patch(_PROJECT, lease_minutes=20),
    _delete("projects/{spare}/"),
    post(f"{_PROJECT}members/", username=OUTSIDER),
    _delete(f"{_PROJECT}members/{AHEAD}/"),
    post(f"{_PROJECT}members/{ANNOTATOR}/withdraw/"),
    post(f"{_PROJECT}members/{AHEAD}/withdraw/"),
    post("projects/{long}/new-documents/"),
    post("projects/{retrieval}/pairs/", topics=[{"id": "8", "query": "物流"}]),
    post(f"{_PROJECT}guideline/", texts={"en": "Mark opinions."}, based_on=1),
    post(f"{_PROJECT}guideline/examples/", item="{item_id}"),
    post(f"{_PROJECT}requeue/"),
    post(f"{_PROJECT}reopen/", items=["{item_id}"]),
    post(f"{_PROJECT}checks/", items=["{item_id}"], check=True),
    get("items/{long_item}/history/"),
    *(
        post(f"{_PROJECT}{part}/")
        for part in ("progress", "agreement", "people", "models", "assistance", "gold-statistics")
    ),
    post(f"{_PROJECT}releases/"),
    get("projects/{long}/releases/1/"),
    post(f"{_PROJECT}labels/", file="{labels_file}", use="gold"),
    post("projects/from-labels/", file="{labels_file}", use="gold", kind="triple"),
    post("transfers/{transfer_id}/", use="gold"),
]
_METHODS = [
    post(f"{_PROJECT}preannotate/"),
    post(f"{_PROJECT}llm/", instructions="只看商品本身"),
    post(f"{_PROJECT}llm/consent/", send_to="{llm_address}"),
    Call("DELETE", f"{_PROJECT}llm/consent/"),
    post(f"{_PROJECT}llm/trials/", send_to="{llm_address}"),
    post(f"{_PROJECT}seat/", method="lexicon"),
    post(f"{_PROJECT}learning/", threshold=0.5),
    post(f"{_PROJECT}learning/train/"),
    post(f"{_PROJECT}doubts/"),
    post(f"{_PROJECT}labellings/", corpus="{corpus_id}"),
    post(f"{_PROJECT}suggestions/", rows=[{"id": "{open_key}", "label": "none"}]),
    post(f"{_PROJECT}runs/", file="{entry_file}"),
    post("projects/{words}/lexicon/"),
    post(f"{_CORPUS}studies/", family="induce"),
    get("studies/{last_study}/"),
    _delete("studies/{study_id}/"),
    post("studies/{study_id}/project/", name="new", annotators=ANNOTATORS),
    post("studies/{study_id}/lexicon/"),
    post("lexicons/", file="{words_file}"),
    post("lexicons/builtin/copy/"),
    post("lexicons/{lexicon_id}/copy/"),
    _patch("lexicons/{lexicon_id}/", name="new"),
    _delete("lexicons/{lexicon_id}/"),
    post("lexicons/{lexicon_id}/words/", word="给力", polarity="1"),
    _delete("lexicons/{lexicon_id}/words/?word={word}"),
]
_CAMPAIGNS = [
    post("campaigns/", name="new"),
    _patch("campaigns/{campaign_id}/", description="new"),
    _delete("campaigns/{draft}/"),
    post("campaigns/{campaign_id}/announcements/", text="new"),
    _delete("campaigns/{campaign_id}/announcements/{announcement_id}/"),
    post("campaigns/{campaign_id}/corrections/", reason="new", accept_gaps=True),
    post("campaigns/{open}/phases/", name="new", closes_at=_DEADLINE, is_development=True),
    post("campaigns/{open}/teams/", OUTSIDER, name="new"),
    post("campaigns/{draft}/tracks/", kind="triple", corpus="{corpus_id}"),
    _patch("phases/{phase_id}/", daily_quota=9),
    _delete("phases/{spare_phase}/"),
    post("phases/{phase_id}/close/"),
    post("teams/join/{team_key}/", OUTSIDER),
    post("teams/{team_id}/approval/", approved=True),
    post("teams/{team_id}/terms/", CAPTAIN),
    post("teams/{team_id}/extension/", phase="{phase_id}", closes_at=_DEADLINE),
    _delete(f"teams/{{team_id}}/members/{CAPTAIN}/"),
    _patch("tracks/{track_id}/", keep_implicit=True),
    _delete("tracks/{draft_track}/"),
    get("tracks/{open_track}/", CAPTAIN),
    get("tracks/{track_id}/files/corpus/"),
    get("tracks/{pooled_track}/judging/"),
    post("tracks/{open_track}/judging/", annotators=ANNOTATORS),
    post("tracks/{open_track}/baselines/"),
    Call("DELETE", "tracks/{open_track}/llm/consent/"),
    post("tracks/{track_id}/rescore/"),
    post("tracks/{open_track}/submissions/", CAPTAIN, file="{entry_file}"),
    post("tracks/{open_track}/official/", CAPTAIN, phase="{phase_id}", runs=["{open_run}"]),
    _patch("submissions/{submission_id}/", withdrawn=True),
    post("submissions/{other_run}/mistakes/"),
]
CALLS = [
    call.under("api/v1/")
    for call in (*_ACCOUNTS, *_CORPORA, *_WORK, *_PROJECTS, *_METHODS, *_CAMPAIGNS)
]
