"""The forms under which a stored term is looked up."""

from collections.abc import Sequence

import regex

from aligner.text.grammar import grammar
from aligner.text.lemmas import hyphen_parts, stem, term_key, word_key
from aligner.text.normalize import clean, fold, plain
from aligner.text.tokens import tokenize
from termbank.banks.models import MAX_TERM_LENGTH, Term
from termbank.formats import entries
from termbank.formats.languages import same_language

_LONGEST_ACRONYM = 4
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def folded(text: str) -> str:
    return fold(text)[:MAX_TERM_LENGTH]


def split_words(text: str) -> list[str]:
    return _WORD.findall(text)


def word_forms(word: str, language: str) -> set[str]:
    """What a word shares with its inflected forms."""
    return {fold(word_key(word, language)), fold(stem(word, language))} - {""}


def readings(text: str, language: str) -> list[Sequence[str]]:
    """For each word, the keys that the term matcher knows it by; the first is the one it has inside a term."""
    parts = (part for token in tokenize(text, language) for part in hyphen_parts(token.text))
    return [grammar(language).readings(part) for part in parts]


def set_keys(term: Term) -> None:
    term.folded = folded(term.text)
    term.key = term_key(term.text, term.language)[:MAX_TERM_LENGTH]
    term.anchor = max((keys[0] for keys in readings(term.text, term.language)), key=len, default="")[:MAX_TERM_LENGTH]
    forms = split_words(term.folded)
    forms += [form for word in split_words(term.text) for form in sorted(word_forms(word, term.language))]
    # Spaces all round, so that search can ask for a whole word or the start of one.
    term.words = f" {' '.join(dict.fromkeys(forms))} "[:MAX_TERM_LENGTH]


def same_term(one: Term | entries.Term, other: Term | entries.Term) -> bool:
    """Spelled alike in one language. Accents count (côte, côté), and so does case in acronyms or on request."""
    regional = "-" in one.language and "-" in other.language
    if not (one.language == other.language if regional else same_language(one.language, other.language)):
        return False
    first, second = clean(one.text), clean(other.text)
    if one.case_sensitive or other.case_sensitive:
        return first == second
    if first.isupper() != second.isupper():
        # A short word in capitals is an acronym. A long one is from a glossary in capitals, which drops accents.
        return len(first) > _LONGEST_ACRONYM and fold(first) == fold(second)
    return plain(first) == plain(second)
