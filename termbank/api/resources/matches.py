from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from termbank.api.base import BankResource
from termbank.api.fields import Direction, direction
from termbank.banks.models import Concept, Role, Term
from termbank.banks.recognition import recognize
from termbank.exports.scope import Scope

MAX_TEXTS, MAX_CHARACTERS = 2000, 200_000


class MatchQuery(Direction):
    texts = serializers.ListField(
        child=serializers.CharField(allow_blank=True, trim_whitespace=False), min_length=1, max_length=MAX_TEXTS
    )
    drafts = serializers.BooleanField(default=False, help_text="Find and offer draft terms too.")

    def validate_texts(self, texts: list[str]) -> list[str]:
        if sum(map(len, texts)) > MAX_CHARACTERS:
            raise serializers.ValidationError(_("Send at most %s characters at once.") % f"{MAX_CHARACTERS:,}")
        return texts


class MatchedTerm(serializers.ModelSerializer):
    class Meta:
        model = Term
        fields = [
            "id",
            "language",
            "text",
            "lemma",
            "pos",
            "gender",
            "status",
            "approval",
            "case_sensitive",
            "note",
            "derived",
        ]


class MatchedEntry(serializers.ModelSerializer):
    class Meta:
        model = Concept
        fields = ["id", "uid", "domain", "definition", "note", "do_not_translate"]


class Match(serializers.Serializer):
    start = serializers.IntegerField(help_text="In Unicode code points of the text as it was sent.")
    end = serializers.IntegerField()
    text = serializers.CharField()
    term = MatchedTerm()
    entry = MatchedEntry()
    targets = MatchedTerm(many=True, help_text="Preferred first. Deprecated and forbidden ones come last.")


class MatchResult(serializers.Serializer):
    matches = serializers.ListField(child=Match(many=True), help_text="One list for each text.")


class Matches(BankResource):
    serializer_class = MatchResult
    write_role = Role.VIEWER
    only_reads = True

    @extend_schema(request=MatchQuery, responses={200: MatchResult})
    def create(self, request: Request, **kwargs: Any) -> Response:
        """Find the bank's terms in texts, in any inflected form. Where two overlap, the longer wins."""
        sent = self.sent(MatchQuery)
        scope = Scope(self.bank, *direction(self.bank, sent))
        return self.answer({"matches": recognize(self.bank, sent["texts"], *scope.languages, drafts=sent["drafts"])})
