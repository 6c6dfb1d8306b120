"""What a bulk change does to one entry. The preview and the change itself both ask here."""

import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Any

import regex
from django.core.exceptions import ValidationError

from aligner.errors import UserError
from aligner.messages import language_name
from termbank.banks import editing
from termbank.banks.index import WAITING
from termbank.banks.models import Action, Bank
from termbank.banks.store import Revision, tidy
from termbank.banks.table import ENTRY, TERM, Column, Part, column_for
from termbank.banks.table_rows import shown
from termbank.glossary.approval import Signer, as_proposed, take_description, waits
from termbank.glossary.derived import guessed
from termbank.glossary.entries import Entry, Term
from termbank.glossary.fields import Kind, is_blank
from termbank.glossary.languages import same_language
from termbank.glossary.snapshots import Snapshot, copy_of, snapshot_of
from termbank.wording import gettext as _

SET, CLEAR, REPLACE, APPROVE, DELETE = KINDS = ("set", "clear", "replace", "approve", "delete")

_ACTIONS = {APPROVE: Action.APPROVE, DELETE: Action.DELETE}
_LETTER = r"[\p{L}\p{M}\p{N}]"


@dataclass(frozen=True)
class Operation:
    kind: str
    level: str = ""
    field: str = ""
    value: Any = None  # what is set, or what replaces `find`
    find: str = ""
    ignore_case: bool = False
    whole_words: bool = False
    # Which languages and terms it touches. Blank stands for all.
    language: str = ""
    status: str = ""
    pos: str = ""
    approval: str = ""

    @property
    def action(self) -> str:
        return _ACTIONS.get(self.kind, Action.EDIT)

    def column(self, bank: Bank) -> Column:
        return column_for(bank, f"{self.level}:{'' if self.level == ENTRY else self.language}:{self.field}")

    def touches(self, part: Part) -> bool:
        return not isinstance(part, Term) or (
            self.status in ("", part.status)
            and self.pos in ("", part.pos)
            and (waits(part) if self.approval == WAITING else self.approval in ("", part.approval))
        )


def offered(kind: str, column: Column) -> bool:
    if kind == REPLACE:
        return column.editable and column.field.kind in (Kind.LINE, Kind.PROSE)
    return column.editable and not column.is_text


def checked(bank: Bank, operation: Operation) -> Operation:
    """With its value as the field holds it, and without what its kind has no use for."""
    terms = {name: getattr(operation, name) for name in ("status", "pos", "approval")}
    if operation.kind == DELETE:
        return Operation(DELETE)
    if operation.kind == APPROVE:
        return Operation(APPROVE, language=operation.language, status=operation.status, pos=operation.pos)
    column = operation.column(bank)
    if not offered(operation.kind, column):
        raise UserError(_("This cannot be done to the field “%(name)s”.") % {"name": column.label})
    kept = Operation(operation.kind, column.level, column.name, language=column.language)
    kept = replace(kept, **terms) if column.level == TERM else kept
    if operation.kind == REPLACE:
        if not operation.find:
            raise UserError(_("Say what to replace."))
        if not isinstance(operation.value or "", str) or "\0" in (operation.value or ""):
            raise UserError(_("Text can only be replaced with text."))
        find, value = (unicodedata.normalize("NFC", text) for text in (operation.find, operation.value or ""))
        return replace(
            kept, find=find, value=value, ignore_case=operation.ignore_case, whole_words=operation.whole_words
        )
    if operation.kind == CLEAR and column.form_field().required:
        raise UserError(_("The field “%(name)s” cannot be blank.") % {"name": column.label})
    if isinstance(operation.value, dict | list):
        raise UserError(_("A value is a text, a number, true or false."))
    value = _cleaned(column, operation.value if operation.kind == SET else None)
    if operation.kind == SET and value in ("", None):
        raise UserError(_("Give a value, or clear the field instead."))
    return replace(kept, value=value)


def _cleaned(column: Column, value: Any) -> Any:
    try:
        return column.form_field().clean(value)
    except ValidationError as error:
        raise UserError(f"{column.label}: {error.messages[0]}") from error


