"""Set aside the segment pairs that would only mislead a run, and count them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from aligner.messages import Message, say
from termbank.glossary.languages import script

REASONS = {
    "duplicate": say("duplicate", context="segments that were set aside"),
    "empty": say("empty", context="segments that were set aside"),
    "untranslated": say("untranslated", context="segments that were set aside"),
    "misaligned": say("clearly misaligned", context="segments that were set aside"),
    "unconfirmed": say("fuzzy, draft or rejected", context="segments that were set aside"),
    "too-long": say("over the limit of length", context="segments that were set aside"),
    "destroyed": say("with question marks for letters", context="segments that were set aside"),
    "other-language": say("in other languages", context="segments that were set aside"),
}
_LETTER = re.compile(r"[^\W\d_]")
_EXAMPLES = 5
# How many Latin letters one character is worth.
_DENSITY = {"Hans": 3.0, "Hant": 3.0, "Jpan": 2.0, "Kore": 2.0}
_MISALIGNED_RATIO = 4
_MISALIGNED_SLACK = 40  # an acronym may well translate a name


class Pair(NamedTuple):
    source: str
    target: str
    line: int = 0
    flaw: str = ""  # a reason to set it aside that only the file knew


class Screen:
    """Remembers the pairs it has passed, so one screen serves all the files of a corpus."""

    def __init__(self, source_language: str, target_language: str) -> None:
        self.source_density = _DENSITY.get(script(source_language), 1.0)
        self.target_density = _DENSITY.get(script(target_language), 1.0)
        self.seen: set[int] = set()
        self.counts: Counter[str] = Counter()
        self.examples: dict[str, list[Pair]] = {}

    def remember(self, pairs: Iterable[tuple[str, str]]) -> None:
        self.seen.update(map(hash, pairs))

    def passed(self, pairs: Iterable[Pair]) -> Iterator[tuple[str, str]]:
        seen = self.seen
        for pair in pairs:
            texts = pair[:2]
            key = hash(texts)
            if reason := pair.flaw or self._flaw(*texts) or ("duplicate" if key in seen else ""):
                self.set_aside(reason, pair)
            else:
                seen.add(key)
                yield texts

    def _flaw(self, source: str, target: str) -> str:
        has_source, has_target = _LETTER.search(source), _LETTER.search(target)
        if not (has_source and has_target):
            if "??" in (target if has_source else source):
                return "destroyed"
            return "untranslated" if has_source or has_target else "empty"
        if source == target:
            return "untranslated"
        first, second = len(source) * self.source_density, len(target) * self.target_density
        shorter, longer = (first, second) if first < second else (second, first)
        return "misaligned" if longer > _MISALIGNED_RATIO * shorter + _MISALIGNED_SLACK else ""

    def set_aside(self, reason: str, pair: Pair) -> None:
        self.counts[reason] += 1
        if self.counts[reason] <= _EXAMPLES and (pair.source or pair.target):
            self.examples.setdefault(reason, []).append(Pair(pair.source[:300], pair.target[:300], pair.line))

    def summary(self, since: Counter[str] | None = None) -> list[Message]:
        counts = self.counts - (since or Counter())
        return [say("%(number)s %(why)s", number=count, why=REASONS[reason]) for reason, count in counts.most_common()]

    def report(self) -> dict[str, Any]:
        return {
            reason: {"count": count, "examples": [list(pair[:3]) for pair in self.examples.get(reason, [])]}
            for reason, count in self.counts.most_common()
        }
