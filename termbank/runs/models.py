from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from termbank.wording.fields import MessagesField


class Withheld(models.TextChoices):
    """Why a term that a run found got no card."""

    SETTLED = "settled", _("Already in the bank, or reviewed before")
    OUTRANKED = "outranked", _("Already waiting with better proposals, which stay")
    IN_USE = "in-use", _("Already on a card that was flagged, sent by hand, made for an entry or being read")


class Run(models.Model):
    """One pass of the aligner over some corpora. Its job holds the state and the progress."""

    bank = models.ForeignKey("banks.Bank", models.CASCADE, related_name="runs")
    job = models.OneToOneField("jobs.Job", models.CASCADE, related_name="run")
    name = models.CharField(max_length=255)  # of its corpora, which may be deleted later
    kind = models.CharField(max_length=20)
    source_language = models.CharField(max_length=35)
    target_language = models.CharField(max_length=35)
    corpora = models.ManyToManyField("corpora.Corpus", related_name="runs")
    general_corpora = models.ManyToManyField("corpora.Corpus", related_name="+", blank=True)
    training_corpora = models.ManyToManyField("corpora.Corpus", related_name="+", blank=True)
    terms = models.JSONField(default=list, blank=True)  # translate these instead of finding terms
    method = models.CharField(max_length=40, default="auto")
    top = models.PositiveSmallIntegerField(default=5)
    encoder = models.CharField(max_length=255, blank=True)
    hardware = models.JSONField(default=dict, blank=True)  # an `aligner.encoder.device.Hardware`
    gain = models.JSONField(default=dict, blank=True)  # the aligner's `Gain`, and the banks that were its `teachers`
    timings = MessagesField(default=list, blank=True)  # [stage, seconds] in order
    results = models.FileField(blank=True)  # every proposal as it was found, also those kept out of the queue
    found = models.PositiveIntegerField(default=0)
    queued = models.PositiveIntegerField(default=0)  # of those found, how many were new or changed
    withheld = models.JSONField(default=dict, blank=True)  # how many got no card, for each reason
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("runs:detail", args=[self.bank.slug, self.pk])

    @property
    def reasons_withheld(self) -> list[tuple[str, int]]:
        return [(str(reason.label), self.withheld[reason]) for reason in Withheld if reason in self.withheld]
