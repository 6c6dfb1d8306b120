"""What the resources of a bank share: the access check, input, filters and paging."""

from collections.abc import Callable, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from rest_framework import serializers, viewsets
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from termbank.banks.access import get_bank, signed_in
from termbank.banks.models import Bank, Role


class Resource(viewsets.GenericViewSet):
    lookup_value_converter = "int"
    filters: type[serializers.Serializer] | None = None  # each field's `source` is the lookup that it stands for

    @property
    def user(self) -> User:
        return signed_in(self.request)

    def sent(self, shape: type[serializers.Serializer], **options: Any) -> dict[str, Any]:
        return self._validated(shape, self.request.data, **options)

    def asked(self, shape: type[serializers.Serializer]) -> dict[str, Any]:
        # A plain dict, in which a flag that is left out is not taken for an unticked box.
        return self._validated(shape, self.request.query_params.dict())

    def _validated(self, shape: type[serializers.Serializer], data: Any, **options: Any) -> dict[str, Any]:
        serializer = shape(data=data, context=self.get_serializer_context(), **options)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        return queryset.filter(**self.asked(self.filters)) if self.filters and self.action == "list" else queryset

    def answer(self, value: Any, shape: type[serializers.Serializer] | None = None, status: int = 200) -> Response:
        return Response(
            (shape or self.get_serializer_class())(value, context=self.get_serializer_context()).data, status
        )

    def page(
        self,
        rows: QuerySet | Sequence[Any],
        shape: type[serializers.Serializer],
        load: Callable[[Any], Sequence[Any]] = list,
    ) -> Response:
        found = load(self.paginate_queryset(rows))
        return self.get_paginated_response(shape(found, many=True, context=self.get_serializer_context()).data)


class BankResource(Resource):
    """Reading needs `read_role` in the bank, and anything else `write_role`."""

    read_role = Role.VIEWER
    write_role = Role.ADMIN
    bank: Bank

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        role = self.read_role if request.method in SAFE_METHODS else self.write_role
        self.bank = get_bank(request.user, kwargs["slug"], role)

    def rows(self) -> QuerySet:
        raise NotImplementedError

    def get_queryset(self) -> QuerySet:
        if getattr(self, "swagger_fake_view", False):
            return self.get_serializer_class().Meta.model._default_manager.none()  # type: ignore[attr-defined]
        return self.rows()
