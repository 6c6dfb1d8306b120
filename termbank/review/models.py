"""Cards and their proposals, what translators decided, and who is looking at which card."""

import uuid
from collections.abc import Sequence
from typing import TYPE_CHECKING

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from aligner.errors import UserError
from aligner.messages import in_a_row
from termbank.review.remarks import worded
from termbank.wording.fields import MessageField, MessagesField

if TYPE_CHECKING:
    from termbank.banks.models import Bank
    from termbank.banks.undo import Left

DESCRIPTION = ("text", "lemma", "pos", "gender", "frequency", "corpus_idf", "general_idf", "variants", "example")
WORTH = models.F("confidence") * models.F("importance")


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
    confidence = models.FloatField(default=0)  # a card has that of its best proposal
    segments = models.JSONField(default=list, blank=True)  # ids of segments that show it, best first

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.text


class CardQuerySet(models.QuerySet["Card"]):
    def shown(self) -> "CardQuerySet":
        return self.exclude(state=Card.State.HIDDEN)

    def unread(self) -> "CardQuerySet":
        """Cards that wait in the queue and are on nobody's screen."""
        return self.filter(state=Card.State.PENDING).exclude(lease__expires__gt=timezone.now())


class Card(FoundTerm):
    """A source term: one card of the review queue."""

    class State(models.TextChoices):
        HIDDEN = "hidden", _("Hidden")
        PENDING = "pending", _("Pending")
        ACCEPTED = "accepted", _("Accepted")
        REJECTED = "rejected", _("Rejected")
        FLAGGED = "flagged", _("Flagged")

    bank = models.ForeignKey("banks.Bank", models.CASCADE, related_name="cards", db_index=False)
    run = models.ForeignKey("runs.Run", models.SET_NULL, null=True, blank=True, related_name="cards")
    source_language = models.CharField(max_length=35)
    target_language = models.CharField(max_length=35)
    folded = models.TextField(blank=True)  # the search key of the source and all its targets
    words = models.PositiveSmallIntegerField(default=1)
    termhood = models.FloatField(default=1)
    importance = models.FloatField(default=1)
    signals = models.JSONField(default=dict, blank=True)
    vector = models.BinaryField(default=b"", blank=True)
    acronym = models.TextField(blank=True)
    full_form = models.TextField(blank=True)  # if the term is an acronym
    definition = models.TextField(blank=True)  # that the corpus gives
    definition_source = models.TextField(blank=True)  # the document that gives it
    note = MessageField(blank=True)  # from whoever sent it
    remark = models.JSONField(default=dict, blank=True)  # what was said before about the term or a relative, as a code
    state = models.CharField(max_length=10, choices=State, default=State.HIDDEN)
    shelved = models.BooleanField(default=False)  # hidden only because another card has its term
    stands_for = models.JSONField(default=list, blank=True)  # ids of runs that found the term too, and keep no card
    fills = models.BigIntegerField(null=True, blank=True)  # the id of a term, to whose entry an acceptance adds

    objects = CardQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                *("bank", "source_language", "target_language", "state", WORTH.desc(), "id"),
                # These let the table's filters and other orders run without reading the wide rows.
                *("confidence", "importance", "frequency", "words", "pos", "folded"),
                name="candidate_queue",
            ),
            models.Index(fields=["bank", "source_language", "target_language", "key"], name="candidate_key"),
        ]

    @property
    def explanation(self) -> str:
        return str(in_a_row([self.note, worded(self.remark)]))


class Proposal(FoundTerm):
    """A target for a card."""

    card = models.ForeignKey(Card, models.CASCADE, related_name="proposals")
    rank = models.PositiveSmallIntegerField(default=0)  # 0 is the best
    reasons = MessagesField(default=list, blank=True)
    evidence = models.JSONField(default=dict, blank=True)
    through = models.TextField(blank=True, default="", db_default="")  # the entry's languages that led to it

    class Meta:
        ordering = ["rank"]

    @property
    def languages(self) -> list[str]:
        return self.through.split()


