"""What a person does to entries: add, edit, merge, split, delete, restore and revert."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from django.contrib.auth.models import User

from aligner.errors import UserError
from aligner.messages import language_name
from termbank.banks.approvers import signer_for
from termbank.banks.links import resolved
from termbank.banks.locking import locked
from termbank.banks.models import Action, Bank, Change, Concept, new_uid
from termbank.banks.renaming import Renamings
from termbank.banks.store import Revision, checked, open_entries, save, tidy
from termbank.glossary.approval import Signer, proposals, value_at
from termbank.glossary.derived import guessed
from termbank.glossary.entries import Entry, Section, Term, domains_of
from termbank.glossary.identity import same_term
from termbank.glossary.joining import Joining, Question
from termbank.glossary.languages import closest
from termbank.glossary.merging import merge, take_mine
from termbank.glossary.own_fields import extras
from termbank.glossary.respelling import measure
from termbank.glossary.snapshots import Snapshot, copy_of, entry_of
from termbank.wording import gettext as _

Part = TypeVar("Part", Entry, Section, Term)

CONFIRM = "confirm_guesses"  # among a term's values: the person says that its guessed ones, or those named, are right


class Patch(dict[str, str | None]):
    """In place of a whole map of texts: only these change, and None removes one."""

    def applied(self, texts: dict[str, str]) -> dict[str, str]:
        # A form gives a text back without the spaces at its ends.
        changed = {key: text for key, text in self.items() if key not in texts or text != texts[key].strip()}
        return {key: text for key, text in (texts | changed).items() if text is not None}


class ConflictError(UserError):
    """Someone else changed the same thing first."""


def add_entry(
    *, bank: Bank, user: User, fields: Snapshot, terms: Sequence[Snapshot], uid: str | None = None
) -> Concept:
    """A request that is sent twice with one `uid` adds one entry. Another entry under that uid is a conflict."""
    revision = Revision(edited(bank, Entry([], uid or new_uid()), fields, terms))
    with locked(bank):
        if existing := Concept.with_deleted.filter(bank=bank, uid=revision.entry.id).first():
            tidy(revision, Action.ADD, signer_for(bank, user))
            if existing.deleted_at or entry_at(existing, 1) != copy_of(revision.entry):
                raise ConflictError(_("Another entry already has the id %(uid)s.") % {"uid": uid})
            return existing
        save(bank, [revision], user=user, action=Action.ADD)
    return _row(bank, revision)


def edit_entry(
    concept: Concept,
    *,
    user: User,
    version: int,
    fields: Snapshot,
    terms: Sequence[Snapshot] | None = None,
    overrule: int | None = None,
) -> Concept:
    """Apply what the user changed since `version`, and keep what others changed meanwhile.

    `terms` lists all that should stay, by id, and new ones without. Fields that are left out keep their values.
    A clash raises ConflictError, unless the user has seen the present version and gives it as `overrule`.
    """
    bank, base = concept.bank, entry_at(concept, version)
    mine = edited(bank, base, fields, terms)
    with locked(bank):
        revision = _open(concept)
        theirs = revision.entry if revision.before else _last_seen(concept)
        merged = merge([base], [mine], [theirs], resolve=take_mine)
        clashes = merged.clashes or _drafted_meanwhile(base, mine, theirs, signer_for(bank, user))
        if (clashes or not revision.before) and overrule != revision.version:
            raise ConflictError(
                _("Someone else changed the same part of this entry while you were editing it.")
                if revision.before
                else _("Someone else deleted this entry while you were editing it.")
            )
        if base.id not in merged.entries:
            raise ConflictError(_("Someone else has removed the terms that you kept. Open the entry again."))
        revision.entry = merged.entries[base.id]
        refuse_twins(revision.entry, theirs)
        save(bank, [revision], user=user, action=Action.EDIT)
    return _row(bank, revision)


def _drafted_meanwhile(base: Entry, mine: Entry, theirs: Entry, signer: Signer) -> bool:
    """Whether my change would become a draft in place of another that I have not seen."""
    seen, wanted = ({term.id: term for term in entry.terms} for entry in (base, mine))
    return any(
        value_at(mine, wanted[term.id], place) not in (value_at(base, seen[term.id], place), value)
        for term in theirs.terms
        if term.id in seen and term.id in wanted and not signer.approves(term.language)
        for place, value in proposals(term).items()
        if (place, value) not in proposals(seen[term.id]).items()
    )


def entry_at(concept: Concept, version: int) -> Entry:
    return entry_of(_step_to(concept, version).after, concept.uid)


def _step_to(concept: Concept, version: int) -> Change:
    change = concept.changes.filter(version=version).first()
    if change is None or change.after is None:
        raise ConflictError(_("This entry has no version %(version)s to start from.") % {"version": version})
    return change


def _last_seen(concept: Concept) -> Entry:
    """A deleted entry as it was when it went, with today's names."""
    ending = _ending(concept)
    return entry_of(Renamings(concept.bank).applied(ending.before, ending.created_at), concept.uid)


