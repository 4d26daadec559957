"""The calls that start each kind of job, and the downloads that are as long as a project."""

from functools import partial
from typing import Any

from annotation.formats.registry import FORMATS
from benchmarks.wide.calling import Call, get, post
from benchmarks.wide.site import ANNOTATOR, ANNOTATORS, ARBITERS, Site
from benchmarks.wide.timing import Bench

_CORPUS, _PROJECT = "api/v1/corpora/{corpus_id}/", "api/v1/projects/{project_id}/"
_import = partial(post, "api/v1/corpora/", split="lines")
_create = partial(
    post, "api/v1/projects/", kind="triple", annotators=ANNOTATORS, arbiters=ARBITERS, calibration=0
)
_from_labels = partial(post, "api/v1/projects/from-labels/", kind="triple")
_STAND_IN: dict[str, Any] = {"method": "llm", "send_to": "{llm_address}"}

CORPUS = "the corpus", _import(name="main", file="{whole_file}")
PROJECT = "the project", _create(name="main", corpus="{corpus_id}")
# What these make stays in the installation.
FURNISHING = {
    "a sample": post(f"{_CORPUS}subsets/", name="sample", size="{sample_size}", seed=1),
    "a spare sample": post(f"{_CORPUS}subsets/", name="spare", size=10, by="domain"),
    "near-duplicates": post(f"{_CORPUS}duplicates/"),
    "the corpus's statistics": post(f"{_CORPUS}statistics/"),
    "the gold's statistics": post(f"{_PROJECT}gold-statistics/"),
    "suggestions for open items": post(f"{_PROJECT}preannotate/"),
    **{name: post(f"{_PROJECT}{name}/") for name in ("progress", "agreement", "people", "models")},
    "assistance": post(f"{_PROJECT}assistance/"),
    "100 suggestions": post(f"{_PROJECT}labels/", file="{labels_file}", use="suggestions"),
    "3 long documents": _import(name="long", file="{long_file}"),
    "a spare corpus": _import(name="spare", file="{short_file}"),
    "long documents": _create(name="long", corpus="{long_corpus}"),
    "retrieval": _create(
        name="retrieval", corpus="{long_corpus}", kind="retrieval", topics_file="{topics_file}"
    ),
    "one more document": post("api/v1/corpora/{long_corpus}/imports/", documents=[{"text": "好"}]),
    "calibration": _create(
        name="calibrating", corpus="{corpus_id}", subset="{sample}", calibration=50
    ),
    "a spare project": _create(name="spare", corpus="{corpus_id}", subset="{sample}"),
    "switching learning on": post(f"{_PROJECT}learning/", on=True),
    "labelling long documents": post(f"{_PROJECT}labellings/", corpus="{long_corpus}"),
    **{
        f"a study, {family}": post(f"{_CORPUS}studies/", family=family)
        for family in ("induce", "topics", "cluster")
    },
    "opinion words": _from_labels(file="{word_gold_file}", use="gold", kind="word", name="words"),
    "a lexicon of those": post("api/v1/projects/{words}/lexicon/"),
    "an invitation": post("api/v1/invitations/", project="{project_id}"),
}
# These wait for the answers. Their pages are the same for a small project as for a large one.
ON_GOLD = {
    "releasing long documents": post("api/v1/projects/{long}/releases/"),
    "a prompt": post(f"{_PROJECT}llm/trials/", send_to="{llm_address}"),
    "a run on long documents": post("api/v1/projects/{long}/runs/", file="{long_run_file}"),
}
_CHANGES = {
    "a release": post(f"{_PROJECT}releases/"),
    "a run of up to 100,000 lines": post(f"{_PROJECT}runs/", file="{run_file}"),
    "a tenth of the size": _import(name="tenth", file="{tenth_file}"),
    "a project on that tenth": _create(name="tenth", corpus="{tenth_corpus}"),
    "labelling that tenth": post(f"{_PROJECT}labellings/", corpus="{tenth_corpus}"),
    "deleting that project": Call("DELETE", "api/v1/projects/{tenth}/"),
    "deleting that tenth": post("api/v1/corpora/{tenth_corpus}/delete/"),
    "a tenth, as gold": _from_labels(file="{gold_file}", use="gold"),
    "a tenth, as two answers each": _from_labels(file="{answers_file}", use="judgments"),
    "adding a tenth": post(f"{_CORPUS}imports/", file="{tenth_file}"),
    "adding its items": post(f"{_PROJECT}new-documents/"),
    "every skip": post(f"{_PROJECT}requeue/"),
    "one person's answers": post(f"{_PROJECT}members/{ANNOTATOR}/withdraw/"),
    "one person's items": post(f"{_PROJECT}reopen/", filters={"person": ANNOTATORS[2]}),
    "another arbitration": Call("PATCH", _PROJECT, {"arbitration": "review"}),
    "a baseline": post("api/v1/tracks/{open_track}/baselines/"),
    "28 triple runs": post("api/v1/tracks/{track_id}/rescore/"),
    "4 retrieval runs": post("api/v1/tracks/{pooled_track}/rescore/"),
    "a deeper pool": post("api/v1/tracks/{pooled_track}/judging/", depth=100),
    "a run's mistakes": post("api/v1/submissions/{other_run}/mistakes/"),
    "a stand-in's suggestions": post("api/v1/projects/{spare}/preannotate/", **_STAND_IN),
    "a stand-in's answers": post(f"{_PROJECT}seat/", **_STAND_IN),
    "deleting a lexicon": Call("DELETE", "api/v1/lexicons/{lexicon_id}/"),
}
DOWNLOADS = [
    *(
        get(f"{_PROJECT}export/?what=gold&as={name}")
        for name, each in FORMATS.items()
        if "triple" in each.kinds and "gold" in each.holds and not each.preset
    ),
    get(f"{_PROJECT}export/?what=judgments"),
    get(f"{_CORPUS}export/"),
    get("api/v1/projects/{long}/releases/1/archive/"),
    get("api/v1/projects/{long}/releases/1/rows/?as=csv"),
    get(f"{_PROJECT}work-done/"),
    get("projects/{project_id}/work-done/"),
    get(f"{_PROJECT}labellings/{{labelling_id}}/rows/"),
    get("api/v1/tracks/{pooled_track}/files/corpus/"),
]


def run_step(site: Site, name: str, call: Call) -> None:
    if fault := call.make(site):
        raise SystemExit(f"{name}: {fault}")
    site.bench.run_jobs(name)


def time_jobs(bench: Bench) -> None:
    """The build has timed the others. Naming one with `--only` times it again."""
    site = Site(bench)
    for name, call in ((FURNISHING if bench.only else {}) | _CHANGES).items():
        if bench.wants(name):
            run_step(site, name, call)


def time_downloads(bench: Bench) -> None:
    site = Site(bench)
    for call in DOWNLOADS:
        if bench.wants(call.name):
            bench.apart("download", call.name, partial(call.make, site), call.covers)
