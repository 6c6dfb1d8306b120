"""Match two pools of terms: shortlist, weigh, then learn from the believed pairs and weigh again."""

from collections.abc import Callable, Sequence

import numpy as np

from aligner.arithmetic import logit, sigmoid
from aligner.encoder import Encoder
from aligner.evidence.comparison import Comparison
from aligner.evidence.competition import free_odds
from aligner.evidence.composition import composed_shortlist
from aligner.evidence.kinship import Kinship
from aligner.evidence.meaning import Meaning
from aligner.evidence.pairs import Evidence, Pairs, group_max, group_ranks, lead
from aligner.evidence.phrases import readable
from aligner.lessons.lesson import NO_SEEDS, Seeds
from aligner.lessons.sample import near
from aligner.messages import say
from aligner.monitor import SILENT, Monitor
from aligner.ranking.model import Model, shipped
from aligner.records import Term

ROUNDS = 3
BY_MEANING = 24
BY_WORDS = 8
BY_KINSHIP = 4
KEPT = 12
MOST_TEACHING = 3000
SETTLED = 15.0  # the log odds of a pair that a person accepted

Models = Callable[[str], Model]


class Pool:
    """Holds the current shortlist with its evidence. Terms are distinct, and pairs given, in readable form.

    Any seed settles its own pair. Those of the terms' subject also teach as the run's own sure pairs do; many others
    would drown these, so they teach only through their lesson.
    """

    def __init__(
        self,
        sources: Sequence[Term],
        targets: Sequence[Term],
        languages: tuple[str, str],
        encoder: Encoder,
        monitor: Monitor = SILENT,
        seeds: Seeds = NO_SEEDS,
        refused: Sequence[tuple[str, str]] = (),
    ) -> None:
        self.sizes = len(sources), len(targets)
        texts = [
            [readable(term.text, code) for term in terms]
            for terms, code in zip((sources, targets), languages, strict=True)
        ]
        self.known, self.refused = Pairs.named(seeds.all, *texts), Pairs.named(refused, *texts)
        self.judged = Pairs.named([*seeds.accepted, *refused], *texts)
        sides = [set(map(str.lower, side)) for side in texts]
        nearby = (pair for glossary in seeds.glossaries for pair in near(glossary, *texts))
        teaching = [(s, t) for s, t in dict.fromkeys(nearby) if s.lower() not in sides[0] or t.lower() not in sides[1]]
        self.comparison = Comparison(
            sources, targets, languages, encoder, monitor, teaching[:MOST_TEACHING], seeds.lesson
        )
        self.taught = self.comparison.taught
        self.source, self.target, self.seeds = self.comparison.source, self.comparison.target, self.comparison.seeds
        monitor.progress(say("Shortlisting translations"))
        self.meaning = Meaning(*self.comparison.vectors, self.sizes, BY_MEANING)
        self.hints = Pairs.of([])  # pairs that other evidence wants weighed
        self.kinship = Kinship(self.source, self.target)
        self.look_alikes = self.comparison.spelling.look_alikes()
        self._shortlist(self.meaning.shortlist, *([self.taught.meaning.shortlist] if self.taught else []))
        self.evidence = self.meaning.evidence(self.pairs) | self.comparison.evidence(self.pairs)

    def _shortlist(self, *parts: Pairs) -> None:
        bags = self.source.bags[: self.sizes[0]], self.target.bags[: self.sizes[1]]
        composed = composed_shortlist(*bags, self.comparison.word_translations(self.look_alikes), BY_WORDS)
        pairs = Pairs.union(*parts, composed, self.known, self.refused, self.hints)
        self.pairs = pairs[(pairs.source < self.sizes[0]) & (pairs.target < self.sizes[1])]

    def _settled(self, odds: np.ndarray) -> np.ndarray:
        return np.select([self.pairs.among(self.refused), self.pairs.among(self.known)], [-SETTLED, SETTLED], odds)

    def standing(self, scores: np.ndarray) -> Evidence:
        """What competition makes of each pair's own score."""
        pairs = self.pairs
        source_free, target_free = free_odds(pairs, self._settled(scores))
        if (judged := pairs.among(self.judged)).any():
            # A verdict is later held against its pair's odds, so those must not gain by the verdicts on its rivals.
            source_free, target_free = np.where(judged, free_odds(pairs, scores), (source_free, target_free))
        matched = scores + source_free + target_free
        belief = sigmoid(self._settled(matched))
        # How many terms have a partner is read from the run itself.
        source_share, target_share = (
            (np.square(group_max(side, belief)).sum() + 1) / (size + 2)
            for side, size in zip((pairs.source, pairs.target), self.sizes, strict=True)
        )
        return {
            "score": scores.clip(-10, 12),
            "matched": matched.clip(-10, 8),
            "target_free": target_free.clip(-10),
            "source_lead": lead(pairs.source, scores, -10).clip(-8, 8),
            "target_lead": lead(pairs.target, scores, -10).clip(-8, 8),
            "source_share": np.full(len(pairs), logit(source_share)),
            "target_share": np.full(len(pairs), logit(target_share)),
        }

    def weigh(self, stage: str, models: Models = shipped) -> tuple[Evidence, np.ndarray]:
        """Each pair's standing, and the log odds that it is right, leaving aside any verdict on the pair itself."""
        standing = self.standing(self.scored(f"pair-{stage}", self.evidence, models))
        return standing, self.scored(f"pool-{stage}", self.evidence | standing, models)

    def scored(self, name: str, evidence: Evidence, models: Models) -> np.ndarray:
        """A lesson only corrects the scores, as far as it is trusted. So one that knows little changes little."""
        scores = models(name)(evidence)
        if not self.taught:
            return scores
        return scores + self.taught.trust * models(f"taught-{name}")(evidence | {"untaught": scores})

    def learn(self, standing: Evidence, odds: np.ndarray) -> None:
        pairs, belief = self.pairs, sigmoid(self._settled(odds))
        believed = Pairs.joined(pairs[belief > 0.05], self.seeds)
        weights = np.concatenate([belief[belief > 0.05], np.ones(len(self.seeds))])
        self.comparison.learn(believed, weights)
        matrix = believed.matrix(weights, (len(self.source), len(self.target)))
        promise = odds + standing["score"]
        kept = (group_ranks(pairs.source, promise) < KEPT) | (group_ranks(pairs.target, promise) < 2)
        self._shortlist(pairs[kept], self.kinship.shortlist(matrix, BY_KINSHIP))
        self.evidence = {
            **self.meaning.evidence(self.pairs),
            **self.comparison.evidence(self.pairs),
            **self.kinship.evidence(self.pairs, matrix),
            "adapted_meaning": self.meaning.adapted(believed[weights > 0.5], self.pairs),
        }
        if self.taught:
            self.evidence["taught_adapted_meaning"] = self.taught.meaning.adapted(believed[weights > 0.5], self.pairs)

    def match(self, monitor: Monitor = SILENT, rounds: int = ROUNDS) -> tuple[Evidence, np.ndarray]:
        result = self.weigh("first")
        for done in range(rounds):
            monitor.progress(say("Weighing the evidence"), done / rounds)
            self.learn(*result)
            result = self.weigh("later")
        return result
