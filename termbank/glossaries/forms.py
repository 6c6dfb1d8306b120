from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from aligner.messages import language_name
from termbank.corpora.forms import FilesField
from termbank.formats.readers import fields
from termbank.formats.readers.headers import Column
from termbank.formats.readers.layout import Layout

COLUMN_FIELDS = {name: _(label) for name, label in fields.COLUMN_FIELDS.items()}
DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|"}
DELIMITER_LABELS = {"tab": _("Tab"), "semicolon": _("Semicolon"), "comma": _("Comma"), "bar": _("Vertical bar")}


class GlossaryForm(forms.Form):
    file = FilesField(multiple=False, label=_("File"))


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
            typed = {} if layout.delimiter in DELIMITERS.values() else {"typed": layout.delimiter}
            self.delimiters = DELIMITERS | typed
            self.initial["delimiter"] = next(name for name, mark in self.delimiters.items() if mark == layout.delimiter)
            marks = {name: mark.strip() or _("Spaces") for name, mark in typed.items()}
            self.fields["delimiter"] = forms.ChoiceField(label=_("Delimiter"), choices={**DELIMITER_LABELS, **marks})
        else:
            self.initial["sheet"] = "" if layout.more else layout.sheet
            choices = [("", _("All that hold terms")), *((name, name) for name in sheets)]
            self.fields["sheet"] = forms.ChoiceField(label=_("Sheet"), choices=choices, required=False)
        codes = [code for code in dict.fromkeys(languages + layout.languages) if code not in ("source", "target", "")]
        owners = [("", _("Whole entry")), *((code, language_name(code)) for code in codes)]
        for at, column in enumerate(layout.columns):
            self.initial[f"field_{at}"], self.initial[f"language_{at}"] = column.field, column.language
            self.fields[f"field_{at}"] = forms.ChoiceField(
                label=_("Column %(number)s holds") % {"number": at + 1}, choices=COLUMN_FIELDS
            )
            label = _("Language of column %(number)s") % {"number": at + 1}
            self.fields[f"language_{at}"] = forms.ChoiceField(label=label, choices=owners, required=False)

    def columns(self) -> list[tuple[Column, forms.BoundField, forms.BoundField]]:
        return [(column, self[f"field_{at}"], self[f"language_{at}"]) for at, column in enumerate(self.layout.columns)]

    def given(self) -> dict[str, Any]:
        """What to guess the columns afresh from, when the admin has chosen another sheet, delimiter or header."""
        changed = {"sheet", "delimiter", "header"} & set(self.changed_data)
        if not changed:
            return {}
        data, chosen = self.cleaned_data, self.chosen()
        # Another header row leaves the columns where they are, so the choices made for them still hold.
        touched = {
            int(name.rpartition("_")[2]) for name in self.changed_data if name.startswith(("field_", "language_"))
        }
        places: Iterable[int] = (
            [] if changed != {"header"} else range(len(chosen.columns)) if self.layout.by_hand else touched
        )
        return {
            "sheet": data.get("sheet"),
            "delimiter": self.delimiters[data["delimiter"]] if "delimiter" in data else None,
            "header": data["header"] if "header" in changed else None,
            "kept": {
                "separators": chosen.separators,
                "brackets": chosen.brackets,
                "columns": [(at, chosen.columns[at].field, chosen.columns[at].language) for at in places],
            },
        }

    def chosen(self) -> Layout:
        data, layout = self.cleaned_data, Layout.from_json(self.layout.as_json())
        columns = [
            Column(one.name, data[f"field_{at}"], data[f"language_{at}"]) for at, one in enumerate(layout.columns)
        ]
        separators = "".join(data["separators"].split())
        layout.adopt(replace(layout, columns=columns, separators=separators, brackets=data["brackets"]))
        return layout

    def clean(self) -> dict[str, Any]:
        if not self.errors and not self.given():
            layout = self.chosen()
            if not layout.term_places:
                raise forms.ValidationError(_("At least one column must hold terms."))
            if "" in layout.languages:
                raise forms.ValidationError(_("Choose a language for each column of terms."))
        return self.cleaned_data
