"""Segment pairs from any parallel format, streamed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from aligner.messages import say
from aligner.text.normalize import clean
from termbank.formats import identify, limits
from termbank.formats.files import InputFile, Readable, as_file, quoted
from termbank.formats.markup import plain_segment, without_access_keys
from termbank.formats.readers import labels
from termbank.formats.readers.detect import (
    DOCUMENTS_WITH_TABLES,
    MEMORIES,
    TABLES,
    TERMBASES,
    detect_format,
    format_name,
)
from termbank.formats.readers.glossary import wrong_language
from termbank.formats.readers.headers import SOURCE, TARGET
from termbank.formats.readers.layout import Layout, guess_layout
from termbank.formats.readers.po import read_po
from termbank.formats.readers.sdltm import read_sdltm
from termbank.formats.readers.spreadsheet import language_places
from termbank.formats.readers.tables import guess_delimiter, sample_lines
from termbank.formats.readers.tmx import read_tmx
from termbank.formats.readers.units import Row, Unit
from termbank.formats.readers.wordfast import read_wordfast
from termbank.formats.readers.xliff import read_xliff
from termbank.formats.screening import Pair, Screen
from termbank.glossary.entries import Entry, Term
from termbank.glossary.languages import common_tag, declared_language, find_pair, list_languages, same_language

MEMORY_READERS = {"tmx": read_tmx, "xliff": read_xliff, "po": read_po, "sdltm": read_sdltm, "wordfast": read_wordfast}
_SAMPLE = 300


def is_parallel(file: InputFile, kind: str) -> bool:
    """Whether this one file holds both languages."""
    if kind == "txt":
        lines = sample_lines(file)
        return sum("\t" in line.strip() for line in lines) > len(lines) / 2 or guess_delimiter(file, kind) != "\t"
    return kind in MEMORIES | TABLES


def read_pairs(path: Readable, source: str, target: str) -> Iterator[tuple[str, str]]:
    """The file's usable pairs, as plain text. Use `file_pairs` and a `Screen` to learn what is set aside."""
    file = as_file(path)
    return screened(file, file_pairs(file, source, target), Screen(source, target))


def screened(file: InputFile, pairs: Iterator[Pair], screen: Screen) -> Iterator[tuple[str, str]]:
    """Finding nothing is a failure, unless all was imported before."""
    before = screen.counts.copy()
    passed = screen.passed(pairs)
    if first := next(passed, None):
        yield first
        yield from passed
    elif screen.counts["duplicate"] == before["duplicate"]:
        raise file.nothing_read(
            say(
                "%(file)s has no usable sentence pairs (%(why)s).",
                why=screen.summary(before) or say("it holds no segments"),
            )
        )


def file_pairs(file: InputFile, source: str, target: str) -> Iterator[Pair]:
    kind = detect_format(file)
    if kind in MEMORIES:
        units = _named(file, MEMORY_READERS[kind](file), source, target)
        return _select(file, _relabelled(file, units, [source, target], sentences=True), source, target)
    if kind in TABLES | DOCUMENTS_WITH_TABLES or is_parallel(file, kind):
        return _table_pairs(file, kind, source, target)
    if kind == "zip":
        raise file.error(say("%(file)s is an archive; unpack it first."))
    if kind in TERMBASES:
        raise file.error(
            say(
                "%(file)s is a glossary (%(format)s), not parallel text; import it as a glossary.",
                format=format_name(kind),
            )
        )
    raise file.error(
        say(
            "%(file)s is %(format)s in one language; parallel text needs its translation too.", format=format_name(kind)
        )
    )


def _pair(source: str, target: str, line: int, flaw: str = "") -> Pair:
    if len(source) > limits.SEGMENT_LENGTH or len(target) > limits.SEGMENT_LENGTH:
        return Pair(clean(source[:300]), clean(target[:300]), line, "too-long")
    if "&" in source or "_" in source or "&" in target or "_" in target:
        source, target = without_access_keys((source, target))
    return Pair(plain_segment(source), plain_segment(target), line, flaw)


