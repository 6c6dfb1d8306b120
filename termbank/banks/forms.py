from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext_lazy as _

from aligner.errors import UserError
from termbank.banks.columns import choices
from termbank.banks.models import Bank
from termbank.banks.search import Filters
from termbank.glossary.entries import PARTS_OF_SPEECH, STATUSES
from termbank.glossary.languages import language_name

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
