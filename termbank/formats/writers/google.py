"""A one-direction glossary for Google Cloud Translation: CSV whose first row is data."""

from typing import BinaryIO

from aligner.messages import say
from termbank.formats.writers.delimited import write_rows
from termbank.formats.writers.profile import Glossary, Limits, Profile


def write(glossary: Glossary, out: BinaryIO) -> None:
    write_rows(((pair.source.text, pair.target.text) for pair in glossary.pairs), out)


GOOGLE = Profile(
    name="google",
    label="Google Cloud Translation",
    holds="mt",
    suffix=".csv",
    media_type="text/csv; charset=utf-8",
    summary=say("A glossary for one direction. Keep the .csv ending: Google picks its reader by it."),
    write=write,
    limits=Limits(pair_bytes=1024, file_bytes=10_485_760),
)
