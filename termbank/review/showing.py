"""All that a card shows, loaded for several cards in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from django.utils.translation import gettext as _

from termbank.banks.columns import choices
from termbank.banks.models import Term
from termbank.glossary.entries import GENDERS, PARTS_OF_SPEECH, STATUSES
from termbank.glossary.languages import same_language
from termbank.glossary.status import best_first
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
class ShownCard:
    row: Card
    targets: list[Target]
    comments: list[Comment]
    opinions: list[Opinion]
    entries: list[list[Term]]  # for each entry that holds the source term, its terms in the target language
    examples: list[Example] = field(default_factory=list)  # for a card without targets

    @property
    def source(self) -> str:
        standing = [opinion.first for opinion in self.opinions if not opinion.first.disputed]
        return standing[0].source if standing else self.row.text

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
    entries = _entries_by_key(queue, {row.key for row in rows.values()})
    cards = []
    for row in (rows[pk] for pk in ids if pk in rows):
        opinions = [Opinion(list(group)) for _batch, group in groupby(decisions[row.pk], key=lambda one: one.batch_id)]
        targets = _targets(proposals[row.pk], opinions, entries[row.key])
        cards.append(ShownCard(row, targets, comments[row.pk], opinions, entries[row.key]))
    _add_examples(queue, cards)
    return cards


def _entries_by_key(queue: Queue, keys: set[str]) -> dict[str, list[list[Term]]]:
    holders = Term.objects.filter(bank=queue.bank, key__in=keys).values_list("concept_id", "key", "language")
    held = {(concept, key) for concept, key, language in holders if same_language(language, queue.source)}
    terms = defaultdict(list)
    for term in Term.objects.filter(concept_id__in=[concept for concept, _key in held]).order_by("pk"):
        if same_language(term.language, queue.target):
            terms[term.concept_id].append(term)
    entries = defaultdict(list)
    for concept, key in sorted(held):
        if terms[concept]:
            entries[key].append(best_first(terms[concept]))
    return entries


def _targets(proposals: list[Proposal], opinions: list[Opinion], entries: list[list[Term]]) -> list[Target]:
    targets = {proposal.text: Target(proposal.text, proposal) for proposal in proposals[:MAX_TARGETS]}
    for opinion in opinions:
        for text in opinion.targets:
            targets.setdefault(text, Target(text))
    statuses = {term.key: term.status for terms in reversed(entries) for term in terms}
    for target in targets.values():
        target.status = statuses.get(target.proposal.key, "") if target.proposal else ""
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
