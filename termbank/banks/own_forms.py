"""The parts of an entry's form that differ from bank to bank: its domains, and the fields in `extra`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from aligner.text.normalize import clean
from termbank.banks.editing import Patch
from termbank.banks.forms import LongText
from termbank.glossary.entries import domains_of


class DomainPicker(forms.Widget):
    """A box to tick for each of the bank's domains, and a line for new ones."""

    template_name = "banks/_domain_picker.html"
    use_fieldset = True

    def __init__(self, listed: Sequence[str]) -> None:
        super().__init__()
        self.listed = listed

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        chosen = domains_of(value or "")
        return {"name": name, "chosen": chosen, "others": [one for one in self.listed if one not in chosen]}

    def value_from_datadict(self, data: Any, files: Any, name: str) -> str:
        spellings = {one.casefold(): one for one in self.listed}
        typed = (one for text in data.getlist(name) for one in domains_of(text))
        names = (one if one in self.listed else spellings.get(clean(one).casefold(), clean(one)) for one in typed)
        return "; ".join(dict.fromkeys(names))


class Extras:
    """Adds to a form the fields that the bank defines at one level, and any others that hold a value."""

    def __init__(
        self, form: forms.Form, defined: Mapping[str, Sequence[str]], values: Mapping[str, str], prefix: str = ""
    ) -> None:
        self.form, self.defined, self.start = form, defined, f"{prefix}extra-"
        # A sent form has the fields that it was opened with, whatever has been defined or renamed since.
        names = self._sent() if form.is_bound else {**defined, **values}
        self.keys = {name: self.start + name.encode().hex() for name in names}
        for name, key in self.keys.items():
            form.initial[key] = values.get(name, "")
            form.fields[key] = _own_field(
                name, defined.get(name, ()), form.data.get(form.add_prefix(key)) or values.get(name, "")
            )

    def _sent(self) -> Iterator[str]:
        start = self.form.add_prefix(self.start)
        for key in self.form.data:
            with suppress(ValueError):
                if key.startswith(start) and "\0" not in (name := bytes.fromhex(key.removeprefix(start)).decode()):
                    yield name

    def own(self) -> list[forms.BoundField]:
        return [self.form[key] for name, key in self.keys.items() if name in self.defined]

    def others(self) -> list[forms.BoundField]:
        return [self.form[key] for name, key in self.keys.items() if name not in self.defined]

    def values(self) -> Patch:
        return Patch({name: self.form.cleaned_data[key] or None for name, key in self.keys.items()})


def _own_field(name: str, choices: Sequence[str], value: str) -> forms.Field:
    field = LongText(label=name)
    field.widget.attrs |= {"rows": 1, "class": "short"}
    if choices and "\n" not in value:
        unlisted = [] if value in ("", *choices) else [(value, _("%(value)s (not in the list)") % {"value": value})]
        field.widget = forms.Select(choices=[("", ""), *zip(choices, choices, strict=True), *unlisted])
    return field
