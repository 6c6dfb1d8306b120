"""Read proposals and references. The command line uses this too, so it needs no Django."""

from math import isfinite

from aligner.evaluation import Link, Row, Strength
from aligner.messages import say
from termbank.formats.files import InputFile
from termbank.formats.readers.detect import detect_format
from termbank.formats.readers.glossary import TABULAR, raw_entries, read_entries
from termbank.formats.readers.layout import guess_layout
from termbank.formats.writers.fields import unguard_cell
from termbank.glossary.entries import Entry
from termbank.glossary.languages import list_languages

POSSIBLE = {"p", "possible"}


def read_rows(file: InputFile) -> list[Row]:
    """What `align` or `extract` writes. Without a confidence, every row counts as certain and keeps its place."""
    kind = detect_format(file)
    layout = guess_layout(file, kind, []) if kind in TABULAR else None
    names = [column.name.casefold() for column in layout.columns] if layout and layout.header else []
    if layout is None or "source" not in names:
        raise file.error(say("%(file)s needs a header row with the columns source, target and confidence."))
    rows = []
    for line, values in layout.rows(file):
        cells = dict(zip(names, (unguard_cell(text.strip()) for text in values), strict=False))
        if line < layout.start or not cells.get("source") or ("target" in names and not cells.get("target")):
            continue
        confidence = _number(file, line, "confidence", cells.get("confidence", "")) if "confidence" in names else 1.0
        # A term that the corpus holds is commoner than one that it lacks, which has only its general rarity.
        commonness = None
        if frequency := cells.get("source_frequency") or cells.get("frequency"):
            commonness = _number(file, line, "frequency", frequency)
        elif rarity := cells.get("source_general_idf"):
            commonness = -_number(file, line, "IDF", rarity)
        rows.append(Row(cells["source"], cells.get("target", ""), confidence, commonness))
    return rows


def _number(file: InputFile, line: int, name: str, text: str) -> float:
    try:
        if isfinite(number := float(text.replace(",", "."))):
            return number
    except ValueError:
        pass
    raise file.error(say("the %(column)s “%(text)s” is not a number", column=name, text=text), line)


def read_links(file: InputFile, languages: list[str], pairs: bool = True) -> list[Link]:
    """Any glossary. A link is sure unless a note or a further column says `possible` or `P`.

    With no languages given, they are the file's own, in its order. Without `pairs`, only the source terms count.
    """
    entries = list(read_entries(file, languages) if languages else raw_entries(file, detect_format(file), []))
    if not languages:
        fullest = sorted(entries, key=lambda entry: -len({term.language for term in entry.terms}))
        languages = list(dict.fromkeys(term.language for entry in fullest for term in entry.terms))
        if len(languages) > 2:
            raise file.error(
                say(
                    "%(file)s holds %(languages)s; choose two with --from and --to.",
                    languages=list_languages(languages),
                )
            )
    links = []
    for entry in entries:
        usable = [term for term in entry.terms if term.status not in ("deprecated", "forbidden")]
        sources = [term.text for term in usable if term.language in languages[:1]]
        targets = [term.text for term in usable if term.language in languages[1:]] if pairs else [""]
        links += [Link(source, target, _strength(entry)) for source in sources for target in targets]
    if not any(link.strength == Strength.SURE for link in links):
        raise file.error(
            say("%(file)s holds no sure pair of a term and its translation.")
            if pairs
            else say("%(file)s holds no sure terms.")
        )
    return links


def _strength(entry: Entry) -> Strength:
    remarks = [entry.note, *entry.extra.values(), *(text for t in entry.terms for text in (t.note, *t.extra.values()))]
    return Strength.POSSIBLE if POSSIBLE & {remark.casefold() for remark in remarks} else Strength.SURE
