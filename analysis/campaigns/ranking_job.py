"""The job that scores a phase's runs, saving each score at once, and compares official runs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from django.core.files.base import ContentFile

from analysis.campaigns import leaderboards
from analysis.campaigns.access import lock_campaign
from analysis.campaigns.datasets import Dataset, dataset_for
from analysis.campaigns.judging import count_costs, unjudged_answers
from analysis.models.submissions import Board, Comparison, Score, Submission
from analysis.models.tracks import Track
from analysis.scoring import Gold, RankedRun, UnitCounts, compare, score
from baobian.jobs.attempt import Attempt
from baobian.jobs.shares import AlreadyDoneError, Shares
from baobian.models import Job
from baobian.uploads import read_upload, stored

# The share of the progress bar that goes to scoring.
_SCORING_SHARE = 0.7
_MAX_DOMAINS_TESTED = 12
_TESTED_STATISTICS = ("f1", "P_10", "Rprec", "map", "ndcg", "bpref")


class _OutdatedError(Exception):
    """A later job has taken over the leaderboard, and will do all of this job's work."""


def rank(attempt: Attempt) -> None:
    with suppress(_OutdatedError):
        _Ranking(attempt).run()
    attempt.record(state=Job.State.DONE, progress=1)


def help_to_rank(attempt: Attempt) -> None:
    """Score some of the runs in another worker."""
    with suppress(_OutdatedError):
        _Ranking(attempt).score_shares()


class _Ranking:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt, self.own = attempt, Board.objects.filter(job=attempt.job, is_published=False)
        if not (board := self.own.select_related("track", "phase").first()):
            raise _OutdatedError
        self.board, self.track, self.phase = board, board.track, board.phase
        self.release = self.track.release_for(self.phase)
        self.shares = Shares(attempt, 0, _SCORING_SHARE)

    @cached_property
    def _dataset(self) -> Dataset:
        return dataset_for(self.track, is_development=self.phase.is_development)

    @cached_property
    def _gold(self) -> Gold:
        return self._dataset.gold()

    def run(self) -> None:
        track, phase = self.track, self.phase
        if track.task.pooled and not phase.is_development:
            costs = count_costs(track)
            with self._step(0):
                Track.objects.filter(pk=track.pk).update(pool_costs=costs)
        entries, unranked, comparisons, judged, unjudged = [], [], [], 0, 0
        if self.release:
            scores, official = self._scores(), leaderboards.official_runs(track, phase)
            late = leaderboards.unranked_runs(track, phase)
            if any(run.pk not in scores for run in (*official, *late)):
                raise _OutdatedError
            (missed, unjudged), judged = self._missing_gold(official), len(self._gold.texts)
            entries = [self._entry(r, scores[r.pk], missed_pool=r.pk in missed) for r in official]
            unranked = [self._entry(run, scores[run.pk], missed_pool=False) for run in late]
            comparisons = list(self._comparisons([scores[run.pk] for run in official]))
        with self._step(1):
            self.own.update(
                release=self.release,
                entries=entries,
                unranked=unranked,
                judged=judged,
                unjudged=unjudged,
            )
            self.board.comparisons.all().delete()
            Comparison.objects.bulk_create(comparisons)

    @contextmanager
    def _step(self, progress: float) -> Iterator[None]:
        with self.attempt.step(cursor=0, progress=progress):
            self._lock()
            yield

    def _lock(self) -> None:
        lock_campaign(self.track.campaign_id)
        if not self.own.exists():
            raise _OutdatedError

    def _scores(self) -> dict[int, Score]:
        runs = [run.pk for run in leaderboards.eligible_runs(self.track, self.phase)]
        fresh = Score.objects.filter(
            submission__in=runs, is_current=True, stamp=self._dataset.stamp
        )
        scored = set(fresh.values_list("submission", flat=True))
        self.shares.offer([[run, self._dataset.stamp] for run in runs if run not in scored])
        self.shares.invite()
        self.score_shares()
        return {each.submission_id: each for each in fresh}

    def score_shares(self) -> None:
        stamp = self._dataset.stamp
        for share in self.shares:
            run_id, wanted = share
            if wanted != stamp or not self.release:
                raise _OutdatedError
            if not (run := Submission.objects.filter(pk=run_id).first()):
                raise _OutdatedError
            summary, units = score(leaderboards.parsed(run), self._gold, **self.track.options)
            with (
                suppress(AlreadyDoneError),
                stored(ContentFile(units.dumps())) as name,
                self.shares.step(share),
            ):
                self._lock()
                run.scores.update(is_current=False)
                leaderboards.delete_unused_scores(run.scores.all())
                Score.objects.create(
                    submission=run, release=self.release, stamp=stamp, summary=summary, units=name
                )

    def _missing_gold(self, official: Sequence[Submission]) -> tuple[set[int], int]:
        """The ids of the runs with unjudged pool answers, and the number of unjudged items."""
        track, gold = self.track, self._gold
        if self.phase.is_development or not track.task.pooled:
            return set(), len(gold.unresolved)
        lacking = unjudged_answers(track, official, gold)
        items = {(pair.document, pair.subject) for pairs in lacking.values() for pair in pairs}
        missed = {run for run, pairs in lacking.items() if pairs or run not in track.pooled_runs}
        return missed, len(items | gold.unresolved)

    def _entry(self, run: Submission, scored: Score, *, missed_pool: bool) -> dict[str, Any]:
        return {
            "run": run.pk,
            "name": run.name,
            "team": run.team.name if run.team else None,
            "baseline": run.method or None,
            "was_suggested": run.method in scored.release.summary["methods"],
            "missed_pool": missed_pool,
            "scores": scored.summary,
        }

    def _comparisons(self, scores: Sequence[Score]) -> Iterator[Comparison]:
        if not scores:
            return
        units = {
            str(each.submission_id): UnitCounts.loads(read_upload(each.units)) for each in scores
        }
        domains = list(scores[0].summary["domains"])
        parts = [("", False), *[("", True)] * (len(domains) > 1)]
        parts += [(domain, False) for domain in domains[:_MAX_DOMAINS_TESTED]]
        wanted = [(measure, *part) for measure in self._tested_measures() for part in parts]
        for done, (measure, domain, macro) in enumerate(wanted):
            if not self.own.exists():
                raise _OutdatedError
            self.attempt.record(progress=_SCORING_SHARE + (1 - _SCORING_SHARE) * done / len(wanted))
            found = compare(self.track.task, units, measure, domain=domain or None, macro=macro)
            yield Comparison(
                board=self.board,
                measure=measure,
                domain=domain,
                is_macro=macro,
                standings={each.name: _standing(each) for each in found},
            )

    def _tested_measures(self) -> list[str]:
        """Development phases are ranked after each upload, so they test only the main measure."""
        task = self.track.task
        if self.phase.is_development:
            return [task.primary]
        wanted = _TESTED_STATISTICS if task.task else task.headlines
        return [
            name
            for name, m in task.measures.items()
            if m.is_testable and (m.statistic in wanted or name in task.key_measures)
        ]


def _standing(found: RankedRun) -> dict[str, Any]:
    return {
        "low": found.low,
        "high": found.high,
        "beats": list(map(int, found.beats)),
        "level_with": list(map(int, found.level_with)),
        "p_values": found.p_values,
    }
