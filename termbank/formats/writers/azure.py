"""A glossary for Azure document translation, in TSV."""

from aligner.messages import say
from termbank.formats.writers.delimited import write_tab_pairs
from termbank.formats.writers.profile import Limits, Profile

AZURE = Profile(
    name="azure",
    label="Azure Translator",
    holds="mt",
    suffix=".tsv",
    media_type="text/tab-separated-values; charset=utf-8",
    summary=say("For document translation. A synchronous request takes a file of up to 1 MB, a batch 10 MB."),
    write=write_tab_pairs,
    limits=Limits(file_bytes=10_000_000),
)
