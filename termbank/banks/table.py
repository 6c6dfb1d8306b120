"""The columns of the Terms table: every field of the table of fields, and the bank's own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeGuard

from django import forms

from aligner.errors import UserError
from aligner.messages import language_name
from termbank.banks.editing import CONFIRM
from termbank.banks.entry_forms import form_field
from termbank.banks.models import Bank
from termbank.glossary.approval import Signer, without_proposal
from termbank.glossary.entries import CONCEPT_FIELDS, SECTION_FIELDS, TERM_FIELDS, Entry, Section, Term
from termbank.glossary.fields import Field, Kind
from termbank.glossary.languages import closest
from termbank.glossary.snapshots import Snapshot
from termbank.glossary.status import best_first
from termbank.wording import gettext as _

ENTRY, LANGUAGE, TERM = "entry", "language", "term"
OWN = "extra:"  # before the name of one of the bank's own fields
MAX_COLUMNS = 30

_USUAL_LANGUAGES = 4
_TABLES = {ENTRY: CONCEPT_FIELDS, LANGUAGE: SECTION_FIELDS, TERM: TERM_FIELDS}
_RECORDED = ("id", "approved_by", "approved_on")  # by the bank, so nobody types them

Part = Entry | Section | Term
Place = int | str | None  # of a value: a term's id, a language, or None for the entry itself


@dataclass(frozen=True)
class Column:
    level: str
    language: str  # blank for the entry's own fields; at the other levels, blank stands for every language
    name: str
    field: Field

    @property
    def key(self) -> str:
        return f"{self.level}:{self.language}:{self.name}"

    @property
    def own_name(self) -> str:
        return self.name.removeprefix(OWN) if self.name.startswith(OWN) else ""

    @property
    def label(self) -> str:
        return self.own_name or _(self.field.label)

    @property
    def title(self) -> str:
        if not self.language:
            return self.label
        return language_name(self.language) + ("" if self.is_text else f" · {self.label}")

    @property
    def is_text(self) -> bool:
        return self.name == "text"

    @property
    def editable(self) -> bool:
        return self.field.kind is not Kind.MAP and self.name not in _RECORDED

    def places(self, bank: Bank, entry: Entry) -> Iterator[tuple[Place, Part]]:
        """Where the entry has, or could have, a value in this column."""
        if self.level == ENTRY:
            yield None, entry
        elif self.level == LANGUAGE:
            for language in self._languages(bank, entry):
                yield language, entry.sections.get(language) or Section()
        else:
            for term in best_first(entry.terms):
                if not self.language or closest(term.language, bank.languages) == self.language:
                    yield term.id, term

    def _languages(self, bank: Bank, entry: Entry) -> list[str]:
        if not self.language:
            return list(dict.fromkeys([*entry.sections, *(term.language for term in entry.terms)]))
        return [code for code in entry.sections if closest(code, bank.languages) == self.language] or [self.language]

    def value(self, part: Part) -> Any:
        return part.extra.get(self.own_name, "") if self.own_name else getattr(part, self.name)

    def drafted_value(self, term: Term) -> Any:
        """What the term would have here once signed off."""
        if self.own_name:
            return term.proposed.get("extra", term.extra).get(self.own_name, "")
        return term.proposed.get(self.name, self.value(term))

    def value_for(self, part: Part, signer: Signer) -> Any:
        """What a person's edit starts from. Those who can only draft go on from the draft."""
        return self.drafted_value(part) if _drafts(part, signer) else self.value(part)

    def form_field(self) -> forms.Field:
        if self.own_name and self.field.choices:  # users' words, which are not to be translated
            return forms.ChoiceField(choices=[("", ""), *self.field.choices.items()], required=False)
        field = form_field(self.field)
        if self.name in ("status", "approval") and isinstance(field, forms.ChoiceField):
            field.choices = list(field.choices)[1:]  # type: ignore[arg-type]
            field.required = True
        return field

    def as_edit(
        self, entry: Entry, values: Mapping[Place, Any], signer: Signer
    ) -> tuple[Snapshot, list[Snapshot] | None]:
        """The fields and the terms to give `editing`, to put these values in their places."""
        if self.level == ENTRY:
            return self._given(entry, values[None]), None
        if self.level == LANGUAGE:
            sections = {code: entry.sections.get(str(code)) or Section() for code in values}
            return {"sections": {code: self._given(part, values[code]) for code, part in sections.items()}}, None
        return {}, [
            {"id": term.id} | (self._given_term(term, values[term.id], signer) if term.id in values else {})
            for term in entry.terms
        ]

    def _given_term(self, term: Term, value: Any, signer: Signer) -> Snapshot:
        given = self._given(term, value) | {CONFIRM: [self.name]}
        if _drafts(term, signer) and value == self.value(term):  # back to what is in force
            given["proposed"] = without_proposal(term, ("extra", self.own_name) if self.own_name else (self.name, ""))
        return given

    def _given(self, part: Part, value: Any) -> Snapshot:
        if not self.own_name:
            return {self.name: value}
        if value:
            return {"extra": part.extra | {self.own_name: value}}
        return {"extra": {name: text for name, text in part.extra.items() if name != self.own_name}}


def _drafts(part: Part, signer: Signer) -> TypeGuard[Term]:
    return isinstance(part, Term) and not signer.approves(part.language)


def fields_at(bank: Bank, level: str) -> dict[str, Field]:
    fields = {name: field for name, field in _TABLES[level].items() if not field.internal and name != "language"}
    for own in bank.fields:
        if own["level"] == level:
            kind = Kind.CHOICE if own["choices"] else Kind.PROSE
            fields[OWN + own["name"]] = Field(kind, own["name"], choices={one: one for one in own["choices"]})
    return fields | ({"id": Field(Kind.LINE, _("Id"))} if level == ENTRY else {})


def columns_at(bank: Bank, level: str, language: str = "") -> list[Column]:
    return [Column(level, language, name, field) for name, field in fields_at(bank, level).items()]


def column_for(bank: Bank, key: str) -> Column:
    level, language, name = [*key.split(":", 2), "", ""][:3]
    field = fields_at(bank, level).get(name) if level in _TABLES else None
    if field is None or (language and (level == ENTRY or language not in bank.languages)):
        raise UserError(_("This bank has no such field."))
    return Column(level, language, name, field)


def known_columns(bank: Bank, keys: Sequence[str]) -> list[Column]:
    """Without those of a language or a field that the bank no longer has."""
    columns = []
    for key in dict.fromkeys(keys[:MAX_COLUMNS]):
        try:
            columns.append(column_for(bank, key))
        except UserError:
            continue
    return columns


def usual_keys(bank: Bank) -> list[str]:
    texts = [f"{TERM}:{language}:text" for language in bank.languages[:_USUAL_LANGUAGES]]
    return [*texts, f"{TERM}:{bank.source_language}:pos", f"{ENTRY}::domain"]
