"""What a translator says about one card, and the decisions and bank terms that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from aligner.errors import UserError
from aligner.terms.idf import general_idf
from aligner.text.lemmas import lemma, term_key
from aligner.text.normalize import clean
from aligner.text.tokens import is_word, tokenize
from termbank.banks.accepting import Pair
from termbank.banks.models import MAX_TERM_LENGTH
from termbank.formats import entries
from termbank.review.models import Action, Decision
from termbank.runs.models import Candidate, FoundTerm, Proposal


@dataclass(frozen=True)
class Choice:
    text: str
    proposed: str = ""  # the proposal that it was, or was edited from


@dataclass
class Ruling:
    """Targets go by their text, so a ruling means the same after the card has been re-ranked or replaced."""

    candidate: Candidate
    source: str = ""  # as edited
    choices: Sequence[Choice] = ()  # the preferred one first
    offered: Sequence[str] = ()
    new_sense: bool = False
    seen: int = 0  # the latest decision that the card showed
    saw_flag: bool = False
    proposals: dict[str, Proposal] = field(init=False)

    def __post_init__(self) -> None:
        self.source = checked(self.source or self.candidate.text)
        choices = {checked(choice.text): choice.proposed for choice in self.choices}
        self.choices = [Choice(text, proposed) for text, proposed in choices.items()]
        self.proposals = {proposal.text: proposal for proposal in self.candidate.proposals.all()}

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
        card, proposal = self.candidate, self.proposals.get(choice.proposed)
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
            leads=leads,
            offered=list(self.offered),
            confidence=card.confidence,
            rank=proposal.rank if proposal else None,
            evidence=proposal.evidence | {"confidence": proposal.confidence} if proposal else {},
            candidate=card,
        )

    def pair(self, action: str) -> Pair:
        """The terms as the bank will hold them."""
        card = self.candidate
        source = _bank_term(self.source, card.source_language, [card], card)
        if action == Action.DO_NOT_TRANSLATE:
            same = entries.Term(card.target_language, source.text, source.lemma, source.pos, origin=source.origin)
            return Pair(source, [same], self.new_sense, do_not_translate=True)
        proposals = list(self.proposals.values())
        targets = [
            _bank_term(choice.text, card.target_language, proposals, self.proposals.get(choice.proposed, card))
            for choice in self.choices
        ]
        return Pair(source, targets, self.new_sense)


def checked(text: str) -> str:
    text = clean(text)
    if not text:
        raise UserError(_("A term cannot be empty."))
    if len(text) > MAX_TERM_LENGTH:
        raise UserError(_("A term can have at most %(limit)d characters.") % {"limit": MAX_TERM_LENGTH})
    return text


def _bank_term(text: str, language: str, found: Sequence[FoundTerm], nearest: FoundTerm) -> entries.Term:
    """Counts and examples carry over only from a form of the same term; any other edit keeps the part of speech."""
    term = entries.Term(language, text, pos=nearest.pos, origin="review")
    same = next((row for row in found if clean(row.text) == text), None)
    if same:
        term.lemma = same.lemma
    else:
        key = term_key(text, language)
        same = next((row for row in found if row.key == key), None)
    if same:
        term.pos, term.gender, term.example = same.pos, same.gender, same.example
        term.frequency, term.corpus_idf, term.general_idf = same.frequency or None, same.corpus_idf, same.general_idf
    if not term.lemma:
        words = [token.text for token in tokenize(text, language) if is_word(token.text)]
        term.lemma = " ".join(lemma(word, language) for word in words)
    if term.general_idf is None:
        term.general_idf = general_idf(text, language)
    return term
