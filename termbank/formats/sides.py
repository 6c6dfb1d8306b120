"""Files, folders and archives as the aligner's input, for the commands that need no database."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from aligner.errors import UserError
from aligner.messages import say
from aligner.monitor import SILENT, Monitor
from aligner.records import Kind, Side
from aligner.text.sentences import split_sentences
from termbank.formats import identify
from termbank.formats.files import InputFile, Readable, as_file, walk
from termbank.formats.markup import plain_segment, without_access_keys
from termbank.formats.readers import pairs
from termbank.formats.readers.detect import MEMORIES, detect_format
from termbank.formats.readers.documents import read_paragraphs
from termbank.formats.readers.layout import guess_layout
from termbank.formats.routing import Route, route
from termbank.formats.screening import Pair, Screen
from termbank.glossary.languages import find_pair, list_languages

if TYPE_CHECKING:
    from aligner.encoder import Encoder

Warn = Callable[[str], None]
_LONGEST_SENTENCE = 2_000  # text with no punctuation is cut into pieces of this length
_PIECE = re.compile(rf"\S.{{0,{_LONGEST_SENTENCE - 1}}}(?= |$)|\S{{1,{_LONGEST_SENTENCE}}}")


def to_standard_error(message: str) -> None:
    print(message, file=sys.stderr)


@dataclass
class Text:
    name: str
    language: str
    sentences: list[str]


def read_text(file: InputFile, languages: Sequence[str]) -> Text:
    """A document's sentences, and which of the languages it is in."""
    paragraphs = read_paragraphs(file, languages)
    sample = identify.sample(paragraphs)
    language = identify.best_language(sample, languages) or identify.named_language(file.name, languages)
    if len(languages) == 1 or not language:
        fitting = [code for code in languages if identify.other_language(sample, code) is None]
        if len(fitting) > 1:
            raise file.error(
                say(
                    "%(file)s could be in %(languages)s; end its name with the language's code.",
                    languages=list_languages(fitting, "or"),
                )
            )
        language = fitting[0] if fitting else languages[0]
    if (other := identify.other_language(sample, language)) is not None:
        problem = say("%(file)s is not in %(languages)s.")
        if other:
            problem = say(
                "%(file)s is not in %(languages)s; it seems to be in %(other)s.", other=list_languages([other])
            )
        raise file.error(problem % {"languages": list_languages(languages, "or")})
    sentences: list[str] = []
    for paragraph in paragraphs:
        for sentence in split_sentences(paragraph, language):
            sentences += [sentence] if len(sentence) <= _LONGEST_SENTENCE else _PIECE.findall(sentence)
    return Text(file.name, language, sentences)


class _Failures:
    """One bad file fails alone; when no file is left, the first failure is the error."""

    def __init__(self, warn: Warn) -> None:
        self.errors: list[UserError] = []
        self.warn = warn

    def settle(self, found_something: bool) -> None:
        for error in self.errors[0 if found_something else 1 :]:
            self.warn(say("Skipped: %(problem)s", problem=error.message))
        if not found_something:
            raise self.errors[0] if self.errors else UserError(say("The files hold no text."))


def _warn_of(file: InputFile, warn: Warn) -> None:
    for note in file.notes:
        warn(say("%(name)s: %(note)s", name=file.name, note=note))


def text_side(paths: Sequence[Readable], language: str, warn: Warn = to_standard_error) -> Side:
    """The sentences of documents, or one language's side of parallel files."""
    texts: list[str] = []
    documents: list[int] = []
    failures = _Failures(warn)
    for file in walk(paths):
        try:
            whole = route(file, Kind.COMPARABLE) is Route.DOCUMENT
            sentences = read_text(file, [language]).sentences if whole else read_side(file, language)
        except UserError as error:
            failures.errors.append(error)
            continue
        _warn_of(file, warn)
        texts += sentences
        documents += [documents[-1] + 1 if documents else 0] * len(sentences)
    failures.settle(bool(texts))
    return Side(language, texts, documents)


