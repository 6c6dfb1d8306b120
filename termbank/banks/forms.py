from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext_lazy as _

from aligner.errors import UserError
from termbank.banks.columns import choices
from termbank.banks.drafts import TERM_FIELDS
from termbank.banks.models import Bank, Concept, Term
from termbank.banks.search import Filters
from termbank.glossary.entries import PARTS_OF_SPEECH, STATUSES
from termbank.glossary.languages import direction, language_name

MAX_TEXT_LENGTH = 20_000


def submitted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@contextmanager
def errors_into(form: forms.BaseForm) -> Iterator[None]:
    """Show a service's refusal on the form, which keeps what was typed."""
    try:
        yield
    except UserError as error:
        form.add_error(None, str(error))


def language_choices(languages: list[str]) -> list[tuple[str, str]]:
    return [(code, language_name(code)) for code in dict.fromkeys(languages)]


class LongText(forms.CharField):
    def __init__(self, **kwargs: Any) -> None:
        widget = forms.Textarea({"rows": 2, "dir": "auto"})
        super().__init__(required=False, max_length=MAX_TEXT_LENGTH, widget=widget, **kwargs)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


def line(**attrs: Any) -> forms.TextInput:
    return forms.TextInput({"dir": "auto", "autocomplete": "off", **attrs})


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=500)
    language = forms.ChoiceField(label=_("Language"), required=False)
    status = forms.ChoiceField(label=_("Status"), required=False, choices=[("", _("Any status")), *choices(STATUSES)])
    pos = forms.ChoiceField(
        label=_("Part of speech"), required=False, choices=[("", _("Any part of speech")), *choices(PARTS_OF_SPEECH)]
    )
    domain = forms.CharField(label=_("Domain"), required=False, widget=line(placeholder=_("Domain"), size=10))
    only = forms.ChoiceField(label=_("Show"), required=False)
    order = forms.ChoiceField(
        label=_("Order"), required=False, choices=[("", _("A to Z")), ("recent", _("Latest first"))]
    )

    def __init__(self, data: QueryDict, bank: Bank) -> None:
        super().__init__(data)
        languages = language_choices(bank.languages)
        self.fields["language"].choices = [("", _("Any language")), *languages]  # type: ignore[attr-defined]
        self.fields["only"].choices = [  # type: ignore[attr-defined]
            ("", _("All entries")),
            ("do-not-translate", _("Do not translate")),
            *((code, _("Missing %(language)s") % {"language": name}) for code, name in languages),
        ]

    def search(self) -> tuple[str, Filters]:
        """A filter with a value that does not exist is left out."""
        self.is_valid()
        values = {name: self.cleaned_data.get(name, "") for name in self.fields}
        untranslated = values["only"] == "do-not-translate"
        return values["q"] or self.data.get("q", "")[:500], Filters(
            language=values["language"],
            status=values["status"],
            pos=values["pos"],
            domain=values["domain"],
            missing="" if untranslated else values["only"],
            do_not_translate=untranslated,
            recent_first=values["order"] == "recent",
        )


class EntryForm(forms.ModelForm):
    definition = LongText(label=_("Definition"))
    note = LongText(label=_("Note"))
    key = forms.RegexField(r"^\w{1,40}$", required=False, widget=forms.HiddenInput)  # a new entry's uid
    base = forms.IntegerField(required=False, min_value=0, max_value=2**31 - 1, widget=forms.HiddenInput)
    overrule = forms.IntegerField(required=False, widget=forms.HiddenInput)

    class Meta:
        model = Concept
        fields = ["domain", "definition", "note", "do_not_translate"]
        widgets = {"domain": line()}

    def values(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.Meta.fields}


class TermForm(forms.ModelForm):
    id = forms.IntegerField(required=False, widget=forms.HiddenInput)
    language = forms.ChoiceField(label=_("Language"))
    example = LongText(label=_("Example"))
    note = LongText(label=_("Usage note"))

    class Meta:
        model = Term
        fields = [name for name in TERM_FIELDS if name != "extra"]
        widgets = {"text": line(), "lemma": line(), "origin": line()}

    def __init__(self, *args: Any, languages: list[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["language"].choices = language_choices(languages)  # type: ignore[attr-defined]
        self.fields["text"].required = False  # a row left blank is dropped
        for name, blank in (("status", _("Automatic")), ("pos", ""), ("gender", ""), ("type", "")):
            field: Any = self.fields[name]
            field.choices = [("", blank), *list(field.choices)[1:]]
        if (language := self["language"].value()) in languages:
            for name in ("text", "lemma", "example"):
                self.fields[name].widget.attrs |= {"lang": language, "dir": direction(language)}

    def values(self) -> dict[str, Any] | None:
        """None for a term that is removed, or a row that was not used."""
        if self.cleaned_data.get("DELETE") or not self.cleaned_data.get("text"):
            return None
        return {name: self.cleaned_data[name] for name in ("id", *self.Meta.fields)}


TermFormSet = forms.formset_factory(TermForm, extra=0, can_delete=True)
