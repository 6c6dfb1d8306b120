"""Entries that share a term or hold related spellings: as a term is typed, and in a scan of the whole bank."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import nsmallest
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from aligner.text.normalize import base_language, clean
from termbank.banks import editing
from termbank.banks.editing import ConflictError
from termbank.banks.keys import keys_of
from termbank.banks.locking import locked
from termbank.banks.models import Bank, Change, Term
from termbank.banks.store import Revision, open_entries
from termbank.banks.undo import undo_step
from termbank.database import batches, create, give_way
from termbank.glossary.identity import related, same_term
from termbank.glossary.joining import Joining, Question
from termbank.glossary.status import names_concept
from termbank.jobs.models import Job
from termbank.jobs.services import enqueue
from termbank.upkeep.models import Pair
from termbank.wording import gettext as _

SCAN_JOB = "find-duplicates"
MAX_PAIRS = 5000  # that one scan lists

_NEIGHBOURS = 8  # where many entries share a term, each is paired with so many, the most alike first
_HOLDERS = 200
_STEP = 1000


class Held(NamedTuple):
    """A term with the keys that are stored for it."""

    pk: int
    concept_id: int
    language: str
    text: str
    case_sensitive: bool
    status: str
    approval: str
    folded: str
    key: str


class Match(NamedTuple):
    one: Held
    other: Held
    same: bool  # otherwise related


def _held(terms: QuerySet[Term]) -> Iterator[Held]:
    return map(Held._make, terms.values_list(*Held._fields).iterator(5000))


def _by_entry(terms: QuerySet[Term]) -> dict[int, list[Held]]:
    """A forbidden term never had its entry's sense, so it makes no duplicate."""
    entries = defaultdict(list)
    for term in filter(names_concept, _held(terms)):
        entries[term.concept_id].append(term)
    return entries


def _matches(ours: Iterable[Held], theirs: Collection[Held]) -> list[Match]:
    """The stored keys are what `related` compares, so it is asked only where the languages differ."""
    return [
        Match(one, other, same_term(one, other))
        for one in ours
        for other in theirs
        if (one.key == other.key or one.folded == other.folded)
        and (one.language == other.language or related(one, other))
    ]


def _likeness(matches: Iterable[Match]) -> int:
    """Related terms in two languages say more than the same term in one."""
    languages: dict[str, int] = {}
    for match in matches:
        languages[match.one.language] = max(languages.get(match.one.language, 0), 3 if match.same else 2)
    return sum(languages.values())


def _spelled_like(bank: Bank, term: Held) -> list[Match]:
    terms = Term.objects.filter(bank=bank)
    found = {*_held(terms.filter(folded=term.folded)[:_HOLDERS]), *_held(terms.filter(key=term.key)[:_HOLDERS])}
    return sorted(_matches([term], found), key=lambda match: (not match.same, match.other.pk))


def known_as(bank: Bank, language: str, text: str, *, outside: int | None = None) -> list[Match]:
    """The bank's terms that are this one, or related to it: one for each entry, the same terms first."""
    if not (text := clean(text)):
        return []
    folded, key, *_rest = keys_of(language, text)
    best: dict[int, Match] = {}
    for match in _spelled_like(bank, Held(0, 0, language, text, False, "", "", folded, key)):
        best.setdefault(match.other.concept_id, match)
    return [match for entry, match in best.items() if entry != outside]


def latest_scan(bank: Bank) -> Job | None:
    return bank.jobs.filter(kind=SCAN_JOB).order_by("pk").last()


def start_scan(bank: Bank, *, user: User) -> Job:
    with locked(bank):
        return bank.jobs.active().filter(kind=SCAN_JOB).first() or enqueue(SCAN_JOB, bank, user, {})


def scan(bank: Bank, progress: Callable[[float], None]) -> dict[str, int]:
    """List the likeliest pairs in place of those that were open. What people have decided stays."""
    revision = Bank.objects.values_list("revision", flat=True).get(pk=bank.pk)
    entries = _by_entry(Term.objects.filter(bank=bank))
    groups = _groups(entries)
    found: dict[tuple[int, int], int] = {}
    for number, group in enumerate(groups):
        if not number % 100:
            progress(number / len(groups))
        for place, one in enumerate(group):
            for other in group[place + 1 : place + 1 + _NEIGHBOURS]:
                if (pair := (min(one, other), max(one, other))) not in found:
                    found[pair] = _likeness(_matches(entries[one], entries[other]))
    distinct = set(bank.pairs.filter(state=Pair.State.DISTINCT).values_list("first", "second"))
    unsettled = [pair for pair, likeness in found.items() if likeness and pair not in distinct]
    best = {pair: found[pair] for pair in nsmallest(MAX_PAIRS, unsettled, key=lambda pair: (-found[pair], pair))}
    listed = bank.pairs.filter(state=Pair.State.OPEN).values_list("pk", "first", "second", "likeness")
    for stale in batches([pk for pk, one, other, was in listed if best.get((one, other)) != was], _STEP):
        Pair.objects.filter(pk__in=stale, state=Pair.State.OPEN).delete()
        give_way()
    for some in batches(best.items(), _STEP):
        progress(1)
        with locked(bank):
            _list(bank, dict(some))
        give_way()
    return {"found": len(unsettled), "listed": len(best), "revision": revision}


