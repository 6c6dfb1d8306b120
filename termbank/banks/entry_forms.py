"""The form of an entry, made from the table of fields."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from aligner.messages import language_name
from termbank.banks.columns import choices
from termbank.banks.editing import CONFIRM
from termbank.banks.forms import LongText, language_choices, line
from termbank.banks.models import Bank
from termbank.banks.own_forms import DomainPicker, Extras
from termbank.glossary.derived import guessed
from termbank.glossary.entries import CONCEPT_FIELDS, SECTION_FIELDS, TERM_FIELDS, Approval
from termbank.glossary.fields import Field, Kind
from termbank.glossary.languages import closest, direction
from termbank.glossary.own_fields import at_level


def _form_fields(fields: Mapping[str, Field]) -> dict[str, forms.Field]:
    return {name: form_field(field) for name, field in fields.items() if field.kind is not Kind.MAP}


def form_field(field: Field) -> forms.Field:
    options: dict[str, Any] = {"label": _(field.label), "required": False}
    match field.kind:
        case Kind.PROSE:
            return LongText(label=options["label"])
        case Kind.CHOICE:
            return forms.ChoiceField(choices=[("", ""), *choices(field.choices)], **options)
        case Kind.FLAG:
            return forms.BooleanField(**options)
        case Kind.COUNT:
            return forms.IntegerField(min_value=0, max_value=2**31 - 1, **options)
        case Kind.FIGURE:
            return forms.FloatField(**options)
    return forms.CharField(max_length=field.length, widget=line(), **options)


def _write_in(field: forms.Field, language: str) -> None:
    field.widget.attrs |= {"lang": language, "dir": direction(language)}


def _removed(language: str) -> str:
    return _(
        "%(language)s is no longer a language of this bank, so nothing is saved yet. "
        "Clear what you typed for it, or ask an admin to add it again."
    ) % {"language": language_name(language)}


def _sent_languages(data: QueryDict) -> list[str]:
    return [name.removesuffix("-definition") for name in data if name.endswith("-definition")]


def with_present_codes(data: QueryDict | None, languages: Sequence[str]) -> QueryDict | None:
    """A form may have been opened before a language got another code, such as `fr-FR` for `fr`."""
    if data is None:
        return None
    sent = _sent_languages(data)
    unsent = [code for code in languages if code not in sent]
    codes = {code: code if code in languages else closest(code, unsent) for code in sent}
    present = QueryDict(mutable=True)
    for name, values in data.lists():
        if name.startswith("terms-") and name.endswith("-language"):
            present.setlist(name, [closest(codes.get(code, code), languages) for code in values])
        elif code := max((code for code in sent if name.startswith(f"{code}-")), key=len, default=""):
            present.setlist(codes[code] + name.removeprefix(code), values)
        else:
            present.setlist(name, values)
    return present


class EntryForm(forms.Form):
    key = forms.RegexField(r"^\w{1,40}$", required=False, widget=forms.HiddenInput)  # a new entry's uid
    base = forms.IntegerField(required=False, min_value=0, max_value=2**31 - 1, widget=forms.HiddenInput)
    overrule = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(
        self, data: QueryDict | None, *, bank: Bank, languages: Sequence[str], initial: dict[str, Any]
    ) -> None:
        super().__init__(data, initial=initial)
        own = _form_fields(CONCEPT_FIELDS)
        self.names, self.section_names = list(own), list(_form_fields(SECTION_FIELDS))
        own["domain"].label, own["domain"].widget = _("Domains"), DomainPicker(bank.domains)
        self.fields.update(own)
        self.extras = Extras(self, at_level(bank.fields, "entry"), initial.get("extra", {}))
        self.section_extras: dict[str, Extras] = {}
        # A sent form has the languages that it was opened with, whatever the bank has lost since.
        self.languages = list(languages) if data is None else _sent_languages(data)
        self.removed = [code for code in self.languages if code not in (*languages, *bank.languages)]
        for code in self.languages:
            section = initial.get("sections", {}).get(code, {})
            for name, field in _form_fields(SECTION_FIELDS).items():
                self.fields[f"{code}-{name}"] = field
                self.initial[f"{code}-{name}"] = section.get(name)
            _write_in(self.fields[f"{code}-definition"], code)
            self.section_extras[code] = Extras(
                self, at_level(bank.fields, "language"), section.get("extra", {}), f"{code}-"
            )

    def clean(self) -> None:
        for code, _fields, is_filled in self.sections():
            if is_filled and code in self.removed:
                self.add_error(None, _removed(code))

    def own_fields(self) -> list[forms.BoundField]:
        """Flags last."""
        fields = [*(self[name] for name in self.names), *self.extras.own()]
        return sorted(fields, key=lambda field: isinstance(field.field, forms.BooleanField))

    def sections(self) -> Iterator[tuple[str, list[forms.BoundField], bool]]:
        """Each language with its fields, and whether any is filled."""
        for code in self.languages:
            extras = self.section_extras[code]
            fields = [*(self[f"{code}-{name}"] for name in self.section_names), *extras.own(), *extras.others()]
            yield code, fields, any(field.value() for field in fields)

    def values(self) -> dict[str, Any]:
        data = self.cleaned_data
        sections = {
            code: {name: data[f"{code}-{name}"] for name in self.section_names} | {"extra": extras.values()}
            for code, extras in self.section_extras.items()
            if code not in self.removed
        }
        return {name: data[name] for name in self.names} | {"sections": sections, "extra": self.extras.values()}


class TermForm(forms.Form):
    MAIN = ("language", "text", "status", "pos")

    id = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(
        self, *args: Any, bank: Bank, languages: list[str], approves: Callable[[str], bool], **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        own: dict[str, Any] = _form_fields(TERM_FIELDS)  # a row with no text is dropped
        own["language"] = forms.ChoiceField(label=own["language"].label, choices=language_choices(languages))
        own["status"].choices = [("", _("Automatic")), *own["status"].choices[1:]]
        own["approval"].choices, own["approval"].initial = own["approval"].choices[1:], Approval.APPROVED.value
        del own["approved_by"], own["approved_on"]  # saving records them
        if self.is_bound:
            may_approve = self.add_prefix("approval") in self.data
        else:
            may_approve = all(map(approves, [self.initial["language"]] if self.initial else languages))
        if not may_approve:
            del own["approval"]
        self.guesses = guessed(self.initial.get("derived", {}))
        for name in self.guesses:
            own[name].label = _("%(field)s (a guess)") % {"field": own[name].label}
        self.names = list(own)
        self.fields.update(own)
        self.extras = Extras(self, at_level(bank.fields, "term"), self.initial.get("extra", {}))
        self.fields[CONFIRM] = forms.BooleanField(label=_("The guesses are right"), required=False)
        if (language := self["language"].value()) in languages:
            for name in ("text", "lemma", "example"):
                _write_in(self.fields[name], language)
        elif language and self["text"].value():
            # Without its option the menu would show the first language, and the next Save would take that.
            own["language"].choices = language_choices([*languages, language])
        self.languages = languages

    def clean(self) -> None:
        if not self["text"].value():
            self.errors.pop("language", None)  # an unused row may be in a language that has been removed since
        elif (language := self.cleaned_data.get("language")) and language not in self.languages:
            self.add_error("language", _removed(language))

    def details(self) -> list[forms.BoundField]:
        """The bank's own fields first, then short ones."""
        names = [name for name in self.names if name not in self.MAIN]
        names.sort(key=lambda name: TERM_FIELDS[name].kind in (Kind.PROSE, Kind.FLAG))
        return [*self.extras.own(), *(self[name] for name in names), *self.extras.others()]

    def values(self) -> dict[str, Any] | None:
        """None for a term that is removed, or a row that was not used."""
        if self.cleaned_data.get("DELETE") or not self.cleaned_data.get("text"):
            return None
        return {name: self.cleaned_data[name] for name in ("id", CONFIRM, *self.names)} | {
            "extra": self.extras.values()
        }


TermFormSet = forms.formset_factory(TermForm, extra=0, can_delete=True)
