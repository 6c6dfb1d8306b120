"""From weighed pairs to cards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from aligner.arithmetic import sigmoid
from aligner.evidence.pairs import Evidence, Pairs, group_ranks
from aligner.ranking.reasons import reasons
from aligner.records import Card, Proposal, Term

# What a proposal keeps: enough to give its reasons, and for decisions to reweigh it.
KEPT_SIGNALS = (
    *("known", "absent", "meaning", "words", "word_gap", "target_free", "contexts", "linked", "sentences", "dice"),
    *("spelling_source", "spelling_target", "best_spelling", "alike_source", "alike_target"),
    *("lexicon_source", "lexicon_target", "other_category", "untranslated"),
)
SPARE = 3  # beyond `top`, since decisions may reject or reorder some


@dataclass
class Shortlist:
    sources: Sequence[Term]
    targets: Sequence[Term]
    pairs: Pairs
    evidence: Evidence
    vectors: Sequence[np.ndarray] = ()  # the sources' meanings, and the targets'

    def cards(self, odds: np.ndarray, top: int, segments: Callable[[int], list[int]] = lambda _: []) -> list[Card]:
        """A card for each source. `odds` are log odds that a pair is right; `segments` takes a pair's place."""
        order = np.lexsort((-odds, self.pairs.source))
        order = order[group_ranks(self.pairs.source, odds)[order] < top]
        kept = {name: self.evidence[name] for name in KEPT_SIGNALS if name in self.evidence} | {"odds": odds}
        rows = np.column_stack([values[order] for values in kept.values()]).astype(np.float64).round(3).tolist()
        cards = [Card(source, []) for source in self.sources]
        pairs = self.pairs[order]
        columns = order, pairs.source, pairs.target, sigmoid(odds[order])
        for place, source, target, chance, row in zip(*(column.tolist() for column in columns), rows, strict=True):
            card, term = cards[source], self.targets[target]
            evidence = {name: value for name, value in zip(kept, row, strict=True) if value or name == "odds"}
            confidence = chance * card.source.termhood
            card.proposals.append(
                Proposal(term, confidence, reasons(card.source, term, evidence), evidence, segments(place))
            )
        return cards
