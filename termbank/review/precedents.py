"""What the team has already said about a source term, in review or in the bank."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from aligner.text.normalize import clean, fold
from termbank.banks.keys import folded
from termbank.banks.models import Term
from termbank.glossary.identity import same_spelling
from termbank.glossary.status import best_first, is_usable, names_concept
from termbank.review.keys import key_of
from termbank.review.learning import standing_decisions
from termbank.review.models import Action, Proposal
from termbank.review.queue import Queue
from termbank.review.remarks import Code, Remark, remark

WORTH_ANOTHER_LOOK = 0.5  # the confidence at which a new target brings a settled term back
_IN_BANK = "in-bank"
_RELATIVES: dict[str, Code] = {
    _IN_BANK: Code.RELATIVE_IN_BANK,
    Action.DO_NOT_TRANSLATE: Code.RELATIVE_UNTRANSLATED,
    Action.ACCEPT: Code.RELATIVE_ACCEPTED,
    Action.NOT_A_TERM: Code.RELATIVE_NOT_A_TERM,
    Action.WRONG_TRANSLATION: Code.RELATIVE_WRONG,
}


@dataclass
class Precedent:
    """One decision, or one entry that holds the term."""

    text: str
    verdict: str  # an action, `_IN_BANK`, or blank where the entry forbids the term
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
    """Those of a whole queue, or only those that may bear on the term that it is `about`."""

    def __init__(self, queue: Queue, about: str = "") -> None:
        self.queue = queue
        self._by_fold: defaultdict[str, list[Precedent]] = defaultdict(list)
        self._by_key: defaultdict[str, list[Precedent]] = defaultdict(list)
        for key, precedent in (*_entries(queue, about), *_decisions(queue, about)):
            self._by_fold[fold(precedent.text)].append(precedent)
            self._by_key[key].append(precedent)

    def settled(self, text: str) -> Settled | None:
        own = [each for each in self._by_fold.get(fold(text), ()) if each.verdict and each.is_about(text)]
        return Settled(own, self.queue.target) if own else None

    def remark_on(self, text: str, key: str) -> Remark:
        """What is worth knowing about a term that is not settled: a ban, or the fate of a relative."""
        near = [*self._by_fold.get(fold(text), ()), *self._by_key.get(key, ())]
        if any(not each.verdict and each.is_about(text) for each in near):
            return remark(Code.FORBIDDEN)
        relative = next((each for each in near if each.verdict and not each.is_about(text)), None)
        return remark(_RELATIVES[relative.verdict], relative.text, relative.targets[:3]) if relative else {}


def _entries(queue: Queue, about: str) -> Iterator[tuple[str, Precedent]]:
    terms = Term.objects.filter(bank=queue.bank)
    if about:  # one index at a time: asked for either, SQLite reads the whole bank
        near = terms.filter(key=key_of(about, queue.source)), terms.filter(folded=folded(about))
        terms = Term.objects.filter(concept__in={pk for some in near for pk in some.values_list("concept", flat=True)})
    sources, targets = (terms.in_language(language).order_by("pk") for language in (queue.source, queue.target))
    translations = defaultdict(list)
    rows: Iterable[Any] = targets.values_list("concept_id", "text", "status", named=True)
    for target in best_first(rows):
        translations[target.concept_id].append(target)
    columns = "concept_id", "text", "key", "status", "case_sensitive", "concept__do_not_translate"
    rows = sources.values_list(*columns, named=True)
    for source in rows:
        held = translations[source.concept_id]
        usable = [target.text for target in held if is_usable(target)]
        if not names_concept(source):
            yield source.key, Precedent(source.text, "", [], case_sensitive=source.case_sensitive)
        elif usable or source.concept__do_not_translate:
            verdict = Action.DO_NOT_TRANSLATE if source.concept__do_not_translate else _IN_BANK
            banned = [target.text for target in held if not is_usable(target)]
            yield source.key, Precedent(source.text, verdict, usable, banned, source.case_sensitive)


def _decisions(queue: Queue, about: str) -> Iterator[tuple[str, Precedent]]:
    decisions = standing_decisions(queue.bank, queue.source, queue.target).order_by("-pk")
    if about:
        cards = queue.cards().filter(key=key_of(about, queue.source))
        decisions = decisions.filter(card__in=list(cards.values_list("pk", flat=True)))
    columns = "proposed_source", "source", "verdict", "target", "offered"
    for proposed, source, verdict, target, offered in decisions.values_list(*columns):
        for text in dict.fromkeys((source, proposed)):
            yield key_of(text, queue.source), Precedent(text, verdict, [target], offered)
