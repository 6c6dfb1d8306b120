"""Glossaries and term lists, whatever their format."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from aligner.messages import say
from aligner.records import Decision, Verdict
from aligner.text.normalize import clean
from termbank.formats import identify, limits
from termbank.formats.bundles import termbase_in
from termbank.formats.files import InputFile, Readable, as_file, quoted
from termbank.formats.readers import labels
from termbank.formats.readers.detect import (
    DOCUMENTS_WITH_TABLES,
    MEMORIES,
    TABLES,
    WORKBOOKS,
    detect_format,
    format_name,
)
from termbank.formats.readers.fields import rename_sections, squeeze
from termbank.formats.readers.flaws import drop_flawed
from termbank.formats.readers.headers import SIDES, SOURCE, TARGET
from termbank.formats.readers.layout import Layout, guess_layout
from termbank.formats.readers.spreadsheet import read_table
from termbank.formats.readers.tables import DELIMITERS, sheet_samples
from termbank.formats.writers.fields import unguard_cell
from termbank.glossary.entries import Entry
from termbank.glossary.languages import closest, common_language, list_languages, script
from termbank.glossary.regions import keep_regions

TABULAR = TABLES | DOCUMENTS_WITH_TABLES | {"txt"}
_TEXT_SUFFIXES = {"", ".txt", ".text", ".utf8", ".lst", ".list", ".dic", ".terms", ".src", ".tgt", ".trg"}


def raw_entries(file: InputFile, kind: str, languages: Sequence[str], layout: Layout | None = None) -> Iterator[Entry]:
    """The entries as the file has them. A language that it does not name is `source` or `target`."""
    if kind in ("tbx", "multiterm"):
        from termbank.formats.readers.termbase import read_termbase

        return read_termbase(file)
    file.check_size(limits.DOCUMENT_SIZE)
    if kind in ("turtle", "rdf"):
        from termbank.formats.readers.skos import read_skos

        return read_skos(file, kind)
    if kind == "jsonl":
        from termbank.formats.readers.jsonl import read_jsonl

        return read_jsonl(file, languages)
    if kind in MEMORIES:
        from termbank.formats.readers.pairs import memory_entries

        return memory_entries(file, kind, languages)
    if kind in TABULAR:
        layout = layout or guess_layout(file, kind, languages)
        if kind == "txt":
            _refuse_other_text(file, layout)
        return read_table(file, layout)
    problem = {
        "zip": say("%(file)s is an archive, not a glossary; put the terms in a spreadsheet or a text file."),
        "subtitles": say("%(file)s is subtitles, not a glossary; put the terms in a spreadsheet or a text file."),
    }.get(
        kind, say("%(file)s is a %(format)s document, not a glossary; put the terms in a spreadsheet or a text file.")
    )
    raise file.error(problem % {"format": format_name(kind)})


def _refuse_other_text(file: InputFile, layout: Layout) -> None:
    """Any text at all can be read as one term a line, so that takes some sign that it is a list."""
    is_list = len(layout.term_places) < 2 or layout.delimiter not in DELIMITERS
    if (
        is_list
        and file.suffix not in _TEXT_SUFFIXES
        and file.suffix[1:].isalpha()
        and not common_language(file.suffix[1:])
    ):
        raise file.error(
            say(
                "%(file)s is a %(suffix)s file, which Termbank does not read; name a list of terms .txt.",
                suffix=file.suffix,
            )
        )


def read_entries(file: InputFile, languages: Sequence[str], layout: Layout | None = None) -> Iterator[Entry]:
    """Entries with `en-US` renamed to a wanted `en`, and other languages kept. Finding none wanted is an error."""
    kind = detect_format(file)
    if kind in TABULAR:
        layout = layout or guess_layout(file, kind, languages)
        entries = _checked_sides(file, list(raw_entries(file, kind, languages, layout)), layout, languages)
    else:
        entries = _screened(file, raw_entries(file, kind, languages, layout), languages, kind)
    renamings: dict[tuple[str, ...], dict[str, str]] = {}
    order = {language: place for place, language in enumerate(languages)}
    for entry in entries:
        keep_regions(entry.terms, languages)
        if not (held := tuple({term.language: None for term in entry.terms})):
            continue
        if held not in renamings:
            renamings[held] = _wanted_names(file, held, languages)
        names = renamings[held]
        for term in entry.terms:
            term.language = names[term.language]
        if entry.sections:
            rename_sections(entry, {code: names.get(code) or closest(code, languages) for code in entry.sections})
        entry.terms.sort(key=lambda term: order.get(term.language, len(order)))
        yield entry
    found = {given: name for names in renamings.values() for given, name in names.items()}
    if not found:
        raise file.nothing_read(say("%(file)s holds no terms."))
    if lost := [code for code in file.lost - found.keys() if not languages or closest(code, languages) in languages]:
        raise file.nothing_read(say("%(file)s has no usable terms in %(languages)s.", languages=list_languages(lost)))
    if languages and not set(found.values()) & set(languages):
        raise file.error(
            say(
                "%(file)s has no terms in %(languages)s; it holds %(others)s.",
                languages=list_languages(languages, "or"),
                others=list_languages(found),
            )
        )


def _wanted_names(file: InputFile, held: Sequence[str], languages: Sequence[str]) -> dict[str, str]:
    if set(held) & set(SIDES) and len(languages) != 1:
        raise file.error(
            say("%(file)s does not name its languages; name them in a header row, or give --from and --to.")
        )
    names = {code: closest(code, languages) for code in held}
    for code, name in names.items():
        # Traditional Chinese stands for Chinese only where an entry has no Simplified.
        if script(code) != script(name) and any(script(one) == script(name) for one in held if names[one] == name):
            names[code] = code
        file.note_language(code, names[code])
    return names


def _screened(file: InputFile, entries: Iterator[Entry], languages: Sequence[str], kind: str) -> Iterator[Entry]:
    trusted = b"<p>Exported from Termbank</p>" in file.head[:2000]
    head = list(islice(entries, 300))
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for term in (term for entry in head for term in entry.terms if term.language not in SIDES):
        texts[term.language].append(term.text)
    names, notes = ({}, []) if trusted or kind in MEMORIES else labels.compare(texts, languages, sentences=False)
    for note in notes:
        file.note(note)
    for entry in chain(head, entries):
        if names:
            rename_sections(entry, names)
            for term in entry.terms:
                term.language = names.get(term.language, term.language)
        drop_flawed(file, entry, trusted=trusted)
        yield entry


def _checked_sides(file: InputFile, entries: list[Entry], layout: Layout, wanted: Sequence[str]) -> Iterator[Entry]:
    """Where the file names no languages, make sure of the ones assumed, or find them from the words."""
    known = list(layout.languages)
    for language in dict.fromkeys(code for sheet in (layout, *layout.more) for code in sheet.languages):
        if layout.declared and (language not in SIDES or wanted):
            continue
        terms = [term for entry in entries for term in entry.terms if term.language == language]
        text = identify.sample([term.text for term in terms])
        if language in SIDES:
            if (guessed := identify.guess_language(text)) and guessed not in known:
                known.append(guessed)
                for term in terms:
                    term.language = guessed
                for entry in entries:
                    rename_sections(entry, {language: guessed})
        elif identify.script_share(text, language) < 0.1 and len(terms) > 2:
            raise wrong_language(file, text, language)
    return iter(entries)


def wrong_language(file: InputFile, text: str, expected: str) -> Exception:
    found = identify.other_language(text, expected)
    problem = say("%(file)s has another language where %(expected)s was expected.")
    if found:
        problem = say(
            "%(file)s has what seems to be %(found)s where %(expected)s was expected.", found=list_languages([found])
        )
    return file.error(problem % {"expected": list_languages([expected])})


def read_glossary(
    path: Readable, source: str | None = None, target: str | None = None, sheet: str | None = None
) -> list[Entry]:
    file, languages = termbase_in(given := as_file(path)), [code for code in (source, target) if code]
    entries = list(read_entries(file, languages, None if sheet is None else _one_sheet(file, sheet, languages)))
    for note in file.notes if file is not given else ():
        given.note(note)
    return entries


def _one_sheet(file: InputFile, sheet: str, languages: Sequence[str]) -> Layout:
    kind = detect_format(file)
    names = list(sheet_samples(file, 0)) if kind in WORKBOOKS | DOCUMENTS_WITH_TABLES else []
    if sheet not in names:
        problem = (
            say("%(file)s has no sheet %(sheet)s; it has %(others)s.")
            if names
            else say("%(file)s has no sheet %(sheet)s.")
        )
        raise file.error(problem % {"sheet": quoted(sheet), "others": list(map(quoted, names))})
    return guess_layout(file, kind, languages, sheet=sheet)


def read_term_list(path: Readable, language: str) -> list[str]:
    """The distinct terms of one language, in the file's order."""
    file = as_file(path)
    kind = detect_format(file)
    layout = None
    if kind in TABULAR:
        layout = guess_layout(file, kind, [language], delimiter="\t" if kind == "txt" else None)
        layout.separators = layout.separators if layout.header else ""
    entries = read_entries(file, [language], layout)
    return list(dict.fromkeys(term.text for entry in entries for term in entry.terms if term.language == language))


