"""A custom terminology for Amazon Translate: CSV under a row of language codes."""

from itertools import chain
from typing import BinaryIO

from termbank.formats.writers.delimited import write_rows
from termbank.formats.writers.profile import Glossary, Limits, Profile

# Amazon has a code with a region for these alone.
_REGIONAL = {"es-MX", "fa-AF", "fr-CA", "pt-PT", "zh-TW"}


def write(glossary: Glossary, out: BinaryIO) -> None:
    header = [code if code in _REGIONAL else code.partition("-")[0] for code in glossary.languages]
    write_rows(chain([header], ([pair.source.text, pair.target.text] for pair in glossary.pairs)), out)


AMAZON = Profile(
    name="amazon",
    label="Amazon Translate",
    holds="mt",
    suffix=".csv",
    media_type="text/csv; charset=utf-8",
    summary="A custom terminology. Import it as uni-directional.",
    write=write,
    limits=Limits(term_bytes=200, file_bytes=10_485_760, source_starts="=+-@", target_starts="=+-@"),
)
