from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from aligner.messages import language_name
from termbank.banks.models import Bank
from termbank.corpora.models import Corpus
from termbank.corpora.services import TRANSLATIONS
from termbank.formats import limits


class FilesInput(forms.FileInput):
    allow_multiple_selected = True

    def __init__(self, multiple: bool = True) -> None:
        # The page's script refuses what is over the limits before a byte is sent.
        super().__init__(
            {"multiple": multiple, "data-max-size": limits.FILE_SIZE, "data-max-files": limits.UPLOADED_FILES}
        )


class FilesField(forms.FileField):
    """An empty file is let through, so that it fails alone and with its name."""

    def __init__(self, multiple: bool = True, **options: Any) -> None:
        super().__init__(widget=FilesInput(multiple), allow_empty_file=True, **options)

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        clean_one = super().clean
        return list(filter(None, (clean_one(file, initial) for file in data or [None])))


class UploadForm(forms.Form):
    def __init__(self, *args: Any, bank: Bank, kind: str, corpus: Corpus | None = None) -> None:
        super().__init__(*args)
        fields = self.fields
        self.list_languages = (corpus or bank).languages if kind == Corpus.Kind.LISTS else []
        for code in self.list_languages:
            label = _("Terms in %(language)s") % {"language": language_name(code)}
            fields[f"list_{code}"] = FilesField(label=label, required=False)
        if not self.list_languages:
            fields["files"] = FilesField(label=_("Files"))
        if corpus is None:
            choices = [(code, language_name(code)) for code in bank.languages]
            if kind == Corpus.Kind.SOURCE:
                fields["source"] = forms.ChoiceField(label=_("Language"), choices=choices, required=False)
            elif len(bank.languages) > 2 and not self.list_languages:
                fields["source"] = forms.ChoiceField(label=_("Source language"), choices=choices)
                fields["target"] = forms.ChoiceField(label=_("Target language"), choices=choices, initial=choices[1][0])
            help_text = _("Left blank, it is the file's name.")
            fields["name"] = forms.CharField(label=_("Name"), max_length=200, required=False, help_text=help_text)
        if kind != TRANSLATIONS:  # these are asked once their pairs are checked
            fields["then_run"] = forms.BooleanField(
                label=_("Then find the terms"),
                required=False,
                initial=True,
                help_text=_("This starts a run with the usual settings, which makes the cards to review."),
            )
        self.needs_two = bool(self.list_languages) and corpus is None

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.list_languages:
            filled = [code for code in self.list_languages if data.get(f"list_{code}")]
            if self.needs_two and len(filled) != 2:
                raise forms.ValidationError(_("Choose a list of terms in each of two languages."))
            data["files"] = [file for code in filled for file in data[f"list_{code}"]]
            data["languages"] = [code for code in filled for _file in data[f"list_{code}"]]
            data.update(zip(("source", "target"), filled, strict=False))
        return data
