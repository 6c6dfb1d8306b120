from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from termbank.corpora.models import upload_path
from termbank.wording.fields import MessagesField


class GlossaryImport(models.Model):
    """An uploaded glossary on its way into the bank: previewed, imported, and perhaps undone."""

    class State(models.TextChoices):
        PREVIEW = "preview", _("Not imported yet")
        IMPORTED = "imported", _("Imported")
        UNDONE = "undone", _("Undone")

    class Conflicts(models.TextChoices):
        KEEP = "keep", _("Keep the bank's values, and add other translations as synonyms")
        CORRECT = "correct", _("Take the file's spellings, and keep the bank's other values")
        REPLACE = "replace", _("Take the file's values")
        OVERWRITE = (
            "overwrite",
            _("Take the file's values even where the bank's are newer, and bring back what was deleted"),
        )
        SKIP = "skip", _("Leave those entries as they are")

    bank = models.ForeignKey("banks.Bank", on_delete=models.CASCADE, related_name="glossary_imports")
    job = models.ForeignKey("jobs.Job", null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=upload_path)
    size = models.PositiveBigIntegerField(default=0)
    format = models.CharField(max_length=20, blank=True)
    layout = MessagesField(default=dict, blank=True, help_text="How a table is read.")
    report = MessagesField(default=dict, blank=True, help_text="What would change, or what did.")
    conflicts = models.CharField(max_length=10, choices=Conflicts, default=Conflicts.KEEP)
    state = models.CharField(max_length=10, choices=State, default=State.PREVIEW)
    batch = models.UUIDField(default=uuid4, help_text="Marks its changes in the bank's history.")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("glossaries:detail", args=[self.bank.slug, self.pk])
