"""A custom terminology for Amazon Translate: CSV under a row of language codes."""

from itertools import chain
from typing import BinaryIO

from aligner.errors import UserError
from aligner.messages import say
from termbank.formats.writers.delimited import write_rows
from termbank.formats.writers.profile import Glossary, Limits, Profile
from termbank.glossary.languages import list_languages, script

# Amazon has a code with a region for these alone. Its plain `pt` is Brazilian, and its plain `zh` Simplified.
_REGIONAL = {("es", "MX"), ("fa", "AF"), ("fr", "CA"), ("pt", "PT")}
_RENAMED = {"nb": "no", "fil": "tl", "prs": "fa-AF", "cmn": "zh"}


def amazon_code(code: str) -> str:
    base, *rest = code.split("-")
    if (base := _RENAMED.get(base, base)) == "zh":
        return "zh-TW" if script("-".join([base, *rest])) == "Hant" else "zh"
    return next((f"{base}-{region}" for region in rest if (base, region) in _REGIONAL), base)


def write(glossary: Glossary, out: BinaryIO) -> None:
    header = list(map(amazon_code, glossary.languages))
    if len(set(header)) < len(header):
        raise UserError(
            say(
                "Amazon Translate takes both %(languages)s for “%(code)s”.",
                languages=list_languages(glossary.languages),
                code=header[0],
            )
        )
    write_rows(chain([header], ([pair.source.text, pair.target.text] for pair in glossary.pairs)), out)


AMAZON = Profile(
    name="amazon",
    label="Amazon Translate",
    holds="mt",
    suffix=".csv",
    media_type="text/csv; charset=utf-8",
    summary=say("A custom terminology. Import it as uni-directional."),
    write=write,
    limits=Limits(term_bytes=200, file_bytes=10_485_760, source_starts="=+-@", target_starts="=+-@"),
)
