"""Put a translation together from those of a term's parts. It is a start for a translator, and has no confidence."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from aligner.terms import describe_terms
from aligner.text.grammar import grammar
from aligner.text.joining import NEGATING, ends_as_adjective, hides_adjectives, joined, noun_follows_head
from aligner.text.lemmas import COMPOUNDING, compound_parts, term_key, word_key
from aligner.text.normalize import base_language, plain
from aligner.text.spellings import Spellings
from aligner.text.tags import CONTENT
from aligner.text.tokens import is_word, tokenize

MOST_WORDS = 6
MOST_PARTS = 3
KEPT = 2
LONGER_TERMS = 40  # of one glossary, that are read for a word
FEWEST_USES, USUAL_SHARE = 2, 0.4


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
    words, end, is_linked = list[_Word](), 0, False
    for token in tokenize(term, language):
        if plain(token.text) in _minor(language):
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


def renderings(own: Sequence[str], longer: Iterable[tuple[str, str]], language: str) -> list[str]:
    """A part's translations, likeliest first, from its own and the pairs of `longer` terms that hold it.

    The longer terms tell which of its own is in use. Where it has none, a word that most of them share stands in.
    """
    by_term: defaultdict[str, dict[str, str]] = defaultdict(dict)  # a term counts once, however often it is listed
    for term, text in longer:
        by_term[plain(term)] |= _keyed(text, language)
    held = by_term.values()

    def uses(text: str) -> int:
        keys = _keyed(text, language).keys()
        return sum(keys <= words.keys() for words in held)

    counts = Counter(own)
    for key, count in Counter(key for words in held for key in words).most_common(1):
        is_usual = count >= max(FEWEST_USES, len(held) * USUAL_SHARE)
        holders = (term for term, words in by_term.items() if key in words)
        if is_usual and not any(key in _keyed(one, language) for one in own) and not _share_more(holders):
            counts[min((words[key] for words in held if key in words), key=len)] = 0
    return sorted(counts, key=lambda text: (-uses(text) - counts[text], len(text.split())))


def _share_more(terms: Iterable[str]) -> bool:
    """If they have a second word in common, what their translations share may stand for that one."""
    return len(set.intersection(*({word for word in term.split() if len(word) > 3} for term in terms))) > 1


@lru_cache(maxsize=50_000)
def _keyed(text: str, language: str) -> dict[str, str]:
    """Its content words by their keys."""
    rules = grammar(language)
    words = (token.text for token in tokenize(text, language) if is_word(token.text))
    return {rules.modifier_key(word_key(word, language)): word for word in words if plain(word) not in _minor(language)}


@cache
def _minor(language: str) -> frozenset[str]:
    rules = grammar(language)
    fixed = (word for word, tag in rules.fixed_tags.items() if tag not in CONTENT)
    return frozenset({*rules.links, *rules.articles, *fixed} - NEGATING)


def assemble(term: str, source: str, target: str, translations: Callable[[str], Sequence[str]]) -> list[Assembly]:
    """The best ways with the fewest parts. `translations` gives those of a part, likeliest first."""

    def whole(words: Sequence[_Word]) -> list[Assembly]:
        part = _spelled(words)
        texts = [text for text in translations(part)[: 3 * KEPT] if _pos(text, target) != "verb"]
        return [Assembly(text, ((part, text),), place) for place, text in enumerate(texts[:KEPT])]

    def split(words: Sequence[_Word]) -> list[Assembly]:
        found = []
        for cut in range(1, len(words)):
            lefts, rights = (whole(side) or split(side) for side in (words[:cut], words[cut:]))
            for left, right in product(lefts, rights):
                head, modifier = (left, right) if _head_leads(words, cut, source) else (right, left)
                is_adjective = _is_adjective(modifier.text, target) or _qualifies(words, cut, source, target)
                text = joined(head.text, modifier.text, is_adjective, target)
                found.append(Assembly(text, left.parts + right.parts, left.cost + right.cost))
        found.sort(key=lambda one: (len(one.parts), one.cost))
        fewest = (one for one in found if len(one.parts) == len(found[0].parts) <= MOST_PARTS)
        return list({one.text: one for one in fewest}.values())[:KEPT]

    return split(_words(term, source))


class Phrasebook:
    """A glossary's pairs in memory, for the command line."""

    def __init__(self, pairs: Sequence[tuple[str, str]], source: str, target: str) -> None:
        self.source, self.target = source, target
        self._same = Spellings(pairs)
        self._related: defaultdict[str, list[str]] = defaultdict(list)
        self._longer: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for term, text in pairs:
            self._related[key := term_key(term, source)].append(text)
            for word in key.split() if " " in key else ():
                self._longer[word].append((term, text))

    def whole(self, term: str) -> list[str]:
        return list(self._same.find(term)) or self._related.get(term_key(term, self.source), [])

    def pieced_together(self, term: str) -> list[str]:
        return self._renderings(term) or [
            one.text for one in assemble(term, self.source, self.target, self._renderings)
        ]

    def _renderings(self, part: str) -> list[str]:
        longer = self._longer.get(term_key(part, self.source), [])
        return renderings(self.whole(part), longer[:LONGER_TERMS], self.target)


def _qualifies(words: Sequence[_Word], cut: int, source: str, target: str) -> bool:
    """Many Arabic adjectives look like nouns, so the source has to tell."""
    is_last = cut == len(words) - 1 and not words[cut].is_linked
    return (
        hides_adjectives(target) and grammar(source).links_nouns and is_last and _is_adjective(words[cut].text, source)
    )


def _head_leads(words: Sequence[_Word], cut: int, language: str) -> bool:
    if grammar(language).head_first or words[cut].is_linked:
        return True
    return noun_follows_head(language) and not _is_adjective(words[cut - 1].text, language)


@lru_cache(maxsize=20_000)
def _pos(text: str, language: str) -> str:
    pos = describe_terms([text], language)[0].pos
    # Elsewhere a noun may look like its verb, as in English, or in Arabic without vowels.
    return "noun" if pos == "verb" and not grammar(language).infinitive else pos


def _is_adjective(text: str, language: str) -> bool:
    return ends_as_adjective(text, language) or _pos(text, language) == "adjective"
