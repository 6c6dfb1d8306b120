"""What a person does to entries: add, edit, merge, split and delete."""

from collections.abc import Collection, Sequence

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from aligner.errors import UserError
from aligner.text.idf import general_idf
from aligner.text.normalize import clean
from termbank.banks.drafts import (
    CONCEPT_FIELDS,
    TERM_FIELDS,
    Draft,
    Snapshot,
    fill_blanks,
    filled_fields,
    is_blank,
    new_draft,
    open_drafts,
    save_drafts,
    terms_by_id,
    tidy,
    writing,
)
from termbank.banks.models import Action, Bank, Concept, Term, new_uid
from termbank.banks.rebasing import clashes, rebase
from termbank.glossary.entries import Status
from termbank.glossary.identity import same_term
from termbank.glossary.languages import closest, language_name


class ConflictError(UserError):
    """Someone else changed the same thing first."""


def add_entry(
    *, bank: Bank, user: User, fields: Snapshot, terms: Sequence[Snapshot], uid: str | None = None
) -> Concept:
    """A request that is sent twice with one `uid` adds one entry. Another entry under that uid is a conflict."""
    with writing(bank):
        draft = new_draft(bank, uid=uid or new_uid())
        rebase(draft, None, _updated({"terms": []}, fields, terms))
        _check(draft)
        if existing := Concept.with_deleted.filter(bank=bank, uid=draft.concept.uid).first():
            tidy(draft)
            if existing.deleted_at or _without_ids(snapshot_at(existing, 1)) != _without_ids(draft.snapshot() or {}):
                raise ConflictError(_("Another entry already has the id %(uid)s.") % {"uid": uid})
            return existing
        save_drafts([draft], user=user, action=Action.ADD)
    return draft.concept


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
    with writing(concept.bank):
        draft = _open(concept)
        base = snapshot_at(concept, version)
        wanted = _updated(base, fields, terms)
        if overrule != draft.concept.version and clashes(draft, base, wanted):
            raise ConflictError(_("Someone else changed the same part of this entry while you were editing it."))
        # The same request again must not add its new terms again.
        added_since = [term for term in draft.terms if term.pk not in terms_by_id(base)]
        wanted["terms"] = [
            values
            for values in wanted["terms"]
            if values["id"] or not any(_says_the_same(term, values) for term in added_since)
        ]
        rebase(draft, base, wanted)
        _check(draft)
        save_drafts([draft], user=user, action=Action.EDIT)
    return draft.concept


def snapshot_at(concept: Concept, version: int) -> Snapshot:
    change = concept.changes.filter(version=version).first()
    if change is None or change.after is None:
        raise ConflictError(_("This entry has no version %(version)d to start from.") % {"version": version})
    return change.after


def _without_ids(snapshot: Snapshot) -> Snapshot:
    return snapshot | {"terms": [term | {"id": None} for term in snapshot["terms"]]}


def _says_the_same(term: Term, values: Snapshot) -> bool:
    return all(getattr(term, name) == value for name, value in values.items() if name != "id")


def _open(concept: Concept) -> Draft:
    return open_drafts(concept.bank, [concept.pk])[concept.pk]


def _updated(base: Snapshot, fields: Snapshot, terms: Sequence[Snapshot] | None) -> Snapshot:
    wanted = _without_blanks(base | fields)
    if terms is not None:
        old = terms_by_id(base)
        ids = [values["id"] for values in terms if values.get("id")]
        if not old.keys() >= set(ids) or len(set(ids)) < len(ids):
            raise UserError(_("Each term's id must be one of this entry's, and be given once."))
        wanted["terms"] = [
            _without_blanks(old.get(values.get("id") or 0, {}) | values) | {"id": values.get("id")} for values in terms
        ]
    return wanted


def _without_blanks(values: Snapshot) -> Snapshot:
    return {name: value for name, value in values.items() if not is_blank(value)}


