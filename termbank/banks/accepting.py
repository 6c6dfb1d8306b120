"""Pairs accepted in review become entries."""

import uuid
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.contrib.auth.models import User

from aligner.errors import UserError
from termbank.banks import models
from termbank.banks.keys import folded, keys_of
from termbank.banks.models import Action, Bank, Change
from termbank.banks.store import KnownKeys, Revision, open_entries, save
from termbank.banks.undo import Left, undo_changes
from termbank.glossary.cells import cells_from_json
from termbank.glossary.entries import Approval, Entry, Section, Status, Term
from termbank.glossary.identity import same_spelling, twin_of
from termbank.glossary.languages import same_language
from termbank.glossary.merging import PREFERRED, Clash, merge
from termbank.glossary.snapshots import copy_of, entry_of
from termbank.glossary.status import is_usable, names_concept, rank
from termbank.glossary.undo import Step
from termbank.wording import gettext as _


@dataclass
class Pair:
    source: Term
    targets: Sequence[Term]  # best first
    new_sense: bool = False  # make an entry even if one holds the source term
    do_not_translate: bool = False
    companion: Term | None = None  # the source's acronym, or its full form
    section: Section = field(default_factory=Section)  # a definition in the source's language, and its source
    fills: int = 0  # the entry that it must go to
    keys: KnownKeys = field(default_factory=dict)
    # When it takes the place of an earlier decision:
    own: int = 0  # the entry that the earlier one made, or that its source term has moved to
    joined: Collection[int] = ()  # the entry that it joined
    leads: bool = False  # the earlier one had given the entry its preferred target
    repeats_definition: bool = False  # of the earlier one, so it gives way to whatever the entry has by now

    def with_keys(self) -> "Pair":
        """Call it before the bank is locked, since it may load dictionaries."""
        spellings = [(term.language, term.text) for term in (self.source, *self.targets, self.companion) if term]
        return replace(self, keys={spelling: keys_of(*spelling) for spelling in spellings})

    @property
    def full_form(self) -> Term | None:
        return self.companion if self.companion and self.companion.type == "full-form" else None

    @property
    def texts(self) -> set[str]:
        """Those by which it may find its entry, folded."""
        return {folded(term.text) for term in (self.source, *self.targets[:1], self.companion) if term}


def accept_pairs(bank: Bank, pairs: Sequence[Pair], *, user: User | None, batch: uuid.UUID) -> list[int | UserError]:
    """For each pair, the id of its step in the history, or why the bank refuses it. Call it when `locked`."""
    outcomes: dict[int, int | UserError] = {}
    keys = {spelling: found for pair in pairs for spelling, found in pair.keys.items()}
    while waiting := {place: pair for place, pair in enumerate(pairs) if place not in outcomes}:
        holders, revisions, seen = _holders(bank, waiting.values()), {}, set[object]()
        for place, pair in waiting.items():
            revision = _home(pair, holders) or Revision(Entry([]))
            # Of pairs that share a term or an entry, each must see what the one before has done.
            touched = {revision, *pair.texts}
            if not touched & seen:
                if refusal := _refusal(pair, revision.entry):
                    outcomes[place] = UserError(refusal)
                    continue
                _join(pair, revision, bank)
                revisions[place] = revision
            seen |= touched
        save(bank, revisions.values(), user=user, action=Action.ACCEPT, batch=batch, keys=keys)
        outcomes.update((place, revision.change) for place, revision in revisions.items())
    return [outcomes[place] for place in range(len(pairs))]


def holds_pair(bank: Bank, pair: Pair) -> bool:
    """Whether accepting it would add no term, and leave the preferred one as it is."""
    revision = _home(pair, _holders(bank, [pair]))
    if revision is None or not _is_complete(pair, revision.entry) or not twin_of(pair.source, revision.entry.terms):
        return False
    if (
        pair.section.definition
        and not pair.repeats_definition
        and _definition(pair, revision.entry) != pair.section.definition
    ):
        return False
    ranks = [rank(twin) for target in pair.targets if (twin := twin_of(target, revision.entry.terms))]
    return ranks[:1] == sorted(ranks)[:1] and revision.entry.do_not_translate >= pair.do_not_translate


def foreseen_refusal(pair: Pair, entries: Iterable[Entry]) -> str:
    """Why the bank would refuse it, given the entries that hold its source term. It reads nothing."""
    holders: defaultdict[object, list[Revision]] = defaultdict(list)
    holders[folded(pair.source.text)] = [Revision(entry) for entry in entries]
    home = _home(pair, holders)
    return _refusal(pair, home.entry) if home else ""


