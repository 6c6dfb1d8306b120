"""What a source term's spelling and general language say about it."""

from collections.abc import Iterable, Sequence

from aligner.text.lexicon import frequencies
from termbank.glossary.entries import Term


def acronyms(terms: Sequence[Term]) -> list[bool]:
    in_capitals = written_in_capitals(term.text for term in terms)
    return [is_acronym(term.text, term.type, in_capitals) for term in terms]


def written_in_capitals(texts: Iterable[str]) -> bool:
    long_terms = [text.isupper() for text in texts if len(text) > 5]
    return sum(long_terms) > max(len(long_terms) / 2, 2)


def is_acronym(text: str, type: str, in_capitals: bool) -> bool:
    """Capitals mark an acronym, except in a glossary that is written in capitals."""
    return type in ("acronym", "abbreviation") or (not in_capitals and len(text) <= 5 and text.isupper())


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
