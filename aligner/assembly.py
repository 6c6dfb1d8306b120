"""Put a translation together from those of a term's parts. It is a start for a translator, and has no confidence."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from aligner.terms import describe_terms
from aligner.text.grammar import grammar
from aligner.text.lemmas import COMPOUNDING, compound_parts
from aligner.text.normalize import base_language, plain, unvowelled
from aligner.text.tags import CONTENT
from aligner.text.tokens import is_word, tokenize

MOST_WORDS = 6
MOST_PARTS = 3
KEPT = 2
_UNSPACED = {"zh", "ja", "th"}
_NOUN_FOLLOWS = {"ru", "uk", "be", "pl", "cs", "sk", "sl", "hr", "sr", "bg", "el", "lt"}  # its head; an adjective leads
_NEGATING = {"sans", "sin", "senza", "sem", "ضد"}  # links that a translation cannot leave out
_OF = {"it": "di"}


class Assembly(NamedTuple):
    text: str
    parts: tuple[tuple[str, str], ...]  # each part of the term, with its translation
    cost: int = 0  # how far down the parts' lists of translations it went


class _Word(NamedTuple):
    text: str
    link: str  # what stands between it and the content word before it
    is_linked: bool  # by a preposition or an article


@lru_cache(maxsize=20_000)
def _words(term: str, language: str) -> tuple[_Word, ...]:
    rules = grammar(language)
    minor = {*rules.links, *rules.articles, *(word for word, tag in rules.fixed_tags.items() if tag not in CONTENT)}
    words, end, is_linked = list[_Word](), 0, False
    for token in tokenize(term, language):
        if plain(token.text) in minor - _NEGATING:
            is_linked = True
        elif is_word(token.text):
            words.append(_Word(term[token.start : token.end], term[end : token.start], is_linked))
            end, is_linked = token.end, False
    if len(words) == 1 and base_language(language) in COMPOUNDING:
        words = [_Word(part, "", False) for part in compound_parts(term, language)]
    return tuple(words) if 2 <= len(words) <= MOST_WORDS else ()


def _spelled(words: Sequence[_Word]) -> str:
    return words[0].text + "".join(word.link + word.text for word in words[1:])


def parts_of(term: str, language: str) -> set[str]:
    """All that `assemble` may ask for."""
    words = _words(term, language)
    spans = ((start, end) for start in range(len(words)) for end in range(start + 1, len(words) + 1))
    return {_spelled(words[start:end]) for start, end in spans if end - start < len(words)}


def assemble(term: str, source: str, target: str, translations: Callable[[str], Sequence[str]]) -> list[Assembly]:
    """The best ways with the fewest parts. `translations` gives those of a part, likeliest first."""

    def whole(words: Sequence[_Word]) -> list[Assembly]:
        part = _spelled(words)
        return [Assembly(text, ((part, text),), place) for place, text in enumerate(translations(part)[:KEPT])]

    def split(words: Sequence[_Word]) -> list[Assembly]:
        found = []
        for cut in range(1, len(words)):
            lefts, rights = (whole(side) or split(side) for side in (words[:cut], words[cut:]))
            for left, right in product(lefts, rights):
                head, modifier = (left, right) if _head_leads(words, cut, source) else (right, left)
                text = _joined(head.text, modifier.text, target)
                found.append(Assembly(text, left.parts + right.parts, left.cost + right.cost))
        found.sort(key=lambda one: (len(one.parts), one.cost))
        fewest = (one for one in found if len(one.parts) == len(found[0].parts) <= MOST_PARTS)
        return list({one.text: one for one in fewest}.values())[:KEPT]

    return split(_words(term, source))


def _head_leads(words: Sequence[_Word], cut: int, language: str) -> bool:
    if grammar(language).head_first or words[cut].is_linked:
        return True
    return base_language(language) in _NOUN_FOLLOWS and not _is_adjective(words[cut - 1].text, language)


@lru_cache(maxsize=20_000)
def _is_adjective(text: str, language: str) -> bool:
    if base_language(language) == "ar" and " " not in text and unvowelled(text).endswith("ي"):
        return True
    return describe_terms([text], language)[0].pos == "adjective"


def _joined(head: str, modifier: str, language: str) -> str:
    code, rules = base_language(language), grammar(language)
    if code in _UNSPACED:
        return modifier + head
    is_adjective = _is_adjective(modifier, language)
    if code == "ar":
        return _arabic(unvowelled(head), unvowelled(modifier), is_adjective)
    if rules.links_nouns and not is_adjective:
        elides = code in ("fr", "ca") and modifier[0].lower() in "aeiouàâéèêîôœ"
        return f"{head} d'{modifier}" if elides else f"{head} {_OF.get(code, 'de')} {modifier}"
    if rules.head_first or (code in _NOUN_FOLLOWS and not is_adjective):
        return f"{head} {modifier}"
    if code in COMPOUNDING - {"lv"} and not is_adjective and " " not in head + modifier:
        return modifier + head.lower()
    return f"{modifier} {head}"


def _arabic(head: str, modifier: str, is_adjective: bool) -> str:
    """An adjective agrees with its noun. In a construct, the article goes on the last noun alone."""
    noun = head.split()[0]
    if is_adjective:
        article = "ال" * (noun.startswith("ال") and not modifier.startswith("ال"))
        return f"{head} {article}{modifier}{'ة' * (noun.endswith(('ة', 'ات')) and not modifier.endswith('ة'))}"
    article = "ال" * (" " not in modifier and not modifier.startswith("ال"))
    return f"{head.removeprefix('ال') if noun == head else head} {article}{modifier}"
