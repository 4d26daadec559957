from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from analysis.scoring import TRACKS, score
from analysis.scoring.offline import OfflineScorer, open_file, read_corpus
from analysis.scoring.tables import criteria_in_tables, score_table
from annotation.releases.splits import SPLITS
from baobian import commands
from baobian.batching import without_garbage_collection
from corpus.formats import Source

_COUNTS = (
    "Gold items: {gold} ({answered} answered, {omitted} omitted). "
    "Run items with no gold: {unjudged}. Unresolved items, left out: {unresolved}."
)


class Command(commands.Command):
    help = "Score a run against gold, overall and for each domain."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("track", metavar="TRACK", choices=list(TRACKS), help=", ".join(TRACKS))
        add(
            "run",
            metavar="RUN",
            type=Path,
            help="rows, COAE-style lines or a TREC run; - for a pipe",
        )
        add("gold", metavar="GOLD", type=Path, help="rows, a COAE-style key, qrels or a release")
        add("--json", action="store_true", help="write one JSON object")
        add("--split", choices=SPLITS, help="score on this part of a release only")
        add("--corpus", metavar="FILE", type=Path, help="the documents, for texts and domains")
        many: dict[str, Any] = {"metavar": "KEY", "action": "append", "default": []}
        add("--field", **many, help="a key of the gold's rows to score as a field")
        add("--without", **many, help="a field or further span to leave out, as in a subtask")
        add("--own-labels", action="store_true", help="the gold has labels beyond the track's")
        add("--keep-implicit", action="store_true", help="score triples with no target too")
        add("--keep-neutral", action="store_true", help="score neutral triples and words too")
        add("--labelled-qrels", action="store_true", help="the qrels were exported by Baobian")

    @without_garbage_collection()
    def handle(self, *args: Any, **options: Any) -> None:
        track, run = TRACKS[options["track"]], open_file(options["run"])
        documents = read_corpus(Source.from_path(options["corpus"])) if options["corpus"] else {}
        offline = OfflineScorer(
            track,
            documents,
            options["labelled_qrels"],
            fields=options["field"],
            without=options["without"],
            own_labels=options["own_labels"],
        )
        gold = offline.read_gold(options["gold"], options["split"])
        for name in sorted({*options["field"], *options["without"]} - set(offline.parts)):
            raise CommandError(f"The gold has no field or further span named {name}.")
        checked = offline.check(run, gold)
        if checked.run is None:
            raise CommandError("\n".join(map(str, checked.errors)))
        for warning in (*offline.warnings, *checked.warnings):
            self.stderr.write(str(warning), style_func=str)
        keep = {name: options[name] for name in ("keep_implicit", "keep_neutral")}
        summary = score(checked.run, gold, **keep).summary
        if options["json"]:
            self.write_rows([summary])
        else:
            table = "\n\n".join(
                score_table(each, summary).plain() for each in criteria_in_tables(gold.track)
            )
            if main := summary.get("main"):
                table = f"Main measure: {main} = {summary['overall'][main]:.4f}\n\n{table}"
            self.stdout.write(f"{table}\n\n{_COUNTS.format_map(summary['counts'])}")
