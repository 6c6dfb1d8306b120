"""Terms that look alike have translations that look alike: `lexique` is to `معجم` as `lexical` is to `معجمي`."""

import numpy as np
from scipy import sparse

from aligner.evidence.pairs import Evidence, Pairs
from aligner.evidence.phrases import Phrases
from aligner.evidence.search import sparse_nearest, sparse_products, unit_rows
from aligner.evidence.spelling import spelled

RELATIVES = 12
COMMON_PIECE = 500  # a piece in more terms than this marks no family


def relatives(phrases: Phrases) -> sparse.csr_array:
    """For each term, the other terms of its language that share most of its letter sequences."""
    numbers: dict[str, int] = {}
    rows = [
        (row, numbers.setdefault(padded[start : start + size], len(numbers)))
        for row, padded in enumerate(f"<{spelled(word)}>" for word in phrases.words)
        for size in (3, 4)
        for start in range(len(padded) - size + 1)
    ]
    pieces = Pairs.of(rows).matrix(np.ones(len(rows)), (len(phrases.words), len(numbers)))
    held = phrases.bags.sign() @ pieces
    counts = np.bincount(held.indices, minlength=len(numbers))
    weighted = unit_rows(held @ sparse.diags_array(np.log((len(phrases) + 1) / (counts + 0.5))))
    telling = weighted @ sparse.diags_array((counts <= COMMON_PIECE).astype(np.float32))
    telling.eliminate_zeros()
    found = sparse_nearest(telling, telling, RELATIVES + 1)[0]
    found = found[found.source != found.target]
    return found.matrix(sparse_products(weighted, weighted, found), (len(phrases), len(phrases)))


class Kinship:
    def __init__(self, source: Phrases, target: Phrases) -> None:
        self.source, self.target = relatives(source), relatives(target)

    def shortlist(self, belief: sparse.csr_array, count: int) -> Pairs:
        return sparse_nearest(self.source @ belief, self.target, count)[0]

    def evidence(self, pairs: Pairs, belief: sparse.csr_array) -> Evidence:
        vouched = sparse_products(self.source @ belief, self.target, pairs)
        source_mass = self.source.power(2) @ belief.sum(axis=1)
        target_mass = self.target.power(2) @ belief.sum(axis=0)
        expected = np.sqrt((source_mass[pairs.source] + 0.05) * (target_mass[pairs.target] + 0.05))
        return {"kinship": np.sqrt(vouched), "kinship_share": np.sqrt(vouched / expected), "kin": np.sqrt(expected)}
