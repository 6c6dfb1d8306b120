"""Links between entries. One entry holds a link, and an index finds it from the other end.

A link names an id. When that entry is merged away the link stands for the one that it went into, so a merge and its
undo rewrite no other entry.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce

from aligner.errors import UserError
from termbank.banks.models import Bank, Concept, Link, Term
from termbank.database import batches, insert
from termbank.glossary.entries import RELATIONS
from termbank.wording import gettext as _

INVERSE = {"broader": "narrower", "narrower": "broader"}
_IDS = 5000  # to a query


@dataclass
class Linked:
    """What the other entry is to this one."""

    relation: str
    uid: str
    other: Concept | None  # None for an id that the bank has never had


def links_of(concept: Concept) -> list[Linked]:
    """From both ends, in the order of `RELATIONS` and then of the alphabet."""
    own = names_of(concept)
    held = concept.links
    targets = resolved(concept.bank, held)
    found = [Linked(how, targets[uid].uid if uid in targets else uid, targets.get(uid)) for uid, how in held.items()]
    incoming = Link.objects.filter(bank=concept.bank, target__in=own).select_related("concept")
    found += [Linked(INVERSE.get(row.relation, row.relation), row.concept.uid, row.concept) for row in incoming]
    distinct = {(link.uid, link.relation): link for link in found if link.uid not in own and link.relation in RELATIONS}
    order = list(RELATIONS)
    return sorted(
        distinct.values(), key=lambda one: (order.index(one.relation), one.other.heading if one.other else "")
    )


def names_of(concept: Concept) -> set[str]:
    """Its id, and those of the entries that were merged into it."""
    return set(_with_merged({concept.pk: concept.uid}).values())


def _with_merged(entries: Mapping[int, str]) -> dict[int, str]:
    found, latest = dict(entries), entries
    while latest:
        merged = Concept.with_deleted.filter(merged_into__in=list(latest)).exclude(deleted_at=None)
        latest = {pk: uid for pk, uid in merged.values_list("pk", "uid") if pk not in found}
        found |= latest
    return found


def resolved(bank: Bank, uids: Collection[str]) -> dict[str, Concept]:
    """The entry that each id stands for now."""
    rows = (row for some in batches(uids, _IDS) for row in Concept.with_deleted.filter(bank=bank, uid__in=some))
    found = {row.uid: row for row in rows}
    for uid, row in found.items():
        while row.deleted_at and row.merged_into:
            row = row.merged_into
        found[uid] = row
    return found


def entry_names(bank_id: int, uids: Collection[str]) -> dict[str, str]:
    """The term that each entry is listed under."""
    listed = Term.objects.filter(concept=OuterRef("pk"), folded=OuterRef("heading")).values("text")[:1]
    rows = Concept.with_deleted.filter(bank=bank_id, uid__in=list(uids))
    return dict(rows.values_list("uid", Coalesce(Subquery(listed), "heading")))


def redirects(bank: Bank) -> dict[str, str]:
    """For the id of each entry that was merged away, the id that stands for it now."""
    gone = Concept.with_deleted.filter(bank=bank, merged_into__isnull=False).exclude(deleted_at=None)
    steps = dict(gone.values_list("uid", "merged_into__uid"))
    for uid, last in steps.items():
        while last in steps:
            last = steps[last]
        steps[uid] = last
    return steps


def index_links(bank: Bank, held: Mapping[int, Mapping[str, str]]) -> set[int]:
    """Make the index what these entries hold, by row id. Gives those that gained a place in a hierarchy."""
    rows = Link.objects.filter(concept_id__in=list(held))
    known = set(rows.values_list("concept_id", "target", "relation"))
    # A file can name anything, and no entry has a longer id.
    wanted = [(pk, uid, how) for pk, links in held.items() for uid, how in links.items() if len(uid) <= 200]
    rows.delete()
    insert(Link, ["concept_id", "target", "relation", "bank_id"], [(*row, bank.pk) for row in wanted])
    return {row[0] for row in wanted if row[2] in INVERSE and row not in known}


def refuse_circles(bank: Bank, ids: Collection[int]) -> None:
    """None of these entries may be above itself."""
    for concept in Concept.objects.filter(pk__in=list(ids)).only("uid"):
        seen: set[int] = set()
        level = _broader(bank, {concept.pk: concept.uid})
        level.pop(concept.pk, None)  # as two linked entries are once they are merged
        while level:
            if concept.pk in level:
                raise UserError(_("That would make an entry broader than itself. Remove one of the other links first."))
            seen.update(level)
            level = {pk: uid for pk, uid in _broader(bank, level).items() if pk not in seen}


def _broader(bank: Bank, entries: Mapping[int, str]) -> dict[int, str]:
    named = Link.objects.filter(concept_id__in=list(entries), relation="broader").values_list("target", flat=True)
    naming = Link.objects.filter(bank=bank, target__in=list(_with_merged(entries).values()), relation="narrower")
    found = {row.pk: row.uid for row in resolved(bank, set(named)).values()}
    return found | dict(naming.values_list("concept_id", "concept__uid"))


class Hierarchy:
    """What is broader than what, in memory, to check the many links of an import before they are written."""

    def __init__(self, bank: Bank) -> None:
        self.redirects = redirects(bank)
        # Counted, since both ends may hold one link.
        self.above: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.has_narrower: set[str] = set()
        for row in Link.objects.filter(bank=bank, relation__in=INVERSE).values_list(
            "concept__uid", "target", "relation"
        ):
            self._count(*self._ends(*row), 1)

    def remove(self, uid: str, target: str, relation: str) -> None:
        if relation in INVERSE:
            self._count(*self._ends(uid, target, relation), -1)

    def admit(self, uid: str, target: str, relation: str) -> bool:
        """Add the link, unless it would make an entry broader than itself."""
        if relation in INVERSE:
            lower, upper = self._ends(uid, target, relation)
            if lower == upper or (lower in self.has_narrower and self._is_under(upper, lower)):
                return False
            self._count(lower, upper, 1)
        return True

    def _ends(self, uid: str, target: str, relation: str) -> tuple[str, str]:
        target = self.redirects.get(target, target)
        return (uid, target) if relation == "broader" else (target, uid)

    def _count(self, lower: str, upper: str, by: int) -> None:
        self.above[lower][upper] += by
        self.has_narrower.add(upper)

    def _is_under(self, uid: str, other: str) -> bool:
        seen, level = set[str](), {uid}
        while level and other not in level:
            seen |= level
            level = {upper for one in level for upper, count in self.above[one].items() if count > 0} - seen
        return bool(level)
