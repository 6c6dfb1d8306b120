"""Sentence alignment on a parallel corpus with a tenth of its sentences dropped or joined.

    python bench/sentence_alignment.py [CORPUS.tsv] [--pairs 500]

A link counts only if it has exactly the right sentences on both sides. `--pairs 0` takes the whole corpus.
"""

import argparse
import random
import time
import tracemalloc
from pathlib import Path

import numpy as np

from aligner.encoder import Encoder
from aligner.sentence_alignment import align_sentences
from aligner.sentence_alignment.sentences import align_vectors
from aligner.sentence_alignment.surface import align_by_surface

CORPUS = Path(__file__).resolve().parents[2] / "shared/gold/parallel/covid-fr-ar/corpus.tsv"


def damaged(pairs: list[list[str]], seed: int) -> tuple[list[str], list[str], set[tuple[range, range]]]:
    """One side or the other loses a sentence, or has it joined to the next."""
    chance = random.Random(seed)
    sides: tuple[list[str], list[str]] = ([], [])
    gold, at = set(), 0
    while at < len(pairs):
        draw, side = chance.random(), chance.randrange(2)
        taken = pairs[at : at + 1 + (0.05 <= draw < 0.1)]
        parts = [[pair[0] for pair in taken], [pair[1] for pair in taken]]
        if draw < 0.1:
            parts[side] = [] if draw < 0.05 else [" ".join(parts[side])]
        first, second = (range(len(held), len(held) + len(new)) for held, new in zip(sides, parts, strict=True))
        if first and second:
            gold.add((first, second))
        for held, new in zip(sides, parts, strict=True):
            held += new
        at += len(taken)
    return *sides, gold


def f1(links: list[tuple[range, range]], gold: set[tuple[range, range]]) -> float:
    found = {link for link in links if all(link)}
    return 200 * len(found & gold) / (len(found) + len(gold))


def peak_megabytes(length: int) -> float:
    vectors = np.random.default_rng(0).standard_normal((length, 768), np.float32)
    tracemalloc.start()
    align_vectors(vectors, vectors, np.full(length, 100.0), np.full(length, 100.0))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", default=CORPUS)
    parser.add_argument("--pairs", type=int, default=500, help="take this many, from the middle")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--surface", action="store_true", help="without the encoder, as a check aligns")
    args = parser.parse_args()
    pairs = [line.split("\t") for line in args.corpus.read_text(encoding="utf-8").rstrip("\n").split("\n")]
    if args.pairs:
        pairs = pairs[max(len(pairs) - args.pairs, 0) // 2 :][: args.pairs]
    source, target, gold = damaged(pairs, args.seed)
    started = time.perf_counter()
    links = align_by_surface(source, target) if args.surface else align_sentences(source, target, Encoder())
    print(f"{len(pairs):,} pairs in {time.perf_counter() - started:.0f} s: F1 {f1(links, gold):.1f} (must 95, goal 99)")
    print("Memory: " + ", ".join(f"{peak_megabytes(n):.0f} MB for {n:,} sentences" for n in (1000, 4000)), "(linear)")


if __name__ == "__main__":
    main()
