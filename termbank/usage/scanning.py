"""Run the term matcher over a whole corpus."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from itertools import groupby

from aligner.text.matcher import Match, Matcher
from aligner.text.tokens import split_chunk


def scanner(matcher: Matcher, overlapping: bool = False) -> Callable[[str], list[Match]]:
    """Gives what `matcher.find` does, for a matcher without `pos`, several times faster on many texts.

    No match spans a word that is in no term. What lies between such words is short, and keeps coming back.
    """
    find = lru_cache(maxsize=100_000)(partial(matcher.find, overlapping=overlapping))

    @cache
    def matters(chunk: str) -> bool:
        words = [token.text for part in chunk.split() for token in split_chunk(part, matcher.language)]
        return not words or any(map(matcher.knows, words))

    def scan(text: str) -> list[Match]:
        found, offset = [], 0
        for wanted, chunks in groupby(text.split(" "), matters):
            stretch = " ".join(chunks)
            if wanted:
                for term, start, end in find(stretch):
                    found.append(Match(term, offset + start, offset + end))
            offset += len(stretch) + 1
        return found

    return scan
