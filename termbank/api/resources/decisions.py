import uuid
from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from aligner.errors import UserError
from termbank.api.base import BankResource
from termbank.api.fields import Id, Language, LeftSerializer
from termbank.api.resources.runs import named_card, shown_cards
from termbank.banks.forms import MAX_TEXT_LENGTH
from termbank.banks.locking import locked
from termbank.banks.models import Role
from termbank.glossary.entries import MAX_TERM_LENGTH
from termbank.review import bulk, deciding
from termbank.review.answers import Answer, Choice
from termbank.review.forms import BULK_LIMIT
from termbank.review.models import Action, Batch, Decision
from termbank.review.queue import Queue
from termbank.wording import gettext as _

_VERDICTS = [action.value for action in Action if action != Action.SKIP]
_BULK_VERDICTS = [action.value for action in bulk.ACTIONS]


class DecisionSerializer(serializers.ModelSerializer):
    proposal = serializers.IntegerField(source="card_id", allow_null=True)
    batch = serializers.UUIDField(source="batch.token")
    verdict = serializers.CharField()
    withdrawn = serializers.SerializerMethodField(help_text="Undone, or replaced by a later ruling.")

    class Meta:
        model = Decision
        fields = [
            *("id", "proposal", "batch", "verdict", "source_language", "target_language", "source", "target"),
            *("proposed_source", "proposed_target", "confidence", "username", "disputed", "withdrawn", "created_at"),
            "definition",
        ]

    def get_withdrawn(self, decision: Decision) -> bool:
        return decision.withdrawn_by_id is not None


class BatchSerializer(serializers.ModelSerializer):
    batch = serializers.UUIDField(source="token")
    verdict = serializers.CharField(source="action")
    size = serializers.IntegerField(help_text="The number of proposals decided.")
    disputed = serializers.BooleanField(help_text="It contradicts an earlier decision, and waits for an admin.")
    left = LeftSerializer(many=True)

    class Meta:
        model = Batch
        fields = ["batch", "verdict", "size", "source", "target", "disputed", "undone_at", "left"]


class Repeatable(serializers.Serializer):
    batch = serializers.UUIDField(
        default=uuid.uuid4, help_text="Make one up, and the request decides once however often it is sent."
    )


class NewDecision(Repeatable):
    proposal = Id()
    verdict = serializers.ChoiceField(_VERDICTS)
    targets = serializers.ListField(
        child=serializers.CharField(max_length=MAX_TERM_LENGTH),
        min_length=1,
        max_length=20,
        required=False,
        help_text="Those to accept, preferred first, or those that are wrong. By default the first, or all if wrong.",
    )
    source = serializers.CharField(max_length=MAX_TERM_LENGTH, default="", help_text="A corrected spelling.")  # type: ignore[assignment]
    new_sense = serializers.BooleanField(default=False, help_text="Make an entry even if one holds the source term.")
    definition = serializers.CharField(
        max_length=MAX_TEXT_LENGTH, default="", allow_blank=True, help_text="Of the source term, for its entry."
    )
    reason = serializers.CharField(max_length=4000, default="", help_text="For a flag.")


class BulkDecision(Repeatable):
    proposals = serializers.ListField(child=Id(), min_length=1, max_length=BULK_LIMIT)
    verdict = serializers.ChoiceField(_BULK_VERDICTS)


class Undo(serializers.Serializer):
    batch = serializers.UUIDField()


class DecisionFilters(serializers.Serializer):
    proposal = Id(source="card", required=False)
    batch = serializers.UUIDField(source="batch__token", required=False)
    verdict = serializers.ChoiceField(_VERDICTS, required=False)
    username = serializers.CharField(required=False)
    source_language = Language()
    target_language = Language()
    standing = serializers.BooleanField(source="withdrawn_by__isnull", required=False, help_text="Not withdrawn.")
    after = Id(source="pk__gt", required=False, help_text="Only decisions with a higher id.")


class Decisions(mixins.ListModelMixin, mixins.RetrieveModelMixin, BankResource):
    """What was decided, oldest first."""

    serializer_class = DecisionSerializer
    filters = DecisionFilters
    read_role = write_role = Role.TRANSLATOR

    def rows(self) -> QuerySet[Decision]:
        return self.bank.decisions.select_related("batch").order_by("pk")

    @extend_schema(request=NewDecision, responses={201: BatchSerializer})
    def create(self, request: Request, **kwargs: Any) -> Response:
        """Decide on one proposal. An accepted pair becomes an entry."""
        sent = self.sent(NewDecision)
        card = named_card(self.bank, sent["proposal"])
        proposed = [target.text for target in card.proposals.all()]
        choices = [Choice(text, text if text in proposed else "") for text in sent.get("targets", proposed[:1])]
        offered = sent.get("targets", proposed) if sent["verdict"] == Action.WRONG_TRANSLATION else proposed
        answer = Answer(card, sent["source"], choices, offered, sent["new_sense"], definition=sent["definition"])
        step = deciding.Step.prepare(sent["verdict"], answer)
        with locked(self.bank):
            batch = deciding.decide(
                bank=self.bank, user=self.user, token=sent["batch"], step=step, reason=sent["reason"]
            )
        return self.answer(batch, BatchSerializer, 201)

    @extend_schema(request=BulkDecision, responses={201: BatchSerializer})
    @action(detail=False, methods=["post"])
    def bulk(self, request: Request, **kwargs: Any) -> Response:
        """One verdict on the first target of many proposals. Those decided by now, or on a screen, are left out."""
        sent = self.sent(BulkDecision)
        if done := Batch.objects.replayed(self.bank, self.user, sent["batch"]):
            return self.answer(done, BatchSerializer, 201)
        cards = shown_cards(self.bank).filter(pk__in=sent["proposals"])
        pairs = set(cards.values_list("source_language", "target_language"))
        if len(pairs) != 1:
            raise UserError(_("Give proposals of this bank, all in one language pair."))
        queue = Queue(self.bank, *pairs.pop())
        rows = bulk.load_rows(self.bank, self.user, list(cards.values_list("pk", flat=True)))
        picks = {row.card.pk: bulk.number_of(row.offer) for row in rows}
        steps = bulk.steps_for(bulk.picked_rows(queue, self.user, picks, sent["verdict"]), sent["verdict"])
        batch = deciding.decide_many(queue=queue, user=self.user, token=sent["batch"], steps=steps)
        return self.answer(batch, BatchSerializer, 201)

    @extend_schema(request=Undo, responses=BatchSerializer)
    @action(detail=False, methods=["post"])
    def undo(self, request: Request, **kwargs: Any) -> Response:
        """Take back one of your own batches."""
        batch = deciding.undo(bank=self.bank, user=self.user, token=self.sent(Undo)["batch"])
        if batch is None:
            raise Http404
        return self.answer(batch, BatchSerializer)
