"""Check, pool, score and compare runs. docs/reference/scoring.md defines each measure.

Importing this loads no heavy library; scoring and comparing load NumPy and trec_eval.

Tracks
    `TRACKS[name]` is a `TrackType`. `track.pooled` says that it is judged from a pool,
    `track.kinds` which projects can feed it, and `track.primary` names its usual measure.
    `track.measures[name]` is a `Measure`, with `title(translate)`, `depth`, `is_testable`, and a
    `sign` that is -1 if less is better. `track_type(name, kind, without)` gives the track for a
    kind with a scheme, and `tracks_for(kind)` all that it feeds. A subtask is scored `without` some
    of `optional_parts(name, kind)`.

Checking, which needs no gold
    `Collection(sentences={id: text})` serves the sentence, triple and emotion tracks, and words
    judged sentence by sentence. `Collection(documents={id: CollectionDocument(text, domain)})`
    serves pooled words, and with `topics={id: domain}` retrieval, whose documents need no text.
    `check_run(track, Source(name, data), collection)` raises nothing. In its `CheckedRun`,
    `errors` and `warnings` are lists of `UserError`, and `run` is a `ParsedRun` if there is no
    error. Store it with `run.dumps()` and `ParsedRun.loads(data)`. Files may have any suffix;
    `check_run_size(name, size)` refuses one before it is read.

Writing, each time a `Source` to download or to pass to `check_run`
    `sample_run(track, collection)`; `run_from_predictions(track, collection, pairs)`, where a pair
    is a sentence's id and its `Prediction`; and `write_run(rows)`, which takes the rows of
    `analysis.methods.retrieval.retrieve`.

Pooling
    `pool(runs, depth, known)` gives `annotation.pairs.Pair`s in an order that shows neither team
    nor rank. `pool_costs(runs, known)[depth - 1]` is their number at each depth. `known` holds the
    (topic or word, document) pairs that are items already. `measures_deeper_than(track, depth,
    runs)` names the measures that would look past the pool.

Scoring
    `read_gold(track, rows, unresolved, topics={id: domain})` takes the rows of a gold export or a
    release, and rows like a release's unresolved ones. One `Gold` serves any number of runs. Rows
    that lack `document` should come with `documents=`, the corpus's document ids.
    `score(run, gold, keep_implicit=False, keep_neutral=False)` gives `Scores`. Its `summary` is
    JSON: `overall` (micro), `macro`, `domains` and `counts`. Its `units` are the counts of each
    document or topic, stored with `units.dumps()` and `UnitCounts.loads(data)`.
    `list_mistakes(run, gold)` takes the same options, and yields a `Mistake` for each wrong answer.

Comparing and publishing
    `compare(track, {name: units}, measure, domain=None, macro=False)` gives a `RankedRun` for
    each run, best first, with its interval, the runs that it significantly beats and a `verdict`.
    `overview([(title, track, summaries)], translate)` gives a `ScoreTable` of the best and median.
    Any `ScoreTable(columns, rows)` writes itself with `csv()`, `markdown()` and `latex()`.
"""

from analysis.scoring.checking import CheckedRun, check_run
from analysis.scoring.gold import Gold, read_gold
from analysis.scoring.measures import Measure
from analysis.scoring.mistakes import MISTAKES, Mistake, list_mistakes
from analysis.scoring.pooling import measures_deeper_than, pool, pool_costs
from analysis.scoring.records import check_run_size
from analysis.scoring.runs import Collection, CollectionDocument, ParsedRun
from analysis.scoring.schemes import optional_parts, track_type, tracks_for
from analysis.scoring.scores import Scores, score
from analysis.scoring.significance import RankedRun, compare
from analysis.scoring.tables import ScoreTable, overview
from analysis.scoring.tracks import TRACKS, TrackType
from analysis.scoring.units import UnitCounts
from analysis.scoring.writing import run_from_predictions, sample_run, write_run

__all__ = [
    "MISTAKES",
    "TRACKS",
    "CheckedRun",
    "Collection",
    "CollectionDocument",
    "Gold",
    "Measure",
    "Mistake",
    "ParsedRun",
    "RankedRun",
    "ScoreTable",
    "Scores",
    "TrackType",
    "UnitCounts",
    "check_run",
    "check_run_size",
    "compare",
    "list_mistakes",
    "measures_deeper_than",
    "optional_parts",
    "overview",
    "pool",
    "pool_costs",
    "read_gold",
    "run_from_predictions",
    "sample_run",
    "score",
    "track_type",
    "tracks_for",
    "write_run",
]
