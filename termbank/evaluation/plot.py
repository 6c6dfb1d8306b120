"""A precision–recall plot as SVG, for the page and for a file."""

from collections.abc import Sequence
from html import escape

from aligner.evaluation import Point

LEFT, RIGHT, TOP, BOTTOM = 62, 542, 12, 300
MOST_POINTS = 300
# Each reads on a light and on a dark ground, and dashes tell them apart without colour.
PENS = [
    ("#1b9e8f", "none"),
    ("#d9771c", "8 4"),
    ("#7b6fe0", "2 3"),
    ("#d6457f", "10 3 2 3"),
    ("#3b8fd9", "14 4"),
    ("#8a8f1f", "4 4"),
]


def pen(number: int) -> str:
    colour, dashes = PENS[number]
    return f'fill="none" stroke="{colour}" stroke-width="2.5" stroke-linejoin="round" stroke-dasharray="{dashes}"'


def precision_recall(curves: Sequence[tuple[str, list[Point], Point]], precision: str, recall: str) -> str:
    """Each curve comes with its name and the point to mark. The other two arguments name the axes."""
    parts, middle = [], (TOP + BOTTOM) / 2
    for share in (0, 0.25, 0.5, 0.75, 1):
        x, y = _place(share, share)
        parts += [
            f'<path class="axis" stroke="#ddd" d="M{LEFT},{y}H{RIGHT}M{x},{TOP}V{BOTTOM}"/>',
            f'<text x="{LEFT - 6}" y="{y + 4}" text-anchor="end">{share:.0%}</text>',
            f'<text x="{x}" y="{BOTTOM + 16}" text-anchor="middle">{share:.0%}</text>',
        ]
    parts += [
        f'<text x="{(LEFT + RIGHT) / 2}" y="{BOTTOM + 34}" text-anchor="middle">{escape(recall)}</text>',
        f'<g transform="rotate(-90)"><text x="-{middle}" y="12" text-anchor="middle">{escape(precision)}</text></g>',
    ]
    for number, (name, curve, marked) in enumerate(curves):
        thinned = [*curve[:: len(curve) // MOST_POINTS + 1], *curve[-1:]]
        points = " ".join("{},{}".format(*_place(point.recall, point.precision)) for point in thinned)
        parts.append(f'<polyline {pen(number)} points="{points}"><title>{escape(name)}</title></polyline>')
        if marked in curve:
            x, y = _place(marked.recall, marked.precision)
            parts.append(f'<circle cx="{x}" cy="{y}" r="4.5" fill="{PENS[number][0]}"/>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="plot" viewBox="0 0 564 {BOTTOM + 40}" role="img" '
        f'aria-label="{escape(precision)}–{escape(recall)}" direction="ltr" font-family="sans-serif" font-size="11">'
        f"{''.join(parts)}</svg>"
    )


def _place(recall: float, precision: float) -> tuple[float, float]:
    return round(LEFT + (RIGHT - LEFT) * recall, 1), round(BOTTOM - (BOTTOM - TOP) * precision, 1)
