"""What translators decided, and who is looking at which card."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Action(models.TextChoices):
    ACCEPT = "accept", _("Accepted")
    DO_NOT_TRANSLATE = "do-not-translate", _("Do not translate")
    WRONG_TRANSLATION = "wrong-translation", _("Wrong translation")
    NOT_A_TERM = "not-a-term", _("Not a term")
    SKIP = "skip", _("Skipped")
    FLAG = "flag", _("Flagged")


ACCEPTING = (Action.ACCEPT, Action.DO_NOT_TRANSLATE)


class Batch(models.Model):
    """One key press or one bulk action: the unit of undo."""

    bank = models.ForeignKey("banks.Bank", models.CASCADE, related_name="review_batches", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    token = models.UUIDField(unique=True)  # made before the request is sent, so that a replay finds its batch
    source_language = models.CharField(max_length=35)
    target_language = models.CharField(max_length=35)
    action = models.CharField(max_length=20, choices=Action)
    bulk = models.BooleanField(default=False)
    size = models.PositiveIntegerField(default=1)
    source = models.TextField(blank=True)  # for a single card, what the list of recent steps shows
    target = models.TextField(blank=True)
    disputed = models.BooleanField(default=False)  # it contradicts an earlier decision, and waits for an admin
    candidate = models.ForeignKey("runs.Candidate", models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["bank", "user", "-id"], name="batch_recent")]
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return f"{self.action} {self.source or self.size}"


class DecisionQuerySet(models.QuerySet["Decision"]):
    def standing(self) -> "DecisionQuerySet":
        return self.filter(withdrawn_by=None, disputed=False)


class Decision(models.Model):
    """A verdict on a pair of terms. It names the terms themselves, so it outlives runs and corpora.

    Rows are never deleted and verdicts never rewritten: an undo or a later ruling only withdraws them.
    """

    bank = models.ForeignKey("banks.Bank", models.CASCADE, related_name="decisions", db_index=False)
    source_language = models.CharField(max_length=35)
    target_language = models.CharField(max_length=35)
    verdict = models.CharField(max_length=20, choices=Action)
    source = models.TextField()
    target = models.TextField(blank=True)
    proposed_source = models.TextField()
    proposed_target = models.TextField(blank=True)  # blank for a target that the translator typed
    new_sense = models.BooleanField(default=False)

    # The card as it was. Only the first decision of a card and batch leads, so that plots count cards.
    leads = models.BooleanField(default=True)
    offered = models.JSONField(default=list)  # the targets that the translator saw
    confidence = models.FloatField(default=0)  # of the card's first target
    rank = models.PositiveSmallIntegerField(null=True, blank=True)
    evidence = models.JSONField(default=dict)
    candidate = models.ForeignKey("runs.Candidate", models.SET_NULL, null=True, related_name="decisions")

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    username = models.CharField(max_length=150)  # outlives the account
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="decisions")
    bulk = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    day = models.DateField(default=timezone.localdate)  # SQLite would work this out in Python, row by row

    change = models.ForeignKey("banks.Change", models.SET_NULL, null=True, blank=True, related_name="+")
    disputed = models.BooleanField(default=False)
    withdrawn_by = models.ForeignKey(Batch, models.CASCADE, null=True, blank=True, related_name="withdrawn")

    objects = DecisionQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["bank", "source_language", "target_language"], name="decision_pair")]

    def __str__(self) -> str:
        return f"{self.verdict}: {self.source} / {self.target}"


class Lease(models.Model):
    """A card on someone's screen, or loaded behind it."""

    candidate = models.OneToOneField("runs.Candidate", models.CASCADE, primary_key=True, related_name="lease")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.candidate_id} until {self.expires}"


class Priority(models.Model):
    """A card that someone sent into the queue. It goes ahead of those that runs found."""

    candidate = models.OneToOneField("runs.Candidate", models.CASCADE, primary_key=True, related_name="priority")

    class Meta:
        verbose_name_plural = "priorities"

    def __str__(self) -> str:
        return str(self.candidate_id)


class Skip(models.Model):
    """A card that one person left to the others."""

    candidate = models.ForeignKey("runs.Candidate", models.CASCADE, related_name="skips", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["candidate", "user"], name="one_skip_a_person")]

    def __str__(self) -> str:
        return f"{self.candidate_id} by {self.user_id}"


class Comment(models.Model):
    """A remark on a card, or the reason for a flag."""

    candidate = models.ForeignKey("runs.Candidate", models.CASCADE, related_name="comments")
    token = models.UUIDField(unique=True)
    username = models.CharField(max_length=150)
    text = models.TextField(blank=True)
    flag = models.BooleanField(default=False)
    settled_by = models.ForeignKey(Batch, models.SET_NULL, null=True, blank=True, related_name="settled")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text
