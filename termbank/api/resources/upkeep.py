from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from termbank.api.base import BankResource
from termbank.api.fields import Id, Language, LeftSerializer, Texts
from termbank.api.resources.entries import ClashSerializer
from termbank.api.resources.jobs import JobSerializer
from termbank.api.selecting import SelectionSerializer, Strict
from termbank.banks.columns import choices
from termbank.banks.forms import APPROVAL_FILTERS
from termbank.banks.models import Role
from termbank.banks.table import ENTRY
from termbank.glossary.entries import MAX_TERM_LENGTH, PARTS_OF_SPEECH, STATUSES
from termbank.glossary.joining import BOTH, KEPT, OTHER
from termbank.glossary.own_fields import LEVELS
from termbank.upkeep import bulk, duplicates
from termbank.upkeep.models import BulkChange, Pair
from termbank.upkeep.operations import KINDS, Operation


class OperationSerializer(Strict):
    kind = serializers.ChoiceField(KINDS)
    level = serializers.ChoiceField(list(LEVELS), default=ENTRY, help_text="Where `field` is.")
    field = serializers.CharField(
        required=False, help_text="As in an entry, or `extra:NAME` for one of the bank's own."
    )
    value = serializers.JSONField(required=False, help_text="What is set, or what replaces `find`.")
    find = serializers.CharField(required=False, max_length=500, trim_whitespace=False)
    ignore_case = serializers.BooleanField(required=False)
    whole_words = serializers.BooleanField(required=False)
    language = Language(help_text="Only in this language.")
    status = serializers.ChoiceField(choices(STATUSES), required=False, help_text="Only terms of this status.")
    pos = serializers.ChoiceField(choices(PARTS_OF_SPEECH), required=False, help_text="Only such terms.")
    approval = serializers.ChoiceField(APPROVAL_FILTERS, required=False, help_text="Only such terms.")


class NewBulkChange(serializers.Serializer):
    selection = SelectionSerializer()
    operation = OperationSerializer()


class BulkExamples(serializers.Serializer):
    refused = LeftSerializer(many=True)
    skipped = LeftSerializer(many=True)
    left = LeftSerializer(many=True)


class BulkChangeSerializer(serializers.ModelSerializer):
    job = JobSerializer(allow_null=True)
    unchanged = serializers.IntegerField(help_text="Selected entries that need no change.")
    examples = serializers.SerializerMethodField(help_text="The first 50 entries behind each of these counts.")

    class Meta:
        model = BulkChange
        fields = [
            *("id", "state", "operation", "job", "batch", "username", "created_at"),
            *("selected", "planned", "drafted", "unchanged", "refused", "changed", "skipped", "left", "examples"),
        ]

    @extend_schema_field(BulkExamples)
    def get_examples(self, change: BulkChange) -> dict[str, Any]:
        names = ("refused", "skipped", "left")
        return {name: [one._asdict() for one in bulk.examples_of(change, name)] for name in names}


class BulkStep(serializers.Serializer):
    entry = serializers.IntegerField(source="concept_id")
    before = serializers.JSONField(allow_null=True)
    after = serializers.JSONField(allow_null=True, help_text="The same as `before` if the entry will be skipped.")


