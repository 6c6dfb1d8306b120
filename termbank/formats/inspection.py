"""What a file holds, over all its languages."""

from collections import Counter
from contextlib import suppress
from typing import Any

from aligner.errors import UserError
from aligner.messages import say
from termbank.formats import identify
from termbank.formats.files import InputFile, archive_members
from termbank.formats.readers.detect import DOCUMENTS_WITH_TABLES, MEMORIES, TABLES, TERMBASES, detect_format
from termbank.formats.readers.glossary import raw_entries
from termbank.formats.readers.headers import SOURCE, TARGET
from termbank.formats.readers.layout import Layout, guess_layout
from termbank.formats.readers.tables import sample_lines

_WORDS_IN_A_TERM = 8  # on average; longer lines are sentences


def inspect_file(file: InputFile) -> dict[str, Any]:
    kind = detect_format(file)
    if kind == "zip":
        return _archive(file)
    if kind in MEMORIES:
        return {"format": kind, **_memory(file, kind)}
    if kind in TERMBASES:
        return {"format": kind, **_glossary(file, kind)}
    if kind in TABLES or (kind == "txt" and _is_list(file)):
        return {"format": kind, **_table(file, kind)}
    found = {"format": kind, **_document(file)}
    if kind in DOCUMENTS_WITH_TABLES:
        with suppress(UserError):  # it has no table
            if (layout := guess_layout(file, kind, [])).declared:
                found |= _glossary(file, kind, layout)
    return found


def _is_list(file: InputFile) -> bool:
    lines = sample_lines(file)
    tabbed = sum("\t" in line.strip() for line in lines) > len(lines) / 2
    return tabbed or sum(len(line.split()) for line in lines) < _WORDS_IN_A_TERM * len(lines)


def _memory(file: InputFile, kind: str) -> dict[str, Any]:
    from termbank.formats.readers.pairs import MEMORY_READERS

    languages: dict[str, None] = {}
    counts: Counter[str] = Counter()
    for unit in MEMORY_READERS[kind](file):
        filled = sum(bool(text.strip()) for text in unit.texts)
        counts.update(pairs=int(filled > 1), units=1, segments=filled)
        # Gettext's messages are English by convention, unless they are keys, of which nothing can be said.
        gettext_source = ("en",) if kind == "po" and not unit.languages[0] and filled > 1 else ()
        languages.update(dict.fromkeys(gettext_source + unit.languages))
    return {"languages": list(filter(None, languages)), **{key: counts[key] for key in ("pairs", "units", "segments")}}


def _glossary(file: InputFile, kind: str, layout: Layout | None = None) -> dict[str, Any]:
    terms: Counter[str] = Counter()
    entries = translated = 0
    for entry in raw_entries(file, kind, [], layout):
        languages = [term.language for term in entry.terms]
        terms.update(languages)
        entries += 1
        translated += len(set(languages)) > 1
    named = [*(layout.languages if layout else []), *terms]
    named = [code for code in dict.fromkeys(named) if code not in (SOURCE, TARGET)]
    return {"languages": named, "entries": entries, "terms": terms.total(), "translated": translated}


def _table(file: InputFile, kind: str) -> dict[str, Any]:
    """A table may be a glossary or parallel text, so it gets the counts of both."""
    layout = guess_layout(file, kind, [], corpus=True)
    pairs = words = cells = 0
    for sheet, rows in layout.each_sheet(file):
        places = sheet.term_places
        for row in (row.cells for row in rows if row.line >= sheet.start):
            texts = [row[at] for at in places if at < len(row) and row[at].strip()]
            pairs += len(texts) > 1
            cells += len(texts)
            words += sum(text.count(" ") + 1 for text in texts)
    if words >= _WORDS_IN_A_TERM * cells > 0:
        return {"languages": [code for code in layout.languages if code not in (SOURCE, TARGET)], "pairs": pairs}
    return {**_glossary(file, kind, guess_layout(file, kind, [])), "pairs": pairs}


def _document(file: InputFile) -> dict[str, Any]:
    from termbank.formats.readers.documents import read_paragraphs

    paragraphs = read_paragraphs(file)
    language = identify.guess_language(identify.sample(paragraphs))
    words = sum(len(paragraph.split()) for paragraph in paragraphs)
    return {"languages": [language] if language else [], "paragraphs": len(paragraphs), "words": words}


def _archive(file: InputFile) -> dict[str, Any]:
    files: dict[str, dict[str, Any]] = {}
    for member in archive_members(file):
        try:
            if detect_format(member) == "zip":
                raise member.error(say("%(file)s is an archive inside an archive; unpack it first."))
            files[member.name] = inspect_file(member)
        except UserError as error:
            files[member.name] = {"error": str(error)}
    languages = dict.fromkeys(code for found in files.values() for code in found.get("languages", []))
    return {"format": "zip", "languages": list(languages), "files": files}
