"""Keep a fully judged track's project in step with its test texts."""

from analysis.models.campaigns import Track
from analysis.services.campaigns import texts
from annotation.models import Project
from annotation.services.filling import Scope, add_documents
from baobian.models import Job, User
from corpus.models import Sentence


def scope_of(*tracks: Track) -> Scope:
    """The documents that any of them asks about. They are of one corpus and subset."""
    longest = max(tracks, key=lambda track: track.document_count)
    left_out = set(longest.left_out)
    for track in tracks:
        asked = texts.documents_in(track).values_list("pk", flat=True) if left_out else []
        left_out -= set(asked) - set(track.left_out)
    return {"count": longest.document_count, "left_out": sorted(left_out)}


def count_lacking(track: Track) -> int:
    """Test sentences that the project has no item for. One on a subset judges only that."""
    if track.task.pooled or not (project := track.project):
        return 0
    documents = texts.documents_in(track)
    if project.subset_id:
        documents = documents.filter(subsets=project.subset_id)
    sentences = Sentence.objects.filter(document__in=documents)
    if project.state == Project.State.PREPARING:
        lacking = sentences.filter(document__is_excluded=True)
    else:
        lacking = sentences.exclude(pk__in=project.occurrences.values("sentence"))
    left_out = set(track.left_out)
    return sum(pk not in left_out for pk in lacking.values_list("document", flat=True))


def cover(actor: User, track: Track) -> Job | None:
    """Give the project the test sentences that it lacks. The caller holds its lock."""
    if track.project_id and count_lacking(track):
        return add_documents(actor, track.project_id, scope_of(track))
    return None
