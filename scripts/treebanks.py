"""Universal Dependencies treebanks, with their labels carried over to Termbank's own tokens."""

import gzip
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from aligner.text.stream import TokenStream
from aligner.text.tags import Case, Gender, Number, Tag

HELD_OUT = 200  # each treebank's last sentences, which no fit sees
UNLABELLED = -100
_MERGED_TAGS = {"SYM": "PUNCT", "INTJ": "X"}


@dataclass
class GoldWord:
    start: int
    end: int
    lemma: str
    labels: list[int]  # tag, gender, number and case


@dataclass
class Sentence:
    text: str
    words: list[GoldWord]


def read_treebanks(folder: Path) -> dict[str, list[Sentence]]:
    """Files named like `fr_pud.conllu.gz`, by language."""
    return {
        path.name.partition("_")[0]: [
            _sentence(block) for block in gzip.decompress(path.read_bytes()).decode().strip().split("\n\n")
        ]
        for path in sorted(folder.glob("*.conllu.gz"))
    }


def _sentence(block: str) -> Sentence:
    lines = block.split("\n")
    text = next(line.removeprefix("# text = ") for line in lines if line.startswith("# text = "))
    words, position, fused_until, span = [], 0, 0, (0, 0)
    for number, form, lemma, tag, _, features, *_ in (line.split("\t") for line in lines if not line.startswith("#")):
        if "." in number:
            continue
        if "-" in number or int(number) > fused_until:
            found = text.find(form, position, position + len(form) + 12)
            span = (found, found + len(form)) if found >= 0 else (position, position)
            position = span[1]
        if "-" in number:
            fused_until = int(number.partition("-")[2])
            continue
        values = dict(feature.upper().split("=") for feature in features.split("|") if "=" in feature)
        labels = [Tag[_MERGED_TAGS.get(tag, tag)]] + [
            kind.__members__.get(values.get(kind.__name__.upper(), ""), UNLABELLED) for kind in (Gender, Number, Case)
        ]
        words.append(GoldWord(*span, lemma, labels))
    return Sentence(text, words)


def token_labels(sentences: list[Sentence], stream: TokenStream) -> np.ndarray:
    """For each token, the labels of the word that covers most of it."""
    labels = np.full((len(stream.form), 4), UNLABELLED)
    for number, sentence in enumerate(sentences):
        tokens = np.arange(*stream.bounds[number : number + 2])
        overlap = overlaps(sentence, stream, tokens)
        found = overlap.max(0) > 0
        labels[tokens[found]] = np.array([word.labels for word in sentence.words])[overlap.argmax(0)[found]]
    return labels


def overlaps(sentence: Sentence, stream: TokenStream, tokens: np.ndarray) -> np.ndarray:
    """The characters that each word (a row) shares with each token (a column)."""
    starts, ends = np.array([(word.start, word.end) for word in sentence.words]).T[:, :, None]
    return np.minimum(ends, stream.end[tokens]) - np.maximum(starts, stream.start[tokens])
