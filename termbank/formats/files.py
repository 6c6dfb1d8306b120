"""A file to read, wherever it lies: on disk, in an archive or in the application's storage."""

import codecs
import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO

import chardet

from aligner.errors import UserError
from aligner.messages import Message, in_a_row, in_quotes, say
from aligner.text.normalize import clean
from termbank.formats import limits

_SHOWN = 20  # notes of each kind
_HEAD_SIZE = 1 << 20
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5hkscs"]
_ENCODINGS += [f"cp{page}" for page in (*range(1250, 1258), 874, 932, 949)]
_LITTER = {"thumbs.db", "desktop.ini"}


@dataclass
class InputFile:
    name: str
    size: int
    opener: Callable[[], IO[bytes]]
    # A reader may go over a file twice, so each of these is kept once.
    _notes: dict[str, str] = field(default_factory=dict, init=False, repr=False)
    _asides: dict[tuple[str, int, str], None] = field(default_factory=dict, init=False, repr=False)
    sheet: str = field(default="", init=False)  # the one being read, when there are several
    lost: set[str] = field(default_factory=set, init=False)  # the languages of the terms that were set aside
    _stream: IO[bytes] | None = field(default=None, init=False, repr=False)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def fraction_read(self) -> float:
        return self._stream.tell() / self.size if self._stream and self.size else 1.0

    def error(self, problem: Message, line: int | None = None) -> UserError:
        """A sentence about `%(file)s`, or with a line a clause that says what is wrong there."""
        if line:
            problem = say("%(file)s, line %(line)s: %(problem)s.", line=str(line), problem=problem)
        return UserError(problem % {"file": self.name})

    @property
    def notes(self) -> list[str]:
        """What the readers assumed and what they set aside, for the user to know."""
        shown = [_at(*aside) for aside in islice(self._asides, _SHOWN)]
        if more := len(self._asides) - len(shown):
            shown.append(say("And %(count)s more like these.", count=more))
        return [*islice(self._notes.values(), _SHOWN), *shown]

    @property
    def has_asides(self) -> bool:
        return bool(self._asides)

    def note(self, sentence: str, subject: str = "") -> None:
        """Only the first note on a subject is kept."""
        self._notes.setdefault(subject or sentence, sentence)

    def note_language(self, found: str, wanted: str) -> None:
        if found != wanted:
            self.note(say("Its %(found)s is read as %(language)s.", found=found, language=wanted))

    def note_line(self, problem: str, line: int) -> None:
        self._asides[self.sheet, line, problem] = None

    def set_aside(self, problem: str, line: int) -> None:
        """One bad row or term does not stop the rest of the file."""
        self.note_line(say("%(problem)s, so it is set aside", problem=problem), line)

    def nothing_read(self, problem: Message) -> UserError:
        """When all was set aside, the first reason is the one to give."""
        error = self.error(problem)
        for aside in self._asides:
            return UserError(in_a_row([error.message, _at(*aside)]))
        return error

    def check_size(self, limit: int | None = None) -> None:
        limit = limit or limits.FILE_SIZE
        if self.size > limit:
            raise self.error(
                say(
                    "%(file)s is larger than the limit of %(limit)s; split it into smaller files.",
                    limit=limits.in_words(limit),
                )
            )

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        self.check_size()
        try:
            with self.opener() as self._stream:
                yield self._stream
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise self.error(say("%(file)s is damaged or cut short.")) from error
        finally:
            self._stream = None

    @cached_property
    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(_HEAD_SIZE)

    @cached_property
    def encoding(self) -> str:
        encoding = chardet.detect(self.head, max_bytes=_HEAD_SIZE, include_encodings=_ENCODINGS)["encoding"]
        if not encoding:
            raise self.error(say("%(file)s is not text, nor in any format that Termbank reads."))
        return encoding

    @cached_property
    def start(self) -> str:
        """The first part of the text, to tell its format and layout by."""
        return codecs.getincrementaldecoder(self.encoding)("replace").decode(self.head)

    def lines(self) -> Iterator[str]:
        """Lines end at CR or LF only: a form feed or U+2028 inside a segment must not shift an alignment."""
        encoding = self.encoding
        with self.open() as stream:
            try:
                yield from io.TextIOWrapper(stream, encoding)
            except UnicodeError as error:
                raise self.error(
                    say(
                        "%(file)s starts as %(encoding)s but mixes in another encoding; save it as UTF-8.",
                        encoding=encoding,
                    )
                ) from error

    def text(self) -> str:
        self.check_size(limits.DOCUMENT_SIZE)
        return "".join(self.lines())


