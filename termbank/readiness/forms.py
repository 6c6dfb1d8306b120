"""How a term is written: its citation form, and what stands in it that is not part of it."""

import re
from collections.abc import Sequence

from aligner.terms import describe_terms, is_plural
from aligner.text.normalize import base_language, plain
from termbank.glossary.entries import Term

# `poly(vinyl chloride)` and `iron(III)` own their brackets; `organ (music)` and `valve(s)` do not.
_ASIDE = re.compile(r"(?:^|\s+)[(\[{]([^()\[\]{}]*)[)\]}](?!\w)|\((s|es|e|x|n|en)\)")
_LIST = re.compile(r"\s*[;|؛]\s*|\s+/\s*|\s*/\s+")
_SLASH = re.compile(r"(?<=[^\W\d_]{4})/(?=[^\W\d_]{4})")  # not `km/h` or `I/O`
_ARTICLES = {
    "en": r"(?:the|an?|to) ",
    "fr": r"(?:les?|la|une?) |l['’]",
    "de": r"(?:der|die|das|eine?) ",
    "es": r"(?:el|las?|los|una?) ",
    "it": r"(?:il|lo|la|gli|le|un[ao]?) |l['’]",
}


def citation_forms(terms: Sequence[Term], language: str) -> list[str]:
    """Each term as a dictionary would give it, where the grammar is sure that it is given otherwise.

    A fix must not spoil a right term, and a tagger has little to go by in a bare phrase, so a phrase changes only for
    its article or its plural. A lemma that the entry states comes before the grammar's.
    """
    bare = [without_article(term) for term in terms]
    doubted = list({text: None for term, text in zip(terms, bare, strict=True) if term.lemma != text})
    described = dict(zip(doubted, describe_terms(doubted, language), strict=True)) if doubted else {}
    phrases = [text for text, found in described.items() if " " in text and found.lemma != text]
    plural = dict(zip(phrases, is_plural(phrases, language), strict=True)) if phrases else {}
    forms = []
    for term, text in zip(terms, bare, strict=True):
        form, found = text, described.get(text)
        if found and plain(found.lemma) != plain(text) and plural.get(text, True):
            # An unstated verb is more often a noun that looks like one: `aquaplaning`.
            sure = found.pos == term.pos if term.pos else found.pos in ("noun", "adjective")
            form = (term.lemma or found.lemma) if sure and found.pos != "proper-noun" else text
        forms.append(form)
    return forms


def without_article(term: Term) -> str:
    """Only an article in lower case goes: `La Poste` is a name."""
    pattern = _ARTICLES.get(base_language(term.language))
    return (re.sub(f"^(?:{pattern})", "", term.text) or term.text) if pattern else term.text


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
