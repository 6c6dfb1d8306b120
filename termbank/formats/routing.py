"""Which reader a file of a corpus goes to, for the pages and the command line alike."""

from enum import Enum, auto

from aligner.messages import say
from aligner.records import Kind
from termbank.formats.files import InputFile
from termbank.formats.readers.detect import DOCUMENTS, MEMORIES, TABLES, detect_format
from termbank.formats.readers.pairs import is_parallel


class Route(Enum):
    PAIRS = auto()  # both languages: `pairs.file_pairs`
    LINES = auto()  # plain text, which another file may translate line by line: `pairs.line_aligned_pairs`
    DOCUMENT = auto()  # running text in one language: `sides.read_text`
    ONE_SIDE = auto()  # several languages, of which one is wanted: `sides.read_side`
    TERMS = auto()  # `glossary.read_term_list`


def route(file: InputFile, corpus: str, *, translations: bool = False) -> Route:
    """`corpus` is a `Kind`. `translations` is the user's word that the documents translate each other."""
    kind = detect_format(file)
    if kind == "zip":
        raise file.error(say("%(file)s is an archive inside an archive; unpack it first."))
    if corpus == Kind.LISTS:
        return Route.TERMS
    if corpus in (Kind.COMPARABLE, Kind.SOURCE):
        return Route.ONE_SIDE if kind in MEMORIES | TABLES else Route.DOCUMENT
    if kind in DOCUMENTS and (translations or not is_parallel(file, kind)):
        return Route.LINES if kind == "txt" and not translations else Route.DOCUMENT
    return Route.PAIRS