def _at(sheet: str, line: int, problem: str) -> Message:
    values = {"line": str(line), "sheet": sheet, "problem": problem}
    return (say("Line %(line)s of “%(sheet)s”: %(problem)s.") if sheet else say("Line %(line)s: %(problem)s.")) % values


def quoted(text: str) -> str:
    """The start of a file's text, for a message."""
    text = clean(text[:200])
    return in_quotes(f"{text[:30]}…" if len(text) > 30 else text)


Readable = InputFile | Path | str


def as_file(source: Readable) -> InputFile:
    if isinstance(source, InputFile):
        return source
    path = Path(source)
    if not path.exists():
        raise UserError(say("%(path)s does not exist.", path=path))
    if path.is_dir():
        raise UserError(say("%(path)s is a folder; name a file in it.", path=path))
    if not path.is_file():  # a pipe can be read only once
        data = path.read_bytes()
        return InputFile(str(path), len(data), partial(io.BytesIO, data))
    return InputFile(str(path), path.stat().st_size, lambda: path.open("rb"))


def is_litter(name: str) -> bool:
    """Hidden files, and what Windows, macOS and Office leave in folders."""
    parts = PurePosixPath(name).parts
    hidden = any(part == "__MACOSX" or (part.startswith((".", "~$")) and part != "..") for part in parts)
    return hidden or not parts or parts[-1].lower() in _LITTER


def check_count(count: int) -> None:
    if count > limits.FILES:
        raise UserError(
            say(
                "There are %(count)s files, and the limit is %(limit)s at a time.",
                count=count,
                limit=limits.FILES,
            )
        )


def check_archive(file: InputFile, archive: zipfile.ZipFile, limit: int) -> None:
    # zipfile never gives more of a member than its stated size, so the stated sizes can be trusted.
    if sum(member.file_size for member in archive.infolist()) > limit:
        raise file.error(say("%(file)s unpacks to more than the limit of %(limit)s.", limit=limits.in_words(limit)))
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise file.error(say("%(file)s is protected by a password."))
    if any(member.compress_type not in (0, 8, 12, 14) for member in archive.infolist()):
        raise file.error(
            say("%(file)s is compressed in a way that Termbank cannot unpack; zip it with the usual method.")
        )


@contextmanager
def opened_archive(file: InputFile) -> Iterator[zipfile.ZipFile]:
    with file.open() as stream:
        try:
            archive = zipfile.ZipFile(stream)
        except ValueError as error:  # a name or an offset that cannot be
            raise zipfile.BadZipFile from error
        with archive:
            if any(member.header_offset < 0 for member in archive.infolist()):
                raise zipfile.BadZipFile
            yield archive


def archive_members(file: InputFile) -> Iterator[InputFile]:
    """Members are read in place, and only while this iterator is open: none of their names becomes a path."""
    with opened_archive(file) as archive:
        check_archive(file, archive, limits.UNPACKED_SIZE)
        members = {member.filename.replace("\\", "/"): member for member in archive.infolist()}
        names = sorted(name for name in members if not name.endswith("/") and not is_litter(name))
        check_count(len(names))
        if not names:
            raise file.error(say("%(file)s is an archive with no files in it."))
        for name in names:
            yield InputFile(name, members[name].file_size, partial(archive.open, members[name]))


def walk(sources: Iterable[Readable]) -> Iterator[InputFile]:
    """Every file named, and those inside the folders and ZIP archives named."""
    from termbank.formats.readers.detect import is_archive

    for source in sources:
        paths: list[Readable] = [source]
        if not isinstance(source, InputFile) and (folder := Path(source)).is_dir():
            inside = (path for path in sorted(folder.rglob("*")) if path.is_file())
            paths = [path for path in inside if not is_litter(path.relative_to(folder).as_posix())]
            if not paths:
                raise UserError(say("%(folder)s is a folder with no files in it.", folder=folder))
        for file in map(as_file, paths):
            yield from archive_members(file) if is_archive(file) else [file]
