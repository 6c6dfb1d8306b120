"""Universal Dependencies treebanks, with their labels carried over to Termbank's own tokens."""

import gzip
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from aligner.text.stream import TokenStream
from aligner.text.tags import Case, Gender, Number, Tag

HELD_OUT = 200  # each language's last sentences, which no fit sees
UNLABELLED = -100
_MERGED_TAGS = {"SYM": "PUNCT", "INTJ": "X"}
_KOREAN_NOUN = re.compile(r"NN[GPB]?|XPN|XSN|XR|S[LNH]")


@dataclass
class GoldWord:
    start: int
    end: int
    form: str
    lemma: str
    tag: Tag
    features: dict[str, str]
    head: int  # a place in the sentence, or -1
    relation: str

    @property
    def labels(self) -> list[int]:
        """Tag, gender, number and case."""
        values = ((kind, self.features.get(kind.__name__, "").upper()) for kind in (Gender, Number, Case))
        values = ((kind, "MASC" if value == "COM" else value) for kind, value in values)
        return [self.tag, *(kind.__members__.get(value, UNLABELLED) for kind, value in values)]


@dataclass
class Sentence:
    text: str
    words: list[GoldWord]


def read_treebanks(folder: Path, languages: list[str] | None = None) -> dict[str, list[Sentence]]:
    """Files named like `fr_pud.conllu.gz`, by language."""
    treebanks: dict[str, list[Sentence]] = {}
    for path in sorted(folder.glob("*.conllu.gz")):
        language = path.name.partition("_")[0]
        if not languages or language in languages:
            blocks = gzip.decompress(path.read_bytes()).decode().strip().split("\n\n")
            treebanks.setdefault(language, []).extend(map(_sentence, blocks))
    return treebanks


def _sentence(block: str) -> Sentence:
    lines = block.split("\n")
    text = next(line.removeprefix("# text = ") for line in lines if line.startswith("# text = "))
    words, position, fused_until, span = [], 0, 0, (0, 0)
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    for number, form, lemma, tag, own_tag, features, head, relation, *_ in rows:
        if "." in number:
            continue
        if "-" in number or int(number) > fused_until:
            found = text.find(form, position, position + len(form) + 12)
            span = (found, found + len(form)) if found >= 0 else (position, position)
            position = span[1]
        if "-" in number:
            fused_until = int(number.partition("-")[2])
            continue
        values = dict(feature.split("=") for feature in features.split("|") if "=" in feature)
        if re.search("[가-힣]", form):
            lemma, tag = _korean(form, lemma.split("+"), tag, own_tag.split("+"))
        elif tag == "NOUN" and values.get("VerbForm") == "Vnoun" and lemma.endswith(("ć", "c")):
            lemma = re.sub("(?<=[nc]i)(a|u|em|ach|om|ami)$", "e", form)  # Polish files a verbal noun under its verb
        elif "_" in lemma.strip("_") and tag in ("NOUN", "ADJ"):
            # Dutch gives a compound's lemma as its parts' lemmas, without what links them.
            last = lemma.rpartition("_")[2]
            lemma = form[:at] + last if (at := form.rfind(last[:2], 0, len(form) - len(last) + 3)) > 0 else lemma
        words.append(GoldWord(*span, form, lemma, Tag[_MERGED_TAGS.get(tag, tag)], values, int(head) - 1, relation))
    return Sentence(text, words)


def _korean(form: str, morphemes: list[str], tag: str, kinds: list[str]) -> tuple[str, str]:
    """Korean gives morphemes for a lemma, and calls a noun with a particle of place an adverb."""
    nouns = next((n for n, kind in enumerate(kinds) if not _KOREAN_NOUN.fullmatch(kind)), len(kinds))
    noun = "".join(morphemes[:nouns]).removesuffix("들")
    if noun and form.startswith(noun):
        is_noun = tag == "ADV" and all(kind.startswith("J") for kind in kinds[nouns:])
        return noun, "NOUN" if is_noun else tag
    stem = next((n for n, kind in enumerate(kinds) if kind.startswith("E")), 0)
    return ("".join(morphemes[:stem]) + "다" if stem else form), tag


def token_labels(sentences: list[Sentence], stream: TokenStream) -> np.ndarray:
    """For each token, the labels of the word that covers most of it."""
    labels = np.full((len(stream.form), 4), UNLABELLED)
    for number, sentence in enumerate(sentences):
        tokens = np.arange(*stream.bounds[number : number + 2])
        overlap = overlaps(sentence, stream, tokens)
        found = overlap.max(0) > 0
        # Of the words that are written as one, the longest speaks for it.
        best = (overlap + [[len(word.form) / 100] for word in sentence.words]).argmax(0)
        labels[tokens[found]] = np.array([word.labels for word in sentence.words])[best[found]]
    return labels


def overlaps(sentence: Sentence, stream: TokenStream, tokens: np.ndarray) -> np.ndarray:
    """The characters that each word (a row) shares with each token (a column)."""
    starts, ends = np.array([(word.start, word.end) for word in sentence.words]).T[:, :, None]
    return np.minimum(ends, stream.end[tokens]) - np.maximum(starts, stream.start[tokens])
