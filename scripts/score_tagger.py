"""The share of content words tagged right, from raw text, on each treebank's held-out sentences.

python scripts/score_tagger.py TREEBANKS [--encoder NAME|none] [--among-all]
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from treebanks import HELD_OUT, overlaps, read_treebanks

from aligner.encoder import Encoder
from aligner.records import Side
from aligner.text.corpus import analyze
from aligner.text.tags import Tag

SCORED = (Tag.NOUN, Tag.PROPN, Tag.ADJ, Tag.VERB, Tag.ADV)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path)
    parser.add_argument("--encoder")
    parser.add_argument("--languages", nargs="+", default=["fr", "ar", "en", "ru", "de", "lv"])
    parser.add_argument("--among-all", action="store_true", help="tag the whole treebank, too long to be read in full")
    args = parser.parse_args()
    encoder = None if args.encoder == "none" else Encoder(args.encoder)
    treebanks = read_treebanks(args.treebanks)
    for language in args.languages:
        sentences = treebanks[language] if args.among_all else treebanks[language][-HELD_OUT:]
        text = analyze(Side(language, [sentence.text for sentence in sentences]), encoder)
        outcomes: Counter[tuple[Tag, Tag]] = Counter()
        for number in range(len(sentences) - HELD_OUT, len(sentences)):
            tokens = np.arange(*text.bounds[number : number + 2])
            given = text.tag[tokens[overlaps(sentences[number], text, tokens).argmax(1)]]
            pairs = zip(sentences[number].words, given, strict=True)
            outcomes.update((word.labels[0], Tag(tag)) for word, tag in pairs if word.labels[0] in SCORED)
        right = sum(outcomes.pop((tag, tag), 0) for tag in SCORED)
        errors = ", ".join(f"{gold.name} as {tag.name} {times}" for (gold, tag), times in outcomes.most_common(5))
        print(f"{language}\t{right / (right + outcomes.total()):.1%} of {right + outcomes.total()}\t{errors}")


if __name__ == "__main__":
    main()
