"""What a source term's spelling and general language say about it."""

from collections.abc import Sequence

from aligner.text.lexicon import frequencies
from termbank.glossary.entries import Term


def acronyms(terms: Sequence[Term]) -> list[bool]:
    """Capitals mark an acronym, except in a glossary that is written in capitals."""
    long_terms = [term.text.isupper() for term in terms if len(term.text) > 5]
    shouting = sum(long_terms) > max(len(long_terms) / 2, 2)
    return [
        term.type in ("acronym", "abbreviation") or (not shouting and len(term.text) <= 5 and term.text.isupper())
        for term in terms
    ]


def verb_forms(word: str) -> tuple[list[str], float]:
    """An English word's forms in -ed and -ing, and how common they are for each use of the bare word.

    Near 0 for a plain noun, about 0.2 for `control`, and over 1 for a plain verb such as `tighten`.
    """
    shares, word = frequencies("en"), word.lower()
    if word not in shares or len(word) < 3:
        return [], 0.0
    if word[-1] == "e":
        spellings = [(word + "d", word[:-1] + "ing")]
    elif word[-1] == "y" and word[-2] not in "aeiou":
        spellings = [(word[:-1] + "ied", word + "ing")]
    else:
        spellings = [(word + word[-1] + "ed", word + word[-1] + "ing")]
        # `pined` and `pining` belong to `pine`.
        if shares.get(word + "e", 0) < shares[word] / 20:
            spellings.append((word + "ed", word + "ing"))
    # A true verb has both forms, so the rarer one counts: `bearded` is common, but `bearding` is not.
    share, forms = max((2 * min(shares.get(form, 0) for form in forms), forms) for forms in spellings)
    return list(forms), share / shares[word]
