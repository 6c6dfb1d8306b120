"""Acronyms and their full forms, where a text gives one in brackets after the other."""

import re
from collections import Counter

import numpy as np

from aligner.terms.spans import LONGEST, Candidates
from aligner.text.corpus import AnalyzedText
from aligner.text.lemmas import hyphen_parts
from aligner.text.normalize import fold
from aligner.text.spellings import is_acronym
from aligner.text.tags import CONTENT


def full_forms(text: AnalyzedText, found: Candidates) -> dict[int, int]:
    """For each acronym's group, the group of the phrase that it mostly stands for."""
    acronyms = np.flatnonzero(text.per_token(is_acronym))
    opening, closing = (np.append(text.per_token(sign.__eq__), [False] * (LONGEST + 2)) for sign in "()")
    pairs = [
        (token, token - 1 - size, token - 1)
        for token in acronyms[opening[acronyms - 1] & closing[acronyms + 1]].tolist()
        for size in range(2, min(LONGEST + 1, token))
    ] + [
        (token, token + 2, token + 2 + size)
        for token in acronyms[opening[acronyms + 1]].tolist()
        for size in range(2, LONGEST + 1)
        if closing[token + 2 + size]
    ]
    pairs = [(token, first, last) for token, first, last in pairs if _spells(text, token, first, last)]
    near = np.isin(found.first, [token for pair in pairs for token in pair[:2]])
    columns = (column[near].tolist() for column in (found.first, found.last, found.group))
    group_at = {(first, last): group for first, last, group in zip(*columns, strict=True)}
    votes = Counter(
        (group_at[token, token + 1], group_at[first, last])
        for token, first, last in pairs
        if (token, token + 1) in group_at and (first, last) in group_at
    )
    return {short: full for (short, full), _ in reversed(votes.most_common()) if short != full}


def _spells(text: AnalyzedText, token: int, first: int, last: int) -> bool:
    """Each content word gives its initial, in order; small words and later parts of a hyphenated word may."""
    letters = fold("".join(filter(str.isupper, text.forms[text.form[token]])))
    initials = "".join(
        re.escape(fold(part)[:1]) + ("" if word.tag in CONTENT and not n else "?")
        for word in text.words(first, last)
        for n, part in enumerate(hyphen_parts(word.text))
        if fold(part)
    )
    return bool(re.fullmatch(initials, letters))
