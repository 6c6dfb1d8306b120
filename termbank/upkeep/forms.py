from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from termbank.banks.columns import choices
from termbank.banks.forms import APPROVAL_FILTERS, language_choices, line
from termbank.banks.models import Bank
from termbank.banks.table import ENTRY, LANGUAGE, TERM, Column, columns_at
from termbank.glossary.entries import PARTS_OF_SPEECH, STATUSES
from termbank.upkeep.operations import APPROVE, CLEAR, DELETE, REPLACE, SET, Operation, offered

_GROUPS = {ENTRY: _("The entry"), LANGUAGE: _("The entry in a language"), TERM: _("Terms")}


def _choice(label: Any, blank: Any, listed: list[tuple[str, Any]]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices=[("", blank), *listed])


class OperationForm(forms.Form):
    """Its fields follow the kind of change and the field chosen. `asked` has what was chosen or typed so far."""

    prefix = "op"

    def __init__(self, data: QueryDict | None, asked: QueryDict, bank: Bank, kind: str) -> None:
        super().__init__(data)
        self.kind, self.column = kind, None
        if kind in (SET, REPLACE):
            self.column = self._add_field(bank, asked)
        if kind == REPLACE:
            text: dict[str, Any] = {"max_length": 500, "strip": False}
            self.fields["find"] = forms.CharField(label=_("Find"), widget=line(), **text)
            self.fields["value"] = forms.CharField(label=_("Replace with"), required=False, widget=line(), **text)
            self.fields["ignore_case"] = forms.BooleanField(label=_("Ignore case"), required=False)
            self.fields["whole_words"] = forms.BooleanField(label=_("Whole words only"), required=False)
        elif self.column:
            value = self.fields["value"] = self.column.form_field()
            self.clearable, value.label, value.required = not value.required, _("Value"), False
            if isinstance(value, forms.BooleanField):
                value.label, value.initial = self.column.label, True
        level = self.column.level if self.column else TERM if kind == APPROVE else ENTRY
        if level != ENTRY:
            self.fields["language"] = _choice(_("In"), _("Every language"), language_choices(bank.languages))
        if level == TERM:
            self.fields["status"] = _choice(_("Terms of the status"), _("Any"), choices(STATUSES))
            self.fields["pos"] = _choice(_("Terms of the part of speech"), _("Any"), choices(PARTS_OF_SPEECH))
        if level == TERM and kind != APPROVE:
            self.fields["approval"] = _choice(_("Terms that are"), _("Approved or draft"), APPROVAL_FILTERS)
        # It starts with the terms that the table was filtered by.
        for name in self.fields.keys() & {
            "language",
            "status",
            "pos",
            "approval",
            "find",
            "ignore_case",
            "whole_words",
        }:
            self.initial[name] = asked.get(f"op-{name}", asked.get(name, ""))
        if kind == REPLACE:
            self.initial["value"] = asked.get("op-value", "")

    def _add_field(self, bank: Bank, asked: QueryDict) -> Column:
        columns = {one.key: one for level in _GROUPS for one in columns_at(bank, level) if offered(self.kind, one)}
        groups = [
            (label, [(key, one.label) for key, one in columns.items() if one.level == level])
            for level, label in _GROUPS.items()
        ]
        self.fields["field"] = forms.ChoiceField(label=_("Field"), choices=groups)
        usual = columns["term::text" if self.kind == REPLACE else "entry::domain"]
        column = columns.get(asked.get("op-field", ""), usual)
        self.initial["field"] = column.key
        return column

    def operation(self, *, clear: bool) -> Operation:
        values = {name: value for name, value in self.cleaned_data.items() if name != "field"}
        if self.kind in (APPROVE, DELETE) or self.column is None:
            return Operation(self.kind, **values)
        return Operation(CLEAR if clear else self.kind, self.column.level, self.column.name, **values)