def _relabelled(file: InputFile, units: Iterator[Unit], expected: Sequence[str], *, sentences: bool) -> Iterator[Unit]:
    """A memory that was made the wrong way round has each language's text under the other's code."""
    head = list(islice(units, _SAMPLE))
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for unit in head:
        for code, text in zip(unit.languages, unit.texts, strict=True):
            if code and text.strip() and unit.confirmed:
                texts[code].append(plain_segment(text[:1000]))
    names, notes = labels.compare(texts, expected, sentences=sentences)
    for note in notes:
        file.note(note)
    if not names:
        return chain(head, units)
    return (unit._replace(languages=tuple(names.get(c, c) for c in unit.languages)) for unit in chain(head, units))


def _named(file: InputFile, units: Iterator[Unit], source: str, target: str) -> Iterator[Unit]:
    """PO and XLIFF often leave a language out. Then the words say which of the two it is, if either."""
    head = list(islice(units, _SAMPLE))
    if not head or len(head[0].languages) != 2 or all(head[0].languages):
        return chain(head, units)
    declared = head[0].languages
    samples = [identify.sample([unit.texts[side] for unit in head if unit.languages == declared]) for side in (0, 1)]
    swapped = same_language(declared[0], target) or same_language(declared[1], source)
    if not any(declared):
        swapped = [identify.best_language(text, [source, target]) for text in samples] == [target, source]
    names = []
    for code, text, expected in zip(declared, samples, (target, source) if swapped else (source, target), strict=True):
        found = None if code else identify.other_language(text, expected)
        if found == "":
            raise wrong_language(file, text, expected)
        names.append(code or found or expected)
    languages = tuple(names)
    return (unit._replace(languages=languages) if unit.languages == declared else unit for unit in chain(head, units))


def _select(file: InputFile, units: Iterator[Unit], source: str, target: str) -> Iterator[Pair]:
    """Take each unit's two sides by language, never by place."""
    places: dict[tuple[str, ...], tuple[int | None, int | None]] = {}
    for languages, texts, line, confirmed in units:
        if languages not in places:
            places[languages] = find_pair(languages, source, target)
            for at, wanted in zip(places[languages], (source, target), strict=True):
                file.note_language(wanted if at is None else languages[at], wanted)
        first, second = places[languages]
        if first is not None and second is not None:
            yield _pair(texts[first], texts[second], line, "" if confirmed else "unconfirmed")
        else:
            alone = len(texts) < 2 and (first, second) != (None, None)
            sides = ["" if at is None else clean(texts[at][:300]) for at in (first, second)]
            yield Pair(sides[0], sides[1], line, "untranslated" if alone else "other-language")
    if places and all(None in found for found in places.values()):
        raise _no_such_pair(file, [code for languages in places for code in languages], source, target)


def _no_such_pair(file: InputFile, found: Sequence[str], source: str, target: str) -> Exception:
    holds = list_languages(filter(None, found)) or say("no language that it names")
    return file.error(
        say(
            "%(file)s has no pairs in %(languages)s; it holds %(others)s.",
            languages=list_languages([source, target]),
            others=holds,
        )
    )


def _table_pairs(file: InputFile, kind: str, source: str, target: str) -> Iterator[Pair]:
    layout = guess_layout(file, kind, [source, target], corpus=True)
    if len(layout.term_places) < 2:
        raise file.error(say("%(file)s has one column of text, and parallel text needs two, parted by a tab."))
    for sheet, rows in layout.each_sheet(file):
        if language_places(sheet):
            yield from _select(file, _row_units(sheet, rows), source, target)
        elif sheet is layout or None not in find_pair(sheet.languages, source, target):
            yield from _column_pairs(file, sheet, rows, source, target)


def _row_units(layout: Layout, rows: Iterable[Row]) -> Iterator[Unit]:
    """For a table whose rows name their own languages."""
    places, naming = layout.term_places, language_places(layout)
    for line, cells in rows:
        if line >= layout.start and any(cells):
            cells += [""] * (len(layout.columns) - len(cells))
            codes = (
                declared_language(cells[naming[at]]) if at in naming else layout.columns[at].language for at in places
            )
            yield Unit(tuple(codes), [cells[at] for at in places], line)


