import re

from django import forms
from django.utils.translation import gettext_lazy as _

from aligner.errors import UserError
from termbank.banks import services
from termbank.banks.forms import LongText, line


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
        max_length=2000,
        widget=line(placeholder=_("French, Arabic")),
        help_text=_("Two or more names or codes, such as “French, Arabic, en-GB”. The first is the usual source."),
    )
    guidelines = LongText(label=_("Guidelines"), help_text=_("What the team should know before it starts."))

    def clean_languages(self) -> list[str]:
        typed = self.cleaned_data["languages"]
        # Commas, or else spaces or a dash between names. A hyphen belongs to a code.
        names = re.split(r"[,،;/]" if re.search(r"[,،;/]", typed) else r"\s+(?:(?:and|-|–|→)\s+)?|[–→]", typed)
        try:
            return services.parse_languages(names)
        except UserError as error:
            raise forms.ValidationError(str(error)) from error


class DeleteBankForm(forms.Form):
    name = forms.CharField(label=_("Type the bank's name to confirm"), widget=line())
