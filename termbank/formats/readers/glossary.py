"""Glossaries and term lists, whatever their format."""

from collections.abc import Iterator, Sequence

from aligner.records import Decision, Verdict
from aligner.text.normalize import clean
from termbank.formats import identify, limits
from termbank.formats.files import InputFile, Readable, as_file
from termbank.formats.readers.detect import MEMORIES, TABLES, detect_format, format_name
from termbank.formats.readers.fields import rename_sections, squeeze
from termbank.formats.readers.headers import SOURCE, TARGET
from termbank.formats.readers.layout import Layout, guess_layout
from termbank.formats.readers.spreadsheet import read_table
from termbank.formats.writers.fields import unguard_cell
from termbank.glossary.entries import MAX_TERM_LENGTH, Entry
from termbank.glossary.languages import closest, list_languages

TABULAR = TABLES | {"txt"}


def raw_entries(file: InputFile, kind: str, languages: Sequence[str], layout: Layout | None = None) -> Iterator[Entry]:
    """The entries as the file has them. A language that it does not name is `source` or `target`."""
    if kind in ("tbx", "multiterm"):
        from termbank.formats.readers.termbase import read_termbase

        return read_termbase(file)
    file.check_size(limits.DOCUMENT_SIZE)
    if kind == "jsonl":
        from termbank.formats.readers.jsonl import read_jsonl

        return read_jsonl(file, languages)
    if kind in MEMORIES:
        from termbank.formats.readers.pairs import memory_entries

        return memory_entries(file, kind, languages)
    if kind in TABULAR:
        return read_table(file, layout or guess_layout(file, kind, languages))
    raise file.error(
        f"is a {format_name(kind)} document, not a glossary; put the terms in a spreadsheet or a text file"
    )


def read_entries(file: InputFile, languages: Sequence[str], layout: Layout | None = None) -> Iterator[Entry]:
    """Entries with `en-US` renamed to a wanted `en`, and other languages kept. Finding none wanted is an error."""
    kind = detect_format(file)
    if kind in TABULAR:
        layout = layout or guess_layout(file, kind, languages)
        entries = _checked_sides(file, list(raw_entries(file, kind, languages, layout)), layout)
    else:
        entries = raw_entries(file, kind, languages, layout)
    names: dict[str, str] = {}
    order = {language: place for place, language in enumerate(languages)}
    for entry in entries:
        for term in entry.terms:
            if len(term.text) > MAX_TERM_LENGTH:
                problem = f"“{term.text[:30]}…” is longer than the limit of {MAX_TERM_LENGTH} characters for a term"
                raise file.error(problem, entry.line)
            if term.language not in names:
                if term.language in (SOURCE, TARGET) and len(languages) != 1:
                    raise file.error("does not name its languages; name them in a header row, or give --from and --to")
                names[term.language] = closest(term.language, languages)
                file.note_language(term.language, names[term.language])
            term.language = names[term.language]
        if entry.sections:
            rename_sections(entry, {code: closest(code, languages) for code in entry.sections})
        if entry.terms:
            entry.terms.sort(key=lambda term: order.get(term.language, len(order)))
            yield entry
    if not names:
        raise file.error("holds no terms")
    if languages and not set(names.values()) & set(languages):
        raise file.error(f"has no terms in {list_languages(languages, 'or')}; it holds {list_languages(names)}")


def _checked_sides(file: InputFile, entries: list[Entry], layout: Layout) -> Iterator[Entry]:
    """Where the file names no languages, make sure of the ones assumed, or find them from the words."""
    for language in [] if layout.declared else layout.languages:
        terms = [term for entry in entries for term in entry.terms if term.language == language]
        text = identify.sample([term.text for term in terms])
        if language in (SOURCE, TARGET):
            guessed = identify.guess_language(text)
            if guessed and guessed not in layout.languages:
                for term in terms:
                    term.language = guessed
                for entry in entries:
                    rename_sections(entry, {language: guessed})
        elif identify.script_share(text, language) < 0.1 and len(terms) > 2:
            raise wrong_language(file, text, language)
    return iter(entries)


def wrong_language(file: InputFile, text: str, expected: str) -> Exception:
    found = identify.other_language(text, expected)
    seems = f"what seems to be {list_languages([found])}" if found else "another language"
    return file.error(f"has {seems} where {list_languages([expected])} was expected")


def read_glossary(path: Readable, source: str | None = None, target: str | None = None) -> list[Entry]:
    return list(read_entries(as_file(path), [code for code in (source, target) if code]))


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
        raise file.error("is not a table with the columns source, target and verdict")
    layout = guess_layout(file, kind, [])
    names = [squeeze(column.name) for column in layout.columns] if layout.header else [SOURCE, TARGET, "verdict"]
    if SOURCE not in names or "verdict" not in names:
        raise file.error("needs the columns source, target and verdict", layout.header)
    verdicts = {squeeze(verdict): verdict for verdict in Verdict}
    decisions = []
    for row in layout.rows(file):
        cells = dict(zip(names, (clean(unguard_cell(cell)) for cell in row.cells), strict=False))
        if row.line < layout.start or not any(cells.values()):
            continue
        source, target, given = (cells.get(name, "") for name in (SOURCE, TARGET, "verdict"))
        if squeeze(given) not in verdicts:
            raise file.error(f"the verdict “{given}” is not one of {', '.join(Verdict)}", row.line)
        if not source:
            raise file.error("the source term is missing", row.line)
        decisions.append(Decision(source, target, verdicts[squeeze(given)]))
    return decisions
