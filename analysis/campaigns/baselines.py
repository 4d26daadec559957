"""Run built-in methods, and submit their output as baseline runs."""

from collections.abc import Iterator
from itertools import islice

from django.db import transaction
from django.db.models import Q
from django.shortcuts import get_object_or_404

from analysis.campaigns import access, phases, schemes
from analysis.campaigns.datasets import Dataset, training_rows
from analysis.campaigns.submissions import require_dataset
from analysis.llm.consent import endpoint_or_none, require_consent, withdraw_consent
from analysis.llm.services import set_limits
from analysis.method_settings.services import LLM_METHOD, SUGGESTING_METHODS, queue_for
from analysis.methods import (
    LabelledText,
    Prediction,
    fit_method,
    in_context,
    methods_serving,
)
from analysis.methods.interface import Progress
from analysis.methods.llm import LLM
from analysis.models.submissions import Submission
from analysis.models.tracks import Track
from analysis.scoring import run_from_predictions, write_run
from annotation.kinds.fields import Field, SpanField
from baobian.audit import record
from baobian.errors import InputError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import Job, User
from corpus.formats import Source

BASELINE_JOB = "baseline"
RETRIEVAL_METHOD = "bm25"
_BATCH_SIZE = 500


def baseline_methods(track: Track) -> dict[str, str]:
    """Untranslated titles by method name. The language model comes last, if there is one."""
    return _local_methods(track) | ({LLM: LLM_METHOD.title} if endpoint_or_none() else {})


def _local_methods(track: Track) -> dict[str, str]:
    """The default comes first."""
    if track.task.has_topics:
        return {RETRIEVAL_METHOD: gettext_noop("BM25, reranked by opinion")}
    methods = methods_serving(track.scored_scheme)
    # A method that leaves out a scored part may earn nothing at all.
    names = sorted(methods, key=lambda name: bool(track.training_id and not_predicted(track, name)))
    return {name: methods[name].title for name in names}


def not_predicted(track: Track, method: str) -> list[Field | SpanField]:
    """The parts that the track scores and the method gives no value for."""
    kind = track.scored_scheme
    return list(
        known.leaves_out(kind) if (known := SUGGESTING_METHODS.get(method)) else kind.fields
    )


@transaction.atomic
def add_baseline(
    actor: User,
    track_id: int,
    *,
    method: str = "",
    phase: int | None = None,
    send_to: str = "",
    **limits: int,
) -> Submission:
    """Return the existing baseline if there is one, unless it failed or was withdrawn.

    `send_to` and `limits` are for the language model.
    """
    track = access.track_to_organize(actor, track_id)
    campaign, methods = access.lock_campaign(track.campaign_id), baseline_methods(track)
    if (method := method or next(iter(_local_methods(track)), "")) not in (*methods, LLM):
        if not (method and methods):
            raise InputError(gettext_noop("No built-in method supports this track."))
        raise InputError(
            gettext_noop("There is no method “%(name)s”. Use one of: %(methods)s."),
            name=method,
            methods=", ".join(methods),
        )
    chosen = phases.phase_named(campaign, phase) if phase else phases.last_test_phase(campaign)
    require_dataset(track, chosen)
    if method == LLM:
        set_limits(require_consent(actor, track, send_to), **limits)
    runs = track.submissions.filter(phase=chosen, method=method, is_withdrawn=False)
    if entered := runs.filter(Q(is_accepted=True) | Q(job__state__in=Job.ACTIVE)).first():
        return entered
    message = gettext_noop("Entered the baseline %(method)s in “%(track)s” of “%(name)s”.")
    record(actor, message, method=method, track=track.title, name=campaign.name)
    job = start_job(actor, BASELINE_JOB, method, track=track.pk, queue=queue_for(method))
    return track.submissions.create(
        phase=chosen, method=method, sender=actor, job=job, name=method, file_name=f"{method}.jsonl"
    )


@transaction.atomic
def stop_sending(actor: User, track_id: int) -> None:
    campaign = access.lock_campaign(access.track_to_organize(actor, track_id).campaign_id)
    # It may have been deleted before the lock was held.
    withdraw_consent(actor, get_object_or_404(campaign.tracks, pk=track_id))


@transaction.atomic
def add_default_baselines(actor: User, campaign_id: int) -> None:
    for track in access.campaign_to_organize(actor, campaign_id).tracks.all():
        if _local_methods(track):
            add_baseline(actor, track.pk)


def baseline_run(dataset: Dataset, method: str, progress: Progress) -> Source:
    """A baseline gets the same input as a team: the texts, topics and training data."""
    track = dataset.track
    dictionary = track.corpus.dictionary
    if method == RETRIEVAL_METHOD:
        from analysis.methods.retrieval import retrieve

        documents = {each.id: each.text for each in dataset.texts()}
        queries = {topic["id"]: topic["query"] for topic in dataset.topics()}
        return write_run(retrieve(documents, queries, dictionary=dictionary, progress=progress))
    kind = track.scored_scheme
    texts = [(each.id, in_context(kind, each.text, each.context)) for each in dataset.to_label()]
    predictor = fit_method(
        method,
        kind,
        texts=(text for _, text in texts),
        examples=[
            LabelledText(in_context(kind, row["text"], row), kind.load(row))
            for row in training_rows(track)
        ],
        allow_neutral=schemes.allows_neutral(track),
        dictionary=dictionary,
        progress=lambda share: progress(share / 2),
    )

    def predicted() -> Iterator[tuple[str, Prediction]]:
        rest, done = iter(texts), 0
        while batch := list(islice(rest, _BATCH_SIZE)):
            keys, sentences = zip(*batch, strict=True)
            yield from zip(keys, predictor.predict(sentences), strict=True)
            progress(0.5 + (done := done + len(batch)) / len(texts) / 2)

    return run_from_predictions(track.task, dataset.collection(), predicted())
