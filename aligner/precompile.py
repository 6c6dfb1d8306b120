"""Compile the hot loops at install time, as Python does its bytecode, so that a first run need not wait for them."""

import numpy as np

from aligner.evidence.composition import Cells
from aligner.evidence.links import word_links
from aligner.evidence.pairs import Pairs
from aligner.evidence.phrases import Phrases
from aligner.evidence.projection import Projection
from aligner.evidence.search import products, sparse_nearest, sparse_products
from aligner.evidence.spelling import Spelling
from aligner.lessons.fitting import Fitting
from aligner.proposers.sources import given
from aligner.records import Side
from aligner.terms import candidates
from aligner.text.corpus import analyze


def main() -> None:
    text, phrases, pair = analyze(Side("en", ["a pump"]), None), Phrases(["pump"], "en"), Pairs.of([(0, 0)])
    Projection(word_links(text, text), text, text, candidates(text)).land(*given(["pump"], text).flat())
    Spelling(phrases.words, phrases.words).scores(pair)
    Cells(phrases, phrases, pair).coverage("", np.ones(1))
    sparse_nearest(phrases.bags, phrases.bags, 1)
    sparse_products(phrases.bags, phrases.bags, pair)
    products(np.ones((1, 1), np.float32), np.ones((1, 1), np.float32), pair)
    Fitting([["pump", "pumps"]] * 2, [np.eye(2, dtype=np.float32)] * 2, np.arange(2)).teach(
        np.arange(2), lambda _: None
    )


if __name__ == "__main__":
    main()
