"""What a translation leaves as it is: commands, options and identifiers."""

import re
from collections.abc import Sequence

import numpy as np

from aligner.evidence.pairs import Evidence, Pairs
from aligner.records import Term
from aligner.text.corpus import AnalyzedText
from aligner.text.lexicon import dictionary, zipf
from aligner.text.normalize import base_language

# `quoted code`, or else the mark of an --option, a file.name, snake_case or key=value, and what follows it.
_CODE = re.compile(r"`[^`]+`|(?<![\w-])--[a-z][!-~]*|(?:[a-z]{2}\.[a-z]{2}|[a-z]_[a-z]|[a-z]=)[!-~]*")
_WORD = re.compile(r"\w+")
AT_HOME = 0.8  # how much rarer, in Zipf's scale, a word may be in a language that has made it its own


def in_code(text: AnalyzedText) -> np.ndarray:
    """For each token, whether it is part of a piece of code."""
    flags = np.zeros(len(text.form), bool)
    for number, sentence in enumerate(text.texts):
        for found in _CODE.finditer(sentence):
            tokens = slice(text.bounds[number], text.bounds[number + 1])
            flags[tokens] |= (text.end[tokens] > found.start()) & (text.start[tokens] < found.end())
    return flags


def copy_evidence(
    sources: Sequence[Term], targets: Sequence[Term], pairs: Pairs, languages: tuple[str, str]
) -> Evidence:
    """Which pairs are copies, and which of those are untranslated: `stdin` in French is, but `index` is French too.

    Any usual form counts, since each language cites a borrowed word in its own way.
    """
    there, here = map(base_language, languages)

    def is_foreign(term: Term) -> bool:
        words = _WORD.findall(term.text.lower())
        return any(word not in dictionary(here) or zipf(word, there) > zipf(word, here) + AT_HOME for word in words)

    spelled = [list(map(_spellings, side)) for side in (sources, targets)]
    rows = zip(pairs.source.tolist(), pairs.target.tolist(), strict=True)
    copy = np.array([not spelled[0][source].isdisjoint(spelled[1][target]) for source, target in rows], bool)
    untranslated = copy.copy()
    untranslated[copy] = [is_foreign(targets[target]) for target in pairs.target[copy].tolist()]
    return {"copy": copy, "untranslated": untranslated}


def shares_a_word(source: Term, target: Term) -> bool:
    return not _words(source).isdisjoint(_words(target))


def _words(term: Term) -> set[str]:
    return {word for word in _WORD.findall(term.text.lower()) if len(word) > 2}


def _spellings(term: Term) -> set[str]:
    usual = (form for form, times in term.variants.items() if 3 * times > term.frequency)
    return {"".join(_WORD.findall(form.lower())) for form in {term.text, *usual}}
