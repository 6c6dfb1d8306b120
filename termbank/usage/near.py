"""Near matches: a target that a translation reorders, interrupts or builds into a compound."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from aligner.text.grammar import grammar
from aligner.text.lemmas import hyphen_parts, stands_for, word_key
from aligner.text.lexicon import zipf
from aligner.text.normalize import base_language, fold
from aligner.text.tokens import is_word, split_chunk, term_spellings, tokenize

Span = tuple[int, int]
Word = tuple[str, int, int]  # text, start, end

FUNCTION_WORD_ZIPF = 6.0
SLACK = 2  # how many other words may stand among a target's own


def overlaps(span: Span, others: Sequence[Span]) -> bool:
    return bool(others) and any(span[0] < end and start < span[1] for start, end in others)


@lru_cache(maxsize=100_000)
def is_function_word(word: str, language: str) -> bool:
    if word.isdigit():
        return False
    return (len(word) < 3 and not word.isupper()) or zipf(word, base_language(language)) >= FUNCTION_WORD_ZIPF


def words_of(text: str, language: str) -> list[Word]:
    """The words of a text, with hyphenated ones in their parts."""
    words = []
    for token, start, end in tokenize(text, language):
        if token.isalnum():
            words.append((token, start, end))
        elif is_word(token):
            for part in hyphen_parts(token):
                words.append((part, start, min(start + len(part), end)))
                start += len(part) + 1
    return words


@lru_cache(maxsize=300_000)
def keyed_tokens(chunk: str, language: str) -> tuple[tuple[str, str], ...]:
    """The tokens of a run of characters between spaces, each with its key."""
    return tuple((token.text, word_key(token.text, language)) for token in split_chunk(chunk, language))


class Outlines(dict[str, str]):
    """For each run of characters between spaces: itself and the keys of its words, folded."""

    def __init__(self, language: str) -> None:
        self.language = language

    def __missing__(self, chunk: str) -> str:
        rules = grammar(self.language)
        parts = [part for token in split_chunk(chunk, self.language) for part in hyphen_parts(token.text)]
        keys = (key for part in parts for key in (*rules.readings(part), *rules.verb_readings(part)))
        outline = self[chunk] = fold(" ".join([chunk, *dict.fromkeys(keys)]))
        return outline


def may_hold(outlined: str, target: str, language: str) -> bool:
    """A quick test that rules most sentences out: any form of a word starts as the word or its key does."""
    for starts in _starts(target, language):
        for spelled, keyed in starts:
            if spelled not in outlined and keyed not in outlined:
                break
        else:
            return True
    return False


@lru_cache(maxsize=50_000)
def _starts(target: str, language: str) -> list[list[tuple[str, str]]]:
    """For each spelling of a target, how each word and its key start."""

    def start(word: str) -> str:
        return fold(word)[: 3 + (len(word) > 6)]

    key = grammar(language).entered_key
    spellings = (_content_words(spelling, language) for spelling in term_spellings(target, language))
    return [[(start(word), start(key(word))) for word in words] for words in spellings]


def loose_spans(target: str, text: str, language: str) -> Iterator[Span]:
    """Where a target's words stand close together in any order and any form.

    Translators write `primary and secondary schools` for `primary school`, and inflect beyond what a dictionary
    of lemmas lists.
    """
    wanted, words = _content_words(target, language), words_of(text, language)
    if not wanted:
        return
    places = []
    for own in wanted:
        if not (found := [place for place, word in enumerate(words) if stands_for(word[0], own, language)]):
            return
        places.append(found)
    content = [not is_function_word(word[0], language) for word in words]
    for anchor in places[0]:
        near = {min(found, key=lambda place: abs(place - anchor)) for found in places}
        first, last = min(near), max(near)
        if len(near) == len(wanted) and sum(content[first : last + 1]) <= len(wanted) + SLACK:
            yield words[first][1], words[last][2]


@lru_cache(maxsize=50_000)
def _content_words(target: str, language: str) -> list[str]:
    # Only the shortest function words may be missing: `de` and `of`, but not `sans`, nor the A of `vitamin A`.
    words = [word for word, _, _ in words_of(target, language)]
    return [word for word in words if not (len(word) < 3 and word == word.lower() and is_function_word(word, language))]
