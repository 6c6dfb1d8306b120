from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from termbank.api.base import BankResource
from termbank.api.resources.searching import Query
from termbank.banks.models import Consultation
from termbank.banks.reference_search import find_in_references, load_borrowed
from termbank.banks.references import consultations_for, name_reference, references_for


class ReferenceSerializer(serializers.ModelSerializer):
    reference = serializers.CharField(
        source="reference.slug", help_text="A bank's slug; null if you may not read it.", allow_null=True
    )
    name = serializers.CharField(source="reference.name", read_only=True, allow_null=True)

    class Meta:
        model = Consultation
        fields = ["id", "reference", "name"]


class NewReference(serializers.Serializer):
    reference = serializers.CharField(help_text="The slug of a bank that you are a member of, or that is shared.")


class BorrowedTerm(serializers.Serializer):
    language = serializers.CharField()
    text = serializers.CharField()
    status = serializers.CharField()


class BorrowedEntry(serializers.Serializer):
    reference = serializers.CharField(source="reference.slug")
    terms = BorrowedTerm(many=True)
    domain = serializers.CharField()
    definition = serializers.CharField()


class References(BankResource):
    """Other banks that this one consults. You get nothing of one that you may not read."""

    serializer_class = ReferenceSerializer

    def rows(self) -> QuerySet[Consultation]:
        return self.bank.consultations.all()

    def list(self, request: Request, **_: Any) -> Response:
        """Only admins learn that there are some which they may not read."""
        named = consultations_for(self.bank, self.user)
        rows = [{"id": pk, "reference": one} for pk, one in named if one or self.bank.can_manage]
        return self.page(rows, ReferenceSerializer)

    @extend_schema(request=NewReference)
    def create(self, request: Request, **_: Any) -> Response:
        return self.answer(name_reference(self.bank, self.sent(NewReference)["reference"], user=self.user), status=201)

    def destroy(self, request: Request, **_: Any) -> Response:
        """What was accepted from it stays."""
        self.get_object().delete()
        return Response(status=204)

    @extend_schema(parameters=[Query], responses=BorrowedEntry(many=True))
    @action(detail=False)
    def search(self, request: Request, **_: Any) -> Response:
        """Search their approved terms, reference by reference."""
        found = find_in_references(references_for(self.bank, self.user), self.asked(Query)["q"])
        return self.page([(bank, pk) for bank, ids in found for pk in ids], BorrowedEntry, load_borrowed)
