"""All that a card shows, loaded for several cards in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from django.db.models import Q
from django.utils.translation import gettext as _

from termbank.banks.columns import choices
from termbank.banks.keys import folded
from termbank.banks.models import Term
from termbank.glossary import entries
from termbank.glossary.entries import GENDERS, PARTS_OF_SPEECH, STATUSES
from termbank.glossary.identity import Spellings, same_term, spelled_alike
from termbank.glossary.languages import same_language
from termbank.glossary.status import best_first, names_concept, rank
from termbank.review.examples import Example, Finder, Highlighter, load_segments
from termbank.review.models import Action, Card, Comment, Decision, FoundTerm, Proposal
from termbank.review.queue import Queue

MAX_TARGETS = 5
_LABELS = dict(choices(PARTS_OF_SPEECH)) | dict(choices(GENDERS))


@dataclass
class Target:
    text: str
    proposal: Proposal | None = None  # None for a target that a translator typed
    status: str = ""  # in the bank's entry for this source term
    examples: list[Example] = field(default_factory=list)

    @property
    def about(self) -> str:
        return " · ".join(self.proposal.reasons) if self.proposal else ""

    @property
    def forms(self) -> list[str]:
        return forms(self.proposal) if self.proposal else [self.text]

    @property
    def confidence(self) -> str:
        return f"{self.proposal.confidence:.3f}" if self.proposal and self.proposal.confidence else ""

    @property
    def status_label(self) -> str:
        return _(STATUSES[self.status])


@dataclass
class Opinion:
    """One person's decision on a card."""

    decisions: list[Decision]

    @property
    def first(self) -> Decision:
        return self.decisions[0]

    @property
    def targets(self) -> list[str]:
        return [decision.target for decision in self.decisions if decision.verdict == Action.ACCEPT]


@dataclass
class BankEntry:
    source: Term
    targets: list[Term]
    joins: bool  # it is named by this very term, and not by a related one


@dataclass
class ShownCard:
    row: Card
    targets: list[Target]
    comments: list[Comment]
    opinions: list[Opinion]
    in_bank: list[BankEntry]
    examples: list[Example] = field(default_factory=list)  # for a card without targets

    @property
    def source(self) -> str:
        standing = [opinion.first for opinion in self.opinions if not opinion.first.disputed]
        return standing[0].source if standing else self.row.text

    @property
    def entries(self) -> list[BankEntry]:
        return [entry for entry in self.in_bank if entry.joins]

    @property
    def related(self) -> list[BankEntry]:
        return [entry for entry in self.in_bank if not entry.joins]

    @property
    def seen(self) -> int:
        return max((decision.pk for opinion in self.opinions for decision in opinion.decisions), default=0)

    @property
    def grammar(self) -> str:
        return grammar(self.row)

    @property
    def idfs(self) -> str:
        values = {_("corpus IDF"): self.row.corpus_idf, _("general IDF"): self.row.general_idf}
        return " · ".join(f"{label} {value:.1f}" for label, value in values.items() if value is not None)

    @property
    def variants(self) -> list[tuple[str, int]]:
        own = self.row.text.casefold()
        forms = [(form, count) for form, count in self.row.variants.items() if form.casefold() != own]
        return sorted(forms, key=lambda pair: -pair[1])[:6]

    @property
    def has_examples(self) -> bool:
        return bool(self.examples or (self.targets and self.targets[0].examples))


def grammar(term: FoundTerm) -> str:
    return ", ".join(str(_LABELS.get(value, value)).lower() for value in (term.pos, term.gender) if value)


def forms(term: FoundTerm) -> list[str]:
    """Acronyms and other spellings are highlighted too."""
    return [term.text, *sorted(term.variants, key=lambda form: -term.variants[form])[:8]]


def load_cards(queue: Queue, ids: Sequence[int]) -> list[ShownCard]:
    if not ids:
        return []
    rows = Card.objects.defer("vector", "signals").in_bulk(ids)
    proposals, comments, decisions = defaultdict(list), defaultdict(list), defaultdict(list)
    for proposal in Proposal.objects.filter(card_id__in=ids).defer("evidence"):
        proposals[proposal.card_id].append(proposal)
    for comment in Comment.objects.filter(card_id__in=ids):
        comments[comment.card_id].append(comment)
    if decided := [pk for pk, row in rows.items() if row.state != Card.State.PENDING]:
        for decision in Decision.objects.filter(card_id__in=decided, withdrawn_by=None).order_by("pk"):
            decisions[decision.card_id].append(decision)
    held = _entries_by_card(queue, rows.values())
    cards = []
    for row in (rows[pk] for pk in ids if pk in rows):
        opinions = [Opinion(list(group)) for _batch, group in groupby(decisions[row.pk], key=lambda one: one.batch_id)]
        targets = _targets(proposals[row.pk], opinions, held[row.pk])
        cards.append(ShownCard(row, targets, comments[row.pk], opinions, held[row.pk]))
    _add_examples(queue, cards)
    return cards


def _entries_by_card(queue: Queue, cards: Collection[Card]) -> dict[int, list[BankEntry]]:
    alike = Q(key__in={card.key for card in cards}, bank=queue.bank) | Q(
        folded__in={folded(card.text) for card in cards}, bank=queue.bank
    )
    holders = [term for term in Term.objects.filter(alike) if same_language(term.language, queue.source)]
    terms = defaultdict(list)
    for term in Term.objects.filter(concept_id__in=[holder.concept_id for holder in holders]).order_by("pk"):
        if same_language(term.language, queue.target):
            terms[term.concept_id].append(term)
    found = defaultdict(list)
    for card in cards:
        source = entries.Term(queue.source, card.text)
        for holder in sorted(holders, key=lambda term: (rank(term), term.concept_id)):
            if holder.key == card.key or spelled_alike(holder, source):
                joins = same_term(holder, source) and names_concept(holder)
                found[card.pk].append(BankEntry(holder, best_first(terms[holder.concept_id]), joins))
    return found


def _targets(proposals: list[Proposal], opinions: list[Opinion], in_bank: list[BankEntry]) -> list[Target]:
    targets = {proposal.text: Target(proposal.text, proposal) for proposal in proposals[:MAX_TARGETS]}
    for opinion in opinions:
        for text in opinion.targets:
            targets.setdefault(text, Target(text))
    held = Spellings((term.text, term.status) for entry in in_bank if entry.joins for term in entry.targets)
    for target in targets.values():
        target.status = next(held.find(target.text), "")
    return list(targets.values())


def _add_examples(queue: Queue, cards: list[ShownCard]) -> None:
    """Three sentences for the first target, which most decisions are about, and fewer for the others."""

    def wanted(card: ShownCard, place: int) -> tuple[list[int], list[int]]:
        proposal, count = card.targets[place].proposal if card.targets else None, max(3 - place, 1)
        return card.row.segments[:count], proposal.segments[:count] if proposal else []

    places = [(card, place) for card in cards for place in range(len(card.targets) or 1)]
    segments = load_segments(queue, {pk for card, place in places for ids in wanted(card, place) for pk in ids})
    finders = {card.row.pk: Finder(forms(card.row), queue.source) for card in cards}
    for card, place in places:
        sources, targets = ([segments[pk] for pk in ids if pk in segments] for ids in wanted(card, place))
        highlighter = Highlighter(
            finders[card.row.pk], Finder(card.targets[place].forms if card.targets else [], queue.target)
        )
        examples = highlighter.side_by_side(sources, targets)
        if card.targets:
            card.targets[place].examples = examples
        else:
            card.examples = examples
