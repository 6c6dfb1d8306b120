from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from termbank.banks.forms import line
from termbank.banks.models import Bank
from termbank.exports.forms import FORMATS, ScopeForm


class CheckingKeyForm(forms.Form):
    name = forms.CharField(label=_("What is it for?"), max_length=100, widget=line(placeholder=_("My LibreOffice")))

    def __init__(self, bank: Bank, *args: Any) -> None:
        super().__init__(*args)

    def options(self) -> dict[str, Any]:
        return self.cleaned_data


class FileKeyForm(ScopeForm):
    name = forms.CharField(label=_("What is it for?"), max_length=100, widget=line())
    format = forms.ChoiceField(label=_("Format"), choices=FORMATS)
    release = forms.ChoiceField(
        label=_("It gives"),
        choices=[("", _("The newest approved terms")), ("yes", _("The newest release in this format"))],
        required=False,
    )
    pictures = forms.BooleanField(label=_("Put TBX in a ZIP with its pictures"), required=False)

    field_order = ["name", "format", "release"]

    def options(self) -> dict[str, Any]:
        data = self.cleaned_data
        given = {name: data[name] for name in ("name", "format", "pictures")}
        return given | {"scope": self.scope(), "release": bool(data["release"])}


class PageKeyForm(ScopeForm):
    name = forms.CharField(label=_("Title"), max_length=100, widget=line(), help_text=_("Its readers see it."))
    other_languages = forms.BooleanField(label=_("Show the bank's other languages too"), required=False)

    field_order = ["name"]

    def __init__(self, bank: Bank, *args: Any) -> None:
        super().__init__(bank, *args)
        if len(bank.languages) <= 2:
            del self.fields["other_languages"]

    def options(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {"scope": self.scope(), "name": data["name"], "other_languages": data.get("other_languages", False)}
