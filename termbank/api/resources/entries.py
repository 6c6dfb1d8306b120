from typing import Any

from django.db.models import Prefetch, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from termbank.api.base import BankResource
from termbank.api.fields import Id, Language, LeftSerializer, Number, Texts, Upload
from termbank.api.selecting import SearchFilters
from termbank.banks import editing, linking, undo
from termbank.banks.forms import OWN_FILTER
from termbank.banks.links import links_of
from termbank.banks.models import Change, Concept, Role, Term
from termbank.banks.pictures import MAX_CAPTION_LENGTH, add_picture
from termbank.banks.search import Filters, forgiving_search, load_entries, search_entries
from termbank.glossary.entries import (
    CONCEPT_FIELDS,
    MAX_TERM_LENGTH,
    RELATIONS,
    SECTION_FIELDS,
    TERM_FIELDS,
)
from termbank.glossary.joining import BOTH, KEPT, OTHER
from termbank.glossary.languages import parse_language
from termbank.wording import gettext as _

MAX_TERMS = 500


class TermSerializer(serializers.ModelSerializer):
    id = Id(required=False, help_text="Left out for a new term.")
    language = Language(help_text="Required for a new term.")
    text = serializers.CharField(max_length=MAX_TERM_LENGTH, required=False, help_text="Required for a new term.")
    frequency = Id(required=False, allow_null=True)
    corpus_idf = Number(required=False, allow_null=True)
    general_idf = Number(required=False, allow_null=True)
    extra = Texts(required=False)
    derived = Texts(read_only=True, help_text="For each value that nobody stated: `corpus`, or `guess`.")
    proposed = serializers.DictField(
        read_only=True,
        help_text="A change that waits for sign-off, by field. It may be to the "
        "entry's `domain` or `definition`, or to the `language_definition`.",
    )
    confirm_guesses = serializers.BooleanField(write_only=True, required=False, help_text="Its guesses are right.")

    class Meta:
        model = Term
        fields = [
            "id",
            *(name for name, field in TERM_FIELDS.items() if not field.internal),
            "derived",
            "proposed",
            "waits",
            editing.CONFIRM,
        ]

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        """A region that the bank's languages do not tell apart is kept on the term."""
        values = super().to_internal_value(data)
        if (
            "language" in values
            and (given := parse_language(str(data["language"]))) != values["language"]
            and "-" in given
        ):
            values.setdefault("region", given.partition("-")[2])
        return values

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        if not values.get("id") and not values.keys() >= {"language", "text"}:
            raise serializers.ValidationError(_("A new term needs a language and a text."))
        return values


