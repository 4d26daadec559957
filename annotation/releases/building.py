"""Build a release's archive. Everything is read from the database first, in one snapshot."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from sys import intern
from typing import Any

import orjson
from django.utils import timezone

from annotation.exchange import rows
from annotation.guidelines import guideline_markdown
from annotation.kinds import RETRIEVAL, Row
from annotation.kinds.schemes import scheme_of
from annotation.models import Assignment, Member
from annotation.models.projects import WHO_ANSWERS
from annotation.models.releases import Release
from annotation.queue.shares import is_audited
from annotation.releases import card, columns, reading
from annotation.releases.archive import Folder
from annotation.releases.columns import row_key
from annotation.releases.given_splits import GivenSplits
from annotation.releases.splits import SPLITS, SplitResult, Splitter
from annotation.releases.summary import (
    CHANGES,
    GoldCounts,
    VoterCounts,
    differences,
    extend_pseudonyms,
    identity_of,
)
from annotation.statistics import agreement_statistics
from baobian.db import BATCH
from baobian.errors import ConflictError, gettext_noop
from corpus.queries import column_texts

# Only statistics of the whole team, because those of pairs contain names.
_AGREEMENT = ("n", "raw", "identical", "alpha", "marks", "fields", "mark_fields")
# No name in a scheme begins with a space.
_CELLS, _SECONDS = " columns", " seconds"
_TOPIC = ("query", "description", "narrative", "domain")


class ReleaseBuilder:
    """Fills in an unsaved release. Call `read_project`, `write_rows` and `pack` in turn."""

    def __init__(self, release: Release, scratch: Path) -> None:
        self.release, self.project = release, release.project
        self.earlier = list(self.project.releases.order_by("-number"))
        release.number = self.earlier[0].number + 1 if self.earlier else 1
        self.spool, self.out = Folder(scratch), Folder(scratch / release.folder)
        self.kind, self.given = self.project.scheme, GivenSplits()
        self.columns: dict[str, columns.Columns] = {}
        self.voters = VoterCounts()
        self.splitter = Splitter(release.seed, release.dev_percent, release.test_percent)

    def read_project(self) -> None:
        """The caller holds a snapshot."""
        project, release = self.project, self.release
        shape = self.kind, project.has_candidates, project.has_models
        self.columns = {
            reading.GOLD: columns.gold_columns(*shape),
            reading.JUDGMENTS: columns.judgment_columns(*shape),
        }
        release.summary = self._project_summary()
        self.out.write(
            "GUIDELINE.md", guideline_markdown(project, release.job.parameters["language"])
        )
        self.out.write(reading.SCHEME, reading.scheme_file(self.kind))
        topics = project.topics.order_by("pk").values_list("key", *_TOPIC)
        self.out.add_rows(
            reading.TOPICS, (dict(zip(("id", *_TOPIC), row, strict=True)) for row in topics)
        )
        self.out.add_rows(reading.UNRESOLVED, self._unresolved())
        self.spool.add_rows(reading.GOLD, self._gold())
        if not self.spool.has(reading.GOLD):
            raise ConflictError(
                gettext_noop("No item is settled yet, so there is nothing to release.")
            )
        self.spool.add_rows(reading.JUDGMENTS, self._judgments())

    def write_rows(self) -> None:
        dealt = self.splitter.assign(self._earlier_splits(), self.given.documents)
        self.release.summary |= {
            "withheld": dealt.withheld,
            "given_splits": self.given.summary(),
            "overlapping": Counter(dealt.overlapping.values()),
        }
        del self.splitter, self.given
        self.out.add_rows(
            reading.DOCUMENTS,
            ({"document": key, "split": dealt.documents[key]} for key in sorted(dealt.documents)),
        )
        dealt.documents.clear()
        self._write_judgments(self._write_gold(dealt))
        self.release.summary["changes"] = self._write_changes() if self.earlier else None

    def pack(self) -> Path:
        self.out.write("README.md", card.readme(self.release, self._front_matter(), self.out.has))
        archive = self.spool.path / "release.zip"
        self.release.files = self.out.pack(archive, timezone.localtime(self.release.created_at))
        return archive

    def _project_summary(self) -> dict[str, Any]:
        project = self.project
        shown = Assignment.objects.filter(
            member__in=project.members.values("pk"),
            state=Assignment.State.COUNTED,
            suggestion__isnull=False,
        )
        return {
            "name": project.name,
            "kind": project.kind,
            "scheme": scheme_of(self.kind),
            "allow_neutral": project.allow_neutral,
            "has_candidates": project.has_candidates,
            "numbered": project.corpus.split != "none",
            "titles": project.titles,
            "arbitration": project.arbitration,
            "who_answers": {name: getattr(project, name) for name in WHO_ANSWERS},
            "audited": self._count_audited(),
            "reordered": project.was_reordered,
            "guideline": project.guideline_version,
            "corpus": project.corpus.name,
            "credit": project.corpus.credit,
            "subset": project.subset.name if project.subset else None,
            "methods": sorted(shown.values_list("suggestion__method", flat=True).distinct()),
            "agreement": {
                group: {name: statistics[name] for name in _AGREEMENT}
                for group, statistics in agreement_statistics(project).items()
            },
        }

    def _count_audited(self) -> int:
        """The settled rows in the audit share."""
        if not (project := self.project).has_models:
            return 0
        settled = project.occurrences.filter(item__gold__isnull=False)
        keys = settled.values_list("item__former_id", "item").iterator(BATCH)
        return sum(is_audited(project, former or item) for former, item in keys)

    def _unresolved(self) -> Iterator[Row]:
        counts: Counter[str] = Counter()
        self.release.summary["unresolved"] = counts
        waiting = self.project.occurrences.filter(item__gold=None).order_by("sentence", "item")
        columns = ["sentence__document__key", "item__state"]
        if self.project.holds_pairs:
            columns += ["item__topic__key", "item__candidate", "item__text"]
        rows = waiting.values_list(self._id_field, *columns).iterator(BATCH)
        for key, document, state, *pair in rows:
            counts[state] += 1
            row = {"id": key, "document": document, "state": state}
            if pair:
                topic, span, text = pair
                row |= (
                    {"topic": topic} if topic else {"candidate": span, "word": text[slice(*span)]}
                )
            yield row

    def _gold(self) -> Iterator[Row]:
        shaped = columns.shaper(self.kind, self.columns[reading.GOLD])
        more: dict[str, Any] = {
            "document": "sentence__document__key",
            "medium": "sentence__document__medium",
            _CELLS: rows.raw("sentence__document__columns"),
        }
        for row in rows.gold_rows(self.project, **more):
            cells = orjson.loads(row[_CELLS])
            self.given.add(row["document"], cells)
            row |= column_texts(row | cells, self.kind.context)
            self.splitter.add(row["document"], intern(row.setdefault("domain", "")), row["text"])
            yield shaped(row)

    @property
    def _id_field(self) -> str:
        is_whole = self.kind.name == RETRIEVAL.name
        return "sentence__document__key" if is_whole else "sentence__key"

    def _judgments(self) -> Iterator[Row]:
        people = self.project.members.exclude(role=Member.Role.MODEL)
        members = {name: str(pk) for pk, name in people.values_list("pk", "user__username")}
        known = self.earlier[0].pseudonyms if self.earlier else {}
        pseudonyms = self.release.pseudonyms = extend_pseudonyms(known, members.values())
        shaped = columns.shaper(self.kind, self.columns[reading.JUDGMENTS])
        more: dict[str, Any] = {_SECONDS: "judgment__seconds"}
        for row in rows.judgment_rows(self.project, **more):
            name = row["annotator"]
            row["annotator"] = pseudonyms[members[name]] if name in members else f"model-{name}"
            yield shaped(row) | {_SECONDS: row[_SECONDS]}

    def _earlier_splits(self) -> dict[str, str]:
        def choices(release: Release) -> tuple[int, int, int]:
            return release.seed, release.dev_percent, release.test_percent

        previous = next(
            (old for old in self.earlier if choices(old) == choices(self.release)), None
        )
        return reading.document_splits(previous) if previous else {}

    def _write_gold(self, dealt: SplitResult) -> dict[Any, tuple[str, ...]]:
        """Returns each row's split and context, by its key."""
        kind, counts, settled = self.kind, GoldCounts(self.kind), {}
        shared: dict[tuple[str, ...], tuple[str, ...]] = {}

        def named_rows() -> Iterator[tuple[str, Row]]:
            rows = zip(self.spool.rows(reading.GOLD), dealt.rows, strict=True)
            for number, (row, split) in enumerate(rows):
                row["split"], facts = split, (split, *(row[name] for name in kind.context))
                settled[row_key(kind, row)] = shared.setdefault(facts, facts)
                counts.add(row)
                self.voters.add_gold(row)
                yield reading.split_file(reading.GOLD, split), row
                if reason := dealt.overlapping.get(number):
                    found = {"split": split, "overlap": reason}
                    yield reading.OVERLAPS, identity_of(kind, row) | found

        self.out.route_rows(named_rows())
        self.release.summary |= counts.summary()
        return settled

    def _write_judgments(self, settled: dict[Any, tuple[str, ...]]) -> None:
        """Answers on open items are left out, because their next annotator must answer blind."""

        def named_rows() -> Iterator[tuple[str, Row]]:
            for row in self.spool.rows(reading.JUDGMENTS):
                if found := settled.get(key := row_key(self.kind, row)):
                    split, *context = found
                    row.update(zip(self.kind.context, context, strict=True))
                    self.voters.add_answer(key, row, is_timed=row.pop(_SECONDS) is not None)
                    yield reading.split_file(reading.JUDGMENTS, split), row

        self.out.route_rows(named_rows())
        self.release.summary |= self.voters.summary()

    def _write_changes(self) -> dict[str, int]:
        last, counts = self.earlier[0], dict.fromkeys(CHANGES, 0)
        files = (reading.split_file(reading.GOLD, split) for split in SPLITS)
        new = (row for name in files for row in self.out.rows(name))
        found = differences(self.kind, lambda: reading.release_rows(last), new)
        self.out.add_rows(reading.CHANGES, found)
        for row in self.out.rows(reading.CHANGES):
            counts[row["change"]] += 1
        return {"since": last.number, **counts}

    def _front_matter(self) -> dict[str, Any]:
        configs, infos = [], []
        for config, folder in (("default", reading.GOLD), ("judgments", reading.JUDGMENTS)):
            paths = {split: reading.split_file(folder, split) for split in SPLITS}
            files = [{"split": s, "path": path} for s, path in paths.items() if self.out.has(path)]
            if files:
                info = {"features": columns.features(self.columns[folder])}
                configs.append({"config_name": config, "data_files": files})
                # `datasets` caches by the folder's name and this metadata only. Without the
                # checksums it would return the rows of another project's release of the same
                # number.
                sums = " ".join(self.out.checksum(file["path"]) for file in files)
                infos.append({"config_name": config, "description": f"SHA-256 {sums}", **info})
        return {"language": ["zh"], "configs": configs, "dataset_info": infos}
