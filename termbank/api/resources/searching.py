"""The search of all of a person's banks."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from termbank.api.base import Resource
from termbank.api.resources.entries import EntrySerializer
from termbank.banks.access import banks_for
from termbank.banks.models import Bank
from termbank.banks.search import load_entries, search_banks


class Query(serializers.Serializer):
    q = serializers.CharField(max_length=500)


class FoundEntry(serializers.Serializer):
    bank = serializers.CharField(source="bank.slug")
    entry = EntrySerializer(source="*")


class Search(Resource):
    serializer_class = FoundEntry
    filters = Query

    def list(self, request: Request, **_: Any) -> Response:
        """Search all of your banks, bank by bank. The answer's `corrected` is as in a bank's own search."""
        hits, meant = search_banks([*banks_for(self.user)], self.asked(Query)["q"])
        response = self.page([(one.bank, pk) for one in hits for pk in one.ids], FoundEntry, _loaded)
        response.data["corrected"] = meant or None
        return response


def _loaded(found: list[tuple[Bank, int]]) -> list[Any]:
    ids: dict[Bank, list[int]] = {}
    for bank, pk in found:
        ids.setdefault(bank, []).append(pk)
    return [entry for bank, some in ids.items() for entry in load_entries(bank, some)]
