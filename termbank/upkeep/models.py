"""Changes to many entries at once, and pairs of entries that may be one."""

import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from termbank.banks.models import Bank, Change, Concept
from termbank.jobs.models import Job
from termbank.wording.fields import MessagesField


class BulkChange(models.Model):
    class State(models.TextChoices):
        PREVIEWING = "previewing", _("Being previewed")
        PREVIEW = "preview", _("Preview")
        APPLYING = "applying", _("Not finished")
        APPLIED = "applied", _("Done")
        UNDOING = "undoing", _("Not yet wholly undone")
        UNDONE = "undone", _("Undone")

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="bulk_changes")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    username = models.CharField(max_length=150)  # outlives the account
    operation = models.JSONField()  # an `operations.Operation`
    selection = models.JSONField()  # a `banks.selection.Selection`
    state = models.CharField(max_length=10, choices=State, default=State.PREVIEWING)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # the latest
    batch = models.UUIDField(default=uuid.uuid4)  # of its steps in the history

    # The preview. Of the selected entries, those that are neither planned nor refused need no change.
    selected = models.PositiveIntegerField(default=0)
    planned = models.PositiveIntegerField(default=0)
    drafted = models.PositiveIntegerField(default=0)  # of the planned, those that will wait for sign-off
    refused = models.PositiveIntegerField(default=0)
    # What happened.
    changed = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0)  # as they had been changed since the preview
    left = models.PositiveIntegerField(default=0)  # by the undo
    examples = MessagesField(default=dict)  # the first refused, skipped and left entries, as lists of `Left`
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.operation['kind']} {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("upkeep:change", args=[self.bank.slug, self.pk])

    @property
    def unchanged(self) -> int:
        return self.selected - self.planned - self.refused


class Plan(models.Model):
    """Apart from its change, whose row is rewritten at every step."""

    change = models.OneToOneField(BulkChange, models.CASCADE, related_name="plan")
    entries = models.JSONField()  # each one's id, the version that was previewed, and whether its change is drafted

    def __str__(self) -> str:
        return str(self.change_id)


class Pair(models.Model):
    """Two entries that share a term, or hold related spellings. `first` is the older, and is kept by a merge."""

    class State(models.TextChoices):
        OPEN = "open"
        MERGED = "merged"
        DISTINCT = "distinct"

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="pairs", db_index=False)
    first = models.ForeignKey(Concept, models.CASCADE, related_name="+", db_index=False)
    second = models.ForeignKey(Concept, models.CASCADE, related_name="+")
    likeness = models.PositiveSmallIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    merge = models.ForeignKey(Change, models.CASCADE, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_row_per_pair")]
        indexes = [models.Index(fields=["bank", "state", "-likeness", "first", "second"], name="likeliest_pairs")]

    def __str__(self) -> str:
        return f"{self.first_id} {self.second_id}"
