"""A DeepL glossary in TSV."""

from aligner.messages import say
from termbank.formats.writers.delimited import write_tab_pairs
from termbank.formats.writers.profile import Limits, Profile

DEEPL = Profile(
    name="deepl",
    label="DeepL",
    holds="mt",
    suffix=".tsv",
    media_type="text/tab-separated-values; charset=utf-8",
    summary=say("Create the glossary with language codes that have no region, such as fr and ar."),
    write=write_tab_pairs,
    limits=Limits(term_bytes=1024, file_bytes=10_000_000),
)
