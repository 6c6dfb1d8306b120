import re
from functools import cache
from itertools import product
from string import ascii_lowercase
from typing import Any

from django import forms
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from aligner.errors import UserError
from aligner.messages import COMMA, language_name
from termbank.banks import services
from termbank.banks.forms import LongText, line
from termbank.glossary.languages import common_tag, declared_language
from termbank.home.configuring import ClashError

_OUTSIDE_BRACKETS = r"(?![^(]*\))"
# A hyphen inside a word belongs to a code.
_BETWEEN_LANGUAGES = re.compile(rf"(?:[,،;/&+–→]|(?<!\S)(?:and|et|und|и|و|-)(?!\S)){_OUTSIDE_BRACKETS}")
_BETWEEN_WORDS = re.compile(rf"\s+(?!\(){_OUTSIDE_BRACKETS}")
# Offered beside the languages that have a two-letter code. Any other can be typed.
_ALSO_OFFERED = """
    ar-DZ ar-EG ar-MA ar-SA ar-TN arq ary arz ckb de-AT de-CH de-DE en-AU en-CA en-GB en-US es-419 es-ES es-MX
    fil fr-BE fr-CA fr-CH fr-FR kab nl-BE pt-BR pt-PT sr-Cyrl sr-Latn yue zgh zh-Hans zh-Hant
"""


def written(code: str) -> str:
    """A language's name, or its code if the name would be read as another."""
    name = str(language_name(code))
    return name if declared_language(name) == code and not _BETWEEN_LANGUAGES.search(name) else code


@cache
def offered_languages(interface: str) -> list[tuple[str, str, str]]:
    """Each one's name in the current interface, its code, and what choosing it types."""
    short = ("".join(letters) for letters in product(ascii_lowercase, repeat=2))
    codes = [*(code for code in short if common_tag(code) == code), *_ALSO_OFFERED.split()]
    return sorted((language_name(code), code, written(code)) for code in codes)


class LanguagePicker(forms.TextInput):
    template_name = "forms/languages.html"

    def format_value(self, value: Any) -> str | None:
        return super().format_value(str(COMMA).join(map(written, value)) if isinstance(value, list) else value)

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        return super().get_context(name, value, attrs) | {"offered": offered_languages(get_language())}


class BankForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100, widget=line(autofocus=True))
    domain = forms.CharField(
        label=_("Domain"),
        max_length=200,
        required=False,
        widget=line(),
        help_text=_("The subject field that new entries get, such as “Cultural heritage”."),
    )
    languages = forms.CharField(
        label=_("Languages"),
        max_length=5000,
        widget=LanguagePicker({"dir": "auto", "autocomplete": "off", "placeholder": _("French, Arabic")}),
        help_text=_("One or more: pick them as you type, or give codes such as en-GB. The first is the usual source."),
    )

    def clean_languages(self) -> list[str]:
        names = _BETWEEN_LANGUAGES.split(self.cleaned_data["languages"])
        if len(names) == 1:
            names = _BETWEEN_WORDS.split(names[0])
        try:
            return services.parse_languages([name.strip(" .") for name in names])
        except UserError as error:
            raise forms.ValidationError(str(error)) from error


class SettingsForm(BankForm):
    guidelines = LongText(label=_("Guidelines"), help_text=_("What the team should know before it starts."))
    opened = forms.JSONField(required=False, widget=forms.HiddenInput)  # the settings that the form started from

    def clean_opened(self) -> dict[str, Any]:
        opened = self.cleaned_data["opened"]
        return opened if isinstance(opened, dict) else {}

    def show_clash(self, clash: ClashError, opened: dict[str, Any]) -> None:
        """With their values beside the typed ones, which a second Save then puts in their place."""
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data["opened"] = self.fields["opened"].prepare_value(opened | clash.theirs)
        self.add_error(None, f"{clash} {_('If you save again, your text replaces theirs.')}")
        for name, value in clash.theirs.items():
            theirs = self.fields[name].widget.format_value(value)
            self.add_error(name, _("It is now: %(text)s") % {"text": theirs} if theirs else _("It is now empty."))


class DeleteBankForm(forms.Form):
    name = forms.CharField(label=_("Type the bank's name to confirm"), widget=line())
