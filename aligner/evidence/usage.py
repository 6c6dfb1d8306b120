"""How two comparable texts use a pair's terms: as often as each other, as wholes, and in their own language."""

from collections.abc import Sequence

import numpy as np

from aligner.evidence.pairs import Evidence, Pairs, group_max
from aligner.evidence.phrases import Phrases
from aligner.text.corpus import AnalyzedText
from aligner.text.lexicon import zipf
from aligner.text.tags import CONTENT


class Usage:
    def __init__(self, text: AnalyzedText, spans: Sequence[np.ndarray], phrases: Phrases, other_language: str) -> None:
        counts = np.array([len(each) for each in spans])
        self.frequency = np.log(counts + 1)
        self.share = self.frequency - np.log(len(text.form) + 1)
        self.words = phrases.lengths
        owners, (first, last) = np.repeat(np.arange(len(spans)), counts), np.concatenate(spans).T
        self.bound = np.zeros(len(spans))
        for neighbours in ((first - 1).clip(0), last.clip(0, len(text.form) - 1)):
            content = np.isin(text.tag[neighbours], CONTENT)
            keys, times = np.unique(Pairs(owners, text.lemma[neighbours])[content].keys, return_counts=True)
            most = group_max(Pairs.from_keys(keys).source, times, len(spans))
            self.bound = np.maximum(self.bound, most / (counts + 1))
        foreign = np.array(
            [zipf(word, other_language) - max(zipf(word, phrases.language), 2) for word in phrases.words]
        )
        self.foreign = group_max(phrases.owners, foreign.clip(0, 1.5)[phrases.members])


def usage_evidence(source: Usage, target: Usage, pairs: Pairs) -> Evidence:
    rarer = source.share[pairs.source] - target.share[pairs.target]
    return {
        "target_frequency": target.frequency[pairs.target],
        "frequency_gap": np.abs(rarer),
        "target_rarer": rarer.clip(0),
        "target_shorter": target.words[pairs.target] < source.words[pairs.source],
        "target_bound": target.bound[pairs.target],
        "target_foreign": target.foreign[pairs.target],
    }
