from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

SEARCH_LENGTH = 400  # keeps an index row within PostgreSQL's limit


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
    timings = models.JSONField(default=list, blank=True)  # [stage, seconds] in order
    results = models.FileField(blank=True)  # every proposal as it was found, also those kept out of the queue
    found = models.PositiveIntegerField(default=0)
    queued = models.PositiveIntegerField(default=0)  # of those found, how many were new or changed
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("runs:detail", args=[self.bank.slug, self.pk])


class FoundTerm(models.Model):
    """A term as the aligner describes it."""

    text = models.TextField()
    key = models.CharField(max_length=500, blank=True)  # equal for the inflected forms of one term
    lemma = models.TextField(blank=True)
    pos = models.CharField(max_length=20, blank=True)
    gender = models.CharField(max_length=20, blank=True)
    frequency = models.PositiveIntegerField(default=0)
    corpus_idf = models.FloatField(null=True, blank=True)
    general_idf = models.FloatField(null=True, blank=True)
    variants = models.JSONField(default=dict, blank=True)
    example = models.TextField(blank=True)
    confidence = models.FloatField(default=0)  # a candidate has that of its best proposal
    segments = models.JSONField(default=list, blank=True)  # ids of segments that show it, best first

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.text


class CandidateQuerySet(models.QuerySet["Candidate"]):
    def unread(self) -> "CandidateQuerySet":
        """Cards that wait in the queue and are on nobody's screen."""
        return self.filter(state=Candidate.State.PENDING).exclude(lease__expires__gt=timezone.now())


class Candidate(FoundTerm):
    """A source term: one card of the review queue."""

    class State(models.TextChoices):
        HIDDEN = "hidden", _("Hidden")
        PENDING = "pending", _("Pending")
        ACCEPTED = "accepted", _("Accepted")
        REJECTED = "rejected", _("Rejected")
        FLAGGED = "flagged", _("Flagged")

    bank = models.ForeignKey("banks.Bank", models.CASCADE, related_name="candidates", db_index=False)
    run = models.ForeignKey(Run, models.SET_NULL, null=True, blank=True, related_name="candidates")
    source_language = models.CharField(max_length=35)
    target_language = models.CharField(max_length=35)
    folded = models.TextField(blank=True)  # the search key of the source and all its targets
    words = models.PositiveSmallIntegerField(default=1)
    termhood = models.FloatField(default=1)
    signals = models.JSONField(default=dict, blank=True)
    vector = models.BinaryField(default=b"", blank=True)
    note = models.TextField(blank=True)  # why it is in the queue
    state = models.CharField(max_length=10, choices=State, default=State.HIDDEN)

    objects = CandidateQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                # The columns after the id let the table's filters run without reading the wide rows.
                fields=[
                    *("bank", "source_language", "target_language", "state", "-confidence", "id"),
                    *("frequency", "words", "pos", "folded"),
                ],
                name="candidate_queue",
            ),
            models.Index(fields=["bank", "source_language", "target_language", "key"], name="candidate_key"),
        ]


class Proposal(FoundTerm):
    """A target for a candidate."""

    candidate = models.ForeignKey(Candidate, models.CASCADE, related_name="proposals")
    rank = models.PositiveSmallIntegerField(default=0)  # 0 is the best
    reasons = models.JSONField(default=list, blank=True)
    evidence = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["rank"]