def read_decisions(path: Readable) -> list[Decision]:
    file = as_file(path)
    kind = detect_format(file)
    if kind not in TABULAR:
        raise file.error(say("%(file)s is not a table with the columns source, target and verdict."))
    layout = guess_layout(file, kind, [])
    names = [squeeze(column.name) for column in layout.columns] if layout.header else [SOURCE, TARGET, "verdict"]
    if SOURCE not in names or "verdict" not in names:
        raise file.error(say("needs the columns source, target and verdict"), layout.header)
    verdicts = {squeeze(verdict): verdict for verdict in Verdict}
    decisions = []
    for row in layout.rows(file):
        cells = dict(zip(names, (clean(unguard_cell(cell)) for cell in row.cells), strict=False))
        if row.line < layout.start or not any(cells.values()):
            continue
        source, target, given = (cells.get(name, "") for name in (SOURCE, TARGET, "verdict"))
        if squeeze(given) not in verdicts:
            file.set_aside(
                say("the verdict %(text)s is not one of %(choices)s", text=quoted(given), choices=", ".join(Verdict)),
                row.line,
            )
        elif not source:
            file.set_aside(say("the source term is missing"), row.line)
        else:
            decisions.append(Decision(source, target, verdicts[squeeze(given)]))
    if not decisions and file.has_asides:
        raise file.nothing_read(say("%(file)s holds no decisions."))
    return decisions
