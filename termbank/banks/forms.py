from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext_lazy as _

from aligner.errors import UserError
from aligner.messages import language_name
from termbank.banks.columns import choices
from termbank.banks.index import WAITING
from termbank.banks.models import Bank
from termbank.banks.search import Filters
from termbank.banks.selection import Selection
from termbank.glossary.entries import APPROVALS, PARTS_OF_SPEECH, STATUSES

MAX_TEXT_LENGTH = 20_000


def submitted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def number_from(text: str | None) -> int:
    """An id or a version from a form. Anything else is 0, which none is."""
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 10 else 0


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


OWN_FILTER = "extra."  # before the name of one of the bank's own fields
APPROVAL_FILTERS = [*choices(APPROVALS), (WAITING, _("Waiting for sign-off"))]

_MAIN = ("language", "status", "approval", "domain")


def typed_query(data: QueryDict, name: str = "q") -> str:
    return data.get(name, "").replace("\0", "").strip()[:500]


class SearchForm(forms.Form):
    """The search, the filters and the ticked rows of the Terms page, as its address carries them."""

    language = forms.ChoiceField(label=_("Language"), required=False)
    status = forms.ChoiceField(label=_("Status"), required=False, choices=[("", _("Any status")), *choices(STATUSES)])
    approval = forms.ChoiceField(
        label=_("Approval"), required=False, choices=[("", _("Approved or draft")), *APPROVAL_FILTERS]
    )
    domain = forms.CharField(
        label=_("Domain"), required=False, widget=line(placeholder=_("Domain"), size=10, list="domains")
    )
    pos = forms.ChoiceField(
        label=_("Part of speech"), required=False, choices=[("", _("Any part of speech")), *choices(PARTS_OF_SPEECH)]
    )
    only = forms.ChoiceField(label=_("Show"), required=False)
    within = forms.ChoiceField(
        label=_("Search in"), required=False, choices=[("", _("Terms, then all text")), ("terms", _("Terms only"))]
    )
    order = forms.ChoiceField(
        label=_("Order"), required=False, choices=[("", _("A to Z")), ("recent", _("Latest first"))]
    )

    def __init__(self, data: QueryDict, bank: Bank) -> None:
        super().__init__(data)
        self.given = data
        languages = language_choices(bank.languages)
        self.fields["language"].choices = [("", _("Any language")), *languages]  # type: ignore[attr-defined]
        self.fields["only"].choices = [  # type: ignore[attr-defined]
            ("", _("All entries")),
            ("do-not-translate", _("Do not translate")),
            *((code, _("Missing %(language)s") % {"language": name}) for code, name in languages),
        ]
        for number, name in enumerate(dict.fromkeys(own["name"] for own in bank.fields)):
            lists = [own["choices"] for own in bank.fields if own["name"] == name]  # one for each level that has it
            listed = {"": _("Any")} | {choice: choice for some in lists for choice in some}
            field = forms.ChoiceField(choices=listed) if all(lists) else forms.CharField(widget=line())
            field.label, field.required, field.widget.attrs["id"] = name, False, f"own-filter-{number}"
            self.fields[OWN_FILTER + name] = field

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in _MAIN]

    def more_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name not in _MAIN]

    def uses_more(self) -> bool:
        return any(field.value() for field in self.more_fields())

    def search(self) -> tuple[str, Filters]:
        """A filter with a value that does not exist is left out."""
        self.is_valid()
        values = {name: self.cleaned_data.get(name, "") for name in self.fields}
        untranslated = values["only"] == "do-not-translate"
        return typed_query(self.given), Filters(
            **{name: values[name] for name in ("language", "status", "pos", "approval", "domain")},
            missing="" if untranslated else values["only"],
            do_not_translate=untranslated,
            extra={
                name.removeprefix(OWN_FILTER): value
                for name, value in values.items()
                if value and name.startswith(OWN_FILTER)
            },
            terms_only=values["within"] == "terms",
            recent_first=values["order"] == "recent",
        )

    def in_use(self) -> list[tuple[str, str]]:
        """The filters that `search` applies, by name."""
        self.is_valid()
        return [(name, value) for name, value in self.cleaned_data.items() if value]

    def selection(self) -> Selection:
        """Here a filter that cannot be applied is refused, as leaving it out would select more than was shown."""
        gone = (name for name in self.given if name.startswith(OWN_FILTER) and name not in self.fields)
        if not self.is_valid() or any(map(self.given.get, gone)):
            raise UserError(_("One of the filters no longer exists. Select the entries again."))
        ticked = [*filter(None, map(number_from, self.given.getlist("entry")))]
        if not (ticked or self.given.get("all")):
            raise UserError(_("Select some entries first."))
        return Selection(*self.search(), None if self.given.get("all") else ticked)

    def selection_fields(self) -> list[tuple[str, str]]:
        """What a form must carry to pass the selection on."""
        names = ("q", "all", "entry", *self.fields)
        return [(name, value) for name in names for value in self.given.getlist(name) if value]


def search_address(selection: Selection) -> str:
    """The query string of the Terms page on which the selection was made."""
    filters = selection.filters
    values = {name: getattr(filters, name) for name in (*_MAIN, "pos")} | {
        "q": selection.query,
        "only": "do-not-translate" if filters.do_not_translate else filters.missing,
        "within": "terms" * filters.terms_only,
        **{OWN_FILTER + name: value for name, value in filters.extra.items()},
    }
    return urlencode({name: value for name, value in values.items() if value})


def selection_address(selection: Selection) -> str:
    """What `SearchForm.selection` reads as this selection."""
    rows = {"all": 1} if selection.entries is None else {"entry": selection.entries}
    return f"{search_address(selection)}&{urlencode(rows, doseq=True)}".lstrip("&")
