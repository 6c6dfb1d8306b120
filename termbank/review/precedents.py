"""What the team has already said about a source term, in review or in the bank."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from aligner.text.normalize import clean, fold
from termbank.banks.models import Term
from termbank.glossary.identity import same_spelling
from termbank.glossary.status import is_usable, names_concept
from termbank.review.keys import key_of
from termbank.review.learning import standing_decisions
from termbank.review.models import Action, DecisionQuerySet, Proposal
from termbank.review.queue import Queue
from termbank.review.remarks import Code, Remark, remark

WORTH_ANOTHER_LOOK = 0.5  # the confidence at which a new target brings a settled term back
_IN_BANK = "in-bank"
_REJECTIONS: dict[str, Code] = {
    Action.NOT_A_TERM: Code.RELATIVE_NOT_A_TERM,
    Action.WRONG_TRANSLATION: Code.RELATIVE_WRONG,
}


@dataclass
class Precedent:
    """One decision, or one entry that holds the term."""

    text: str
    verdict: str  # an action, or `_IN_BANK`
    targets: list[str]
    seen: list[str] = field(default_factory=list)  # the other targets that were shown, or that the entry bans
    case_sensitive: bool = False

    def is_about(self, text: str) -> bool:
        return clean(text) == clean(self.text) if self.case_sensitive else same_spelling(text, self.text)


@dataclass
class Settled:
    """The precedents of the very term."""

    precedents: list[Precedent]
    target_language: str

    def _has(self, *verdicts: str) -> bool:
        return any(precedent.verdict in verdicts for precedent in self.precedents)

    @property
    def closed(self) -> bool:
        return self._has(Action.NOT_A_TERM, Action.DO_NOT_TRANSLATE)

    @property
    def remark(self) -> Remark:
        return remark(Code.IN_BANK if self._has(_IN_BANK) else Code.REVIEWED)

    @cached_property
    def _taken(self) -> set[str]:
        taken = (each for each in self.precedents if each.verdict != Action.WRONG_TRANSLATION)
        return {key_of(text, self.target_language) for each in taken for text in each.targets}

    def is_reopened_by(self, proposals: Iterable[Proposal]) -> bool:
        return not self.closed and any(
            row.confidence >= WORTH_ANOTHER_LOOK and self._is_new(row.text) for row in proposals
        )

    def _is_new(self, target: str) -> bool:
        """Nobody has seen it, and it is not merely another form of a translation that the term has."""
        seen = (text for each in self.precedents for text in (*each.targets, *each.seen))
        is_seen = any(same_spelling(target, text) for text in seen)
        return not is_seen and key_of(target, self.target_language) not in self._taken

    def is_wrong(self, target: str) -> bool:
        wrong = (each for each in self.precedents if each.verdict == Action.WRONG_TRANSLATION)
        return any(same_spelling(target, text) for each in wrong for text in each.targets)


class Precedents:
    """Those of a whole queue."""

    def __init__(self, queue: Queue) -> None:
        self.language = queue.target
        self.rejections = Rejections(queue.source, decided := list(_decided(_standing(queue))))
        self._by_fold: defaultdict[str, list[Precedent]] = defaultdict(list)
        for precedent in (*_entries(queue), *decided):
            self._by_fold[fold(precedent.text)].append(precedent)

    def settled(self, text: str) -> Settled | None:
        own = [each for each in self._by_fold.get(fold(text), ()) if each.is_about(text)]
        return Settled(own, self.language) if own else None


class Rejections:
    """They leave no trace in the bank, so the card of a related term has to tell of them."""

    def __init__(self, language: str, decided: Iterable[Precedent]) -> None:
        self._near: defaultdict[str, list[Precedent]] = defaultdict(list)
        for precedent in decided:
            if precedent.verdict in _REJECTIONS:
                for name in {fold(precedent.text), key_of(precedent.text, language)}:
                    self._near[name].append(precedent)

    @classmethod
    def of_cards(cls, queue: Queue, ids: list[int]) -> "Rejections":
        return cls(queue.source, _decided(_standing(queue).filter(card__in=ids)))

    def remark_on(self, text: str, key: str) -> Remark:
        near = (*self._near.get(fold(text), ()), *self._near.get(key, ()))
        relative = next((each for each in near if not each.is_about(text)), None)
        return remark(_REJECTIONS[relative.verdict], relative.text) if relative else {}


def _entries(queue: Queue) -> Iterator[Precedent]:
    sources, targets = map(Term.objects.filter(bank=queue.bank).in_language, (queue.source, queue.target))
    translations = defaultdict(list)
    rows: Iterable[Any] = targets.values_list("concept_id", "text", "status", named=True)
    for target in rows:
        translations[target.concept_id].append(target)
    columns = "concept_id", "text", "status", "case_sensitive", "concept__do_not_translate"
    source_rows: Iterable[Any] = sources.values_list(*columns, named=True)
    for source in source_rows:
        held = translations[source.concept_id]
        usable = [target.text for target in held if is_usable(target)]
        if names_concept(source) and (usable or source.concept__do_not_translate or not queue.target):
            verdict = Action.DO_NOT_TRANSLATE if source.concept__do_not_translate else _IN_BANK
            banned = [target.text for target in held if not is_usable(target)]
            yield Precedent(source.text, verdict, usable, banned, source.case_sensitive)


def _standing(queue: Queue) -> DecisionQuerySet:
    return standing_decisions(queue.bank, queue.source, queue.target)


def _decided(decisions: DecisionQuerySet) -> Iterator[Precedent]:
    """Newest first. A decision counts for the term as it was proposed, and as it was corrected."""
    columns = "proposed_source", "source", "verdict", "target", "offered"
    for proposed, source, verdict, target, offered in decisions.order_by("-pk").values_list(*columns):
        for text in dict.fromkeys((source, proposed)):
            yield Precedent(text, verdict, [target], offered)
