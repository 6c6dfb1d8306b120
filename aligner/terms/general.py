"""General IDF from a general-language corpus that the user gives."""

from collections.abc import Sequence
from math import log

import numpy as np

from aligner.records import Side, Term
from aligner.terms.spans import locate
from aligner.text.corpus import analyze

ENOUGH = 3  # sentences; with fewer, the frequency lists know better


def count_in_general_text(terms: Sequence[Term], general: Side) -> None:
    text = analyze(general, None)
    lemmas = list(dict.fromkeys(term.lemma or term.text for term in terms))
    holding = {
        lemma: len(np.unique(text.text_number[spans[:, 0]]))
        for lemma, spans in zip(lemmas, locate(text, lemmas), strict=True)
    }
    for term in terms:
        if (sentences := holding[term.lemma or term.text]) >= ENOUGH:
            term.general_idf = round(log(len(general.texts) / sentences), 2)
