"""Corpora, the files they came from, and their segments."""

from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from termbank.jobs.models import Job, JobQuerySet
from termbank.wording.fields import MessageField

CORPUS_JOBS = ("import", "pair-documents", "align-documents", "start-run", "remove-documents", "delete-corpus")


def upload_path(instance: models.Model | None, filename: str) -> str:
    # A user's file name is data: it is kept in the row and never becomes a path.
    return f"uploads/{uuid4().hex}"


class CorpusQuerySet(models.QuerySet["Corpus"]):
    def visible(self) -> "CorpusQuerySet":
        return self.filter(visible=True)

    def kept(self) -> "CorpusQuerySet":
        """Without the uploads that were refused, of which only the messages are left."""
        return self.filter(_holds_a_file(), deleted=False)

    def refused(self) -> "CorpusQuerySet":
        return self.filter(~_holds_a_file(), deleted=False)


def _holds_a_file() -> models.Q:
    return models.Q(visible=True) | models.Q(
        models.Exists(Document.objects.filter(corpus=models.OuterRef("pk")).exclude(file=""))
    )


class Corpus(models.Model):
    class Kind(models.TextChoices):
        PARALLEL = "parallel", _("Parallel text")
        COMPARABLE = "comparable", _("Comparable text")
        LISTS = "lists", _("Term lists")
        SOURCE = "source", _("Source text")

    bank = models.ForeignKey("banks.Bank", on_delete=models.CASCADE, related_name="corpora")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=12, choices=Kind)
    source_language = models.CharField(max_length=35)
    target_language = models.CharField(max_length=35)  # blank for source text
    visible = models.BooleanField(default=False, help_text="It holds a finished file, so runs may use it.")
    deleted = models.BooleanField(default=False, help_text="A worker is removing it.")
    segment_count = models.PositiveIntegerField(default=0)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = CorpusQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "corpora"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("corpora:detail", args=[self.bank.slug, self.pk])

    @property
    def languages(self) -> list[str]:
        return [code for code in (self.source_language, self.target_language) if code]

    def likes(self) -> CorpusQuerySet:
        """The bank's corpora of this kind and in these languages, this one included."""
        return Corpus.objects.filter(
            bank=self.bank_id,
            kind=self.kind,
            source_language__in=self.languages,
            target_language__in=[self.source_language, self.target_language],
            deleted=False,
        )

    @property
    def jobs(self) -> JobQuerySet:
        """Newest first. Indexing is left out: nothing needs to wait for it."""
        return Job.objects.filter(bank=self.bank_id, kind__in=CORPUS_JOBS, payload__corpus=self.pk).order_by("-pk")


class DocumentQuerySet(models.QuerySet["Document"]):
    def ready(self) -> "DocumentQuerySet":
        return self.filter(state=Document.State.READY, corpus__visible=True)

    def shown(self) -> "DocumentQuerySet":
        return self.filter(corpus__deleted=False).exclude(state=Document.State.REMOVING).defer("sentences")

    def unaligned(self) -> "DocumentQuerySet":
        return self.filter(state=Document.State.UNALIGNED)


class Document(models.Model):
    """An uploaded file. Its segments are written while it waits, and count only once it is ready."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        UNALIGNED = "unaligned", _("To be aligned")
        READY = "ready", _("Imported")
        FAILED = "failed", _("Not imported")
        REMOVING = "removing", _("Being removed")

    corpus = models.ForeignKey(Corpus, on_delete=models.CASCADE, related_name="documents")
    job = models.ForeignKey("jobs.Job", null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=upload_path, blank=True)
    sha256 = models.CharField(max_length=64, db_index=True)
    size = models.PositiveBigIntegerField(default=0)
    format = models.CharField(max_length=20, blank=True)
    language = models.CharField(max_length=35, blank=True, help_text="Blank when the file holds both languages.")
    translation = models.OneToOneField(
        "self", null=True, blank=True, on_delete=models.SET_NULL, related_name="original"
    )
    similarity = models.FloatField(null=True, blank=True, help_text="To the proposed translation.")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    message = MessageField(blank=True, help_text="Why it failed, or what to know about how it was read.")
    segment_count = models.PositiveIntegerField(default=0)
    set_aside = models.JSONField(default=dict, blank=True, help_text="Count and examples for each reason.")
    sentences = models.JSONField(default=list, blank=True, help_text="Held here until they are aligned.")
    indexed = models.BooleanField(default=False)

    objects = DocumentQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_downloadable(self) -> bool:
        """The file of an interrupted import is kept only for a retry."""
        return bool(self.file) and self.state in (self.State.READY, self.State.UNALIGNED)


class Segment(models.Model):
    """A pair of sentences. In comparable text and term lists, the other language's side is blank."""

    document = models.ForeignKey(Document, on_delete=models.CASCADE, related_name="segments", db_index=False)
    position = models.PositiveIntegerField()
    source = models.TextField(blank=True)
    target = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "position"], name="one_segment_a_position")]

    def __str__(self) -> str:
        return self.source or self.target


class Posting(models.Model):
    """Where a word stands in one block of a document's segments: the concordance's index."""

    document = models.ForeignKey(Document, on_delete=models.CASCADE, related_name="+")
    key = models.BigIntegerField(db_index=True, help_text="A hash of the bank, the language and the word.")
    block = models.PositiveIntegerField()
    places = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.key} in document {self.document_id}"
