"""Give a language another code, such as `fr-FR` for `fr`, in a bank's entries and in their history.

The history is rewritten too. Otherwise an undo, a revert or a restore would bring the old code back.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.db.models import F, Max, OuterRef, Subquery
from django.db.models.functions import Coalesce

from aligner.monitor import SILENT, Monitor
from termbank.banks.approvers import signer_for
from termbank.banks.locking import locked
from termbank.banks.models import Action, Bank, Change, Concept, Term
from termbank.banks.store import in_portions, open_entries, save
from termbank.database import give_way, listed, update
from termbank.glossary.entries import Status
from termbank.glossary.snapshots import Snapshot
from termbank.wording import gettext as _

_CHUNK = 500  # entries to a transaction
Codes = Mapping[str, str]  # the new one for each old one


def follow_languages(bank: Bank, codes: Codes, monitor: Monitor = SILENT) -> None:
    """Give entries the new codes, and their places by the bank's first language. Safe to repeat."""
    last = bank.changes.aggregate(last=Max("pk", default=0))["last"]
    ids = sorted(Concept.with_deleted.filter(bank=bank).values_list("pk", flat=True))
    try:
        for number, some in enumerate(in_portions(ids, _CHUNK)):
            monitor.progress(_("Changing the entries"), number * _CHUNK / len(ids))
            give_way()
            with locked(bank):
                # A merge or a split made meanwhile can carry an old code into an entry that is done.
                moved = bank.changes.filter(pk__gt=last, action__in=[Action.MERGE, Action.SPLIT, Action.UNDO])
                _follow(bank, codes, {*some, *moved.values_list("concept_id", flat=True)})
                last = bank.changes.aggregate(last=Max("pk", default=0))["last"]
                Bank.objects.filter(pk=bank.pk).update(revision=F("revision") + 1)
    finally:
        Bank.objects.filter(pk=bank.pk).update(epoch=F("epoch") + 1)


def _follow(bank: Bank, codes: Codes, ids: set[int]) -> None:
    terms, entries = Term.objects.filter(concept__in=listed(ids)), Concept.with_deleted.filter(pk__in=listed(ids))
    lead = Term.objects.filter(concept=OuterRef("pk"), status=Status.PREFERRED).in_language(bank.source_language)
    entries.update(heading=Coalesce(Subquery(lead.order_by("pk").values("folded")[:1]), "heading"))
    if not codes:
        return
    mixed = set(terms.filter(language__in=codes.values()).values_list("concept_id", flat=True))
    for old, new in codes.items():
        terms.filter(language=old).update(language=new)
    described = entries.filter(sections__has_any_keys=list(codes))
    update(Concept, ["sections"], [(_sections(own, codes), pk) for own, pk in described.values_list("sections", "pk")])
    steps = Change.objects.filter(concept__in=listed(ids)).values_list("before", "after", "vouched", "pk")
    rows = [(_entry(was, codes), _entry(now, codes), _cells(cells, codes), pk) for was, now, cells, pk in steps]
    update(Change, ["before", "after", "vouched"], rows)
    if mixed:  # an entry that had terms under both codes now has two preferred ones, which saving settles
        signer = replace(signer_for(bank, None), is_limited=False)
        save(bank, open_entries(bank, mixed).values(), user=None, action=Action.EDIT, signer=signer)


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
