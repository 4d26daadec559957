from django.conf import settings
from django.core.signing import Signer
from django.db import models
from django.utils import timezone

from annotation.models.projects import Member, Project


class Invitation(models.Model):
    """A link with which people make their own accounts, and perhaps join a project."""

    inviter = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=10, choices=Member.PEOPLE, default=Member.Role.ANNOTATOR)
    places = models.PositiveIntegerField()
    uses = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField()
    is_revoked = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    @staticmethod
    def signer() -> Signer:
        return Signer(salt="annotation.invitation", sep=".")

    @property
    def key(self) -> str:
        """Signed, not stored, so a copy of the database lets nobody in."""
        return self.signer().sign(str(self.pk))
