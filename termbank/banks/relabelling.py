"""Give a language another code, such as `fr-FR` for `fr`, in a bank's entries and in their history.

The history is rewritten too. Otherwise an undo, a revert or a restore would bring the old code back.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from termbank.banks.approvers import signer_for
from termbank.banks.models import Action, Bank, Change, Concept
from termbank.banks.store import open_entries, save
from termbank.database import batches, update
from termbank.glossary.snapshots import Snapshot

_AT_ONCE = 2000
Codes = Mapping[str, str]  # the new one for each old one


def relabel_entries(bank: Bank, codes: Codes) -> None:
    """Call it when `locked`."""
    mixed = list(bank.terms.filter(language__in=codes.values()).values_list("concept_id", flat=True).distinct())
    for old, new in codes.items():
        bank.terms.filter(language=old).update(language=new)
    described = Concept.with_deleted.filter(bank=bank, sections__has_any_keys=list(codes))
    update(Concept, ["sections"], [(_sections(own, codes), pk) for own, pk in described.values_list("sections", "pk")])
    for ids in batches(list(bank.changes.values_list("pk", flat=True)), _AT_ONCE):
        steps = Change.objects.filter(pk__in=ids).values_list("before", "after", "vouched", "pk")
        rows = [(_entry(was, codes), _entry(now, codes), _cells(cells, codes), pk) for was, now, cells, pk in steps]
        update(Change, ["before", "after", "vouched"], rows)
    # An entry that had terms under both codes now has two preferred ones, which saving settles.
    signer = replace(signer_for(bank, None), is_limited=False)
    for ids in batches(mixed, _AT_ONCE):
        save(bank, open_entries(bank, ids).values(), user=None, action=Action.EDIT, signer=signer)


def _sections(sections: Snapshot, codes: Codes) -> Snapshot:
    """One that the new code already has is not written over."""
    return {(code if codes.get(code) in sections else codes.get(code, code)): own for code, own in sections.items()}


def _entry(snapshot: Snapshot | None, codes: Codes) -> Snapshot | None:
    if snapshot:
        for term in snapshot["terms"]:
            term["language"] = codes.get(term["language"], term["language"])
        if "sections" in snapshot:
            snapshot["sections"] = _sections(snapshot["sections"], codes)
    return snapshot


def _cells(rows: list[Any], codes: Codes) -> list[Any]:
    return [
        [[owner[0], codes.get(owner[1], owner[1])] if isinstance(owner, list) else owner, names]
        for owner, names in rows
    ]
