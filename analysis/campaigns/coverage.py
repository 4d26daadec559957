"""Make sure that a fully judged track's project has an item for every test sentence."""

from django.db.models import Exists, OuterRef

from analysis.campaigns import texts
from analysis.models.tracks import Track
from annotation.models import Project
from annotation.projects.filling import DocumentRange, add_documents
from baobian.models import Job, User
from corpus.models import Sentence
from corpus.queries import excluded_documents


def scope_of(*tracks: Track) -> DocumentRange:
    """The scope that includes the documents of all these tracks, which share one corpus."""
    left_out = set(excluded_documents(tracks[0].corpus).values_list("pk", flat=True))
    left_out.update(*(track.left_out for track in tracks))
    for track in tracks if left_out else ():
        left_out -= set(texts.documents_in(track).values_list("pk", flat=True)) - {*track.left_out}
    return {"count": max(track.document_count for track in tracks), "left_out": sorted(left_out)}


def count_missing(track: Track) -> int:
    """Count test sentences with no item in the project, within its subset if it has one."""
    is_whole = not (track.task.pooled or track.test_release_id)
    if not is_whole or not (project := track.project) or _is_filling(project):
        return 0
    documents = texts.documents_in(track)
    if project.subset_id:
        documents = documents.filter(subsets=project.subset_id)
    has_item = Exists(project.occurrences.filter(sentence=OuterRef("pk")))
    missing = Sentence.objects.filter(~has_item, document__in=documents)
    left_out = set(track.left_out)
    return sum(pk not in left_out for pk in missing.values_list("document", flat=True))


def add_missing_sentences(actor: User, track: Track) -> Job | None:
    """Add the campaign's missing test sentences to the project. The caller holds its lock."""
    served = track.campaign.tracks.filter(project=track.project_id)
    if track.project_id and (incomplete := [each for each in served if count_missing(each)]):
        return add_documents(actor, track.project_id, scope_of(*incomplete))
    return None


def _is_filling(project: Project) -> bool:
    is_growing = bool(project.filler and project.filler.is_active)
    return is_growing or project.state == Project.State.PREPARING