def _check(draft: Draft) -> None:
    """Refuse what this edit got wrong, and settle what follows from it. What an import left is let be."""
    if not draft.terms:
        raise UserError(_("An entry needs at least one term."))
    languages = draft.concept.bank.languages
    stored = terms_by_id(draft.before)
    for term in draft.terms:
        was = stored.get(term.pk, {})
        if term.language != was.get("language") and closest(term.language, languages) not in languages:
            raise UserError(
                _("%(language)s is not one of this bank's languages.") % {"language": language_name(term.language)}
            )
        if (term.language, clean(term.text)) != (was.get("language"), was.get("text")):
            if any(other is not term and same_term(term, other) for other in draft.terms):
                raise UserError(_("“%(term)s” is in this entry twice.") % {"term": term.text})
            _drop_stale_measures(term, was)
    for term in draft.terms:
        if term.status == Status.PREFERRED and stored.get(term.pk, {}).get("status") != Status.PREFERRED:
            _make_only_preferred(draft, term)


def _drop_stale_measures(term: Term, was: Snapshot) -> None:
    """The lemma and the general IDF of the old spelling are not those of the new one."""
    if term.lemma == was.get("lemma"):
        term.lemma = ""
    if term.general_idf == was.get("general_idf"):
        term.general_idf = general_idf(term.text, term.language)


def _make_only_preferred(draft: Draft, chosen: Term) -> None:
    for term in draft.terms:
        if term is not chosen and term.language == chosen.language and term.status == Status.PREFERRED:
            term.status = Status.ADMITTED.value


def _open_unchanged(concept: Concept, version: int | None) -> Draft:
    draft = _open(concept)
    if not draft.terms:
        raise ConflictError(_("This entry has been deleted."))
    if version is not None and version != draft.concept.version:
        raise ConflictError(_("Someone else has just changed this entry. Look at it again first."))
    return draft


def delete_entry(concept: Concept, *, user: User, version: int | None = None) -> None:
    with writing(concept.bank):
        draft = _open_unchanged(concept, version)
        draft.terms = []
        save_drafts([draft], user=user, action=Action.DELETE)


def merge_entries(concept: Concept, other: Concept, *, user: User) -> None:
    """Move all of `other` into `concept`. Where both have a text for a field, both texts are kept."""
    if concept.pk == other.pk:
        raise UserError(_("An entry cannot be merged with itself."))
    with writing(concept.bank):
        kept, gone = _open_unchanged(concept, None), _open_unchanged(other, None)
        _combine(kept.concept, gone.concept, CONCEPT_FIELDS, {"domain": "; ", "definition": "\n", "note": "\n"})
        led = {term.language for term in kept.terms if term.status == Status.PREFERRED}
        for term in gone.terms:
            if twin := kept.find(term):
                _combine(twin, term, TERM_FIELDS, {"example": "\n", "note": "\n"})
                continue
            if term.status == Status.PREFERRED and term.language in led:
                term.status = Status.ADMITTED.value
            kept.terms.append(term)
        gone.terms = []
        save_drafts([gone, kept], user=user, action=Action.MERGE)


def _combine(kept: Concept | Term, gone: Concept | Term, names: Sequence[str], joiners: dict[str, str]) -> None:
    values = filled_fields(gone, names)
    fill_blanks(kept, values)
    kept.extra = gone.extra | kept.extra
    for name, joiner in joiners.items():
        if name in values and values[name] not in getattr(kept, name):
            setattr(kept, name, joiner.join([getattr(kept, name), values[name]]))


def split_entry(
    concept: Concept, *, user: User, move: Collection[int], copy: Collection[int] = (), version: int | None = None
) -> Concept:
    """Make a second entry of some terms. A copied term, such as a word with two senses, is in both."""
    with writing(concept.bank):
        old = _open_unchanged(concept, version)
        ids = {term.pk for term in old.terms}
        if not (move or copy) or not ids >= {*move, *copy} or ids == set(move):
            raise UserError(_("Choose at least one term for the new entry, and leave at least one in this one."))
        new = new_draft(concept.bank, domain=old.concept.domain, do_not_translate=old.concept.do_not_translate)
        new.terms = [term for term in old.terms if term.pk in move]
        for term in old.terms:
            if term.pk in copy and term.pk not in move:
                new.add_term(**filled_fields(term, TERM_FIELDS))
        for term in new.terms:
            if term.status == Status.ADMITTED:
                term.status = ""  # saving makes it the preferred one if its language has none
        old.remove_terms(move)
        save_drafts([old, new], user=user, action=Action.SPLIT)
    return new.concept
