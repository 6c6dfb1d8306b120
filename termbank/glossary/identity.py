"""When two spellings are the same term. Only the same term is ever joined or hidden unasked."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

from aligner.text.normalize import clean, fold
from aligner.text.spellings import Spellings as Spellings
from aligner.text.spellings import same_spelling as same_spelling
from termbank.glossary.languages import same_language


class Spelled(Protocol):
    @property
    def language(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def case_sensitive(self) -> bool: ...


def same_term(one: Spelled, other: Spelled) -> bool:
    """`sida` and `Sida`; `قناع` and `قِنَاع`. Not `can` and `CAN`, nor `côte` and `côté`."""
    if not _in_one_language(one, other):
        return False
    if one.case_sensitive or other.case_sensitive:
        return clean(one.text) == clean(other.text)
    return same_spelling(one.text, other.text)


def spelled_alike(one: Spelled, other: Spelled) -> bool:
    """The same term, or one that may be its correction: `periode` and `période`, `ادارة` and `إدارة`."""
    return _in_one_language(one, other) and fold(one.text) == fold(other.text)


def related(one: Spelled, other: Spelled) -> bool:
    """Spelled alike, or forms of one word: `good` and `goods`. A person must say whether they are one term."""
    from aligner.text.lemmas import term_key  # the grammars, which a conversion does without

    if not _in_one_language(one, other):
        return False
    return spelled_alike(one, other) or term_key(one.text, one.language) == term_key(other.text, other.language)


def _in_one_language(one: Spelled, other: Spelled) -> bool:
    regional = "-" in one.language and "-" in other.language
    return one.language == other.language or (not regional and same_language(one.language, other.language))


S = TypeVar("S", bound=Spelled)


def twin_of(term: Spelled, others: Iterable[S]) -> S | None:
    """The same term among others, the very spelling first."""
    twins = [other for other in others if same_term(term, other)]
    return next((twin for twin in twins if twin.text == term.text), twins[0] if twins else None)
