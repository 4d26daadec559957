from django.db import models

from annotation.models import Member
from baobian.models import Job


class Seat(models.Model):
    """A built-in method as a project's model, and its latest job."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
