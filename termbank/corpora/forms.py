from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from termbank.banks.models import Bank
from termbank.corpora.models import Corpus
from termbank.formats import limits
from termbank.formats.languages import language_name
from termbank.formats.readers.headers import Column
from termbank.formats.readers.layout import Layout

COLUMN_FIELDS = {
    "term": _("Term"),
    "id": _("Entry id"),
    "domain": _("Domain"),
    "definition": _("Definition"),
    "note": _("Note"),
    "do_not_translate": _("Do not translate"),
    "status": _("Status"),
    "forbidden": _("Forbidden (yes or no)"),
    "preferred": _("Preferred (yes or no)"),
    "pos": _("Part of speech"),
    "gender": _("Gender"),
    "type": _("Term type"),
    "lemma": _("Lemma"),
    "example": _("Example"),
    "origin": _("Origin"),
    "case_sensitive": _("Match case"),
    "frequency": _("Frequency"),
    "corpus_idf": _("Corpus IDF"),
    "general_idf": _("General IDF"),
    "term_info": _("memoQ flags"),
    "language": _("The row's language"),
    "extra": _("Keep as it is named"),
    "ignore": _("Leave out"),
}
DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|"}
DELIMITER_LABELS = {"tab": _("Tab"), "semicolon": _("Semicolon"), "comma": _("Comma"), "bar": _("Vertical bar")}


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
            label = _("Terms in %s") % language_name(code)
            fields[f"list_{code}"] = FilesField(label=label, required=False)
        if kind == "glossary":
            fields["files"] = FilesField(multiple=False, label=_("File"))
            return
        if not self.list_languages:
            fields["files"] = FilesField(label=_("Files"))
        if corpus is None:
            if len(bank.languages) > 2 and not self.list_languages:
                choices = [(code, language_name(code)) for code in bank.languages]
                fields["source"] = forms.ChoiceField(label=_("Source language"), choices=choices)
                fields["target"] = forms.ChoiceField(label=_("Target language"), choices=choices, initial=choices[1][0])
            help_text = _("Left blank, it is the file's name.")
            fields["name"] = forms.CharField(label=_("Name"), max_length=200, required=False, help_text=help_text)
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


class LayoutForm(forms.Form):
    """How a table is read. It starts from the guess."""

    header = forms.IntegerField(label=_("Header row (0 for none)"), min_value=0, max_value=1_000_000)
    separators = forms.CharField(label=_("Marks between synonyms"), max_length=5, required=False)
    brackets = forms.BooleanField(label=_("Move text in brackets to the term's note"), required=False)

    def __init__(self, *args: Any, layout: Layout, sheets: list[str], languages: list[str]) -> None:
        super().__init__(*args)
        self.initial = {name: getattr(layout, name) for name in self.base_fields}
        self.layout = layout
        if layout.delimiter:
            self.initial["delimiter"] = next(name for name, mark in DELIMITERS.items() if mark == layout.delimiter)
            self.fields["delimiter"] = forms.ChoiceField(label=_("Delimiter"), choices=DELIMITER_LABELS)
        else:
            self.initial["sheet"] = layout.sheet
            self.fields["sheet"] = forms.ChoiceField(label=_("Sheet"), choices=[(name, name) for name in sheets])
        codes = [code for code in dict.fromkeys(languages + layout.languages) if code not in ("source", "target", "")]
        owners = [("", _("Whole entry")), *((code, language_name(code)) for code in codes)]
        for at, column in enumerate(layout.columns):
            self.initial[f"field_{at}"], self.initial[f"language_{at}"] = column.field, column.language
            self.fields[f"field_{at}"] = forms.ChoiceField(label=_("Column %d holds") % (at + 1), choices=COLUMN_FIELDS)
            label = _("Language of column %d") % (at + 1)
            self.fields[f"language_{at}"] = forms.ChoiceField(label=label, choices=owners, required=False)

    def columns(self) -> list[tuple[Column, forms.BoundField, forms.BoundField]]:
        return [(column, self[f"field_{at}"], self[f"language_{at}"]) for at, column in enumerate(self.layout.columns)]

    def given(self) -> dict[str, Any]:
        """What to guess the columns afresh from, when the admin has chosen another sheet, delimiter or header."""
        changed = {"sheet", "delimiter", "header"} & set(self.changed_data)
        if not changed:
            return {}
        data = self.cleaned_data
        header = data["header"] if "header" in changed else None
        return {"sheet": data.get("sheet"), "delimiter": DELIMITERS.get(data.get("delimiter", "")), "header": header}

    def chosen(self) -> Layout:
        data, layout = self.cleaned_data, Layout.from_json(self.layout.as_json())
        layout.separators, layout.brackets, layout.declared = (
            "".join(data["separators"].split()),
            data["brackets"],
            True,
        )
        for at, column in enumerate(layout.columns):
            column.field, column.language = data[f"field_{at}"], data[f"language_{at}"]
        return layout

    def clean(self) -> dict[str, Any]:
        if not self.errors and not self.given():
            layout = self.chosen()
            if not layout.term_places:
                raise forms.ValidationError(_("At least one column must hold terms."))
            if "" in layout.languages:
                raise forms.ValidationError(_("Choose a language for each column of terms."))
        return self.cleaned_data
