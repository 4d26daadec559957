"""Work out which pairs a project should gain. Nothing here writes to the database."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from annotation.kinds.answers import Span
from annotation.models.projects import Project, SoughtWord, Topic
from annotation.pairs import Pair, pair_key
from annotation.pairs.search import Ranker, StringFinder, find_word
from annotation.queue.counts import item_count
from annotation.queue.filling import PairItem, item_rows
from baobian.batching import batches
from baobian.db import as_json
from baobian.errors import InputError, gettext_noop
from corpus.models import Document, Sentence
from corpus.queries import windows_between
from corpus.text.tokens import tokenizer_for

# Whole documents are large, so fewer are held at once.
DOCUMENTS_PER_BATCH = 200
# For each document wanted, try this many to find one where the word is not part of another.
_TRIES = 10


class PairLocation(NamedTuple):
    """Where a pair was found. For a word, also its sentence and its span there."""

    subject: str
    document: int
    sentence: int
    start: int = 0
    end: int | None = None
    span: Span | None = None
    stands_alone: bool = True


class PairPlanner:
    def __init__(self, project: Project, report: Callable[[float], None]) -> None:
        self.project, self.report = project, report
        self.tokenizer = tokenizer_for(project.corpus.dictionary)
        self.document_count = project.corpus.document_count

    def named(self, pairs: Sequence[Pair]) -> list[PairLocation]:
        """Accepts a pair even if its document is excluded, since someone asked for it."""
        if not pairs:
            return []
        wanted = {pair.document for pair in pairs}
        documents = {key: pk for pk, key in self._scan("key", excluded_too=True) if key in wanted}
        for pair in pairs:
            if pair.document not in documents:
                message = gettext_noop("The project's corpus or subset has no document “%(id)s”.")
                raise InputError(message, id=pair.document, file=pair.file, line=pair.line)
        places = self._locate((pair.subject, documents[pair.document]) for pair in pairs)
        for pair in pairs:
            if (pair.subject, documents[pair.document]) not in places:
                raise InputError(
                    gettext_noop("“%(word)s” is in no sentence of the document “%(id)s”."),
                    word=pair.subject,
                    id=pair.document,
                    file=pair.file,
                    line=pair.line,
                )
        return [places[pair.subject, documents[pair.document]] for pair in pairs]

    def for_topics(self, topics: Sequence[Topic]) -> list[PairLocation]:
        if not topics:
            return []
        ranker = Ranker(term for topic in topics for term in topic.terms)
        for pk, text in self._scan("text"):
            ranker.read(pk, text)
        rankings = ranker.best((topic.terms, topic.depth) for topic in topics)
        found = []
        for topic, ranking in zip(topics, rankings, strict=True):
            found += [(topic.key, document) for document in ranking]
            topic.is_unfound = not ranking
        places = self._locate(found)
        return [places[pair] for pair in found if pair in places]

    def for_words(self, words: Sequence[SoughtWord]) -> list[PairLocation]:
        if not words:
            return []
        depths = {each.word: each.depth for each in words}
        finder = StringFinder(depths)
        holders: dict[str, list[int]] = defaultdict(list)
        for pk, text in self._scan("text"):
            for word in finder.found_in(text):
                if len(holders[word]) < depths[word] * _TRIES:
                    holders[word].append(pk)
        places = self._locate((word, pk) for word, found in holders.items() for pk in found)
        chosen = []
        for each in words:
            found = list(filter(None, (places.get((each.word, pk)) for pk in holders[each.word])))
            chosen += ([place for place in found if place.stands_alone] or found)[: each.depth]
            each.is_unfound = not found
        return chosen

    def not_yet_held(self, places: Iterable[PairLocation]) -> list[PairLocation]:
        """In the order given, but calibration takes items from each topic or word in turn."""
        held = {key for (key,) in item_rows(self.project, "key")}
        distinct = list(dict.fromkeys(places))
        keys = _column({place.document for place in distinct}, "key")
        new = [each for each in distinct if pair_key(each.subject, keys[each.document]) not in held]
        room = self.project.calibration - item_count(self.project)
        if room <= 0 or not self.project.is_calibrating:
            return new
        seen: Counter[str] = Counter()
        turns = {}
        for place in new:
            turns[place] = seen[place.subject]
            seen[place.subject] += 1
        return list(dict.fromkeys([*sorted(new, key=turns.__getitem__)[:room], *new]))

    def _scan(self, column: str, *, excluded_too: bool = False) -> Iterator[tuple[Any, ...]]:
        project, count = self.project, self.document_count
        for window, end in windows_between(project.corpus_id, project.subset_id, 0, count):
            self.report(end / count)
            kept = window if excluded_too else window.filter(is_excluded=False)
            yield from kept.values_list("pk", column)

    def _locate(self, pairs: Iterable[tuple[str, int]]) -> dict[tuple[str, int], PairLocation]:
        subjects = defaultdict(set)
        for subject, document in pairs:
            subjects[document].add(subject)
        places = {}
        for batch in batches(sorted(subjects), DOCUMENTS_PER_BATCH):
            sentences = defaultdict(list)
            rows = Sentence.objects.filter(document__in=batch).order_by("document", "number")
            for document, *sentence in rows.values_list("document", "pk", "start", "end"):
                sentences[document].append(sentence)
            texts = _column(batch, "text") if self.project.has_candidates else {}
            for document, found in sentences.items():
                for subject in subjects[document]:
                    if not texts:
                        places[subject, document] = PairLocation(subject, document, found[0][0])
                    elif place := self._word_in(subject, document, texts[document], found):
                        places[subject, document] = place
        return places

    def _word_in(
        self, word: str, document: int, text: str, sentences: Iterable[Sequence[int]]
    ) -> PairLocation | None:
        first = None
        for pk, start, end in sentences:
            if word in (sentence := text[start:end]) and (
                found := find_word(word, sentence, self.tokenizer)
            ):
                place = PairLocation(word, document, pk, start, end, *found)
                if place.stands_alone:
                    return place
                first = first or place
        return first


def commonest_domains(places: Sequence[PairLocation]) -> dict[str, str]:
    """For each topic, among its documents."""
    domains = _column({place.document for place in places}, "domain")
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for place in places:
        if domain := domains[place.document]:
            counts[place.subject][domain] += 1
    return {subject: found.most_common(1)[0][0] for subject, found in counts.items()}


def items_at(places: Sequence[PairLocation], topic_ids: dict[str, int]) -> list[PairItem]:
    documents = {place.document for place in places}
    keys, texts = _column(documents, "key"), _column(documents, "text")
    return [
        PairItem(
            place.sentence,
            pair_key(place.subject, keys[place.document]),
            texts[place.document][place.start : place.end],
            topic_ids.get(place.subject),
            as_json(place.span) if place.span else None,
        )
        for place in places
    ]


def _column(documents: Iterable[int], column: str) -> dict[int, str]:
    found: dict[int, str] = {}
    for batch in batches(documents, DOCUMENTS_PER_BATCH):
        found.update(Document.objects.filter(pk__in=batch).values_list("pk", column))
    return found
