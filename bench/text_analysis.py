"""The time to analyse one side of a corpus and find its terms, as the corpus grows; and the matcher's.

python bench/text_analysis.py CORPUS.tsv [LANGUAGE]
"""

import random
import sys
import time
from pathlib import Path

from wordfreq import top_n_list

from aligner.encoder import Encoder
from aligner.records import Side
from aligner.terms import extract_terms
from aligner.text.corpus import analyze
from aligner.text.matcher import Matcher


def main(corpus: str, language: str = "en") -> None:
    texts = [line.split("\t")[0] for line in Path(corpus).read_text(encoding="utf-8").splitlines()]
    encoder = Encoder()
    encoder.load()
    for copies in (1, 10):
        started = time.perf_counter()
        text = analyze(Side(language, texts * copies), encoder)
        analyzed = time.perf_counter()
        terms = extract_terms(text, encoder, learnable=False)
        print(
            f"{len(text.texts):,} segments: analysed in {analyzed - started:.1f} s, "
            f"{len(terms):,} terms in {time.perf_counter() - analyzed:.1f} s (must grow no faster than the corpus)"
        )
    words, pick = top_n_list(language, 30_000)[300:], random.Random(0)
    for size in (1000, 100_000):
        started = time.perf_counter()
        matcher = Matcher([" ".join(pick.sample(words, 1 + n % 3)) for n in range(size)], language)
        built = time.perf_counter()
        matches = sum(len(matcher.find(text)) for text in texts[:10_000])
        print(
            f"{size:,} terms: matcher built in {built - started:.1f} s, "
            f"{matches:,} matches in 10,000 segments in {time.perf_counter() - built:.1f} s (must be one pass)"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
