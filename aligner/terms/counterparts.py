"""What a source term says about the form of its translation."""

from typing import NamedTuple

import numpy as np

from aligner.records import Term
from aligner.text.corpus import AnalyzedText
from aligner.text.grammar import grammar
from aligner.text.tags import NOMINAL, Number

MOSTLY = 0.8


class Counterpart(NamedTuple):
    plural: bool = False
    pos: str = ""
    used_in_singular: bool = False  # so a translation that is always plural has no singular in this sense
    used_in_plural: bool = False  # so a translation that may be a plural is one
    affirmed: bool = False  # its sentences have no negation, so one before the translation is part of that


def counterparts(
    text: AnalyzedText, terms: list[Term], spans: list[np.ndarray], plural: list[bool]
) -> list[Counterpart]:
    rules, is_noun = grammar(text.language), np.isin(text.tag, NOMINAL)
    negated = text.per_text(text.is_negation) > 0
    found = []
    for term, own, is_plural in zip(terms, spans, plural, strict=True):
        heads = own[:, 0] if rules.head_first else own[:, 1] - 1
        # A noun that qualifies another has no number of its own.
        free = heads[~is_noun.take(heads + (-1 if rules.head_first else 1), mode="clip")]
        singular = rules.has_number and _mostly(text.number[free] == Number.SING)
        many = rules.has_number and _mostly(text.number[free] == Number.PLUR)
        found.append(Counterpart(is_plural, term.pos, singular, many, _mostly(~negated[text.text_number[heads]])))
    return found


def completed(text: AnalyzedText, spans: np.ndarray, like: Counterpart) -> np.ndarray:
    """With the negation or the affix that a translation mostly has, however weakly that is linked to the source.

    `untranslatable` is `non traducibile`, and `translator` is `翻訳者`.
    """
    rules = grammar(text.language)
    if like.pos and rules.splits_affixes:
        for side, step in enumerate(([-1, 0], [0, 1])):
            seams = spans[:, side]
            inside = seams != text.bounds[text.text_number[spans[:, 0]] + side]
            pairs = [(text.forms[text.form[seam - 1]], text.forms[text.form[seam]]) for seam in seams[inside]]
            inside[inside] = [rules.is_affixed(*pair) for pair in pairs]
            spans = spans[inside] + step if _mostly(inside) else spans
    if not like.affirmed or (like.pos != "adjective" and len(spans) < 3):
        return spans
    first = spans[:, 0]
    negated = text.is_negation[first - 1] & (first > text.bounds[text.text_number[first]])
    return spans[negated] - [1, 0] if _mostly(negated) else spans


def _mostly(flags: np.ndarray) -> bool:
    return bool(np.count_nonzero(flags) >= MOSTLY * len(flags) > 0)
