from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request

from termbank.api.base import BankResource
from termbank.banks.models import Picture
from termbank.banks.pictures import picture_response


class PictureSerializer(serializers.ModelSerializer):
    class Meta:
        model = Picture
        fields = ["id", "address"]


class PictureFilters(serializers.Serializer):
    address = serializers.CharField(required=False, help_text="As an entry's `pictures` has it.")


class Pictures(mixins.ListModelMixin, BankResource):
    """The picture files that a bank keeps for its entries and their history."""

    serializer_class = PictureSerializer
    filters = PictureFilters

    def rows(self) -> QuerySet[Picture]:
        return self.bank.pictures.order_by("pk")

    @extend_schema(responses={(200, "image/*"): OpenApiTypes.BINARY})
    @action(detail=True)
    def file(self, request: Request, **_: Any) -> FileResponse:
        """The picture as it was sent."""
        return picture_response(self.get_object())
