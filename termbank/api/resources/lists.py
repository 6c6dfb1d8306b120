"""A bank's own fields and its domains."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from termbank.api.base import BankResource
from termbank.api.fields import LeftSerializer, Texts
from termbank.banks import lists, usage
from termbank.banks.models import ListChange
from termbank.glossary.own_fields import LEVELS, OwnField
from termbank.home import relisting


def _choices(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), max_length=lists.MAX_CHOICES, **options)


class DomainName(serializers.Serializer):
    name = serializers.CharField()


class DomainSerializer(DomainName):
    entries = serializers.IntegerField()


class DomainRenaming(DomainName):
    new_name = serializers.CharField(help_text="That of another domain makes the two one.")


class FieldName(DomainName):
    level = serializers.ChoiceField(list(LEVELS))


class OwnFieldSerializer(FieldName):
    choices = _choices(default=list, help_text="The pick list. Empty for free text.")


class FoundField(OwnFieldSerializer):
    entries = serializers.IntegerField()


class FieldChange(FieldName):
    new_name = serializers.CharField(required=False)
    choices = _choices(required=False, help_text="The whole list. Entries keep a value that leaves it.")
    renamed = Texts(default=dict, help_text="The new spelling of old values, in the list and in the entries.")


class ListChangeSerializer(serializers.ModelSerializer):
    class Meta:
        model = ListChange
        fields = ["id", "username", "before", "after", "renamed", "batch", "undone", "created_at"]


class ListOutcome(serializers.Serializer):
    change = ListChangeSerializer(allow_null=True, help_text="Null if nothing changed.")
    job = serializers.IntegerField(source="job.pk", allow_null=True, help_text="Where many entries have to follow.")
    left = LeftSerializer(many=True)


class _Lists(BankResource):
    def check_calm(self) -> None:
        relisting.require_calm(self.bank)

    def followed(self, change: ListChange | None, status: int = 200) -> Response:
        return self.answer(relisting.follow(change, self.user), ListOutcome, status)


class Fields(_Lists):
    """The fields that a bank defines. Their values are in the `extra` of an entry, a section or a term."""

    serializer_class = OwnFieldSerializer

    def _field(self, sent: dict[str, Any]) -> OwnField:
        self.check_calm()
        if field := lists.find_field(self.bank, sent["level"], sent["name"]):
            return field
        raise Http404

    def list(self, request: Request, **_: Any) -> Response:
        """In the order of the entry form."""
        return self.page(self.bank.fields, OwnFieldSerializer)

    @extend_schema(responses={201: ListOutcome})
    def create(self, request: Request, **_: Any) -> Response:
        """Values that entries already hold under the name become the field's."""
        self.check_calm()
        return self.followed(lists.add_field(self.bank, user=self.user, **self.sent(OwnFieldSerializer)), 201)

    @extend_schema(responses=FoundField(many=True))
    @action(detail=False)
    def found(self, request: Request, **_: Any) -> Response:
        """Fields that entries hold and the bank has not defined, with their values where those are few."""
        return self.page(usage.undefined_fields(self.bank), FoundField)

    @extend_schema(request=FieldChange, responses=ListOutcome)
    @action(detail=False, methods=["post"])
    def change(self, request: Request, **_: Any) -> Response:
        """Rename a field or its values, in the entries too, or change its list."""
        field = self._field(sent := self.sent(FieldChange))
        name, renamed = sent.get("new_name", field["name"]), sent["renamed"]
        choices = sent.get("choices", [renamed.get(value, value) for value in field["choices"]])
        return self.followed(
            lists.change_field(self.bank, field, user=self.user, name=name, choices=choices, renamed=renamed)
        )

    @extend_schema(request=FieldName, responses=ListOutcome)
    @action(detail=False, methods=["post"])
    def remove(self, request: Request, **_: Any) -> Response:
        """Its values stay in the entries."""
        return self.followed(lists.remove_field(self.bank, self._field(self.sent(FieldName)), user=self.user))


class Domains(_Lists):
    """The domains that entries pick from. One that an entry is given joins the list."""

    serializer_class = DomainSerializer

    def list(self, request: Request, **_: Any) -> Response:
        """From A to Z."""
        counts = usage.domain_counts(self.bank)
        return self.page([{"name": name, "entries": counts[name]} for name in self.bank.domains], DomainSerializer)

    @extend_schema(request=DomainName, responses={201: ListOutcome})
    def create(self, request: Request, **_: Any) -> Response:
        """List a domain that no entry has yet."""
        self.check_calm()
        return self.followed(lists.add_domain(self.bank, user=self.user, **self.sent(DomainName)), 201)

    @extend_schema(request=DomainRenaming, responses=ListOutcome)
    @action(detail=False, methods=["post"])
    def change(self, request: Request, **_: Any) -> Response:
        """Rename a domain, in the entries too."""
        sent = self.sent(DomainRenaming)
        self.check_calm()
        return self.followed(lists.rename_domain(self.bank, sent["name"], user=self.user, name=sent["new_name"]))

    @extend_schema(request=DomainName, responses=ListOutcome)
    @action(detail=False, methods=["post"])
    def remove(self, request: Request, **_: Any) -> Response:
        """Only one that is not in use."""
        self.check_calm()
        return self.followed(lists.remove_domain(self.bank, self.sent(DomainName)["name"], user=self.user))


class Relistings(mixins.ListModelMixin, BankResource):
    """The changes to a bank's fields and domains, latest first."""

    serializer_class = ListChangeSerializer

    def rows(self) -> QuerySet[ListChange]:
        return self.bank.list_changes.order_by("-pk")

    @extend_schema(request=None, responses=ListOutcome)
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, **_: Any) -> Response:
        """Put the list and the entries back."""
        return self.answer(relisting.undo(self.get_object(), self.user), ListOutcome)
