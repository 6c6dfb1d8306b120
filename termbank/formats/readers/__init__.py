"""Read corpora, documents and glossaries. Each reader takes a path or a `files.InputFile`."""

from collections.abc import Iterator

from termbank.formats.files import Readable
from termbank.formats.readers.glossary import read_decisions, read_glossary, read_term_list

__all__ = ["read_decisions", "read_glossary", "read_pairs", "read_term_list"]


def read_pairs(path: Readable, source: str, target: str) -> Iterator[tuple[str, str]]:
    """The usable pairs of one parallel file, as plain text."""
    from termbank.formats.readers import pairs  # a small glossary is converted faster than lxml and polib load

    return pairs.read_pairs(path, source, target)
