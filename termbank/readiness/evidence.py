"""What a parallel corpus shows about each source term."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from aligner.monitor import SILENT, Monitor
from termbank.usage.direction import Direction

if TYPE_CHECKING:
    from termbank.usage.check import Use

MOST_TAGGED = 50
SURE = 0.85


@dataclass
class Evidence:
    segments: int = 0
    targets: Counter[str] = field(default_factory=Counter)
    rivals: list[tuple[str, int, str]] = field(default_factory=list)  # with its segments and one of them
    parts_of_speech: dict[str, tuple[int, str]] = field(default_factory=dict)  # its sure uses as each, and one of them


def gather_evidence(
    direction: Direction, segments: Sequence[tuple[str, str]], monitor: Monitor = SILENT
) -> dict[str, Evidence]:
    """By the source's text, for the terms that the corpus holds."""
    if not segments:
        return {}
    # NumPy and the tagger, which a conversion with no corpus does without.
    from termbank.usage.check import check

    return evidence_of(check(direction, segments, monitor), segments, direction.source_language)


def evidence_of(uses: Iterable["Use"], segments: Sequence[tuple[str, str]], language: str) -> dict[str, Evidence]:
    from termbank.usage.occurrences import TAGS, parts_of_speech

    evidence: dict[str, Evidence] = {}
    words: list[tuple[Evidence, int, int]] = []
    for use in uses:
        if not (places := sorted(use.places + use.strays)):
            continue
        rivals = [
            (rival.text, len(rival.segments), min((segments[n][1] for n in sorted(rival.segments)), key=len))
            for rival in use.rivals
        ]
        found = evidence[use.source.text] = Evidence(use.segments, use.targets, rivals)
        if use.source.text.isalpha():
            for number, (start, end) in places[:: len(places) // MOST_TAGGED + 1]:
                # An engine matches the term as it is spelled, so only that form can mislead it.
                text = segments[number][0]
                if " " in text and text[start:end].lower().removesuffix("s") == use.source.text.lower().removesuffix(
                    "s"
                ):
                    words.append((found, number, start))
    texts = [source for source, _ in segments]
    shares = parts_of_speech(texts, language, [(number, start) for _, number, start in words])
    names = list(TAGS)
    for (found, number, _), share, best in zip(words, shares.max(1).tolist(), shares.argmax(1).tolist(), strict=True):
        if share >= SURE:
            pos = names[best]
            count, example = found.parts_of_speech.get(pos, (0, texts[number]))
            found.parts_of_speech[pos] = count + 1, min(example, texts[number], key=len)
    return evidence
