"""How a request names entries: by a search with filters, or by their ids."""

from typing import Any

from rest_framework import serializers

from termbank.api.fields import Id, Language, Texts
from termbank.banks.columns import choices
from termbank.banks.forms import APPROVAL_FILTERS
from termbank.banks.selection import Selection
from termbank.glossary.entries import PARTS_OF_SPEECH, STATUSES
from termbank.wording import gettext as _

MAX_IDS = 100_000


class Strict(serializers.Serializer):
    """A name that is misspelled is refused, since passing over it would widen what is changed."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := [name for name in data if name not in self.fields]):
            raise serializers.ValidationError({str(name): _("There is no such field.") for name in unknown})
        return super().to_internal_value(data)


class SearchFilters(serializers.Serializer):
    q = serializers.CharField(
        max_length=500,
        required=False,
        allow_blank=True,
        help_text="Ignores case, accents, vowel marks and inflection. Terms come before definitions and notes.",
    )
    terms_only = serializers.BooleanField(required=False, help_text="Look for `q` in the terms alone.")
    language = Language(help_text="One term must fit `q`, `language`, `status`, `pos` and `approval` together.")
    status = serializers.ChoiceField(choices(STATUSES), required=False)
    pos = serializers.ChoiceField(choices(PARTS_OF_SPEECH), required=False)
    approval = serializers.ChoiceField(APPROVAL_FILTERS, required=False)
    domain = serializers.CharField(max_length=500, required=False)
    missing = Language(help_text="Entries with no term in this language.")
    do_not_translate = serializers.BooleanField(required=False)
    extra = Texts(
        child=serializers.CharField(max_length=500),
        required=False,
        help_text="By the name of one of the bank's own fields: a choice, or a part of the text. "
        "In an address, `extra.NAME=VALUE`.",
    )

    def validate_extra(self, values: dict[str, str]) -> dict[str, str]:
        if unknown := values.keys() - {own["name"] for own in self.context["view"].bank.fields}:
            raise serializers.ValidationError(_("This bank has no field “%(name)s”.") % {"name": min(unknown)})
        return values


class SelectionSerializer(Strict, SearchFilters):
    """Entries by id, or all that a search finds, in which no typo is forgiven. `{}` is the whole bank."""

    entries = serializers.ListField(child=Id(), required=False, max_length=MAX_IDS)

    def validate(self, values: dict[str, Any]) -> Selection:
        if "entries" in values and len(values) > 1:
            raise serializers.ValidationError(_("Give either entries or a search."))
        return Selection.from_json(values)
