"""What a source term's spelling says about it."""

from collections.abc import Iterable, Sequence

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
