"""What a translator says about one card, and the decisions and bank terms that follow from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from aligner.errors import UserError
from aligner.terms import describe_terms
from aligner.text.lemmas import term_key
from aligner.text.matcher import Matcher
from aligner.text.normalize import clean, fold
from aligner.text.spellings import is_acronym
from termbank.banks.accepting import Pair
from termbank.banks.store import checked
from termbank.glossary import entries
from termbank.glossary.derived import GRAMMAR, derive
from termbank.glossary.entries import Derivation
from termbank.glossary.fields import clean_prose
from termbank.glossary.identity import same_spelling
from termbank.glossary.respelling import measure
from termbank.review.counting import count_in_corpora
from termbank.review.drafts import drafts_of
from termbank.review.examples import Texts, segments_from
from termbank.review.filled import entries_to_fill
from termbank.review.keys import key_of, search_key
from termbank.review.models import ACCEPTING, Action, Card, Decision, Draft, FoundTerm, Proposal
from termbank.wording import gettext as _

_SEARCHED = 12  # of a card's segments, for a target that was typed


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
    definition: str = ""
    segments: Mapping[int, Texts] | None = None  # each proposal's first, if they were loaded for many cards at once
    proposals: dict[str, Proposal] = field(init=False)

    def __post_init__(self) -> None:
        self.source = checked(self.source or self.card.text)
        self.definition = clean_prose(self.definition)
        choices = {checked(choice.text): choice.proposed for choice in self.choices}
        self.choices = [Choice(text, proposed) for text, proposed in choices.items()]
        self.proposals = {proposal.text: proposal for proposal in self.card.proposals.all()}

    def decisions(self, action: str) -> list[Decision]:
        """Unsaved, and still without their batch."""
        if action == Action.ACCEPT:
            if not self.card.target_language:
                raise UserError(_("This bank has one language. Keep the term, or add a language in its settings."))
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
            definition=self.definition if action in ACCEPTING else "",
            folded=search_key(self.source, choice.text),
            leads=leads,
            offered=[] if action == Action.UNTRANSLATED else list(self.offered),  # a later run may offer them again
            confidence=card.confidence if self.offered else 0,
            rank=proposal.rank if proposal else None,
            evidence=proposal.evidence | {"confidence": proposal.confidence} if proposal else {},
            card=card,
        )

    def pair(self, action: str) -> Pair:
        """The terms as the bank will hold them."""
        card = self.card
        if not card.fills or self.new_sense:
            return self._pair(action, self.source)
        if not (held := entries_to_fill([card]).get(card.pk)):
            raise UserError(
                _("The entry no longer has “%(term)s”. Restore it, or mark this card “Not a term”.")
                % {"term": card.text}
            )
        pair = self._pair(action, held[0].text if self.source == card.text else self.source)
        # An entry that is translated into another language only has the same word in this one.
        untranslated = pair.do_not_translate and all(
            term.language == held[0].language or same_spelling(term.text, held[0].text) for term in held
        )
        return replace(pair, fills=held[0].concept_id, do_not_translate=untranslated)

    def _pair(self, action: str, text: str) -> Pair:
        card = self.card
        source = _bank_term(text, card.source_language, [card], card)
        section = entries.Section(self.definition, self._definition_source() if self.definition else "")
        if action == Action.UNTRANSLATED:
            return Pair(source, [], self.new_sense, companion=self._companion(source, []), section=section)
        if action == Action.DO_NOT_TRANSLATE:
            same = entries.Term(card.target_language, source.text, origin=source.origin)
            derive(same, {"lemma": source.text, "pos": source.pos}, Derivation.GUESS)
            return Pair(source, [same] if same.language else [], self.new_sense, do_not_translate=True, section=section)
        proposals = list(self.proposals.values())
        targets = [_bank_term(choice.text, card.target_language, proposals, card) for choice in self.choices]
        if texts := self._segment_with(targets[0]):
            for term, text in zip((source, targets[0]), texts, strict=True):
                term.example, term.derived["example"] = text, Derivation.CORPUS.value
        return Pair(source, targets, self.new_sense, companion=self._companion(source, targets), section=section)

    def _definition_source(self) -> str:
        card = self.card
        draft = drafts_of([card])[Draft.Kind.DEFINITION].get(card.pk)
        if draft and self.definition == clean_prose(draft.text):
            return _("Drafted by the language model %(model)s") % {"model": draft.model}
        return card.definition_source if self.definition == clean_prose(card.definition) else ""

    def _is_as_found(self) -> bool:
        """The source is the card's term, perhaps in another form or spelling."""
        card = self.card
        return fold(self.source) == fold(card.text) or key_of(self.source, card.source_language) == card.key

    def _companion(self, source: entries.Term, targets: Sequence[entries.Term]) -> entries.Term | None:
        """The card's acronym or full form. It, the source and any target that is an acronym get their types."""
        card = self.card
        text = clean(card.acronym or card.full_form)
        if not 0 < len(text) <= entries.MAX_TERM_LENGTH or not self._is_as_found():
            return None
        companion = entries.Term(card.source_language, text, origin=source.origin)
        measure(companion)
        short, full = (companion, source) if card.acronym else (source, companion)
        derive(full, {"type": "full-form"}, Derivation.CORPUS)
        for term in (short, *(target for target in targets if is_acronym(target.text))):
            derive(term, {"type": "acronym"}, Derivation.CORPUS)
        return companion

    def _segment_with(self, target: entries.Term) -> Texts | None:
        """A segment of parallel text that shows both the source and this target."""
        card, proposal = self.card, self.proposals.get(target.text)
        if proposal and self._is_as_found():  # the aligner has listed those
            ids = proposal.segments[:1]
            segments = segments_from(card.source_language, ids) if self.segments is None else self.segments
            return next((segments[pk] for pk in ids if pk in segments and all(segments[pk])), None)
        ids = [*card.segments, *(pk for one in self.proposals.values() for pk in one.segments)]
        segments = segments_from(card.source_language, list(dict.fromkeys(ids))[:_SEARCHED])
        sources, targets = Matcher([self.source], card.source_language), Matcher([target.text], target.language)
        found = (segments[pk] for pk in ids if pk in segments)
        return next((texts for texts in found if targets.find(texts.target) and sources.find(texts.source)), None)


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
