"""Trados Studio's memories: an SQLite database with each segment as XML."""

import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory

from aligner.messages import say
from termbank.formats.files import InputFile
from termbank.formats.readers.units import Unit
from termbank.glossary.languages import declared_language

# A program wrote this XML, always in one shape, and it may hold characters that a parser must refuse.
_TEXT = re.compile(r"<Text>\s*<Value(?: [^<>]*)?>([^<]*)|<Type>(?:Standalone|TextPlaceholder)<")
_LANGUAGE = re.compile(r"<CultureName>([^<]*)")
# A view or a computed column would run the file's own SQL.
_STORED = """
    SELECT count(*) FROM sqlite_master AS tables, pragma_table_xinfo('translation_units') AS columns
    WHERE tables.name = 'translation_units' AND tables.type = 'table' AND tables.rootpage > 0
    AND columns.name IN ('source_segment', 'target_segment') AND columns.hidden = 0
"""


def read_sdltm(file: InputFile) -> Iterator[Unit]:
    """A unit's line is its place in the memory."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "memory")
        with file.open() as stream, path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        try:
            with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True)) as database:
                database.text_factory = lambda data: data.decode(errors="replace")
                if database.execute(_STORED).fetchone()[0] != 2:
                    raise file.error(say("%(file)s is an SQLite database, but not a Trados memory."))
                rows = database.execute("SELECT source_segment, target_segment FROM translation_units")
                for place, segments in enumerate(rows, 1):
                    languages, texts = zip(*(_segment(str(segment)) for segment in segments), strict=True)
                    yield Unit(languages, list(texts), place)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise file.error(say("%(file)s is a damaged Trados memory; export it from Trados as TMX.")) from error


def _segment(xml: str) -> tuple[str, str]:
    language = _LANGUAGE.search(xml)
    text = "".join(" " if found[1] is None else unescape(found[1]) for found in _TEXT.finditer(xml))
    return declared_language(language[1] if language else ""), text
