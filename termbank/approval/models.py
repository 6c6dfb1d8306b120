"""Review links, verdicts on drafts, and what people say about entries."""

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from termbank.banks.models import Bank, Change, Concept
from termbank.glossary.entries import MAX_TERM_LENGTH

MAX_NOTE_LENGTH = 4000


class ReviewLink(models.Model):
    """Lets someone without an account sign off some entries in some languages."""

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="review_links")
    digest = models.CharField(max_length=64, unique=True)
    title = models.CharField(max_length=100)
    message = models.TextField(blank=True)
    languages = models.JSONField(default=list)
    size = models.PositiveIntegerField()  # entries, when it was made
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True, blank=True)

    state: str  # `links` fills it in

    def __str__(self) -> str:
        return self.title


class LinkedEntry(models.Model):
    link = models.ForeignKey(ReviewLink, models.CASCADE, related_name="entries", db_index=False)
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["link", "concept"], name="one_place_in_a_link")]

    def __str__(self) -> str:
        return f"{self.link_id} {self.concept_id}"


class VerdictQuerySet(models.QuerySet["Verdict"]):
    def standing(self) -> "VerdictQuerySet":
        """The history says what is undone, since an entry's own page can undo too."""
        return self.filter(Exists(Change.objects.filter(batch=OuterRef("batch"), undone=False)))


class Verdict(models.Model):
    """One approval or rejection, of any number of terms. Its changes are the batch of the history."""

    class Action(models.TextChoices):
        APPROVE = "approve", _("Approved")
        REJECT = "reject", _("Rejected")

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="verdicts")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    link = models.ForeignKey(ReviewLink, models.CASCADE, null=True, related_name="verdicts")
    username = models.CharField(max_length=150)
    action = models.CharField(max_length=10, choices=Action.choices)
    reason = models.TextField(blank=True)
    batch = models.UUIDField(unique=True)
    count = models.PositiveIntegerField(default=0)  # terms
    language = models.CharField(max_length=35, blank=True)  # of the first
    text = models.CharField(max_length=MAX_TERM_LENGTH, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = VerdictQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.action} {self.text}"


# Undoing the change that took one up opens it again.
OPEN = Q(kind__in=["request", "suggestion"]) & (Q(state="") | Q(change__undone=True))


class Note(models.Model):
    class Kind(models.TextChoices):
        COMMENT = "comment", _("Comment")
        REQUEST = "request", _("Term request")
        SUGGESTION = "suggestion", _("Suggestion")
        REJECTION = "rejection", _("Rejected draft")

    class State(models.TextChoices):
        TAKEN = "taken", _("Taken up")
        DECLINED = "declined", _("Declined")

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="notes")
    concept = models.ForeignKey(Concept, models.CASCADE, null=True, related_name="+")  # of a request, once answered
    kind = models.CharField(max_length=10, choices=Kind.choices)
    text = models.TextField(blank=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    link = models.ForeignKey(ReviewLink, models.CASCADE, null=True, related_name="notes")
    username = models.CharField(max_length=150)  # outlives the account
    uid = models.UUIDField(null=True, unique=True)  # an API client's, so that it may send it twice
    created_at = models.DateTimeField(default=timezone.now)

    # The term that is asked for, suggested or rejected, and the one that a suggestion would replace
    language = models.CharField(max_length=35, blank=True)
    wording = models.CharField(max_length=MAX_TERM_LENGTH, blank=True)
    term = models.BigIntegerField(null=True)
    replaces = models.CharField(max_length=MAX_TERM_LENGTH, blank=True)

    drafter = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    change = models.ForeignKey(Change, models.CASCADE, null=True, related_name="+")  # that rejected, or took it up

    state = models.CharField(max_length=10, choices=State.choices, blank=True)
    answer = models.TextField(blank=True)
    answered_by = models.CharField(max_length=150, blank=True)

    entry: int | None  # where it is shown now: `notes.placed` fills it in
    name: object

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    @property
    def is_open(self) -> bool:
        asks = self.kind in (self.Kind.REQUEST, self.Kind.SUGGESTION)
        return asks and (not self.state or bool(self.change and self.change.undone))


class Reading(models.Model):
    """The note no longer waits for this person."""

    note = models.ForeignKey(Note, models.CASCADE, related_name="readings", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["note", "user"], name="one_reading_each")]

    def __str__(self) -> str:
        return f"{self.note_id} {self.user_id}"
