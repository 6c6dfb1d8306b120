"""The targets that one reader is offered: a card's proposals, what their references say, and a model's draft."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import prod

from django.contrib.auth.models import User

from termbank.banks.borrowing import Loan, Wording, borrow, pieces_of, put_together
from termbank.banks.models import Bank, Term
from termbank.banks.references import references_for
from termbank.glossary.identity import same_spelling
from termbank.glossary.languages import same_language
from termbank.review.drafts import drafts_of
from termbank.review.filled import entries_to_fill
from termbank.review.models import Card, Draft, Proposal
from termbank.wording import gettext as _

MOST_FROM_REFERENCES = 3
LIKELY = 0.3  # a card with no proposal as confident as this, and none from a reference, has no evidence
# What each counts for in the order of a card's targets. These are never shown: they are no probabilities.
_SAME_TERM, _RELATED_TERM, _FROM_PARTS, _DRAFT = 0.5, 0.3, 0.1, 0.05


@dataclass
class Offer:
    text: str
    proposal: Proposal | None = None
    loans: list[Loan] = field(default_factory=list)  # entries of references that have the whole term
    parts: list[Loan] = field(default_factory=list)  # what it was pieced together from
    draft: Draft | None = None

    @property
    def witnesses(self) -> list[Loan]:
        """One for each reference and language."""
        return list({(loan.bank, loan.source.language): loan for loan in reversed(self.loans)}.values())[::-1]

    @property
    def agreeing(self) -> int:
        """How many corpus languages, references and languages of references give it."""
        return len(self.witnesses) + (max(len(self.proposal.languages), 1) if self.proposal else 0)

    @property
    def weight(self) -> float:
        weights = [_SAME_TERM if loan.is_exact else _RELATED_TERM for loan in self.witnesses]
        weights += [self.proposal.confidence if self.proposal else 0, _FROM_PARTS * bool(self.parts)]
        return 1 - prod(1 - weight for weight in (*weights, _DRAFT * bool(self.draft)))

    @property
    def is_vouched_for(self) -> bool:
        """A reference has it for the very term, so that it may be accepted in bulk."""
        return any(loan.is_exact for loan in self.loans)

    @property
    def origin(self) -> str:
        if self.proposal:
            return ""
        return _("Reference") if self.loans else _("Pieced together") if self.parts else _("Draft")


def offers_for(
    bank: Bank,
    reader: User | None,
    cards: Sequence[Card],
    proposals: Mapping[int, Sequence[Proposal]],
    entries: Mapping[int, Sequence[Term]],
    drafts: Mapping[int, Draft],
) -> dict[int, list[Offer]]:
    """Best first, by card. Agreement lifts a target; otherwise the proposals keep their order."""
    offers = {card.pk: [Offer(row.text, row) for row in proposals.get(card.pk, ())] for card in cards}
    references = list(references_for(bank, reader))
    by_target = defaultdict(list)
    for card in cards:
        by_target[card.target_language].append(card)
    for target, some in by_target.items():
        asked = {card.pk: _wordings(card, entries) for card in some if references or lacks_evidence(offers[card.pk])}
        if target and asked:
            _add_loans(bank, references, asked, target, offers)
    for pk, own in offers.items():
        if pk in drafts:
            _offer(own, drafts[pk].text).draft = drafts[pk]
        if any(offer.loans or not offer.proposal for offer in own):
            own.sort(key=lambda offer: -offer.weight)
            surplus = [offer for offer in own if not offer.proposal and not offer.draft][MOST_FROM_REFERENCES:]
            offers[pk] = [offer for offer in own if offer not in surplus]
    return offers


def load_offers(bank: Bank, reader: User | None, cards: Sequence[Card]) -> dict[int, list[Offer]]:
    """For lists of cards, which show no sentences."""
    if not cards:
        return {}
    proposals = defaultdict(list)
    for row in Proposal.objects.filter(card__in=cards).only("card", "text", "confidence", "through"):
        proposals[row.card_id].append(row)
    return offers_for(bank, reader, cards, proposals, entries_to_fill(cards), drafts_of(cards)[Draft.Kind.TRANSLATION])


def lacks_evidence(offers: Sequence[Offer]) -> bool:
    return not any(offer.loans or (offer.proposal and offer.proposal.confidence >= LIKELY) for offer in offers)


def _wordings(card: Card, entries: Mapping[int, Sequence[Term]]) -> list[Wording]:
    held = (term for term in entries.get(card.pk, ()) if not same_language(term.language, card.target_language))
    return [Wording(term.language, term.text) for term in held] or [Wording(card.source_language, card.text)]


def _add_loans(
    bank: Bank, references: list[Bank], asked: dict[int, list[Wording]], target: str, offers: dict[int, list[Offer]]
) -> None:
    wholes = {term for terms in asked.values() for term in terms}
    pieces = pieces_of([term for pk, terms in asked.items() if lacks_evidence(offers[pk]) for term in terms])
    loans = borrow([bank, *references], wholes, pieces, target)
    for pk, terms in asked.items():
        for loan in (loan for term in terms for loan in loans.own[term] if loan.bank != bank):
            _offer(offers[pk], loan.text).loans.append(loan)
        for term in terms if lacks_evidence(offers[pk]) else ():
            for made in put_together(term, target, loans, bank):
                _offer(offers[pk], made.text).parts = made.parts


def _offer(offers: list[Offer], text: str) -> Offer:
    if not (found := next((offer for offer in offers if same_spelling(offer.text, text)), None)):
        offers.append(found := Offer(text))
    return found