class Draft(models.Model):
    """What a language model wrote for a term. It names the term itself, so it outlives the card."""

    class Kind(models.TextChoices):
        TRANSLATION = "translation", _("Translation")
        DEFINITION = "definition", _("Definition")

    bank = models.ForeignKey("banks.Bank", models.CASCADE, related_name="+", db_index=False)
    source_language = models.CharField(max_length=35)
    target_language = models.CharField(max_length=35)
    source = models.CharField(max_length=500)
    fills = models.BigIntegerField(null=True, blank=True)  # as on its card
    kind = models.CharField(max_length=12, choices=Kind)
    text = models.TextField()  # empty if the answer was of no use
    model = models.TextField()
    occurrences = models.PositiveIntegerField(default=0)  # segments of the corpora that have it
    together = models.PositiveIntegerField(default=0)  # of those that were read, how many have the source term too
    segments = models.JSONField(default=list, blank=True)

    class Meta:
        indexes = [models.Index(fields=["bank", "source"], name="draft_source")]

    def __str__(self) -> str:
        return self.text


class Consent(models.Model):
    """An admin's leave to send a bank's text to one server and model. It does not pass to another."""

    bank = models.OneToOneField("banks.Bank", models.CASCADE, primary_key=True, related_name="+")
    recipient = models.TextField()
    username = models.CharField(max_length=150)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.recipient


class Action(models.TextChoices):
    ACCEPT = "accept", _("Accepted")
    DO_NOT_TRANSLATE = "do-not-translate", _("Do not translate")
    UNTRANSLATED = "untranslated", _("Kept with no translation")
    WRONG_TRANSLATION = "wrong-translation", _("Wrong translation")
    NOT_A_TERM = "not-a-term", _("Not a term")
    SKIP = "skip", _("Skipped")
    FLAG = "flag", _("Flagged")


ACCEPTING = (Action.ACCEPT, Action.DO_NOT_TRANSLATE, Action.UNTRANSLATED)
ADD = "add"  # a step that makes a card, and says nothing about it
STEPS = [*Action.choices, (ADD, _("Added"))]


class BatchQuerySet(models.QuerySet["Batch"]):
    def replayed(self, bank: "Bank", user: User, token: uuid.UUID) -> "Batch | None":
        batch = self.filter(token=token).first()
        if batch and (batch.bank_id, batch.user_id) != (bank.pk, user.pk):
            raise UserError(str(_("This step belongs to someone else.")))
        return batch


class Batch(models.Model):
    """One key press or one bulk action: the unit of undo."""

    bank = models.ForeignKey("banks.Bank", models.CASCADE, related_name="review_batches", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    token = models.UUIDField(unique=True)  # made before the request is sent, so that a replay finds its batch
    source_language = models.CharField(max_length=35)
    target_language = models.CharField(max_length=35)
    action = models.CharField(max_length=20, choices=STEPS)
    bulk = models.BooleanField(default=False)
    size = models.PositiveIntegerField(default=1)
    source = models.TextField(blank=True)  # for a single card, what the list of recent steps shows
    target = models.TextField(blank=True)
    disputed = models.BooleanField(default=False)  # it contradicts an earlier decision, and waits for an admin
    card = models.ForeignKey(Card, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True, blank=True)
    withdrawal = models.UUIDField(null=True, blank=True)  # the batch of the bank's history that undid what it overruled

    # What had to stay in the bank when this request withdrew or undid an acceptance.
    left: Sequence["Left"] = ()

    objects = BatchQuerySet.as_manager()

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
    definition = models.TextField(blank=True)
    folded = models.TextField(blank=True)  # the search key of the source and the target

    # The card as it was. Only the first decision of a card and batch leads, so that plots count cards.
    leads = models.BooleanField(default=True)
    offered = models.JSONField(default=list)  # the targets that the translator saw
    confidence = models.FloatField(default=0)  # of the card's first target
    rank = models.PositiveSmallIntegerField(null=True, blank=True)
    evidence = models.JSONField(default=dict)
    card = models.ForeignKey(Card, models.SET_NULL, null=True, related_name="decisions")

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

    card = models.OneToOneField(Card, models.CASCADE, primary_key=True, related_name="lease")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.card_id} until {self.expires}"


class Priority(models.Model):
    """A card that someone sent into the queue. It goes ahead of those that runs found."""

    card = models.OneToOneField(Card, models.CASCADE, primary_key=True, related_name="priority")

    class Meta:
        verbose_name_plural = "priorities"

    def __str__(self) -> str:
        return str(self.card_id)


class Skip(models.Model):
    """A card that one person left to the others."""

    card = models.ForeignKey(Card, models.CASCADE, related_name="skips", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["card", "user"], name="one_skip_a_person")]

    def __str__(self) -> str:
        return f"{self.card_id} by {self.user_id}"


class Comment(models.Model):
    """A remark on a card, or the reason for a flag."""

    card = models.ForeignKey(Card, models.CASCADE, related_name="comments")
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
