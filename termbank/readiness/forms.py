"""How a term is written: its citation form, and what stands in it that is not part of it."""

import re
from collections.abc import Sequence

from aligner.terms import describe_terms, is_plural
from aligner.text.grammar import grammar
from aligner.text.normalize import plain
from termbank.formats.writers.profile import Pair
from termbank.glossary.derived import guessed
from termbank.glossary.entries import Term

RARER = 1.0  # ten times, on the Zipf scale
# `poly(vinyl chloride)` and `iron(III)` own their brackets; `organ (music)` and `valve(s)` do not.
_ASIDE = re.compile(r"(?:^|\s+)[(\[{]([^()\[\]{}]*)[)\]}](?!\w)|\((s|es|e|x|n|en)\)")
_LIST = re.compile(r"\s*[;|؛]\s*|\s+/\s*|\s*/\s+")
_SLASH = re.compile(r"(?<=[^\W\d_]{4})/(?=[^\W\d_]{4})")  # not `km/h` or `I/O`


def citation_forms(pairs: Sequence[Pair], source_language: str, target_language: str) -> list[tuple[str, str]]:
    """Each pair as a dictionary would give it, where the grammar is sure that it is given otherwise.

    If one side is a name, or a plural that stays, then so is the other: `urgences` is `الطوارئ`.
    """
    sides = ([pair.source for pair in pairs], source_language), ([pair.target for pair in pairs], target_language)
    bare = list(
        zip(*([grammar(code).without_article(term.text) for term in terms] for terms, code in sides), strict=True)
    )
    forms = list(zip(*(_cited(terms, language) for terms, language in sides), strict=True))
    changed = [n for n in range(len(pairs)) if forms[n] != bare[n]]
    staying = set()
    for side, (terms, language) in enumerate(sides):
        kept = [n for n in changed if forms[n][side] == bare[n][side]]
        plural = is_plural([bare[n][side] for n in kept], language)
        staying |= {n for n, is_one in zip(kept, plural, strict=True) if is_one or _is_name(terms[n], language)}
    return [bare[n] if n in staying else forms[n] for n in range(len(pairs))]


def target_lemmas(pairs: Sequence[Pair], source_language: str, target_language: str) -> list[str]:
    """For annotations, which nobody reviews: a plural that translates a plural was meant."""
    forms = citation_forms(pairs, source_language, target_language)
    plurals = is_plural([pair.source.text for pair in pairs], source_language)
    return [
        pair.target.text
        if pair.entry.do_not_translate
        else _stated_lemma(pair.target) or (pair.target.text if plural else form)
        for pair, (_, form), plural in zip(pairs, forms, plurals, strict=True)
    ]


def _cited(terms: Sequence[Term], language: str) -> list[str]:
    """A fix must not spoil a right term, and a tagger has little to go by in a bare phrase.

    So a phrase changes only for its article or its plural. A lemma that the entry states comes before the grammar's.
    """
    bare = [grammar(language).without_article(term.text) for term in terms]
    doubted = list({text: None for term, text in zip(terms, bare, strict=True) if term.lemma != text})
    described = dict(zip(doubted, describe_terms(doubted, language), strict=True))
    phrases = [text for text, found in described.items() if " " in text and found.lemma != text]
    plural = dict(zip(phrases, is_plural(phrases, language), strict=True))
    forms = []
    for term, text in zip(terms, bare, strict=True):
        form, found = text, described.get(text)
        # An unstated verb or adjective is often a noun that looks like one: `aquaplaning`, `infirmière`.
        sure = found and found.pos == (term.pos or "noun") != "proper-noun"
        if found and sure and plain(found.lemma) != plain(text) and plural.get(text, True):
            form = _stated_lemma(term) or (text if _is_far_rarer(found.lemma, text, language) else found.lemma)
        forms.append(form)
    return forms


def _is_name(term: Term, language: str) -> bool:
    """As stated, or by a capital on a word that the dictionary has in no lower case."""
    if term.pos:
        return term.pos == "proper-noun"
    rules, first = grammar(language), term.text.partition(" ")[0]
    return first.istitle() and not (rules.capitalizes_nouns or rules.is_common_word(first))


def _is_far_rarer(lemma: str, text: str, language: str) -> bool:
    """Then it is another word or none, as `oreillon` is beside `oreillons`."""
    zipf = grammar(language).zipf
    return any(zipf(new) + RARER < zipf(old) for new, old in zip(lemma.split(), text.split(), strict=False))


def _stated_lemma(term: Term) -> str:
    return "" if "lemma" in guessed(term.derived) else term.lemma


def without_notes(text: str) -> tuple[list[str], str]:
    """The terms that a cell holds, and what it says about them in brackets."""
    notes = [found[1].strip() for found in _ASIDE.finditer(text) if found[1]]
    spellings = []
    for part in _LIST.split(_ASIDE.sub("", text)):
        spellings += _alternatives(part.strip())
    spellings = list(dict.fromkeys(filter(None, spellings)))
    return (spellings, "; ".join(notes)) if spellings else ([text], "")


def _alternatives(text: str) -> list[str]:
    """`intake/exhaust valve` stands for `intake valve` and `exhaust valve`."""
    words = text.split()
    slashed = [place for place, word in enumerate(words) if _SLASH.search(word) and "://" not in word]
    if not slashed:
        return [text]
    at = slashed[0]
    before, after = words[:at], words[at + 1 :]
    first, *others = _SLASH.split(words[at])
    if before and len(before) == len(after) and len(others) == 1:  # `fuel pipe/fuel line`
        return [" ".join([*before, first]), " ".join([others[0], *after])]
    return [" ".join([*before, choice, *after]) for choice in (first, *others)]