def _column_pairs(file: InputFile, layout: Layout, rows: Iterable[Row], source: str, target: str) -> Iterator[Pair]:
    places = layout.term_places
    first, second = find_pair([layout.columns[at].language for at in places], source, target)
    if first is None or second is None:
        raise _no_such_pair(file, [code for code in layout.languages if code not in (SOURCE, TARGET)], source, target)
    first, second, width = places[first], places[second], len(layout.columns)
    file.note_language(layout.columns[first].language, source)
    file.note_language(layout.columns[second].language, target)
    names = [layout.columns[first].name, layout.columns[second].name]

    def filled() -> Iterator[tuple[int, list[str]]]:
        for line, cells in rows:
            if line >= layout.start and any(cells):
                cells += [""] * (width - len(cells))
                if [cells[first], cells[second]] != names:
                    yield line, cells

    data = filled()
    head = list(islice(data, _SAMPLE))
    sample = [cells for _, cells in head]
    if not layout.declared:
        _check_languages(file, [[cells[at] for cells in sample] for at in (first, second)], source, target)
    # A stray delimiter inside a sentence pushes its end into a column that other rows leave empty.
    third_column = width > 2 and (layout.header or 5 * sum(any(cells[2:]) for cells in sample) > len(sample))
    for line, cells in chain(head, data):
        shifted = len(cells) > 2 and layout.delimiter and not third_column and any(map(str.strip, cells[2:]))
        yield _pair(cells[first], cells[second], line, "misaligned" if shifted else "")


def _check_languages(file: InputFile, sides: Sequence[Sequence[str]], source: str, target: str) -> None:
    samples = [identify.sample(texts) for texts in sides]
    found = [identify.other_language(text, code) for text, code in zip(samples, (source, target), strict=True)]
    if found != [None, None]:
        codes = [expected if code is None else code for code, expected in zip(found, (source, target), strict=True)]
        seems = list_languages(filter(None, codes)) if all(codes) else say("other languages")
        raise file.error(
            say(
                "%(file)s is not in %(languages)s; it seems to hold %(others)s.",
                languages=list_languages([source, target]),
                others=seems,
            )
        )


def line_count(file: InputFile) -> int:
    """Blank lines at the end do not count."""
    return max((number for number, line in enumerate(file.lines(), 1) if line.strip()), default=0)


def in_order(first: InputFile, second: InputFile, source: str, target: str) -> tuple[InputFile, InputFile]:
    """The source's file and then the target's: by their words, else by their names, else as given."""
    seen = [identify.best_language(identify.sample(sample_lines(file)), [source, target]) for file in (first, second)]
    if set(seen) != {source, target}:
        seen = [common_tag(file.suffix[1:]) for file in (first, second)]
    return (second, first) if seen == [target, source] else (first, second)


def line_aligned_pairs(first: InputFile, second: InputFile, source: str, target: str) -> Iterator[Pair]:
    first, second = in_order(first, second, source, target)
    counts = line_count(first), line_count(second)
    if counts[0] != counts[1]:
        raise first.error(
            say(
                "%(file)s has %(count)s lines and %(other)s has %(other_count)s, so they are not line-aligned; to "
                "have their sentences aligned, import them as translated documents.",
                count=counts[0],
                other=second.name,
                other_count=counts[1],
            )
        )
    for file, language in ((first, source), (second, target)):
        if identify.other_language(text := identify.sample(sample_lines(file)), language) is not None:
            raise wrong_language(file, text, language)
    for line, texts in enumerate(islice(zip_longest(first.lines(), second.lines(), fillvalue=""), counts[0]), 1):
        yield _pair(*texts, line)


def memory_entries(file: InputFile, kind: str, languages: Sequence[str]) -> Iterator[Entry]:
    """Google, Amazon, Azure and memoQ all take glossaries as TMX or XLIFF."""
    units = MEMORY_READERS[kind](file)
    units = _named(file, units, *languages[:2]) if len(languages) > 1 else units
    for unit in _relabelled(file, units, languages, sentences=False):
        texts = without_access_keys(unit.texts) if kind in ("po", "xliff") else unit.texts
        named = zip(unit.languages, map(clean, texts), strict=True)
        terms = [Term(code or (TARGET if at else SOURCE), text) for at, (code, text) in enumerate(named) if text]
        nameless = [term for term in terms if term.language in (SOURCE, TARGET)]
        if nameless and kind not in ("po", "xliff"):  # those may leave a side unnamed
            file.set_aside(say("%(text)s is in no known language", text=quoted(nameless[0].text)), unit.line)
            terms = [term for term in terms if term not in nameless]
        if not unit.confirmed and terms[1:]:
            file.set_aside(
                say("the translation %(text)s is fuzzy, a draft or rejected", text=quoted(terms[1].text)), unit.line
            )
        yield Entry(terms if unit.confirmed else terms[:1], line=unit.line)