def _ending(concept: Concept) -> Change:
    return concept.changes.filter(before__isnull=False).latest("pk")


def _open(concept: Concept) -> Revision:
    return open_entries(concept.bank, [concept.pk])[concept.pk]


def _row(bank: Bank, revision: Revision) -> Concept:
    concept = Concept.with_deleted.get(pk=revision.pk)
    concept.bank = bank
    return concept


def edited(bank: Bank, base: Entry, fields: Snapshot, terms: Sequence[Snapshot] | None) -> Entry:
    """The entry as the person wants it. What they got wrong is refused; what an import left is let be."""
    entry = _with(copy_of(base), {name: value for name, value in fields.items() if name != "sections"})
    if domains_of(entry.domain) == domains_of(base.domain):
        entry.domain = base.domain
    for language, values in fields.get("sections", {}).items():
        entry.sections[language] = _with(entry.sections.get(language, Section()), values)
    old = {term.id: term for term in entry.terms}
    if terms is not None:
        ids = [values["id"] for values in terms if values.get("id")]
        if not old.keys() >= set(ids) or len(set(ids)) < len(ids):
            raise UserError(_("Each term's id must be one of this entry's, and be given once."))
        entry.terms = [_edited_term(old.get(values.get("id")), values) for values in terms]
    if not entry.terms:
        raise UserError(_("An entry needs at least one term."))
    for term in entry.terms:
        known = term.id in old and old[term.id].language == term.language
        if not known and closest(term.language, bank.languages) not in bank.languages:
            raise UserError(
                _("%(language)s is not one of this bank's languages.") % {"language": language_name(term.language)}
            )
    refuse_twins(entry, base)
    refuse_unlisted(bank, entry, base)
    _refuse_bad_links(bank, entry, base)
    return entry


def _with(part: Part, values: Snapshot) -> Part:
    patched: Snapshot = {
        name: one.applied(getattr(part, name)) for name, one in values.items() if isinstance(one, Patch)
    }
    return replace(part, **values | patched)


def refuse_unlisted(bank: Bank, entry: Entry, earlier: Entry) -> None:
    """A pick list takes only its own values, and those that the entry had."""
    for field in bank.fields:
        name, level = field["name"], field["level"]
        if field["choices"]:
            allowed = {"", *field["choices"], *(extra.get(name) for extra in extras(earlier, level))}
            for value in {extra.get(name, "") for extra in extras(entry, level)} - allowed:
                raise UserError(_("“%(value)s” is not in the list of “%(name)s”.") % {"value": value, "name": name})


def _refuse_bad_links(bank: Bank, entry: Entry, earlier: Entry) -> None:
    added = entry.links.keys() - earlier.links.keys()
    found = resolved(bank, added)
    for uid in added:
        if entry.id in (uid, uid in found and found[uid].uid):
            raise UserError(_("An entry cannot be linked to itself."))
        if uid not in found or found[uid].deleted_at:
            raise UserError(_("This bank has no entry with the id %(uid)s.") % {"uid": uid})


def _edited_term(was: Term | None, values: Snapshot) -> Term:
    given = {name: value for name, value in values.items() if name not in ("id", CONFIRM)}
    term = _with(was or Term("", ""), given)
    term.text = checked(term.text)
    if was is None:
        measure(term)
        return term
    stated = {name for name in given if getattr(term, name) != getattr(was, name)}
    confirmed = values.get(CONFIRM) or ()
    stated.update(guessed(was.derived) if confirmed is True else confirmed)
    term.derived = {name: how for name, how in was.derived.items() if name not in stated}
    return term


