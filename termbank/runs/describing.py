"""What Fill in works out from the terms alone. It needs no Django, so a second process can."""

from collections.abc import Iterable
from typing import Any

from aligner.terms import describe_terms
from aligner.text.matcher import Matcher
from termbank.glossary.derived import GRAMMAR

Spelling = tuple[str, str]  # a language and a term


def described(spellings: Iterable[Spelling]) -> dict[Spelling, dict[str, Any]]:
    """Each term's grammar and general IDF."""
    by_language: dict[str, list[str]] = {}
    for language, text in dict.fromkeys(spellings):
        by_language.setdefault(language, []).append(text)
    return {
        (language, term.text): {name: getattr(term, name) for name in (*GRAMMAR, "general_idf")}
        for language, texts in by_language.items()
        for term in describe_terms(texts, language)
    }


def matcher_of(language: str, rows: Iterable[tuple[str, bool, int]]) -> Matcher:
    """Each row has a term, whether its case counts, and its entry."""
    cased = {text: counts for text, counts, _entry in rows}
    return Matcher(list(cased), language, case_sensitive=list(cased.values()))
