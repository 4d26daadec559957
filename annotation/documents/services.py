"""The gold that projects have for a corpus's documents, and its statistics."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from annotation import access
from annotation.documents.gold_statistics import count_gold
from annotation.models import Item, Occurrence, Project
from annotation.queue.counts import item_count
from baobian.jobs.services import start_job
from baobian.models import User
from corpus.documents.statistics import MAX_COUNTED_AT_ONCE, Counted
from corpus.documents.statistics_cache import cached_statistics
from corpus.models import Corpus, Sentence
from corpus.models.statistics import Tally

COUNT_JOB = "count-gold"
_RECOUNT_AFTER = timedelta(minutes=10)


def organized_projects(actor: User, corpus: Corpus) -> list[Project]:
    projects = corpus.projects.exclude(state=Project.State.PREPARING).order_by("pk")
    return [project for project in projects if access.organizes(actor, project)]


def settled_items(
    projects: Sequence[Project], sentences: Sequence[Sentence]
) -> dict[int, list[Item]]:
    """For each sentence, its items that have gold."""
    by_id, found = {project.pk: project for project in projects}, defaultdict(list)
    occurrences = Occurrence.objects.filter(project__in=projects, sentence__in=sentences)
    for occurrence in occurrences.select_related("item__gold", "item__topic"):
        if (item := occurrence.item).gold:
            item.project = by_id[item.project_id]
            found[occurrence.sentence_id].append(item)
    for items in found.values():
        items.sort(key=lambda item: (item.project_id, item.position))
    return found


def gold_statistics_for(actor: User, project_id: int, *, again: bool = False) -> Counted:
    """A stored count is never called current: any answer since may have changed it."""
    project = access.project_to_organize(actor, project_id)
    if item_count(project) <= MAX_COUNTED_AT_ONCE:
        return Counted(count_gold(project), timezone.now(), True)

    def is_due(cached: Tally) -> bool:
        is_recent = cached.counted_at and cached.counted_at >= timezone.now() - _RECOUNT_AFTER
        return not (cached.is_stopped or is_recent)

    corpus, subject = project.corpus, str(project.pk)
    cached = cached_statistics(
        corpus.pk,
        subject,
        is_due=is_due,
        start_count=lambda: start_job(actor, COUNT_JOB, corpus.name, corpus=corpus.pk, of=subject),
        again=again,
    )
    return Counted(cached.figures, cached.counted_at, False, cached.active_job)
