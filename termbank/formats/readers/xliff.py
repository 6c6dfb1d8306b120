"""XLIFF 1.2 and 2.0, with the sdlxliff and mqxliff dialects."""

import re
from collections.abc import Iterator

from termbank.formats.files import InputFile
from termbank.formats.readers.units import Unit
from termbank.formats.readers.xmlstream import XML_LANG, Element, inline_text, records
from termbank.glossary.languages import declared_language

_CONFIRMED = ("translated", "reviewed", "signed-off", "final")
# A tool's own states start with `x-`.
_UNFINISHED = re.compile(
    r"(?:x-)?(?:new|initial|needs|draft|fuzzy|rejected|untranslated|not-translated)\b", re.IGNORECASE
)
_SUGGESTIONS = ("fuzzy-match", "mt-suggestion", "tm-suggestion", "leveraged-mt", "leveraged-glossary")
_MEMOQ_DRAFTS = ("NotStarted", "PartiallyEdited", "AssembledFromFragments", "MachineTranslated", "Rejected")


def read_xliff(file: InputFile) -> Iterator[Unit]:
    for unit in records(file, "trans-unit", "unit"):
        if _inherited(unit, "translate") == "no":
            continue
        yield from _trans_unit(unit) if unit.tag.endswith("trans-unit") else _unit(unit)


def _inherited(element: Element, attribute: str) -> str | None:
    return next((value for holder in (element, *element.iterancestors()) if (value := holder.get(attribute))), None)


def _text(element: Element | None) -> str:
    return "" if element is None else inline_text(element)


def _sentences(element: Element | None) -> dict[str | None, Element]:
    marks = [] if element is None else element.iterfind(".//{*}mrk[@mtype='seg']")
    return {mark.get("mid"): mark for mark in marks}


def _trans_unit(unit: Element) -> Iterator[Unit]:
    source, target = unit.find("{*}source"), unit.find("{*}target")
    target_language = _inherited(unit, "target-language") or (None if target is None else target.get(XML_LANG))
    languages = declared_language(_inherited(unit, "source-language")), declared_language(target_language)
    line = unit.sourceline or 0
    confirmed = target is None or _is_confirmed(unit, target)
    sources, targets = _sentences(unit.find("{*}seg-source")), _sentences(target)
    if not (sources and targets):
        yield Unit(languages, [_text(source), _text(target)], line, confirmed)
        return
    states = {seg.get("id"): seg.get("conf", "") for seg in unit.iterfind("{*}seg-defs/{*}seg")}
    for number, sentence in sources.items():
        # Trados gives no state to a segment that nobody has translated, even if the source was copied into it.
        passed = states.get((number or "").replace("_x0020_", " "), "Translated").startswith(("Translated", "Approved"))
        yield Unit(languages, [_text(sentence), _text(targets.get(number))], line, confirmed and passed)


def _is_confirmed(unit: Element, target: Element) -> bool:
    """A target counts unless the file says that nobody has stood by it."""
    state, qualifier = target.get("state", ""), target.get("state-qualifier", "")
    status = unit.get("{MQXliff}status")
    if qualifier.startswith("rejected") or status in _MEMOQ_DRAFTS:
        return False
    if status == "PreTranslated" and unit.get("{MQXliff}percent", "") not in ("100", "101", "102"):
        return False
    if state in _CONFIRMED or unit.get("approved") == "yes":
        return True
    return not (_UNFINISHED.match(state) or qualifier in _SUGGESTIONS)


def _unit(unit: Element) -> Iterator[Unit]:
    languages = declared_language(_inherited(unit, "srcLang")), declared_language(_inherited(unit, "trgLang"))
    for segment in unit.iterfind("{*}segment"):
        texts = [_text(segment.find("{*}source")), _text(segment.find("{*}target"))]
        yield Unit(languages, texts, segment.sourceline or 0, segment.get("state") != "initial")
