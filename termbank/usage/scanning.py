"""Run the term matcher over the texts of many requests."""

from functools import cache, lru_cache, partial
from itertools import groupby

from aligner.text.matcher import Match, Matcher
from aligner.text.tokens import tokenize


class Scanner:
    """Finds what a matcher without `pos` does, faster on many texts.

    No match spans a word that is in no term. What lies between such words is short, and keeps coming back.
    """

    def __init__(self, matcher: Matcher, overlapping: bool = False) -> None:
        self._matters = cache(partial(_matters, matcher))
        self._find = lru_cache(maxsize=200_000)(partial(matcher.find, overlapping=overlapping))

    def find(self, text: str) -> list[Match]:
        found, offset = [], 0
        for wanted, chunks in groupby(text.split(" "), self._matters):
            stretch = " ".join(chunks)
            if wanted:
                for term, start, end in self._find(stretch):
                    found.append(Match(term, offset + start, offset + end))
            offset += len(stretch) + 1
        return found


def _matters(matcher: Matcher, chunk: str) -> bool:
    tokens = tokenize(chunk, matcher.language)
    return not tokens or any(matcher.knows(token.text) for token in tokens)
