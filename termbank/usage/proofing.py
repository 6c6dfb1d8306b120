"""Whether a word in a text is a term that should not be used, and what to write instead."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from aligner.text.lemmas import term_key
from aligner.text.normalize import base_language
from termbank.glossary.entries import Entry, Term
from termbank.glossary.status import best_first, in_force, is_usable
from termbank.usage.direction import terms_in

MAX_REPLACEMENTS = 5
_ARTICLE = "ال"


class Meant(NamedTuple):
    """A term that a word may stand for."""

    term: Term
    entry: Entry


def usable_terms(entry: Entry, language: str, drafts: bool = False) -> list[Term]:
    return best_first(term for term in terms_in(entry, language) if is_usable(term) and (drafts or in_force(term)))


def misused(seen: str, senses: Iterable[Meant], language: str, drafts: bool = False) -> list[Meant]:
    """Its senses if every one is forbidden or deprecated, else none: a text alone does not say which is meant."""
    # Where an entry has terms for the text's very region, those of other regions are not in question.
    own = [sense for sense in senses if any(sense.term is term for term in terms_in(sense.entry, language))]
    return (
        [] if any(is_usable(sense.term) or _is_the_right_one(seen, sense, language, drafts) for sense in own) else own
    )


def _is_the_right_one(seen: str, sense: Meant, language: str, drafts: bool) -> bool:
    """`week-ends` is a form of the forbidden `week end` and of the preferred `week-end`. The nearer is meant."""
    distance, key = Levenshtein.distance(seen, sense.term.text), term_key(sense.term.text, language)
    nearer = (
        one for one in usable_terms(sense.entry, language, drafts) if Levenshtein.distance(seen, one.text) < distance
    )
    return any(term_key(term.text, language) == key for term in nearer)


def replacements(seen: str, wrong: Term, right: Iterable[Term]) -> list[str]:
    """In dictionary form, with the capitals or the Arabic article that the text gave the wrong term."""
    texts = dict.fromkeys(_dressed(term, seen, wrong.text) for term in right)
    return [text for text in texts if text != seen][:MAX_REPLACEMENTS]


def _dressed(term: Term, seen: str, wrong: str) -> str:
    text = term.text
    if base_language(term.language) == "ar":
        if seen.startswith("ل") and not wrong.startswith("ل"):  # after ل the article loses its alif
            text = _dressed(term, "ا" + seen, wrong)
            return text.removeprefix(_ARTICLE if text.startswith("الل") else "ا" * text.startswith(_ARTICLE))
        # Where the article goes in a phrase depends on its grammar.
        gains = seen.startswith(_ARTICLE) and not wrong.startswith(_ARTICLE)
        return (
            _ARTICLE + text
            if gains and " " not in text and "\u0621" <= text[0] <= "\u064a" and not text.startswith(_ARTICLE)
            else text
        )
    if term.case_sensitive:
        return text
    if seen.isupper() and len(seen) > 1 and not wrong.isupper():
        return text.upper()
    is_plain = text.split()[0].islower()  # not `iPhone` or `mRNA`
    return text[0].upper() + text[1:] if is_plain and seen[0].isupper() and wrong[0].islower() else text


def in_place_of(seen: str, senses: Sequence[Meant], language: str, drafts: bool = False) -> list[str]:
    """What the entries of a misused word have instead."""
    right = (term for sense in senses for term in usable_terms(sense.entry, language, drafts))
    return replacements(seen, senses[0].term, best_first(right))


class Use(NamedTuple):
    line: int  # its place among the lines
    seen: str
    senses: list[Meant]
    wrong: list[Meant]


def terms_used(entries: Sequence[Entry], language: str, lines: Sequence[str]) -> Iterator[Use]:
    """Each use of a glossary's terms in a text that has no translation."""
    from termbank.usage.vocabulary import Known, Vocabulary  # NumPy and the tagger

    base = base_language(language)
    senses = [Meant(term, entry) for entry in entries for term in entry.terms if base_language(term.language) == base]
    known = (
        Known(place, place, term.text, term.pos, term.type, term.case_sensitive, term.status, term.approval)
        for place, (term, _) in enumerate(senses)
    )
    for number, found in enumerate(Vocabulary(known, language).find(lines)):
        for start, end, terms in found:
            seen, meant = lines[number][start:end], [senses[term.id] for term in terms]
            yield Use(number, seen, meant, misused(seen, meant, language))
