"""A termbase in a ZIP, with its pictures beside it."""

import posixpath
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import IO, BinaryIO
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from aligner.messages import say
from termbank.formats import limits
from termbank.formats.files import InputFile, check_archive, is_litter, opened_archive

Writers = Mapping[str, Callable[[BinaryIO], None]]  # by the file's name
Pictures = Mapping[str, Callable[[], IO[bytes]]]  # by address


def write_bundle(files: Writers, pictures: Pictures, out: BinaryIO) -> None:
    """A member carries no date, so that an export is the same every time."""
    with ZipFile(out, "w") as archive:
        for name, write in files.items():
            member = ZipInfo(name)
            member.compress_type = ZIP_DEFLATED
            with archive.open(member, "w") as part:
                write(part)  # type: ignore[arg-type]
        for address, opener in pictures.items():
            with opener() as source, archive.open(ZipInfo(address), "w") as part:
                shutil.copyfileobj(source, part)


def termbase_in(file: InputFile) -> InputFile:
    """The TBX or MultiTerm file of a ZIP that holds one. Any other file is given back."""
    from termbank.formats.readers.detect import is_archive

    if not is_archive(file):
        return file
    with opened_archive(file) as archive:
        check_archive(file, archive, limits.UNPACKED_SIZE)
        found = [one for one in _members(archive) if one.filename.lower().endswith((".tbx", ".xml"))]
    if len(found) != 1:
        raise file.error(
            say(
                "%(file)s is an archive with %(count)s TBX or MultiTerm files; import one glossary at a time.",
                count=len(found),
            )
        )
    return InputFile(found[0].filename, found[0].file_size, partial(_opened, file, found[0]))  # type: ignore[arg-type]


def _members(archive: ZipFile) -> list[ZipInfo]:
    return [one for one in archive.infolist() if not one.is_dir() and not is_litter(one.filename)]


@contextmanager
def _opened(file: InputFile, member: ZipInfo) -> Iterator[IO[bytes]]:
    with file.opener() as stream, ZipFile(stream) as archive, archive.open(member.filename) as inner:
        yield inner


@contextmanager
def attachments(file: InputFile) -> Iterator[Callable[[str], InputFile | None]]:
    """Finds the member that an address names: by the end of its path, or else by a file name that only it has."""
    with opened_archive(file) as archive:
        by_name: dict[str, dict[str, ZipInfo]] = {}
        for member in _members(archive):
            path = _path(member.filename)
            by_name.setdefault(posixpath.basename(path), {})[path] = member

        def find(address: str) -> InputFile | None:
            if address.lower().startswith(("http://", "https://")):
                return None
            path = _path(unquote(address))
            named = by_name.get(posixpath.basename(path), {})
            fitting = [member for held, member in named.items() if held.endswith(path)] or list(named.values())
            if len(fitting) != 1:
                return None
            return InputFile(fitting[0].filename, fitting[0].file_size, partial(archive.open, fitting[0]))

        yield find


def _path(name: str) -> str:
    return posixpath.normpath("/" + name.replace("\\", "/")).casefold()