def withdraw(bank: Bank, changes: Collection[int], pair: Pair | None, *, user: User, batch: uuid.UUID) -> list[Left]:
    """Undo a card's acceptances, and make `pair` ready to take their place in the same entry, with the same ids."""
    earlier = list(Change.objects.filter(pk__in=changes).values_list("concept_id", "before", "after"))
    old = {term.id for _concept, before, _after in earlier for term in entry_of(before).terms}
    new = {term.id for _concept, _before, after in earlier for term in entry_of(after).terms}
    # A merge or a split may have moved its terms since.
    homes = models.Term.objects.filter(pk__in=[pk or 0 for pk in new - old]).values_list("concept_id", flat=True)
    former = open_entries(bank, [*(row[0] for row in earlier), *homes])
    left = undo_changes(bank, changes, user=user, batch=batch)
    if pair is None:
        return left
    made = {concept for concept, before, _after in earlier if before is None and former[concept].before}
    sources = {pk: twin_of(pair.source, revision.entry.terms) for pk, revision in former.items()}
    moved = [pk for pk, twin in sources.items() if twin and twin.id not in old and not pair.new_sense]
    pair.own = next(iter([*moved, *made]), 0)
    pair.joined = former.keys() - {pair.own}
    remaining = {term.id: term for one in open_entries(bank, former).values() for term in one.entry.terms}
    terms = [term for revision in former.values() for term in revision.entry.terms]
    gone = [term for term in terms if term.id not in remaining]

    def again(term: Term, **changes: Any) -> Term:
        twin = twin_of(term, gone)
        if twin is None or twin.text != term.text:
            return term
        if term.example and "example" in twin.derived:  # it goes with the new pair
            changes["example"] = term.example
        return replace(twin, **changes)

    pair.source, pair.targets = again(pair.source), [again(target, status="") for target in pair.targets]
    pair.companion = pair.companion and again(pair.companion)
    pair.leads = any(
        term.status == Status.PREFERRED != getattr(remaining.get(term.id), "status", "")
        for term in terms
        if pair.targets and term.language == pair.targets[0].language
    )
    wanted = [pair.source, *pair.targets, *filter(None, [pair.companion])]
    return [one for one in left if not twin_of(Term(one.language, one.text), wanted)]


def reinstate(
    bank: Bank, changes: Collection[int], instead: Collection[int], *, withdrawal: uuid.UUID | None, user: User
) -> tuple[dict[int, int], list[Left]]:
    """Undo the acceptances `instead`, and the `withdrawal` of `changes` that made room for them.

    Each of `changes` gets a new step, which stands by what is left of it. Gives their ids by the old ones.
    """
    withdrawn = Change.objects.filter(batch=withdrawal).values_list("pk", flat=True) if withdrawal and changes else ()
    left = undo_changes(bank, [*instead, *withdrawn], user=user, spare=changes)
    renewed = {}
    for change in Change.objects.filter(pk__in=changes).order_by("pk"):
        revision = open_entries(bank, [change.concept_id])[change.concept_id]
        step = Step({revision.entry.id: (change.before, change.after)}, cells_from_json(change.vouched))
        revision.vouched = step.claims_still_true(revision.entry)
        save(bank, [revision], user=user, action=Action.REINSTATE)
        renewed[change.pk] = revision.change
    return renewed, left


def _holders(bank: Bank, pairs: Iterable[Pair]) -> dict[object, list[Revision]]:
    """Entries by the folded text of each term of these pairs that they hold, and by id."""
    pairs = list(pairs)
    texts = {text for pair in pairs for text in pair.texts}
    rows = models.Term.objects.filter(bank=bank, folded__in=texts).values_list("concept_id", "folded", "text")
    found = sorted({row[:2] for row in rows})  # asking for the text keeps SQLite from scanning the search index
    revisions = open_entries(
        bank, [*(pk for pk, _text in found), *(pk for pair in pairs for pk in (pair.own, pair.fills))]
    )
    holders: defaultdict[object, list[Revision]] = defaultdict(list, {pk: [one] for pk, one in revisions.items()})
    for pk, text in found:
        holders[text].append(revisions[pk])
    return holders


