"""Proposals that no run makes: for entries that lack a language, and from a language model."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from termbank.api.base import BankResource
from termbank.api.fields import Direction, Id, Language, direction
from termbank.api.resources.jobs import JobSerializer
from termbank.api.resources.runs import named_card
from termbank.api.selecting import SelectionSerializer
from termbank.banks.access import get_bank
from termbank.banks.models import Role
from termbank.banks.selection import Selection
from termbank.review import drafts
from termbank.review.language_model import named_server
from termbank.review.models import Draft
from termbank.review.queue import Queue
from termbank.runs import fills


class Lacked(serializers.Serializer):
    language = Language(required=True)


class NewFill(Lacked):
    selection = SelectionSerializer(required=False, help_text="By default, all entries that lack the language.")


class Fills(BankResource):
    serializer_class = JobSerializer

    @extend_schema(request=NewFill, responses={202: JobSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """Make a proposal for each entry that lacks a language. Accepting one adds to that entry."""
        sent: dict[str, Any] = {"selection": Selection()} | self.sent(NewFill)
        return self.answer(fills.start_fill(bank=self.bank, user=self.user, **sent), status=202)

    @extend_schema(request=Lacked, responses={204: None})
    @action(detail=False, methods=["post"])
    def withdraw(self, request: Request, **_: Any) -> Response:
        """Remove those that nobody has touched."""
        fills.withdraw_fill(self.bank, self.sent(Lacked)["language"])
        return Response(status=204)


class ModelSetting(serializers.Serializer):
    recipient = serializers.CharField(
        allow_null=True, help_text="The model and its server. To turn drafts on, send it back as you read it."
    )
    on = serializers.BooleanField()


class NewDraft(serializers.Serializer):
    proposal = Id()
    kind = serializers.ChoiceField(Draft.Kind.choices, default=Draft.Kind.TRANSLATION.value)


class LanguageModel(BankResource):
    """Each draft sends the server a term, up to five of its sentences, its entry's terms and the bank's domain."""

    serializer_class = ModelSetting
    read_role, write_role = Role.ADMIN, Role.TRANSLATOR

    @extend_schema(methods=["POST"], operation_id="languagemodel_set_consent")
    @action(detail=False, methods=["get", "post"])
    def consent(self, request: Request, slug: str) -> Response:
        """Whether drafts are on, and where the text goes. For admins."""
        bank = get_bank(request.user, slug, Role.ADMIN)
        if request.method == "POST":
            if (sent := self.sent(ModelSetting))["on"]:
                drafts.turn_on(bank, user=self.user, recipient=sent["recipient"])
            else:
                drafts.turn_off(bank)
        server = named_server()
        return self.answer({"recipient": server and server.recipient, "on": bool(drafts.allowed_server(bank))})

    @extend_schema(request=NewDraft, responses={202: JobSerializer})
    @action(detail=False, methods=["post"])
    def draft(self, request: Request, slug: str) -> Response:
        """The draft comes back in the proposal's `suggestions` or `drafted_definition`."""
        sent = self.sent(NewDraft)
        job = drafts.request_draft(self.bank, named_card(self.bank, sent["proposal"]), sent["kind"], user=self.user)
        return self.answer(job, JobSerializer, 202)

    @extend_schema(request=Direction, responses={202: JobSerializer})
    @action(detail=False, methods=["post"])
    def batch(self, request: Request, slug: str) -> Response:
        """Draft translations for the next 200 proposals that have no evidence. For admins."""
        bank = get_bank(request.user, slug, Role.ADMIN)
        job = drafts.request_drafts(Queue(bank, *direction(bank, self.sent(Direction))), user=self.user)
        return self.answer(job, JobSerializer, 202)
