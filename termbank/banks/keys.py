"""The forms under which a stored term is looked up."""

import regex

from aligner.text.lemmas import stem, term_key
from aligner.text.normalize import clean, fold
from termbank.banks.models import MAX_TERM_LENGTH, Term
from termbank.formats import entries

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_OPTIONAL_MARKS = regex.compile("[\u064b-\u0652\u0670\u0640\u0301]")  # Arabic vowels, tatweel, Russian stress


def folded(text: str) -> str:
    return fold(clean(text))[:MAX_TERM_LENGTH]


def split_words(text: str) -> list[str]:
    return _WORD.findall(text)


def word_forms(word: str, language: str) -> set[str]:
    """What a word shares with its inflected forms."""
    return {fold(term_key(word, language)), fold(stem(word, language))} - {""}


def set_keys(term: Term) -> None:
    term.folded = folded(term.text)
    term.key = term_key(term.text, term.language)[:MAX_TERM_LENGTH]
    words = split_words(term.text)
    forms = [fold(word) for word in words]
    forms += [form for word in words for form in sorted(word_forms(word, term.language))]
    # Spaces all round, so that search can ask for a whole word or the start of one.
    term.words = f" {' '.join(dict.fromkeys(forms))} "[:MAX_TERM_LENGTH]


def same_term(one: Term | entries.Term, other: Term | entries.Term) -> bool:
    """Spelled alike in one language. Accents count (côte, côté); so does case, in acronyms and where it is asked for."""
    if one.language.partition("-")[0] != other.language.partition("-")[0]:
        return False
    if "-" in one.language and "-" in other.language and one.language != other.language:
        return False
    first, second = (_OPTIONAL_MARKS.sub("", clean(term.text)).replace("’", "'") for term in (one, other))
    if one.case_sensitive or other.case_sensitive or first.isupper() != second.isupper():
        return first == second
    return first.casefold() == second.casefold()