def _home(pair: Pair, holders: dict[object, list[Revision]]) -> Revision | None:
    """The entry that the source names; or else the only one that has the target and lacks the source's language."""
    if filled := next((one for one in holders[pair.fills] if one.entry.terms), None):
        return filled
    twins = {one: twin_of(pair.source, one.entry.terms) for one in holders[folded(pair.source.text)]}
    named = {one: twin for one, twin in twins.items() if twin and names_concept(twin)}
    senses = sorted(named, key=lambda one: (one.pk != pair.own, one.pk not in pair.joined, rank(named[one])))
    senses = [one for one in senses if not (pair.new_sense and one.pk in pair.joined)]
    if (pair.targets or not pair.new_sense) and (
        complete := next((one for one in senses if _is_complete(pair, one.entry)), None)
    ):
        return complete
    own = next((one for one in holders[pair.own] if one in senses or not twins.get(one)), None)
    if pair.new_sense or (own and (own in senses or not senses or pair.source.id is not None)):
        return own
    if senses or pair.do_not_translate:
        return next(iter(senses), None)
    if full := pair.full_form:
        spelled_out = (one for one in holders[folded(full.text)] if not twins.get(one))
        for one in spelled_out:
            if (twin := twin_of(full, one.entry.terms)) and names_concept(twin):
                return one
    if not pair.targets:
        return None
    lacking = [
        one
        for one in holders[folded(pair.targets[0].text)]
        if _is_complete(replace(pair, targets=pair.targets[:1]), one.entry)
        and not twins.get(one)
        and not any(
            same_language(term.language, pair.source.language) and names_concept(term) for term in one.entry.terms
        )
    ]
    return lacking[0] if len(lacking) == 1 else None


def _is_complete(pair: Pair, entry: Entry) -> bool:
    return all((twin := twin_of(target, entry.terms)) and is_usable(twin) for target in pair.targets)


def _definition(pair: Pair, entry: Entry) -> str:
    section = entry.sections.get(pair.source.language)
    return section.definition if section else ""


def _refusal(pair: Pair, entry: Entry) -> str:
    """An acceptance lifts no ban, and does not make an entry contradict itself."""
    words = {"source": pair.source.text}
    for target in pair.targets:
        if (twin := twin_of(target, entry.terms)) and not is_usable(twin):
            return _("The entry for “%(source)s” bans “%(target)s”. Edit the entry, or accept it as another sense.") % (
                words | {"target": twin.text}
            )
    if (
        pair.section.definition
        and not pair.repeats_definition
        and _definition(pair, entry) not in ("", pair.section.definition)
    ):
        return _("The entry for “%(source)s” has another definition. Edit the entry, or mark another sense.") % words
    if _is_complete(pair, entry) and not pair.do_not_translate:
        return ""
    if entry.do_not_translate and not pair.do_not_translate:
        return _("The entry for “%(source)s” says not to translate it. Edit the entry, or mark another sense.") % words
    for term in entry.terms if pair.targets and pair.do_not_translate and not entry.do_not_translate else ():
        translates = same_language(term.language, pair.targets[0].language) and is_usable(term)
        if translates and not same_spelling(term.text, pair.source.text):
            return _(
                "The bank translates “%(source)s” as “%(target)s”. Edit the entry, or mark this as another sense."
            ) % (words | {"target": term.text})
    return ""


def _join(pair: Pair, revision: Revision, bank: Bank) -> None:
    held, terms = revision.entry, [pair.source]
    for target in pair.targets:
        if not twin_of(target, terms):
            terms.append(target)
    targets = terms[1:]
    if pair.companion and _belongs(pair, pair.companion, held) and not twin_of(pair.companion, terms):
        leads = pair.full_form and not held.terms
        terms.append(replace(pair.companion, status=Status.PREFERRED.value) if leads else pair.companion)
    sections = {pair.source.language: pair.section} if _definition(pair, held) in ("", pair.section.definition) else {}
    mine = copy_of(Entry(terms, held.id, do_not_translate=pair.do_not_translate, sections=sections))
    for term in mine.terms:
        term.approval = Approval.APPROVED.value  # if the person may not approve, saving leaves it a draft
    if not held.terms:
        revision.entry = replace(mine, domain=bank.domain)
        return
    # To tick the preferred target after another is to rank them.
    ranked = any((twin := twin_of(one, held.terms)) and twin.status == Status.PREFERRED for one in targets[1:])
    if pair.leads or ranked or _spells_out(pair, held):
        mine.terms[1].status = Status.PREFERRED.value
    merged = merge([], [mine], [held], resolve=_ranking_and_approval)
    revision.entry, revision.vouched = merged.entries[held.id], merged.agreed


def _belongs(pair: Pair, companion: Term, entry: Entry) -> bool:
    """An entry that has the acronym beside other words may be another thing with the same letters."""
    others = [term for term in entry.terms if same_language(term.language, companion.language)]
    return not pair.full_form or bool(twin_of(companion, others)) or all(twin_of(pair.source, [one]) for one in others)


def _spells_out(pair: Pair, entry: Entry) -> bool:
    """The full form's translation goes before the acronym's, whichever of the two cards came first."""
    if pair.source.type != "full-form" or not pair.targets or pair.targets[0].type == "acronym":
        return False
    leaders = (term for term in entry.terms if term.status == Status.PREFERRED)
    return any(
        term.language == pair.targets[0].language and term.type == "acronym" and "type" in term.derived
        for term in leaders
    )


def _ranking_and_approval(clash: Clash) -> object:
    return clash.mine if clash.name in ("status", "approval", PREFERRED) else clash.theirs
