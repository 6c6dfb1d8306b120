"""Coordinates for the dashboard's SVG plots."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from math import ceil, floor, log10

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils import timezone
from django.utils.dateformat import format as format_date

from termbank.review.stats import Band, Tally
from termbank.wording import gettext as _

LEFT, RIGHT, TOP, BOTTOM = 52, 540, 12, 180
DAYS = 14


@dataclass
class Bar:
    x: int
    y: int
    width: int
    height: int
    title: str
    faint: bool = False


@dataclass
class Plot:
    top: float  # the value at the top of the frame
    y_ticks: list[tuple[int, str]] = field(default_factory=list)
    x_ticks: list[tuple[int, str]] = field(default_factory=list)
    bars: list[Bar] = field(default_factory=list)
    line: str = ""

    def y(self, value: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * value / self.top)

    def add_bar(self, place: int, places: int, value: float, title: str, *, faint: bool = False) -> None:
        width = round((RIGHT - LEFT) / places * 0.7)
        x = _middle(place, places) - width // 2
        self.bars.append(Bar(x, self.y(value), width, BOTTOM - self.y(value), title, faint))


def _middle(place: int, places: int) -> int:
    return round(LEFT + (RIGHT - LEFT) * (place + 0.5) / places)


def _round_ticks(most: float) -> list[int]:
    """Up to six round numbers, from zero to at least `most`."""
    rough = max(most / 5, 1)
    step = next(step for factor in (1, 2, 5, 10) if (step := factor * 10 ** floor(log10(rough))) >= rough)
    return [step * place for place in range(max(ceil(most / step), 1) + 1)]


def _counting_to(most: float) -> Plot:
    ticks = _round_ticks(most)
    plot = Plot(ticks[-1])
    plot.y_ticks = [(plot.y(tick), intcomma(tick)) for tick in ticks]
    return plot


def progress(days: dict[date, Tally]) -> Plot:
    """Running totals over the last days of work, filled out to a week."""
    shown = list(days)[-DAYS:] or [timezone.localdate()]
    shown = [shown[0] - timedelta(days=back) for back in range(7 - len(shown), 0, -1)] + shown
    plot = _counting_to(sum(tally.decided for tally in days.values()))
    for place, label in enumerate(shown):
        until = [tally for day, tally in days.items() if day <= label]
        decided, accepted = sum(day.decided for day in until), sum(day.accepted for day in until)
        title = _("%(decided)s decided, %(accepted)s accepted") % {"decided": decided, "accepted": accepted}
        plot.add_bar(place, len(shown), decided, title, faint=True)
        plot.add_bar(place, len(shown), accepted, title)
        if len(shown) <= 8 or (len(shown) - place) % 2:
            plot.x_ticks.append((_middle(place, len(shown)), format_date(label, "j M")))
    return plot


def acceptance(bands: Sequence[Band]) -> Plot:
    """Each band's share of first proposals accepted unchanged, against the line where confidence would be exact."""
    plot = Plot(1)
    plot.y_ticks = [(plot.y(quarter / 4), f"{quarter / 4:.0%}") for quarter in range(5)]
    for band in bands:
        title = _("%(unchanged)s of %(decided)s accepted unchanged") % vars(band)
        plot.add_bar(band.number, len(bands), band.acceptance or 0, title, faint=band.decided < 5)
    plot.x_ticks = [(round(LEFT + (RIGHT - LEFT) * fifth / 5), f"{fifth / 5:.0%}") for fifth in range(6)]
    plot.line = f"{LEFT},{BOTTOM} {RIGHT},{TOP}"
    return plot


def yield_ahead(bands: Sequence[Band]) -> Plot:
    """Terms gained against cards reviewed, best cards first. Where it flattens, review stops paying."""
    plot = _counting_to(sum(band.good for band in bands))
    ticks = _round_ticks(sum(band.waiting for band in bands))

    def x(cards: int) -> int:
        return round(LEFT + (RIGHT - LEFT) * cards / ticks[-1])

    plot.x_ticks = [(x(tick), intcomma(tick)) for tick in ticks]
    cards, good, points = 0, 0.0, []
    for band in bands:
        points.append(f"{x(cards)},{plot.y(good)}")
        cards, good = cards + band.waiting, good + band.good
    plot.line = " ".join([*points, f"{x(cards)},{plot.y(good)}"])
    return plot
