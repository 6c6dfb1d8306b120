"""The fixes that change entries. Call them with the bank locked. Each gives whether it was only drafted."""

from collections.abc import Iterable, Sequence

from django.contrib.auth.models import User

from aligner.errors import UserError
from termbank.banks.models import Action, Bank
from termbank.banks.store import Revision, open_entries, save
from termbank.exports.recording import tie_to
from termbank.exports.rulings import present_terms
from termbank.glossary.entries import Entry, Status, Term
from termbank.glossary.respelling import BannedSpellingError, respell
from termbank.readiness.findings import Edit
from termbank.wording import gettext as _


def changed_since(text: str) -> UserError:
    return UserError(_("“%(term)s” has changed since this report. Run the report again.") % {"term": text})


def apply_edits(bank: Bank, user: User, edits: Sequence[Edit]) -> bool:
    present = present_terms(bank, (edit.term for edit in edits))
    revisions = _open(bank, present.values())
    for edit in edits:
        if edit.term not in present:
            raise changed_since(edit.text)
        entry, term = _find(revisions, present[edit.term])
        if (term.language, term.text) == (edit.language, edit.text):
            _apply(bank, entry, term, edit)
        elif term.text not in edit.spellings[:1]:  # or else another report's fix has done it
            raise changed_since(edit.text)
    save(bank, revisions, user=user, action=Action.EDIT)
    return any(revision.held for revision in revisions)


def prefer(bank: Bank, user: User, target: Term) -> bool:
    revisions = _open(bank, [target])
    _find(revisions, target)[1].status = Status.PREFERRED.value
    save(bank, revisions, user=user, action=Action.EDIT)
    return any(revision.held for revision in revisions)


def _open(bank: Bank, terms: Iterable[Term]) -> list[Revision]:
    homes = bank.terms.filter(pk__in=[term.id for term in terms if term.id]).values_list("concept_id", flat=True)
    return list(open_entries(bank, homes).values())


def _find(revisions: list[Revision], wanted: Term) -> tuple[Entry, Term]:
    for revision in revisions:
        for term in revision.entry.terms:
            if term.id == wanted.id:
                return revision.entry, term
    raise changed_since(wanted.text)


def _apply(bank: Bank, entry: Entry, term: Term, edit: Edit) -> None:
    if edit.pos:
        if term.pos not in ("", edit.pos) and "pos" not in term.derived:
            raise changed_since(edit.text)
        term.pos = edit.pos
        term.derived.pop("pos", None)
    term.note = "\n".join(filter(None, (term.note, edit.note)))
    if edit.spellings:
        tie_to(bank, term)
        try:
            respell(entry, term, edit.spellings)
        except BannedSpellingError as error:
            raise UserError(_("The entry bans “%(term)s”, so edit it by hand.") % {"term": error}) from None
