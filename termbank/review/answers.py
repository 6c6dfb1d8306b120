"""What a translator says about one card, and the decisions and bank terms that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from aligner.errors import UserError
from aligner.terms import describe_terms
from aligner.text.lemmas import term_key
from aligner.text.normalize import clean
from termbank.banks.accepting import Pair
from termbank.banks.store import checked
from termbank.glossary import entries
from termbank.glossary.derived import GRAMMAR, derive
from termbank.glossary.entries import Derivation
from termbank.review.counting import count_in_corpora
from termbank.review.keys import search_key
from termbank.review.models import Action, Card, Decision, FoundTerm, Proposal


@dataclass(frozen=True)
class Choice:
    text: str
    proposed: str = ""  # the proposal that it was, or was edited from


@dataclass
class Answer:
    """Targets go by their text, so a ruling means the same after the card has been re-ranked or replaced."""

    card: Card
    source: str = ""  # as edited
    choices: Sequence[Choice] = ()  # the preferred one first
    offered: Sequence[str] = ()
    new_sense: bool = False
    seen: int = 0  # the latest decision that the card showed
    saw_flag: bool = False
    proposals: dict[str, Proposal] = field(init=False)

    def __post_init__(self) -> None:
        self.source = checked(self.source or self.card.text)
        choices = {checked(choice.text): choice.proposed for choice in self.choices}
        self.choices = [Choice(text, proposed) for text, proposed in choices.items()]
        self.proposals = {proposal.text: proposal for proposal in self.card.proposals.all()}

    def decisions(self, action: str) -> list[Decision]:
        """Unsaved, and still without their batch."""
        if action == Action.ACCEPT:
            if not self.choices:
                raise UserError(_("Choose or type a translation first."))
            choices = self.choices
        elif action == Action.WRONG_TRANSLATION and self.offered:
            choices = [Choice(text, text) for text in self.offered]
        else:
            choices = [Choice("")]
        return [self._decision(action, choice, leads=place == 0) for place, choice in enumerate(choices)]

    def _decision(self, action: str, choice: Choice, *, leads: bool) -> Decision:
        card, proposal = self.card, self.proposals.get(choice.proposed)
        return Decision(
            bank_id=card.bank_id,
            source_language=card.source_language,
            target_language=card.target_language,
            verdict=action,
            source=self.source,
            target=choice.text,
            proposed_source=card.text,
            proposed_target=choice.proposed,
            new_sense=self.new_sense,
            folded=search_key(self.source, choice.text),
            leads=leads,
            offered=list(self.offered),
            confidence=card.confidence if self.offered else 0,
            rank=proposal.rank if proposal else None,
            evidence=proposal.evidence | {"confidence": proposal.confidence} if proposal else {},
            card=card,
        )

    def pair(self, action: str) -> Pair:
        """The terms as the bank will hold them."""
        card = self.card
        source = _bank_term(self.source, card.source_language, [card], card)
        if action == Action.DO_NOT_TRANSLATE:
            same = entries.Term(card.target_language, source.text, origin=source.origin)
            derive(same, {"lemma": source.text, "pos": source.pos}, Derivation.GUESS)
            return Pair(source, [same], self.new_sense, do_not_translate=True)
        proposals = list(self.proposals.values())
        targets = [_bank_term(choice.text, card.target_language, proposals, card) for choice in self.choices]
        return Pair(source, targets, self.new_sense)


def _bank_term(text: str, language: str, found: Sequence[FoundTerm], card: Card) -> entries.Term:
    """Counts and examples carry over to another form of a term that was found. Any other is counted now."""
    term = entries.Term(language, text, origin="review")
    same = next((row for row in found if clean(row.text) == text), None)
    described = same if same and same.lemma else describe_terms([text], language)[0]
    # Only a term that was tagged in its sentences has forms.
    grounds = Derivation.CORPUS if described.variants else Derivation.GUESS
    derive(term, {name: getattr(described, name) for name in GRAMMAR}, grounds)
    if same is None:
        key = term_key(text, language)
        same = next((row for row in found if row.key == key), None)
    other = card.target_language if language == card.source_language else card.source_language
    counts = same or count_in_corpora(card.bank, text, language, other)
    figures = {
        "frequency": counts.frequency or None,
        "corpus_idf": counts.corpus_idf,
        "general_idf": described.general_idf,
    }
    derive(term, figures | {"example": counts.example}, Derivation.CORPUS)
    return term
