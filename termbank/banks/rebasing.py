"""Carry the difference between two snapshots over to an entry as it is now.

This is how two people's edits are combined, and how an old change is undone without undoing later ones.
"""

from django.db import models

from termbank.banks.drafts import CONCEPT_FIELDS, TERM_FIELDS, Draft, Snapshot, filled_fields, set_fields, terms_by_id
from termbank.banks.models import Term

# A worker fills these in. That is nobody's work, so it does not stand in the way of removing the term.
_DERIVED = {"lemma", "pos", "gender", "frequency", "corpus_idf", "general_idf", "example"}


def clashes(draft: Draft, base: Snapshot | None, wanted: Snapshot | None) -> bool:
    """Whether going from `base` to `wanted` would overwrite something that changed after `base`."""
    now = draft.snapshot()
    if base is None or now is None:
        return now != base and now != wanted
    old, new, current = terms_by_id(base), terms_by_id(wanted), terms_by_id(now)
    if wanted is None:
        if current.keys() - old.keys() or any(now.get(name) != base.get(name) for name in CONCEPT_FIELDS):
            return True
    elif _fields_clash(CONCEPT_FIELDS, base, wanted, now):
        return True
    return any(_term_clashes(term, new.get(pk), current.get(pk)) for pk, term in old.items())


def _term_clashes(base: Snapshot, wanted: Snapshot | None, now: Snapshot | None) -> bool:
    if now is None:
        return wanted is not None and wanted != base
    if wanted is None:
        return any(now.get(name) != base.get(name) for name in TERM_FIELDS if name in base or name not in _DERIVED)
    return _fields_clash(TERM_FIELDS, base, wanted, now)


def _fields_clash(names: tuple[str, ...], base: Snapshot, wanted: Snapshot, now: Snapshot) -> bool:
    return any(base.get(name) != wanted.get(name) != now.get(name) != base.get(name) for name in names)


def rebase(draft: Draft, base: Snapshot | None, wanted: Snapshot | None) -> None:
    """Change only what differs between the two. A wanted term without an id is a new one."""
    if wanted is None:
        draft.terms = []
        return
    if base is None or not draft.terms:
        base = filled_fields(draft.concept, CONCEPT_FIELDS) | {"terms": (draft.snapshot() or {}).get("terms", [])}
    _set_changed(draft.concept, CONCEPT_FIELDS, base, wanted)
    old = terms_by_id(base)
    removed = old.keys() - terms_by_id(wanted).keys()
    draft.terms = [term for term in draft.terms if term.pk not in removed]
    current = {term.pk: term for term in draft.terms if term.pk}
    for values in wanted["terms"]:
        pk = values["id"]
        if pk in current:
            _set_changed(current[pk], TERM_FIELDS, old.get(pk, values), values)
        elif values != old.get(pk):
            term = Term(pk=pk)
            set_fields(term, TERM_FIELDS, values)
            draft.terms.append(term)


def _set_changed(row: models.Model, names: tuple[str, ...], base: Snapshot, wanted: Snapshot) -> None:
    set_fields(row, [name for name in names if base.get(name) != wanted.get(name)], wanted)
