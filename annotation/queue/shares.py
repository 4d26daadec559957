"""The random shares of a project's items. They follow from `Item.share_key`, so none is stored.

Each is independent of the others, and raising a share only adds items to it.
"""

from hashlib import blake2b

from annotation.models import Project


def in_overlap(project: Project, item_id: int) -> bool:
    """Whether it gets two answers, in a project where the rest get one."""
    return project.answers == 1 and _draw(b"overlap", item_id) < project.overlap


def in_audit(project: Project, item_id: int) -> bool:
    """Whether it goes to people alone, so that a model's answer to it counts for nothing."""
    return _draw(b"audit", item_id) < project.audit_share


def is_unaided(project: Project, item_id: int) -> bool:
    """Whether nobody gets a suggestion for it."""
    return _draw(b"unaided", item_id) < project.unaided_share


def seats_of(project: Project, item_id: int) -> int:
    """How many answers it gets before it is judged."""
    return project.answers + in_overlap(project, item_id)


def is_audited(project: Project, item_id: int) -> bool:
    """Whether the audit can use it: a model would have had no seat where there is only one."""
    return in_audit(project, item_id) and seats_of(project, item_id) > 1


def _draw(share: bytes, item_id: int) -> float:
    digest = blake2b(item_id.to_bytes(8), digest_size=4, person=share).digest()
    return int.from_bytes(digest) / 2**32
