import json
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile
from typing import Any
from weakref import WeakKeyDictionary

from django.http import FileResponse, HttpResponse, HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from termbank.api.base import BankResource
from termbank.api.fields import Direction, direction
from termbank.banks.models import Concept, Role, Term
from termbank.banks.recognition import Occurrence, Sense, TooManyMatchesError, recognize
from termbank.exports.scope import Scope
from termbank.tools.proofs import MAX_CHARACTERS
from termbank.wording import gettext as _

MAX_TEXTS = 2000
MAX_ANSWER = 32 << 20  # bytes. Each match repeats its entry, whatever the size of that
_IN_MEMORY = 1 << 20


class MatchQuery(Direction):
    texts = serializers.ListField(
        child=serializers.CharField(allow_blank=True, trim_whitespace=False), min_length=1, max_length=MAX_TEXTS
    )
    drafts = serializers.BooleanField(default=False, help_text="Find and offer draft terms too.")

    def validate_texts(self, texts: list[str]) -> list[str]:
        if sum(map(len, texts)) > MAX_CHARACTERS:
            raise serializers.ValidationError(
                _("Send at most %(count)s characters at once.") % {"count": MAX_CHARACTERS}
            )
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


_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_written: WeakKeyDictionary[Sense, str] = WeakKeyDictionary()


def _as_json(match: Occurrence) -> str:
    """A `Match`. Its serializer would take ten times as long as finding it."""
    if (described := _written.get(sense := match.sense)) is None:
        term, *targets = (_values(one, MatchedTerm.Meta.fields) for one in (sense.term, *sense.targets))
        entry = {"id": sense.entry_id, "uid": sense.entry.id, **_values(sense.entry, MatchedEntry.Meta.fields[2:])}
        described = _written[sense] = _encode({"term": term, "entry": entry, "targets": targets})[1:]
    return f'{{"start":{match.start},"end":{match.end},"text":{_encode(match.text)},{described}'


def _answer(found: list[list[Occurrence]]) -> HttpResponseBase:
    """A large one waits for its reader on disk."""
    with ExitStack() as closing:
        file = closing.enter_context(SpooledTemporaryFile(_IN_MEMORY))
        file.write(b'{"matches":[')
        for number, matches in enumerate(found):
            file.write(b",[" if number else b"[")
            for place, match in enumerate(matches):
                file.write(f"{',' * bool(place)}{_as_json(match)}".encode())
                if file.tell() > MAX_ANSWER:
                    raise TooManyMatchesError
            file.write(b"]")
        file.write(b"]}")
        size = file.tell()
        file.seek(0)
        if size <= _IN_MEMORY:
            return HttpResponse(file.read(), content_type="application/json")
        closing.pop_all()
        return FileResponse(file, content_type="application/json")


def _values(holder: object, names: list[str]) -> dict[str, Any]:
    return {name: getattr(holder, name) for name in names}


class Matches(BankResource):
    serializer_class = MatchResult
    write_role = Role.VIEWER
    only_reads = True

    @extend_schema(request=MatchQuery, responses={200: MatchResult})
    def create(self, request: Request, **kwargs: Any) -> HttpResponseBase:
        """Find the bank's terms in texts, in any inflected form. Where two overlap, the longer wins."""
        sent = self.sent(MatchQuery)
        scope = Scope(self.bank, *direction(self.bank, sent))
        found = recognize(self.bank, sent["texts"], *scope.languages, drafts=sent["drafts"])
        return _answer(found)
