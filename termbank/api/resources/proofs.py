"""One text held against the bank at once, for the page Check a text and for assistants."""

from typing import Any

from django.core.files.uploadedfile import UploadedFile
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from termbank.api.base import BankResource
from termbank.api.fields import Language, Upload, direction
from termbank.banks.models import Role
from termbank.exports.scope import Scope
from termbank.glossary.entries import STATUSES, Entry
from termbank.glossary.status import best_first, in_force
from termbank.tools import proofs
from termbank.tools.documents import texts_in
from termbank.usage.direction import terms_in

# So that the answer stays in proportion to the text, whatever the bank holds.
SENSES, TERMS, PROSE = 10, 12, 1000


class ProofQuery(serializers.Serializer):
    text = serializers.CharField(allow_blank=True, trim_whitespace=False)
    translation = serializers.CharField(allow_blank=True, trim_whitespace=False, default="")
    source_language = Language(help_text="Of `text`. By default, the bank's language that it is most like.")
    target_language = Language(help_text="By default, the translation's, or the first of the bank's other languages.")
    drafts = serializers.BooleanField(default=False, help_text="Find and offer draft terms too.")


class Stretch(serializers.Serializer):
    start = serializers.IntegerField(help_text="In Unicode code points of the text as it was sent.")
    end = serializers.IntegerField()


class FoundTerm(Stretch):
    entries = serializers.ListField(child=serializers.IntegerField(), help_text=f"The first {SENSES} that have it.")


class ProofProblem(Stretch):
    text = serializers.CharField()
    kind = serializers.ChoiceField(proofs.KINDS)
    entry = serializers.IntegerField()
    message = serializers.CharField()
    replacements = serializers.ListField(
        child=serializers.CharField(),
        help_text="What to write instead. For `missing` and `fewer`, what the translation should have.",
    )


class ProofSide(serializers.Serializer):
    language = serializers.CharField()
    terms = FoundTerm(many=True)
    problems = ProofProblem(many=True)


class ProofTerm(serializers.Serializer):
    language = serializers.CharField()
    text = serializers.CharField()
    status = serializers.ChoiceField(list(STATUSES))
    draft = serializers.BooleanField()
    note = serializers.CharField()


class ProofEntry(serializers.Serializer):
    id = serializers.IntegerField()
    domain = serializers.CharField()
    definition = serializers.CharField(help_text=f"Its first {PROSE:,} characters.")
    do_not_translate = serializers.BooleanField()
    terms = ProofTerm(many=True, help_text=f"The best {TERMS} in the text's language.")
    targets = ProofTerm(many=True, help_text="The same in the other language.")


class ProofResult(serializers.Serializer):
    text = ProofSide()
    translation = ProofSide(allow_null=True)
    target_language = serializers.CharField()
    untranslated = Stretch(many=True, help_text="Sentences of `text` for which no translation was found.")
    entries = ProofEntry(many=True, help_text="In the order in which they first turn up.")


class DocumentQuery(serializers.Serializer):
    file = Upload()
    source_language = Language(help_text="For a file with both languages.")
    target_language = Language()


class DocumentTexts(serializers.Serializer):
    text = serializers.CharField(help_text="A line for each paragraph or segment.")
    translation = serializers.CharField(help_text="Empty unless the file holds both languages.")


class Proofs(BankResource):
    serializer_class = ProofResult
    write_role = Role.VIEWER
    only_reads = True

    @extend_schema(request=ProofQuery, responses={200: ProofResult})
    def create(self, request: Request, **kwargs: Any) -> Response:
        """The terms of a text, those not to be used, and those that its translation misses. Nothing is kept."""
        sent = self.sent(ProofQuery)
        proofs.require_size(sent["text"], sent["translation"])
        for text, own, other in (("text", "source", "target"), ("translation", "target", "source")):
            among = [code for code in self.bank.languages if code != sent.get(f"{other}_language")]
            if among and sent[text].strip() and not sent.get(f"{own}_language"):
                sent[f"{own}_language"] = proofs.likely_language(sent[text], among)
        languages = Scope(self.bank, *direction(self.bank, sent)).languages
        found = proofs.proof(self.bank, sent["text"], sent["translation"], languages, drafts=sent["drafts"])
        entries: dict[int, Entry] = {}
        # What the serializers describe; they would take longer than the check.
        answer = {
            "text": _side(found.text, entries),
            "translation": found.translation and _side(found.translation, entries),
            "target_language": languages[1],
            "untranslated": [{"start": start, "end": end} for start, end in found.untranslated],
        }
        return Response(answer | {"entries": [_entry(*one, languages, sent["drafts"]) for one in entries.items()]})

    @extend_schema(request=DocumentQuery, responses={200: DocumentTexts})
    @action(detail=False, methods=["post"], parser_classes=[MultiPartParser])
    def read(self, request: Request, **kwargs: Any) -> Response:
        """The text of a document, or both sides of a translation memory, to send for a proof. Nothing is kept."""
        sent = self.sent(DocumentQuery)
        upload: UploadedFile = sent["file"]
        languages = Scope(self.bank, *direction(self.bank, sent)).languages
        text, translation = texts_in(upload, languages)
        return self.answer({"text": text, "translation": translation}, DocumentTexts)


def _side(side: proofs.Side, entries: dict[int, Entry]) -> dict[str, Any]:
    """Adds the entries that it names to `entries`."""
    terms = []
    for found in side.found:
        if senses := side.senses_at(found._replace(terms=found.terms[:SENSES])):
            entries |= {sense.entry_id: sense.entry for sense in senses}
            terms.append({"start": found.start, "end": found.end, "entries": [sense.entry_id for sense in senses]})
    names = "start", "end", "text", "kind", "entry", "message", "replacements"
    problems = [{name: getattr(problem, name) for name in names} for problem in side.problems]
    return {"language": side.language, "terms": terms, "problems": problems}


def _entry(pk: int, entry: Entry, languages: list[str], drafts: bool) -> dict[str, Any]:
    def shown(language: str, other: str) -> list[dict[str, Any]]:
        terms = best_first(term for term in terms_in(entry, language, other) if drafts or in_force(term))[:TERMS]
        return [
            {
                "language": one.language,
                "text": one.text,
                "status": one.status,
                "draft": not in_force(one),
                "note": one.note[:PROSE],
            }
            for one in terms
        ]

    sections = (entry.sections[code].definition for code in languages if code in entry.sections)
    return {
        "id": pk,
        "domain": entry.domain,
        "definition": (entry.definition or next(filter(None, sections), ""))[:PROSE],
        "do_not_translate": entry.do_not_translate,
        "terms": shown(*languages),
        "targets": shown(*reversed(languages)),
    }
