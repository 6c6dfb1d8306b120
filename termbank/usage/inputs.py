"""The texts to check or annotate. Unlike a corpus for a run, they keep their order and their repeats."""

from collections.abc import Sequence
from dataclasses import dataclass

from aligner.errors import UserError
from aligner.text.normalize import clean
from termbank.formats import identify, limits
from termbank.formats.files import InputFile, Readable, as_file
from termbank.formats.readers import pairs
from termbank.formats.readers.detect import MEMORIES, TABLES, detect_format
from termbank.formats.readers.glossary import read_glossary, wrong_language
from termbank.formats.screening import Pair
from termbank.glossary.languages import list_languages, parse_language
from termbank.glossary.status import with_drafts
from termbank.usage.direction import Direction, one_direction


@dataclass
class Translations:
    segments: list[tuple[str, str]]
    places: list[str]  # where a reader finds each segment
    skipped: int = 0  # with no translation, or with cells that have shifted


def read_direction(glossary: Readable, source: str, target: str, *, drafts: bool = False) -> Direction:
    file, source, target = as_file(glossary), parse_language(source), parse_language(target)
    if source == target:
        raise UserError("--from and --to name the same language.")
    entries = read_glossary(file, source, target)
    direction = one_direction(with_drafts(entries) if drafts else entries, source, target)
    if not any(found.pairs or found.banned for found in direction.sources):
        if any(notice.rule == "draft" for notice in direction.notices):
            raise file.error("has only drafts in these languages; add --drafts to use them")
        holds = list_languages(term.language for entry in entries for term in entry.terms)
        raise file.error(f"has no pairs in {list_languages([source, target])}; it holds {holds}")
    return direction


def read_translations(files: Sequence[InputFile], source: str, target: str) -> Translations:
    """One file that holds both languages, or a source text and its translation, line by line."""
    if len(files) > 2:
        raise UserError("Give one file with both languages, or two files: a text and its translation, line by line.")
    if len(files) == 2:
        for file in files:
            if detect_format(file) != "txt":
                raise file.error("is not plain text; two files must be a text and its translation, line by line")
        found = pairs.line_aligned_pairs(files[0], files[1], source, target)
    else:
        found = pairs.file_pairs(files[0], source, target)
    result = Translations([], [])
    for pair in found:
        if not _is_whole(files[0], pair):
            continue
        # A draft or a fuzzy match is checked too: that is what MT output looks like.
        if pair.source and pair.target and pair.flaw in ("", "unconfirmed"):
            result.segments.append((pair.source, pair.target))
            result.places.append(str(pair.line))
        elif pair.source or pair.target:
            result.skipped += 1
    if not result.segments:
        raise files[0].nothing_read("holds no translated segments")
    return result


def _is_whole(file: InputFile, pair: Pair) -> bool:
    if pair.flaw == "too-long":
        file.set_aside(f"a segment is longer than the limit of {limits.SEGMENT_LENGTH:,} characters", pair.line)
    return pair.flaw != "too-long"


def read_lines(file: InputFile, source: str, target: str) -> list[str]:
    """A text file's lines, blank ones too; a parallel file's sources; or a document's sentences."""
    kind = detect_format(file)
    if kind in MEMORIES | TABLES:
        found = (pair for pair in pairs.file_pairs(file, source, target) if pair.flaw != "other-language")
        return [pair.source if _is_whole(file, pair) else "" for pair in found]
    if kind != "txt":
        from termbank.formats.sides import read_text

        return read_text(file, [source]).sentences
    lines = [clean(line) for line in file.lines()]
    for number, line in enumerate(lines):
        if len(line) > limits.SEGMENT_LENGTH:
            file.set_aside(f"it is longer than the limit of {limits.SEGMENT_LENGTH:,} characters", number + 1)
            lines[number] = ""
    if not any(lines):
        raise file.nothing_read("has no text to annotate")
    if identify.script_share(sample := identify.sample(lines), source) < 0.1:
        raise wrong_language(file, sample, source)
    return lines
