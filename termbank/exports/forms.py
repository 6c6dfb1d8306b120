from typing import Any

from django import forms
from django.core.files import File
from django.core.files.base import ContentFile
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from aligner.errors import UserError
from aligner.messages import language_name
from termbank.banks.forms import SearchForm as TermsForm
from termbank.banks.models import Bank
from termbank.banks.selection import Selection
from termbank.exports.scope import Scope, bank_domains, parallel_corpora
from termbank.formats.writers import PROFILES
from termbank.glossary.languages import pair_name
from termbank.usage.layouts import LAYOUTS

FORMATS = [(name, profile.label) for name, profile in PROFILES.items()]
ENGINES = [(name, profile.label) for name, profile in PROFILES.items() if profile.holds == "mt"]


class ScopeForm(forms.Form):
    direction = forms.ChoiceField(label=_("Direction"), required=False)
    domain = forms.ChoiceField(label=_("Domain"), required=False)

    def __init__(self, bank: Bank, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.bank = bank
        self.choose(
            "direction",
            [
                (f"{source}:{target}", pair_name(source, target))
                for source in bank.languages
                for target in bank.languages
                if source != target
            ]
            or [(f"{bank.source_language}:", language_name(bank.source_language))],
        )
        self.choose("domain", [("", _("All domains")), *((name, name) for name in bank_domains(bank))])

    def choose(self, field: str, choices: list[tuple[Any, Any]]) -> None:
        self.fields[field].choices = choices  # type: ignore[attr-defined]

    def scope(self) -> Scope:
        data = self.cleaned_data
        source, target = data["direction"].split(":") if data["direction"] else Scope.whole(self.bank).languages
        return Scope(
            self.bank,
            source,
            target,
            data["domain"],
            data.get("search", ""),
            data.get("selection"),
            data.get("drafts", False),
        )


class SearchForm(ScopeForm):
    search = forms.CharField(
        label=_("Search"),
        required=False,
        max_length=200,
        widget=forms.SearchInput({"dir": "auto", "placeholder": _("All entries")}),
    )
    drafts = forms.BooleanField(label=_("Include drafts"), required=False)
    selection = forms.CharField(required=False, widget=forms.HiddenInput)  # as the Terms page's form sends it

    def clean_selection(self) -> Selection | None:
        if not (sent := self.cleaned_data["selection"]):
            return None
        try:
            return TermsForm(QueryDict(sent), self.bank).selection()
        except UserError as error:
            raise forms.ValidationError(str(error)) from error


class ExportForm(SearchForm):
    format = forms.ChoiceField(label=_("Format"), choices=FORMATS)


class ReleaseForm(ExportForm):
    name = forms.CharField(label=_("Name"), max_length=100, widget=forms.TextInput({"dir": "auto"}))

    field_order = ["name", "format"]


class ReportForm(ScopeForm):
    engine = forms.ChoiceField(label=_("Engine"), choices=ENGINES, required=False)
    vocabulary = forms.FileField(
        label=_("Your MT system's vocabulary"),
        required=False,
        help_text=_("Optional: a SentencePiece, subword-nmt, WordPiece, Marian or JSON vocabulary."),
    )


class InputForm(ScopeForm):
    file = forms.FileField(required=False)
    translation = forms.FileField(
        label=_("Its translation, if in a second file"),
        required=False,
        help_text=_("Such as MT output, line by line. For a check, also a document, which is then aligned."),
    )
    corpus = forms.TypedChoiceField(label=_("Or a corpus of this bank"), required=False, coerce=int, empty_value=None)
    drafts = forms.BooleanField(label=_("Include drafts"), required=False)

    def __init__(self, bank: Bank, *args: Any, **kwargs: Any) -> None:
        super().__init__(bank, *args, **kwargs)
        self.choose("corpus", [("", "—"), *parallel_corpora(bank).values_list("pk", "name")])

    def inputs(self) -> dict[str, Any]:
        data = self.cleaned_data
        uploads: list[File] = [ContentFile(data["text"].encode(), "text.txt")] if data.get("text") else []
        uploads += filter(None, (data["file"], data["translation"]))
        return {"scope": self.scope(), "uploads": uploads, "corpora": [data["corpus"]] if data["corpus"] else []}


class CheckForm(InputForm):
    file = forms.FileField(
        label=_("Translation memory or source text"),
        required=False,
        help_text=_("A memory, XLIFF, PO or a spreadsheet with both languages; or a text or document."),
    )


class AnnotateForm(InputForm):
    text = forms.CharField(
        label=_("Text"),
        required=False,
        help_text=_("One sentence a line."),
        widget=forms.Textarea({"rows": 4, "dir": "auto"}),
    )
    file = forms.FileField(
        label=_("Or a file"), required=False, help_text=_("Plain text, a document, or parallel text.")
    )
    format = forms.ChoiceField(label=_("Format"), choices=[(name, layout.label) for name, layout in LAYOUTS.items()])
    by = forms.ChoiceField(label=_("Find terms by"), choices=[("lemma", _("Lemma")), ("stem", _("Stem"))])
    mt_ready = forms.BooleanField(label=_("Skip the terms that an MT export would hold back"), required=False)
    training = forms.BooleanField(
        label=_("Make training data"),
        required=False,
        help_text=_("From parallel text: other words and phrases are marked too, with their own translations."),
    )
