from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from aligner.messages import language_name
from aligner.text.normalize import clean
from termbank.approval.links import MAX_DAYS, MAX_NAME_LENGTH, USUAL_DAYS
from termbank.approval.models import MAX_NOTE_LENGTH, Verdict
from termbank.banks.forms import language_choices, line, number_from
from termbank.banks.models import Bank, Term
from termbank.glossary.entries import MAX_TERM_LENGTH
from termbank.glossary.languages import direction
from termbank.wording import gettext


def _prose(label: Any, **options: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": 2, "dir": "auto"})
    return forms.CharField(label=label, required=False, max_length=MAX_NOTE_LENGTH, widget=widget, **options)


class LinkForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=100, widget=line(), help_text=_("The guest sees it."))
    languages = forms.MultipleChoiceField(label=_("Languages to sign off"), widget=forms.CheckboxSelectMultiple)
    waiting = forms.BooleanField(label=_("Only entries with a draft in these languages"), required=False, initial=True)
    days = forms.IntegerField(label=_("Days until it expires"), min_value=1, max_value=MAX_DAYS, initial=USUAL_DAYS)
    message = _prose(_("Message to the guest"))

    def __init__(self, data: QueryDict | None, languages: list[str], initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial, prefix="link")
        self.fields["languages"].choices = language_choices(languages)  # type: ignore[attr-defined]


class GuestForm(forms.Form):
    name = forms.CharField(
        label=_("Your name"),
        max_length=MAX_NAME_LENGTH,
        widget=line(autocomplete="name"),
        help_text=_("It is recorded with each term that you approve, and with your comments."),
    )

    def clean_name(self) -> str:
        name = clean(self.cleaned_data["name"])[:MAX_NAME_LENGTH]
        if not any(map(str.isalpha, name)):
            raise forms.ValidationError(gettext("Give your name."))
        return name


class RequestForm(forms.Form):
    wording = forms.CharField(label=_("Term"), max_length=MAX_TERM_LENGTH, widget=line())
    language = forms.ChoiceField(label=_("It is in"))
    text = _prose(_("Where you met it, and what you need"))

    def __init__(self, data: QueryDict | None, bank: Bank, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.fields["language"].choices = language_choices(bank.languages)  # type: ignore[attr-defined]


class NoteForm(forms.Form):
    """A comment on an entry, or a suggestion for it."""

    text = _prose(_("Comment"))
    about = forms.ChoiceField(label=_("Change"), required=False)
    wording = forms.CharField(label=_("Suggested term"), max_length=MAX_TERM_LENGTH, required=False, widget=line())

    def __init__(self, data: QueryDict | None, bank: Bank, terms: Sequence[Term]) -> None:
        super().__init__(data, prefix="note")
        self.fields["about"].choices = [  # type: ignore[attr-defined]
            ("", _("As my comment says")),
            *((term.pk, _("Replace “%(term)s”") % {"term": f"\u2068{term.text}\u2069"}) for term in terms),
            *((code, _("Add a term in %(name)s") % {"name": name}) for code, name in language_choices(bank.languages)),
        ]

    def suggestion(self) -> dict[str, Any]:
        about = self.cleaned_data["about"]
        place = {"term": number_from(about)} if number_from(about) else {"language": about}
        return {"text": self.cleaned_data["text"], "wording": self.cleaned_data["wording"], **place}


class AnswerForm(forms.Form):
    answer = _prose(_("Your answer"), help_text=_("Needed if you decline."))

    def __init__(self, data: QueryDict | None, languages: Sequence[str], initial: dict[str, str]) -> None:
        super().__init__(data)
        self.languages = languages
        for code in languages:
            self.fields[f"term-{code}"] = forms.CharField(
                label=language_name(code),
                required=False,
                max_length=MAX_TERM_LENGTH,
                initial=initial.get(code),
                widget=line(lang=code, dir=direction(code)),
            )
        self.order_fields([f"term-{code}" for code in languages])

    def terms(self) -> dict[str, str]:
        return {code: self.cleaned_data[f"term-{code}"] for code in self.languages}


class AllForm(forms.Form):
    do = forms.ChoiceField(choices=Verdict.Action.choices)
    reason = _prose(_("Reason"))
    as_of = forms.DateTimeField()