class Section(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        return {
            name: Texts(required=False) if name == "extra" else serializers.CharField(required=False, allow_blank=True)
            for name in SECTION_FIELDS
        }


class Sections(serializers.DictField):
    """What an entry says in each language. Blank fields are left out."""

    def __init__(self) -> None:
        super().__init__(child=Section(), required=False)

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        language = Language()
        language.bind("", self.root)
        return {language.run_validation(code): values for code, values in super().to_internal_value(data).items()}


class EntrySerializer(serializers.ModelSerializer):
    uid = serializers.RegexField(
        r"^[A-Za-z0-9_.-]+$",
        max_length=200,
        required=False,
        help_text="The id that exports carry. Give one, and the request adds one entry however often it is sent.",
    )
    extra = Texts(required=False)
    pictures = Texts(required=False, help_text="Captions by address.")
    links = Texts(child=serializers.ChoiceField(list(RELATIONS)), required=False, help_text="By the other entry's uid.")
    sections = Sections()
    terms = TermSerializer(many=True, max_length=MAX_TERMS)  # type: ignore[call-arg]

    class Meta:
        model = Concept
        fields = [
            "id",
            "uid",
            *CONCEPT_FIELDS,
            "sections",
            "terms",
            "version",
            "created_at",
            "updated_at",
            "deleted_at",
        ]
        read_only_fields = ["version", "created_at", "updated_at", "deleted_at"]


class EntryChange(EntrySerializer):
    version = Id(help_text="Required: the version that you read.")
    terms = TermSerializer(  # type: ignore[call-arg]
        many=True, max_length=MAX_TERMS, required=False, help_text="All that stay, by id, and any new ones."
    )

    class Meta:
        model = Concept
        fields = ["version", *CONCEPT_FIELDS, "sections", "terms"]


class EntryFilters(SearchFilters):
    exact = serializers.BooleanField(required=False, help_text="Forgive no typo.")
    recent_first = serializers.BooleanField(required=False, help_text="Without `q`; otherwise A to Z.")


class ChangeSerializer(serializers.ModelSerializer):
    entry = serializers.IntegerField(source="concept_id")

    class Meta:
        model = Change
        fields = [
            "id",
            "entry",
            "version",
            "action",
            "username",
            "batch",
            "before",
            "after",
            "undone",
            "reason",
            "created_at",
        ]


class Version(serializers.Serializer):
    version = Id()


class Merge(serializers.Serializer):
    other = Id(help_text="The entry that is moved into this one.")


class Answers(Merge):
    answers = Texts(
        child=serializers.ChoiceField([KEPT, OTHER, BOTH]), default=dict, help_text="By the `key` of each clash."
    )


class ClashSerializer(serializers.Serializer):
    key = serializers.CharField()
    term = serializers.CharField(source="clash.text")
    kept = serializers.JSONField(source="clash.theirs")
    other = serializers.JSONField(source="clash.mine")
    options = serializers.ListField(child=serializers.CharField())
    unanswered = serializers.CharField(source="default")


class Undone(serializers.Serializer):
    left = LeftSerializer(many=True)


class Split(serializers.Serializer):
    move = serializers.ListField(child=Id(), default=list, help_text="Ids of terms that go to the new entry.")
    copy = serializers.ListField(child=Id(), default=list, help_text="Ids of terms that belong in both.")


class LinkSerializer(serializers.Serializer):
    relation = serializers.ChoiceField(list(RELATIONS), help_text="What the other entry is to this one.")
    other = Id(source="other.pk", allow_null=True, help_text="Null if the bank has no entry with the `uid`.")
    uid = serializers.CharField()
    deleted_at = serializers.DateTimeField(source="other.deleted_at", allow_null=True)


class NewLink(serializers.Serializer):
    other = Id()
    relation = serializers.ChoiceField(list(RELATIONS), help_text="What the other entry is to this one.")


class OldLink(serializers.Serializer):
    uid = serializers.CharField(help_text="Of the other entry.")


class NewPicture(serializers.Serializer):
    file = Upload()
    caption = serializers.CharField(max_length=MAX_CAPTION_LENGTH, default="", allow_blank=True)


class Entries(mixins.RetrieveModelMixin, BankResource):
    """A concept with its terms. A deleted entry has `deleted_at` and no terms."""

    serializer_class = EntrySerializer
    filters = EntryFilters
    write_role = Role.TRANSLATOR

    def rows(self) -> QuerySet[Concept]:
        terms = Prefetch("terms", Term.objects.order_by("pk"))
        return Concept.with_deleted.filter(bank=self.bank).select_related("bank").prefetch_related(terms)

    def _saved(self, concept: Concept, status: int = 200) -> Response:
        return self.answer(self.rows().get(pk=concept.pk), status=status)

    def list(self, request: Request, **_: Any) -> Response:
        """Search the entries, best match first.

        If `q` finds nothing but a near spelling does, these are its results, and the answer's `corrected` gives it.
        """
        given = request.query_params.dict()
        extra = {name.removeprefix(OWN_FILTER): text for name, text in given.items() if name.startswith(OWN_FILTER)}
        asked = self._validated(EntryFilters, given | {"extra": extra})
        query, exact = asked.pop("q", ""), asked.pop("exact", False)
        search = self.bank, query, Filters(**asked)
        found, meant = (search_entries(*search), "") if exact else forgiving_search(*search)
        response = self.page(found, EntrySerializer, lambda ids: load_entries(self.bank, ids))
        response.data["corrected"] = meant or None
        return response

    def create(self, request: Request, **_: Any) -> Response:
        """A term without a status is the preferred one if its language has none."""
        fields: dict[str, Any] = {"domain": self.bank.domain} | self.sent(EntrySerializer)
        terms, uid = fields.pop("terms"), fields.pop("uid", None)
        return self._saved(editing.add_entry(bank=self.bank, user=self.user, fields=fields, terms=terms, uid=uid), 201)

    @extend_schema(request=EntryChange)
    def partial_update(self, request: Request, **_: Any) -> Response:
        """Changes that others made since `version` are kept. If they changed the same field, the answer is 409."""
        concept, fields = self.get_object(), self.sent(EntryChange)
        version, terms = fields.pop("version"), fields.pop("terms", None)
        return self._saved(editing.edit_entry(concept, user=self.user, version=version, fields=fields, terms=terms))

    @extend_schema(responses={202: EntrySerializer, 204: None})
    def destroy(self, request: Request, **_: Any) -> Response:
        """It can be restored. 202, with the entry, says that its removal waits for sign-off."""
        editing.delete_entry(concept := self.get_object(), user=self.user)
        return self._saved(concept, 202) if self.bank.concepts.filter(pk=concept.pk).exists() else Response(status=204)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def restore(self, request: Request, **_: Any) -> Response:
        """Bring back a deleted entry."""
        editing.restore_entry(concept := self.get_object(), user=self.user)
        return self._saved(concept)

    @extend_schema(request=Version)
    @action(detail=True, methods=["post"])
    def revert(self, request: Request, **_: Any) -> Response:
        """Make the entry what it was at `version`."""
        editing.revert_entry(concept := self.get_object(), user=self.user, to_version=self.sent(Version)["version"])
        return self._saved(concept)

    @extend_schema(parameters=[Merge], responses=ClashSerializer(many=True))
    @action(detail=True)
    def clashes(self, request: Request, **_: Any) -> Response:
        """Where this entry and another disagree, for `merge` to answer."""
        concept, other = self.get_object(), get_object_or_404(self.rows(), pk=self.asked(Merge)["other"])
        return self.page(editing.merge_questions(concept, other), ClashSerializer)

    @extend_schema(request=Answers)
    @action(detail=True, methods=["post"])
    def merge(self, request: Request, **_: Any) -> Response:
        """Move another entry's terms and texts into this one. Unanswered, a ban wins and nothing is dropped."""
        concept, sent = self.get_object(), self.sent(Answers)
        other = get_object_or_404(self.rows(), pk=sent["other"])
        editing.merge_entries(concept, other, user=self.user, answers=sent["answers"])
        return self._saved(concept)

    @extend_schema(responses=LinkSerializer(many=True))
    @action(detail=True)
    def links(self, request: Request, **_: Any) -> Response:
        """Its links from both ends, with merges followed."""
        return self.page(links_of(self.get_object()), LinkSerializer)

    @extend_schema(request=NewLink)
    @action(detail=True, methods=["post"])
    def link(self, request: Request, **_: Any) -> Response:
        """Link it to another entry, in place of any link between the two."""
        concept, sent = self.get_object(), self.sent(NewLink)
        linking.link(concept, get_object_or_404(self.rows(), pk=sent["other"]), sent["relation"], user=self.user)
        return self._saved(concept)

    @extend_schema(request=OldLink)
    @action(detail=True, methods=["post"])
    def unlink(self, request: Request, **_: Any) -> Response:
        """Remove a link, whichever of the two entries holds it."""
        linking.unlink(concept := self.get_object(), self.sent(OldLink)["uid"], user=self.user)
        return self._saved(concept)

    @extend_schema(request={"multipart/form-data": NewPicture})
    @action(detail=True, methods=["post"], parser_classes=[MultiPartParser])
    def picture(self, request: Request, **_: Any) -> Response:
        """Add a picture. To remove one, or change its caption, change the entry's `pictures`."""
        concept, sent = self.get_object(), self.sent(NewPicture)
        add_picture(concept, sent["file"], user=self.user, caption=sent["caption"])
        return self._saved(concept)

    @extend_schema(request=Split, responses={201: EntrySerializer})
    @action(detail=True, methods=["post"])
    def split(self, request: Request, **_: Any) -> Response:
        """Make a new entry of some of the terms."""
        return self._saved(editing.split_entry(self.get_object(), user=self.user, **self.sent(Split)), 201)


class ChangeFilters(serializers.Serializer):
    entry = Id(source="concept", required=False)
    username = serializers.CharField(required=False)
    after = Id(source="pk__gt", required=False, help_text="Only changes with a higher id, to keep a copy in step.")


class History(mixins.ListModelMixin, BankResource):
    """Every change to an entry, oldest first, with the entry before and after."""

    serializer_class = ChangeSerializer
    filters = ChangeFilters
    write_role = Role.TRANSLATOR

    def rows(self) -> QuerySet[Change]:
        return self.bank.changes.order_by("pk")

    @extend_schema(request=None, responses=Undone)
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, **_: Any) -> Response:
        """Take back an edit, a revert, a merge or a split, and keep what has been done since."""
        return self.answer({"left": undo.undo_step(self.get_object(), bank=self.bank, user=self.user)}, Undone)
