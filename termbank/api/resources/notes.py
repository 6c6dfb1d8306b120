"""Comments on entries, requests for terms and suggested changes."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from termbank.api.fields import Id, Language, Texts
from termbank.api.resources.sign_off import MemberResource
from termbank.approval import notes
from termbank.approval.lineage import families
from termbank.approval.models import MAX_NOTE_LENGTH, OPEN, Note
from termbank.banks.access import get_bank
from termbank.banks.models import Role
from termbank.glossary.entries import MAX_TERM_LENGTH
from termbank.wording import gettext as _

Kind = Note.Kind


class NoteSerializer(serializers.ModelSerializer):
    entry = serializers.IntegerField(allow_null=True, help_text="After a merge, the entry that stayed.")
    open = serializers.BooleanField(source="is_open", help_text="A request or a suggestion that has no answer.")

    class Meta:
        model = Note
        fields = [
            *("id", "uid", "kind", "entry", "text", "language", "wording", "term", "replaces"),
            *("open", "state", "answer", "answered_by", "username", "link", "created_at"),
        ]


class NewNote(serializers.Serializer):
    kind = serializers.ChoiceField([Kind.COMMENT, Kind.REQUEST, Kind.SUGGESTION], default=Kind.COMMENT)
    entry = Id(required=False, help_text="Required, except in a request.")
    text = serializers.CharField(max_length=MAX_NOTE_LENGTH, default="", allow_blank=True)
    wording = serializers.CharField(max_length=MAX_TERM_LENGTH, default="", help_text="Asked for, or suggested.")
    language = Language(default="", help_text="Of the wording. In a request, by default the bank's first.")
    term = Id(default=None, help_text="The term that a suggested wording would replace.")
    uid = serializers.UUIDField(
        default=None, help_text="Make one up, and the request adds one note however often it is sent."
    )

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        if values["kind"] != Kind.REQUEST and "entry" not in values:
            raise serializers.ValidationError({"entry": _("Say which entry it is about.")})
        return values


class NoteFilters(serializers.Serializer):
    entry = Id(required=False, help_text="With those of the entries that were merged into it.")
    kind = serializers.ChoiceField(Kind.choices, required=False)
    open = serializers.BooleanField(default=False)
    waiting = serializers.BooleanField(default=False, help_text="Only what waits for you.")


class NoteAnswer(serializers.Serializer):
    answer = serializers.CharField(max_length=MAX_NOTE_LENGTH, default="", allow_blank=True)


class TakingUp(NoteAnswer):
    terms = Texts(default=dict, help_text="A text by language, in place of the note's wording or beside it.")
    entry = Id(default=None, help_text="Answers a request with an entry that the bank has, and adds none.")


class Notes(MemberResource):
    """Comments on entries, requests for terms, suggested changes and rejected drafts."""

    serializer_class = NoteSerializer
    filters = NoteFilters

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if self.action in ("take", "decline", "reopen"):
            get_bank(request.user, self.bank.slug, Role.TRANSLATOR)

    def rows(self) -> QuerySet[Note]:
        return notes.standing(self.bank)

    def _placed(self, note: Note, status: int = 200) -> Response:
        return self.answer(notes.placed(self.rows().filter(pk=note.pk))[0], status=status)

    def list(self, request: Request, **_: Any) -> Response:
        """Oldest first."""
        asked = self.asked(NoteFilters)
        rows = notes.waiting_for(self.reviewer).order_by("pk") if asked["waiting"] else self.rows()
        if "entry" in asked:
            rows = rows.filter(concept__in=[*families([asked["entry"]])])
        if "kind" in asked:
            rows = rows.filter(kind=asked["kind"])
        return self.page(rows.filter(OPEN) if asked["open"] else rows, NoteSerializer, notes.placed)

    @extend_schema(request=NewNote, responses={201: NoteSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """Any member can comment, ask for a term or suggest a change."""
        sent = self.sent(NewNote)
        kind, entry, term = sent.pop("kind"), sent.pop("entry", 0), sent.pop("term")
        if kind == Kind.REQUEST:
            sent["language"] = sent["language"] or self.bank.source_language
            return self._placed(notes.request_term(self.reviewer, **sent), 201)
        if kind == Kind.SUGGESTION:
            return self._placed(notes.suggest(self.reviewer, entry, term=term, **sent), 201)
        return self._placed(notes.comment(self.reviewer, entry, sent["text"], uid=sent["uid"]), 201)

    def destroy(self, request: Request, **_: Any) -> Response:
        """For its author, or an admin."""
        notes.withdraw(self.bank, self.get_object(), self.user)
        return Response(status=204)

    @extend_schema(request=TakingUp)
    @action(detail=True, methods=["post"])
    def take(self, request: Request, **_: Any) -> Response:
        """Write a suggested wording into its entry, or make an entry for a request. It may be a draft."""
        note, sent = self.get_object(), self.sent(TakingUp)
        language = Language()
        language.bind("", TakingUp(context=self.get_serializer_context()))
        sent["terms"] = {language.run_validation(code): text for code, text in sent["terms"].items()}
        return self._placed(notes.take_up(self.reviewer, note, **sent))

    @extend_schema(request=NoteAnswer)
    @action(detail=True, methods=["post"])
    def decline(self, request: Request, **_: Any) -> Response:
        """`answer` says why."""
        return self._placed(notes.decline(self.bank, self.get_object(), user=self.user, **self.sent(NoteAnswer)))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def reopen(self, request: Request, **_: Any) -> Response:
        """Take back the answer. What it wrote into an entry stays."""
        notes.reopen(note := self.get_object())
        return self._placed(note)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"])
    def read(self, request: Request, **_: Any) -> Response:
        """It no longer waits for you, unless it is open."""
        notes.mark_read(self.rows().filter(pk=self.get_object().pk), self.user)
        return Response(status=204)