def in_words(bank: Bank, operation: Operation) -> str:
    if operation.kind in _ACTIONS:
        text = _("Delete entries") if operation.kind == DELETE else _("Approve terms")
    else:
        try:
            column = operation.column(bank)
            name, value = column.label, shown(column, operation.value)
        except UserError:  # the bank no longer has the field
            name, value = operation.field.partition(":")[2] or operation.field, str(operation.value)
        words = {"field": name, "value": f"\u2068{value}\u2069", "find": f"\u2068{operation.find}\u2069"}
        if operation.kind == REPLACE:
            text = _("Replace “%(find)s” with “%(value)s” in %(field)s") % words
        else:
            text = (_("Set %(field)s to “%(value)s”") if value else _("Clear %(field)s")) % words
    return f"{text} ({language_name(operation.language)})" if operation.language else text


@dataclass
class Outcome:
    revision: Revision  # ready to be saved
    after: Snapshot | None  # what saving it will give
    drafted: bool = False
    refusal: str = ""

    @property
    def changes(self) -> bool:
        return self.after != self.revision.before


class Operator:
    def __init__(self, bank: Bank, operation: Operation, signer: Signer) -> None:
        self.bank, self.operation, self.signer = bank, operation, signer
        self.column = None if operation.kind in _ACTIONS else operation.column(bank)
        self.longest = self.column and getattr(self.column.form_field(), "max_length", None)
        pattern = re.escape(operation.find)
        pattern = f"(?<!{_LETTER}){pattern}(?!{_LETTER})" if operation.whole_words else pattern
        self.pattern = regex.compile(pattern, regex.IGNORECASE if operation.ignore_case else 0)

    def outcome(self, revision: Revision) -> Outcome:
        was = revision.entry
        try:
            wanted = self._wanted(was)
            if wanted is was:
                return Outcome(revision, revision.before)
            # Saving applies the bank's rules, so a copy is put through them now.
            trial = replace(revision, entry=copy_of(wanted) if wanted.terms else replace(wanted, terms=[]))
            tidy(trial, self.operation.action, self.signer)
        except UserError as error:
            return Outcome(revision, revision.before, refusal=error.message)
        return Outcome(replace(revision, entry=wanted), snapshot_of(trial.entry), trial.held)

    def _wanted(self, entry: Entry) -> Entry:
        if self.column is None:
            return replace(entry, terms=[]) if self.operation.kind == DELETE else self._approved(entry)
        values = {}
        for place, part in self.column.places(self.bank, entry):
            if self.operation.touches(part):
                old = self.column.value_for(part, self.signer)
                new = self._replaced(old) if self.operation.kind == REPLACE else self.operation.value
                confirms = isinstance(part, Term) and self.column.name in guessed(part.derived)
                if new != old or (confirms and self.operation.kind == SET and not is_blank(new)):
                    if isinstance(part, Term) and self.column.name == "approval":
                        self._require_approver(part.language)
                    values[place] = new
        return editing.edited(self.bank, entry, *self.column.as_edit(entry, values, self.signer)) if values else entry

    def _require_approver(self, language: str) -> None:
        if not self.signer.approves(language):
            raise UserError(_("You are not named to approve %(language)s.") % {"language": language_name(language)})

    def _replaced(self, old: str) -> str:
        count = len(self.pattern.findall(old))
        if not count:
            return old
        length = len(old) + count * (len(self.operation.value) - len(self.operation.find))
        if self.longest and length > max(self.longest, len(old)):
            raise UserError(_("The text would be longer than %(count)s characters.") % {"count": self.longest})
        return self.pattern.sub(lambda _match: self.operation.value, old).strip()

    def _approved(self, entry: Entry) -> Entry:
        language = self.operation.language
        asked = [
            term
            for term in entry.terms
            if waits(term) and self.operation.touches(term) and (not language or same_language(term.language, language))
        ]
        if not asked:
            return entry
        if not (allowed := {term.id for term in asked if self.signer.approves(term.language)}):
            self._require_approver(asked[0].language)
        terms = (as_proposed(term) if term.id in allowed else term for term in copy_of(entry).terms)
        approved = replace(entry, terms=list(filter(None, terms)))
        editing.refuse_twins(approved, entry)
        for term in asked:
            if term.id in allowed:
                take_description(approved, term)
        return approved
