"""The texts to check or annotate. Unlike a corpus for a run, they keep their order and their repeats."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from aligner.errors import UserError
from aligner.messages import say
from aligner.text.normalize import clean
from termbank.formats import identify, limits
from termbank.formats.files import InputFile, Readable, as_file
from termbank.formats.readers import pairs
from termbank.formats.readers.detect import DOCUMENTS, DOCUMENTS_WITH_TABLES, MEMORIES, TABLES, detect_format
from termbank.formats.readers.documents import read_paragraphs
from termbank.formats.readers.glossary import read_glossary, wrong_language
from termbank.formats.screening import Pair
from termbank.glossary.entries import Entry
from termbank.glossary.languages import list_languages, parse_language
from termbank.glossary.status import in_force, with_drafts
from termbank.usage.direction import Direction, one_direction, terms_in


@dataclass
class Translations:
    segments: list[tuple[str, str]]
    places: list[str]  # where a reader finds each segment
    skipped: int = 0  # with no translation, or with cells that have shifted


def read_direction(glossary: Readable, source: str, target: str, *, drafts: bool = False) -> Direction:
    file, source, target = as_file(glossary), parse_language(source), parse_language(target)
    if source == target:
        raise UserError(say("--from and --to name the same language."))
    entries = read_glossary(file, source, target)
    direction = one_direction(with_drafts(entries) if drafts else entries, source, target)
    if not any(found.pairs or found.banned for found in direction.sources):
        if any(notice.rule == "draft" for notice in direction.notices):
            raise file.error(say("%(file)s has only drafts in these languages; add --drafts to use them."))
        holds = list_languages(term.language for entry in entries for term in entry.terms)
        raise file.error(
            say(
                "%(file)s has no pairs in %(languages)s; it holds %(others)s.",
                languages=list_languages([source, target]),
                others=holds,
            )
        )
    return direction


def read_terms(
    glossary: InputFile, source: str, target: str | None, language: str, *, drafts: bool = False
) -> list[Entry]:
    """A glossary that must have terms in force in `language`."""
    entries = read_glossary(glossary, source, target)
    entries = list(with_drafts(entries)) if drafts else entries
    if not (terms := [term for entry in entries for term in terms_in(entry, language)]):
        raise glossary.error(say("%(file)s has no terms in %(language)s.", language=list_languages([language])))
    if not any(map(in_force, terms)):
        raise glossary.error(say("%(file)s has only drafts in this language; add --drafts to use them."))
    return entries


def read_lone_text(file: InputFile, languages: Sequence[str]) -> tuple[list[str], str]:
    """Its lines or paragraphs, and which of the languages it is in."""
    if detect_format(file) in MEMORIES | TABLES:
        raise file.error(say("%(file)s is parallel text; name the translation's language with --to."))
    lines = read_document(file, languages).split("\n")
    language = identify.best_language(sample := identify.sample(lines), languages) or languages[0]
    if identify.other_language(sample, language) is not None:
        raise wrong_language(file, sample, language)
    return lines, language


def read_translations(files: Sequence[InputFile], source: str, target: str) -> Translations:
    """One file that holds both languages, or a text and its translation."""
    if len(files) > 2:
        raise UserError(say("Give one file with both languages, or two files: a text and its translation."))
    found = _two_files(files[0], files[1], source, target) if files[1:] else pairs.file_pairs(files[0], source, target)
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
        raise files[0].nothing_read(say("%(file)s holds no translated segments."))
    return result


def _two_files(first: InputFile, second: InputFile, source: str, target: str) -> Iterator[Pair]:
    are_plain = detect_format(first) == detect_format(second) == "txt"
    if are_plain and pairs.line_count(first) == pairs.line_count(second):
        yield from pairs.line_aligned_pairs(first, second, source, target)
        return
    from termbank.usage.pairing import paired

    texts = [read_document(file, [source, target]) for file in (first, second)]
    seen = [identify.best_language(identify.sample(text.split("\n")), [source, target]) for text in texts]
    if seen == [target, source]:
        first, second, texts = second, first, texts[::-1]
    for file, text, language in zip((first, second), texts, (source, target), strict=True):
        if identify.other_language(sample := identify.sample(text.split("\n")), language) is not None:
            raise wrong_language(file, sample, language)
    first.note(
        say(
            "Its sentences were aligned with those of %(other)s. A line is one of its lines or paragraphs.",
            other=second.name,
        )
    )
    breaks = [found.start() for found in re.finditer("\n", texts[0])]
    for spans in paired(texts[0], texts[1], [source, target]):
        sides = [clean(text[slice(*span)]) if span else "" for text, span in zip(texts, spans, strict=True)]
        yield Pair(sides[0], sides[1], bisect(breaks, spans[0][0]) + 1 if spans[0] else 0)


def read_document(file: InputFile, languages: Sequence[str]) -> str:
    """Plain text with its own lines, or any other document with a line for each paragraph."""
    if detect_format(file) != "txt":
        return "\n".join(read_paragraphs(file, languages))
    file.check_size(limits.DOCUMENT_SIZE)
    return "\n".join(map(clean, file.lines())).rstrip()


def is_lone_text(file: InputFile, source: str, target: str) -> bool:
    """A document that does not hold its own translation, in a table or between tabs."""
    kind = detect_format(file)
    if kind not in DOCUMENTS_WITH_TABLES:
        return kind in DOCUMENTS and not pairs.is_parallel(file, kind)
    try:
        return not any(pair.source and pair.target for pair in pairs.file_pairs(file, source, target))
    except UserError:
        return True


def _is_whole(file: InputFile, pair: Pair) -> bool:
    if pair.flaw == "too-long":
        file.set_aside(
            say("a segment is longer than the limit of %(count)s characters", count=limits.SEGMENT_LENGTH), pair.line
        )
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
            file.set_aside(
                say("it is longer than the limit of %(count)s characters", count=limits.SEGMENT_LENGTH), number + 1
            )
            lines[number] = ""
    if not any(lines):
        raise file.nothing_read(say("%(file)s has no text to annotate."))
    if identify.script_share(sample := identify.sample(lines), source) < 0.1:
        raise wrong_language(file, sample, source)
    return lines
