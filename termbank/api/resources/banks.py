from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from aligner.errors import UserError
from termbank.accounts import teams
from termbank.accounts.services import full_url, invitation_path
from termbank.api.base import BankResource, Resource
from termbank.api.fields import Language
from termbank.approval import policy
from termbank.banks import services
from termbank.banks.access import banks_for, get_bank, require_installation_admin, with_role
from termbank.banks.locking import locked
from termbank.banks.models import Bank, Membership, Role
from termbank.banks.references import share
from termbank.home.configuring import change_settings
from termbank.home.deleting import delete_bank
from termbank.wording import gettext as _


class BankSerializer(serializers.ModelSerializer):
    languages = serializers.ListField(child=serializers.CharField(max_length=60), max_length=services.MAX_LANGUAGES)
    role = serializers.ChoiceField(Role.choices, read_only=True, help_text="Yours.")

    class Meta:
        model = Bank
        fields = [
            "slug",
            "name",
            "domain",
            "languages",
            "guidelines",
            "sign_off",
            "shared",
            "role",
            "revision",
            "created_at",
        ]
        read_only_fields = ["slug", "revision", "created_at"]
        extra_kwargs = {"shared": {"help_text": "Anyone in the installation may read its entries as a reference."}}


class Confirmation(serializers.Serializer):
    confirm = serializers.CharField(help_text="The bank's slug again.")


class Banks(Resource):
    serializer_class = BankSerializer
    queryset = Bank.objects.none()
    lookup_field, lookup_value_converter = "slug", "bank"

    def list(self, request: Request) -> Response:
        """The banks that you are a member of."""
        return self.page(banks_for(request.user), BankSerializer, lambda banks: [with_role(bank) for bank in banks])

    def create(self, request: Request) -> Response:
        """For admins of the installation."""
        require_installation_admin(request.user)
        sent = self.sent(BankSerializer)
        required = sent.pop("sign_off", False)
        shared = sent.pop("shared", False)
        bank = services.create_bank(user=self.user, **sent)
        share(bank, shared)
        policy.require_sign_off(bank, required)
        return self.answer(bank, status=201)

    def retrieve(self, request: Request, slug: str) -> Response:
        """`revision` rises whenever entries are written."""
        return self.answer(get_bank(request.user, slug))

    def partial_update(self, request: Request, slug: str) -> Response:
        """The slug never changes."""
        bank = get_bank(request.user, slug, Role.ADMIN)
        sent = self.sent(BankSerializer, partial=True)
        required = sent.pop("sign_off", None)
        shared = sent.pop("shared", None)
        change_settings(bank, sent)
        if shared is not None:
            share(bank, shared)
        if required is not None:
            policy.require_sign_off(bank, required)
        return self.answer(bank)

    @extend_schema(parameters=[Confirmation])
    def destroy(self, request: Request, slug: str) -> Response:
        """Delete the bank for good, with its entries, corpora, runs, decisions and releases."""
        bank = get_bank(request.user, slug, Role.ADMIN)
        if self.asked(Confirmation)["confirm"] != slug:
            raise UserError(_("To delete this bank, give its slug as “confirm”."))
        delete_bank(bank, self.user)
        return Response(status=204)


class MemberSerializer(serializers.ModelSerializer):
    username = serializers.CharField(source="user.username", max_length=150)
    approves = serializers.ListField(child=serializers.CharField(), read_only=True, help_text="Languages.")

    class Meta:
        model = Membership
        fields = ["id", "username", "role", "approves", "created_at"]
        read_only_fields = ["created_at"]


class RoleChange(serializers.Serializer):
    role = serializers.ChoiceField(Role.choices)


class MemberChange(serializers.Serializer):
    role = serializers.ChoiceField(Role.choices, required=False)
    approves = serializers.ListField(
        child=Language(), max_length=services.MAX_LANGUAGES, required=False, help_text="All that they sign off."
    )


class MemberFilters(serializers.Serializer):
    role = serializers.ChoiceField(Role.choices, required=False)


class Members(mixins.ListModelMixin, mixins.RetrieveModelMixin, BankResource):
    """The bank's team."""

    serializer_class = MemberSerializer
    filters = MemberFilters

    def rows(self) -> QuerySet[Membership]:
        return self.bank.memberships.select_related("user").order_by("pk")

    def create(self, request: Request, **_: Any) -> Response:
        """Add someone who has an account."""
        sent = self.sent(MemberSerializer)
        member = teams.add_member(self.bank, username=sent["user"]["username"], role=sent["role"])
        return self.answer(member, status=201)

    @extend_schema(request=MemberChange)
    def partial_update(self, request: Request, **_: Any) -> Response:
        """Change a role, or the languages that someone signs off. A bank keeps at least one admin."""
        member, sent = self.get_object(), self.sent(MemberChange)
        with locked(self.bank):
            if "approves" in sent:
                policy.name_approver(member, add=sent["approves"], remove={*self.bank.languages} - {*sent["approves"]})
            if "role" in sent:
                teams.set_role(member, sent["role"])
        return self.answer(member)

    def destroy(self, request: Request, **_: Any) -> Response:
        """Their decisions and edits stay."""
        teams.remove_member(self.get_object())
        return Response(status=204)


class InvitationSerializer(RoleChange):
    label = serializers.CharField(max_length=100, default="", allow_blank=True)  # type: ignore[assignment]
    url = serializers.CharField(read_only=True)


class Invitations(BankResource):
    serializer_class = InvitationSerializer

    def create(self, request: Request, **_: Any) -> Response:
        """Make a link that lets one person join, within seven days."""
        sent = self.sent(InvitationSerializer)
        path = invitation_path(bank=self.bank, created_by=self.user, **sent)
        return self.answer(sent | {"url": full_url(request, path)}, status=201)