def refuse_twins(entry: Entry, earlier: Entry) -> None:
    spellings = {(term.id, term.language, term.text) for term in earlier.terms}
    for term in entry.terms:
        is_new = (term.id, term.language, term.text) not in spellings
        if is_new and any(other is not term and same_term(term, other) for other in entry.terms):
            raise UserError(_("“%(term)s” is in this entry twice.") % {"term": term.text})


def _open_unchanged(concept: Concept, version: int | None) -> Revision:
    revision = _open(concept)
    if not revision.before:
        raise ConflictError(_("This entry has been deleted."))
    _require_version(revision, version)
    return revision


def _require_version(revision: Revision, version: int | None) -> None:
    if version is not None and version != revision.version:
        raise ConflictError(_("Someone else has just changed this entry. Look at it again first."))


def delete_entry(concept: Concept, *, user: User, version: int | None = None) -> None:
    with locked(concept.bank):
        revision = _open_unchanged(concept, version)
        revision.entry.terms = []
        save(concept.bank, [revision], user=user, action=Action.DELETE)


def restore_entry(concept: Concept, *, user: User) -> None:
    with locked(concept.bank):
        revision = _open(concept)
        if not revision.before:
            revision.entry = _last_seen(concept)
            if _ending(concept).action == Action.MERGE:  # their ids stand for terms of the other entry now
                revision.entry.terms = [replace(term, id=None, joined={}) for term in revision.entry.terms]
            save(concept.bank, [revision], user=user, action=Action.RESTORE)


def revert_entry(concept: Concept, *, user: User, to_version: int, version: int | None = None) -> None:
    """Make the entry what it was at `to_version`, as a new step in its history."""
    with locked(concept.bank):
        revision = _open(concept)
        _require_version(revision, version)
        step = _step_to(concept, to_version)
        revision.entry = entry_of(Renamings(concept.bank).applied(step.after, step.created_at), concept.uid)
        save(concept.bank, [revision], user=user, action=Action.REVERT)


def merge_questions(concept: Concept, other: Concept) -> list[Question]:
    """Where the two entries disagree."""
    kept, gone = _open_both(concept, other, (None, None))
    joining = Joining()
    joining.join(kept.entry, gone.entry)
    return joining.questions


def merge_entries(
    concept: Concept,
    other: Concept,
    *,
    user: User,
    answers: Mapping[str, str] = {},
    versions: tuple[int | None, int | None] = (None, None),
) -> None:
    """Move all of `other` into `concept`. `answers` are to `merge_questions`, asked of these `versions`."""
    with locked(concept.bank):
        kept, gone = _open_both(concept, other, versions)
        kept.entry, gone.entry.terms = Joining(answers).join(kept.entry, gone.entry), []
        save(concept.bank, [gone, kept], user=user, action=Action.MERGE)


def _open_both(concept: Concept, other: Concept, versions: tuple[int | None, int | None]) -> tuple[Revision, Revision]:
    if concept.pk == other.pk:
        raise UserError(_("An entry cannot be merged with itself."))
    if not _open(other).before:
        raise ConflictError(_("The other entry has been deleted or merged, so nothing was merged into this one."))
    return _open_unchanged(concept, versions[0]), _open_unchanged(other, versions[1])


def split_entry(
    concept: Concept, *, user: User, move: Collection[int], copy: Collection[int] = (), version: int | None = None
) -> Concept:
    """Make a second entry of some terms. A copied term, such as a word with two senses, is in both."""
    with locked(concept.bank):
        old = _open_unchanged(concept, version)
        ids = {term.id for term in old.entry.terms}
        if not (move or copy) or not ids >= {*move, *copy} or ids == set(move):
            raise UserError(_("Choose at least one term for the new entry, and leave at least one in this one."))
        chosen = [term for term in copy_of(old.entry).terms if term.id in {*move, *copy}]
        terms = [term if term.id in move else replace(term, id=None, joined={}) for term in chosen]
        new = Revision(Entry(terms, domain=old.entry.domain, do_not_translate=old.entry.do_not_translate))
        old.entry.terms = [term for term in old.entry.terms if term.id not in move]
        save(concept.bank, [old, new], user=user, action=Action.SPLIT)
    return _row(concept.bank, new)
