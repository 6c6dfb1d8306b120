"""Values that nobody stated: those counted in a corpus, and guesses."""

from collections.abc import Mapping
from typing import Any

from termbank.glossary.entries import TERM_FIELDS, Derivation, Term
from termbank.glossary.fields import is_blank

GRAMMAR = ("lemma", "pos", "gender")

_STRENGTHS: dict[str | None, int] = {Derivation.GUESS: 0, Derivation.CORPUS: 1, None: 2}


def strength(derivation: str | None) -> int:
    """A guess gives way to any other value, and a count to what a person or a file says."""
    return _STRENGTHS[derivation]


def derive(term: Term, values: Mapping[str, Any], derivation: Derivation) -> None:
    """Give a term the values that it lacks, or has only on weaker grounds."""
    for name, value in values.items():
        weaker = is_blank(getattr(term, name)) or strength(term.derived.get(name)) < strength(derivation)
        if weaker and not is_blank(value):
            setattr(term, name, value)
            term.derived[name] = derivation.value


def guessed(derived: Mapping[str, str]) -> list[str]:
    return [name for name, derivation in derived.items() if derivation == Derivation.GUESS]


def drop_guesses(term: Term) -> Term:
    """Leave the facts. `derived` still tells that a guess was made."""
    for name in guessed(term.derived):
        setattr(term, name, TERM_FIELDS[name].blank())
    return term