class Changes(mixins.ListModelMixin, mixins.RetrieveModelMixin, BankResource):
    """One change to many entries: preview it, apply it, undo it. Ask again while its job is active."""

    serializer_class = BulkChangeSerializer
    read_role = write_role = Role.TRANSLATOR

    def rows(self) -> QuerySet[BulkChange]:
        return self.bank.bulk_changes.select_related("job").order_by("-pk")

    @extend_schema(request=NewBulkChange, responses={201: BulkChangeSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """Make the preview, which changes nothing. For more than 500 entries, a job makes it."""
        sent = self.sent(NewBulkChange)
        asked = {"operation": Operation(**sent["operation"]), "selection": sent["selection"]}
        return self.answer(bulk.start_preview(bank=self.bank, user=self.user, **asked), status=201)

    @extend_schema(responses=BulkStep(many=True))
    @action(detail=True)
    def steps(self, request: Request, **_: Any) -> Response:
        """Each entry before and after: as previewed, or, once applied, as it happened."""
        change = self.get_object()
        return self.page(bulk.steps(change), BulkStep, lambda some: bulk.load_steps(change, some))

    @extend_schema(request=None, responses={202: BulkChangeSerializer})
    @action(detail=True, methods=["post"])
    def apply(self, request: Request, **_: Any) -> Response:
        """Do what was previewed, and skip entries that have changed since. Asking again does nothing."""
        bulk.start_change(change := self.get_object(), user=self.user)
        return self.answer(change, status=202)

    @extend_schema(request=None, responses={202: BulkChangeSerializer})
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, **_: Any) -> Response:
        """Take it back, and keep what has been done since. For whoever made it, and for admins."""
        bulk.start_undo(change := self.get_object(), user=self.user)
        return self.answer(change, status=202)


class HeldTerm(serializers.Serializer):
    id = serializers.IntegerField(source="pk")
    entry = serializers.IntegerField(source="concept_id")
    language = serializers.CharField()
    text = serializers.CharField()
    status = serializers.CharField()


class KnownTerm(serializers.Serializer):
    term = HeldTerm(source="other")
    same = serializers.BooleanField(help_text="The same term; otherwise a related spelling.")


class SharedTerm(serializers.Serializer):
    first = HeldTerm(source="one")
    second = HeldTerm(source="other")
    same = serializers.BooleanField(help_text="The same term; otherwise related spellings.")


class PairSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="pair.pk")
    state = serializers.ChoiceField(Pair.State.values, source="pair.state")
    first = serializers.IntegerField(source="first.pk", help_text="The entry that a merge keeps.")
    second = serializers.IntegerField(source="second.pk")
    first_version = serializers.IntegerField(source="first.version")
    second_version = serializers.IntegerField(source="second.version")
    shared = SharedTerm(source="matches", many=True)
    clashes = ClashSerializer(many=True)


class PairFilters(serializers.Serializer):
    state = serializers.ChoiceField([Pair.State.OPEN.value, Pair.State.DISTINCT.value], default=Pair.State.OPEN.value)


class PairMerge(serializers.Serializer):
    first_version = Id(help_text="As you read it. If either entry has changed since, the answer is 409.")
    second_version = Id()
    answers = Texts(
        child=serializers.ChoiceField([KEPT, OTHER, BOTH]), default=dict, help_text="By the `key` of each clash."
    )


class Spelling(serializers.Serializer):
    text = serializers.CharField(max_length=MAX_TERM_LENGTH)
    language = Language(required=True)


class Duplicates(BankResource):
    """Pairs of entries that share a term or hold related spellings, as the latest scan found them."""

    serializer_class = PairSerializer
    filters = PairFilters
    read_role = write_role = Role.TRANSLATOR

    def get_queryset(self) -> QuerySet[Pair]:
        return Pair.objects.none()

    def _pair(self) -> Pair:
        return get_object_or_404(self.bank.pairs, pk=self.kwargs["pk"])

    def _compared(self, pair: Pair) -> Response:
        return self.answer(duplicates.compare(self.bank, [pair])[0])

    def list(self, request: Request, **_: Any) -> Response:
        """The likeliest first."""
        listed = duplicates.listed_pairs(self.bank, self.asked(PairFilters)["state"])
        return self.page(listed, PairSerializer, lambda pairs: duplicates.compare(self.bank, pairs))

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=False, methods=["post"])
    def scan(self, request: Request, **_: Any) -> Response:
        """Start a scan, unless one is under way."""
        return self.answer(duplicates.start_scan(self.bank, user=self.user), JobSerializer, 202)

    @extend_schema(parameters=[Spelling], responses=KnownTerm(many=True))
    @action(detail=False)
    def known(self, request: Request, **_: Any) -> Response:
        """Before adding a term: the entries that have it, or a related spelling. It needs no scan."""
        return self.page(duplicates.known_as(self.bank, **self.asked(Spelling)), KnownTerm)

    @extend_schema(request=PairMerge)
    @action(detail=True, methods=["post"])
    def merge(self, request: Request, **_: Any) -> Response:
        """Move the second entry into the first. Unanswered, a ban wins and nothing is dropped."""
        pair, sent = self._pair(), self.sent(PairMerge)
        versions = sent["first_version"], sent["second_version"]
        duplicates.merge_pair(pair, user=self.user, versions=versions, answers=sent["answers"])
        return self._compared(pair)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def distinct(self, request: Request, **_: Any) -> Response:
        """They are not duplicates, so no scan lists them again."""
        duplicates.keep_apart(pair := self._pair(), user=self.user)
        return self._compared(pair)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, **_: Any) -> Response:
        """Take back the merge, or the answer that they are not duplicates."""
        duplicates.reopen(pair := self._pair(), user=self.user)
        return self._compared(pair)
