"""A check's results as rows."""

from collections.abc import Iterator, Sequence

from termbank.glossary.status import names_concept
from termbank.usage import proofing
from termbank.usage.check import Use
from termbank.usage.inputs import Translations


def worst_first(uses: Sequence[Use]) -> list[Use]:
    return sorted(uses, key=lambda use: (-use.banned, -use.missed, -use.segments))


def term_rows(uses: Sequence[Use]) -> Iterator[list[object]]:
    yield ["source", "target", "segments", "used", "missed", "forbidden", "rivals"]
    for use in worst_first(uses):
        rivals = "|".join(f"{rival.text} ({len(rival.segments)})" for rival in use.rivals)
        yield [use.source.text, _targets(use), use.segments, use.followed, use.missed, use.banned, rivals]


def alarm_rows(uses: Sequence[Use], translations: Translations) -> Iterator[list[object]]:
    yield ["line", "problem", "source", "target", "found", "source segment", "target segment"]
    alarms = sorted(((alarm, use) for use in uses for alarm in use.alarms), key=lambda item: item[0].segment)
    for alarm, use in alarms:
        found = alarm.found or next((rival.text for rival in use.rivals if alarm.segment in rival.segments), "")
        place, segment = translations.places[alarm.segment], translations.segments[alarm.segment]
        yield [place, alarm.kind, use.source.text, _targets(use), found, *segment]


def lone_term_rows(uses: Sequence[proofing.Use], language: str, target_language: str | None) -> Iterator[list[object]]:
    """For a text without a translation."""
    yield ["term", "problem", "uses", "write instead", "target"]
    groups: dict[tuple[str, bool], list[proofing.Use]] = {}
    for use in uses:
        groups.setdefault((use.senses[0].term.text, bool(use.wrong)), []).append(use)
    for (text, wrong), same in sorted(groups.items(), key=lambda item: (not item[0][1], -len(item[1]))):
        instead = proofing.in_place_of(text, same[0].wrong, language) if wrong else []
        entries = [entry for term, entry in same[0].senses if names_concept(term)] if target_language else []
        targets = (term.text for entry in entries for term in proofing.usable_terms(entry, target_language or ""))
        yield [text, _problem(same[0]), len(same), "|".join(instead), "|".join(dict.fromkeys(targets))]


def lone_alarm_rows(uses: Sequence[proofing.Use], language: str, lines: Sequence[str]) -> Iterator[list[object]]:
    yield ["line", "problem", "found", "write instead", "text"]
    for use in uses:
        if use.wrong:
            instead = proofing.in_place_of(use.seen, use.wrong, language)
            yield [use.line + 1, _problem(use), use.seen, "|".join(instead), lines[use.line]]


def _problem(use: proofing.Use) -> str:
    return use.wrong[0].term.status if use.wrong else ""


def totals(uses: Sequence[Use], translations: Translations) -> dict[str, int]:
    return {
        "segments": len(translations.segments),
        "skipped": translations.skipped,
        "terms": len(uses),
        "terms_found": sum(bool(use.places) for use in uses),
        "occurrences": sum(use.segments for use in uses),
        "used": sum(use.followed for use in uses),
        "missed": sum(use.missed for use in uses),
        "forbidden": sum(use.banned for use in uses),
    }


def _targets(use: Use) -> str:
    return "|".join(pair.target.text for pair in use.source.pairs)