def read_side(file: InputFile, language: str) -> list[str]:
    """The distinct segments that a parallel file has in one language."""
    kind = detect_format(file)
    texts: list[str] = []
    found: set[str] = set()
    if kind in MEMORIES:
        for unit in pairs.MEMORY_READERS[kind](file):
            found.update(unit.languages)
            at, _ = find_pair(unit.languages, language, "")
            plain = without_access_keys(unit.texts)
            texts.append(plain[at] if at is not None else plain[0] if unit.languages[:1] == ("",) else "")
    else:
        layout = guess_layout(file, kind, [language], corpus=True)
        found.update(layout.languages if layout.declared else [])
        for sheet, rows in layout.each_sheet(file):
            at, _ = find_pair([column.language * (column.field == "term") for column in sheet.columns], language, "")
            texts += [cells[at] for line, cells in rows if line >= sheet.start and at is not None and at < len(cells)]
    texts = list(dict.fromkeys(filter(None, map(plain_segment, texts))))
    if not texts or identify.other_language(identify.sample(texts), language) is not None:
        problem = say("%(file)s has no text in %(language)s.")
        if holds := list_languages(sorted(found - {""})):
            problem = say("%(file)s has no text in %(language)s; it holds %(others)s.", others=holds)
        raise file.error(problem % {"language": list_languages([language])})
    return texts


def parallel_sides(
    paths: Sequence[Readable],
    source: str,
    target: str,
    warn: Warn = to_standard_error,
    *,
    encoder: "Encoder | None" = None,
    monitor: Monitor = SILENT,
) -> tuple[Side, Side]:
    """Parallel files, two line-aligned text files, or translated documents, which are paired and aligned here."""
    screen, failures = Screen(source, target), _Failures(warn)
    groups: list[list[tuple[str, str]]] = []
    texts: list[Text] = []
    if two := _two_plain_files(paths):
        groups.append(list(pairs.screened(two[0], pairs.line_aligned_pairs(*two, source, target), screen)))
    for file in walk([] if two else paths):
        try:
            if route(file, Kind.PARALLEL) is Route.PAIRS:
                whole = list(pairs.file_pairs(file, source, target))  # a file that breaks must leave no trace
                groups.append(list(pairs.screened(file, iter(whole), screen)))
                _warn_of(file, warn)
            else:
                texts.append(read_text(file, [source, target]))
        except UserError as error:
            failures.errors.append(error)
    groups += [list(screen.passed(found)) for found in _aligned(texts, source, encoder, monitor, failures)]
    failures.settle(any(groups))
    if screen.counts:
        warn(say("Set aside: %(counts)s.", counts=screen.summary()))
    documents = [number for number, group in enumerate(groups) for _ in group]
    return (
        Side(source, [pair[0] for group in groups for pair in group], documents),
        Side(target, [pair[1] for group in groups for pair in group], documents),
    )


def _two_plain_files(paths: Sequence[Readable]) -> tuple[InputFile, InputFile] | None:
    if len(paths) != 2 or not all(isinstance(path, InputFile) or Path(path).is_file() for path in paths):
        return None
    first, second = map(as_file, paths)
    try:
        plain = all(route(file, Kind.PARALLEL) is Route.LINES for file in (first, second))
    except UserError:
        return None
    return (first, second) if plain else None


def aligned_pairs(links: Iterable[tuple[range, range]], source: list[str], target: list[str]) -> Iterator[Pair]:
    """A sentence that the other document omits gives a pair with a blank side, which a screen counts."""
    for first, second in links:
        yield Pair(" ".join(source[at] for at in first), " ".join(target[at] for at in second))


def _aligned(
    texts: list[Text], source: str, encoder: "Encoder | None", monitor: Monitor, failures: _Failures
) -> Iterator[Iterator[Pair]]:
    originals = [text for text in texts if text.language == source]
    translations = [text for text in texts if text.language != source]
    paired: set[int] = set()
    if originals and translations:
        from aligner.encoder import Encoder
        from aligner.sentence_alignment import align_sentences, excerpt, pair_documents

        encoder = encoder or Encoder()
        languages = [originals[0].language, translations[0].language]
        sides = [
            [(identify.without_language(text.name, languages), excerpt(text.sentences)) for text in side]
            for side in (originals, translations)
        ]
        for first, second, _ in pair_documents(sides[0], sides[1], encoder, monitor):
            original, translation = originals[first], translations[second]
            paired |= {id(original), id(translation)}
            links = align_sentences(original.sentences, translation.sentences, encoder, monitor)
            yield aligned_pairs(links, original.sentences, translation.sentences)
    for text in texts:
        if id(text) not in paired:
            failures.errors.append(
                UserError(say("%(name)s is in one language, and no file given translates it.", name=text.name))
            )