def _groups(entries: Mapping[int, list[Held]]) -> list[list[int]]:
    """The entries under each key that several have, with those that share other keys side by side."""
    holders: defaultdict[tuple[str, bool, str], set[int]] = defaultdict(set)
    for pk, terms in entries.items():
        for term in terms:
            language = base_language(term.language)
            holders[language, False, term.folded].add(pk)
            holders[language, True, term.key].add(pk)
    shared = {frozenset(group) for group in holders.values() if len(group) > 1}
    return [
        sorted(group, key=lambda pk: (sorted((term.language, term.key, term.folded) for term in entries[pk]), pk))
        for group in shared
    ]


def _list(bank: Bank, pairs: Mapping[tuple[int, int], int]) -> None:
    """Add those that are not listed. Call it when `locked`."""
    rows = Pair.objects.filter(first__in={first for first, _second in pairs})
    rows.filter(state=Pair.State.MERGED, second__deleted_at=None).delete()  # taken back on the entry's own page
    present = set(rows.values_list("first", "second"))
    new = [(pair, likeness) for pair, likeness in pairs.items() if pair not in present]
    create(Pair, [Pair(bank=bank, first_id=one, second_id=other, likeness=likeness) for (one, other), likeness in new])


def _list_pairs_of(bank: Bank, entry: int) -> None:
    """A merged entry has the duplicates of both its parts."""
    ours = _by_entry(Term.objects.filter(concept=entry))[entry]
    others = {match.other.concept_id for term in ours for match in _spelled_like(bank, term)} - {entry}
    alike = {
        (min(entry, pk), max(entry, pk)): _likeness(_matches(ours, terms))
        for pk, terms in _by_entry(Term.objects.filter(concept__in=others)).items()
    }
    best = nsmallest(_NEIGHBOURS, filter(alike.get, alike), key=lambda pair: (-alike[pair], pair))
    _list(bank, {pair: alike[pair] for pair in best})


def listed_pairs(bank: Bank, state: str = Pair.State.OPEN) -> QuerySet[Pair]:
    """The likeliest first, without those of which an entry has gone."""
    pairs = bank.pairs.filter(state=state, first__deleted_at=None, second__deleted_at=None)
    return pairs.order_by("-likeness", "first_id", "second_id")


@dataclass
class Comparison:
    pair: Pair
    first: Revision
    second: Revision
    matches: list[Match]  # none if the entries have been edited apart since the scan
    clashes: list[Question]


def compare(bank: Bank, pairs: Sequence[Pair]) -> list[Comparison]:
    """The pairs as their entries are now."""
    ids = {pk for pair in pairs for pk in (pair.first_id, pair.second_id)}
    revisions, terms = open_entries(bank, ids), _by_entry(Term.objects.filter(concept__in=ids))
    found = []
    for pair in pairs:
        first, second, joining = revisions[pair.first_id], revisions[pair.second_id], Joining()
        if first.before and second.before:
            joining.join(first.entry, second.entry)
        found.append(Comparison(pair, first, second, _matches(terms[first.pk], terms[second.pk]), joining.questions))
    return found


def merge_pair(pair: Pair, *, user: User, versions: tuple[int, int], answers: Mapping[str, str]) -> None:
    """`versions` are those that the person was shown."""
    with locked(pair.bank):
        _require_open(pair)
        pair.first.bank = pair.second.bank = pair.bank
        editing.merge_entries(pair.first, pair.second, user=user, answers=answers, versions=versions)
        _decide(pair, Pair.State.MERGED, user, pair.second.changes.latest("pk"))
        _list_pairs_of(pair.bank, pair.first_id)


def keep_apart(pair: Pair, *, user: User) -> None:
    with locked(pair.bank):
        _require_open(pair)
        _decide(pair, Pair.State.DISTINCT, user)


def reopen(pair: Pair, *, user: User) -> None:
    """Take back a merge, or the answer that they are not duplicates."""
    with locked(pair.bank):
        if merge := Change.objects.filter(pk__in=Pair.objects.filter(pk=pair.pk).values("merge")).first():
            undo_step(merge, bank=pair.bank, user=user)
        _decide(pair, Pair.State.OPEN, None)


def _require_open(pair: Pair) -> None:
    taken_back = Pair.objects.filter(pk=pair.pk, merge__undone=True).exists()
    if not (taken_back or Pair.objects.filter(pk=pair.pk, state=Pair.State.OPEN).exists()):
        raise ConflictError(_("Someone has already decided on these two entries."))


def _decide(pair: Pair, state: str, user: User | None, merge: Change | None = None) -> None:
    pair.state, pair.user, pair.merge, pair.decided_at = state, user, merge, timezone.now() if user else None
    Pair.objects.filter(pk=pair.pk).update(state=state, user=user, merge=merge, decided_at=pair.decided_at)
