"""Which stretches of a text and of its translation belong together."""

import math
import re
from collections.abc import Callable, Collection, Sequence

from aligner.text.sentences import split_sentences
from termbank.usage.near import Span

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
# Of a line that is taken whole, or a sentence. The time to judge a segment grows with the square of its length.
_LONGEST = 1200
_PIECE = re.compile(rf"\S.{{0,{_LONGEST - 1}}}(?= |$)|\S{{1,{_LONGEST}}}")
_SLACK = 30  # characters, which keep short lines from looking unlike
_MOST_UNLIKE = math.log(1.7)

Marks = Callable[[int, Span], Collection[object]]  # of a stretch of the first or the second side


def paired(
    text: str, translation: str, languages: Sequence[str], marks: Marks | None = None
) -> list[list[Span | None]]:
    """In order. A sentence that the other side omits stands beside None.

    Lines go together where there are as many on each side and their lengths agree. Otherwise sentences are aligned.
    """
    sides = text, translation
    lines = [[found.span() for found in _LINE.finditer(side)] for side in sides]
    if _are_aligned(*lines):
        return [list(pair) for pair in zip(*lines, strict=True)]
    from aligner.sentence_alignment.surface import align_by_surface

    spans = [_sentences(*side) for side in zip(sides, lines, languages, strict=True)]
    source, target = ([side[start:end] for start, end in own] for side, own in zip(sides, spans, strict=True))
    shared = marks and ([marks(0, span) for span in spans[0]], [marks(1, span) for span in spans[1]])
    return [
        [(own[run[0]][0], own[run[-1]][1]) if run else None for own, run in zip(spans, link, strict=True)]
        for link in align_by_surface(source, target, shared)
    ]


def _are_aligned(first: list[Span], second: list[Span]) -> bool:
    if len(first) != len(second) or not first or any(end - start > _LONGEST for start, end in first + second):
        return False
    ratios = [math.log((b - a + _SLACK) / (d - c + _SLACK)) for (a, b), (c, d) in zip(first, second, strict=True)]
    # One line a side says nothing of the usual ratio, and may be a paragraph of which only the start is translated.
    usual = sorted(ratios)[len(ratios) // 2] if len(ratios) > 2 else 0
    return sum(abs(ratio - usual) > _MOST_UNLIKE for ratio in ratios) <= len(ratios) // 100


def _sentences(text: str, lines: list[Span], language: str) -> list[Span]:
    spans = []
    for at, end in lines:
        for sentence in split_sentences(text[at:end], language):
            if (start := text.find(sentence, at, end)) >= 0:
                at = start + len(sentence)
                spans += [piece.span() for piece in _PIECE.finditer(text, start, at)]
    return spans
