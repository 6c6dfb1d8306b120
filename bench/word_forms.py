"""The matcher and stated genders, on each treebank's held-out sentences.

python bench/word_forms.py TREEBANKS [--languages fr ar] [--encoder NAME] [--errors]

Every noun and adjective lemma of those sentences is a term, with no part of speech stated. Recall is over their
forms. A match is right when the treebank gives the word that lemma.
Genders are those that the terms get from the text, and with no text.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "scripts"))
from treebanks import HELD_OUT, GoldWord, Sentence, read_treebanks

from aligner.encoder import Encoder
from aligner.records import Side
from aligner.terms import describe, describe_terms
from aligner.text.corpus import analyze
from aligner.text.matcher import Matcher
from aligner.text.normalize import lowered, plain, unvowelled
from aligner.text.tags import Tag

GENDERS = {"Masc": "masculine", "Fem": "feminine", "Neut": "neuter"}


def lemma_of(word: GoldWord) -> str:
    return unvowelled(word.lemma).replace("#", "").replace("_", "").replace("ٱ", "ا")


def matching(sentences: list[Sentence], language: str) -> dict[str, list[tuple[bool, str]]]:
    def same(one: str, other: str) -> bool:
        return plain(lowered(one, language)) == plain(lowered(other, language))

    wanted = [[w for w in s.words if w.tag in (Tag.NOUN, Tag.ADJ) and lemma_of(w).isalpha()] for s in sentences]
    terms = sorted({lemma_of(word) for words in wanted for word in words})
    matcher = Matcher(terms, language)
    recall, precision = [], []
    for sentence, words in zip(sentences, wanted, strict=True):
        matches = {(terms[term], start, end) for term, start, end in matcher.find(sentence.text, overlapping=True)}
        for word in words:
            here = [text for text, start, end in matches if start < word.end and word.start < end]
            recall.append((any(same(text, lemma_of(word)) for text in here), f"{word.form}<{lemma_of(word)}"))
        for text, start, end in matches:
            covered = [word for word in sentence.words if start < word.end and word.start < end]
            is_right = any(same(text, lemma_of(word)) for word in covered)
            shown = f"{sentence.text[start:end]}<{text}({'+'.join(map(lemma_of, covered))})"
            precision.append((is_right, shown))
    return {"found": recall, "right": precision}


def genders(sentences: list[Sentence], language: str, encoder: Encoder | None) -> dict[str, list[tuple[bool, str]]]:
    text = analyze(Side(language, [sentence.text for sentence in sentences]), encoder)
    places: dict[tuple[str, str], list[int]] = {}
    cited: dict[tuple[str, str], None] = {}
    for number, sentence in enumerate(sentences):
        first, last = text.bounds[number : number + 2]
        for word in sentence.words:
            token = first + np.searchsorted(text.start[first:last], word.end - 1, side="right") - 1
            if word.tag == Tag.NOUN and lemma_of(word).isalpha() and word.features.get("Gender"):
                noun = lemma_of(word), GENDERS.get(word.features["Gender"], "other")
                places.setdefault(noun, []).append(token)
                # A treebank may file a feminine noun under its masculine, so only the lemma itself shows its gender.
                if plain(word.form).endswith(plain(noun[0])):
                    cited[noun] = None
    in_text = [describe(text, [(token, token + 1) for token in tokens]) for tokens in places.values()]
    bare = describe_terms([lemma for lemma, _ in cited], language)
    figures = {}
    for name, nouns, terms in (("gender in text", places, in_text), ("gender alone", cited, bare)):
        pairs = list(zip(nouns, terms, strict=True))
        figures[name] = [
            (term.gender == gender, f"{lemma}:{term.gender}") for (lemma, gender), term in pairs if term.gender
        ]
        figures[f"{name} stated"] = [(bool(term.gender), "") for term in terms]
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path)
    parser.add_argument("--languages", nargs="+")
    parser.add_argument("--encoder", help="default: tag without one")
    parser.add_argument("--errors", nargs="*", default=[], metavar="FIGURE", help="list these figures' errors")
    args = parser.parse_args()
    encoder = Encoder(args.encoder) if args.encoder else None
    for language, sentences in read_treebanks(args.treebanks, args.languages).items():
        held_out = sentences[-HELD_OUT:]
        figures = matching(held_out, language) | genders(held_out, language, encoder)
        shares = (f"{name} {100 * np.mean([ok for ok, _ in rows]):.1f}" for name, rows in figures.items() if rows)
        print(language, *shares, sep="\t", flush=True)
        for name in args.errors:
            errors = Counter(shown for ok, shown in figures[name] if not ok)
            print(f"  {name}:", *(shown for shown, _ in errors.most_common(45)))


if __name__ == "__main__":
    main()
