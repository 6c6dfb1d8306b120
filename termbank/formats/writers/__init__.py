"""The export formats. Each has a profile that says what it holds, its limits and how to write it."""

from aligner.errors import UserError
from aligner.messages import say
from termbank.formats.writers.amazon import AMAZON
from termbank.formats.writers.azure import AZURE
from termbank.formats.writers.deepl import DEEPL
from termbank.formats.writers.delimited import CSV, TSV
from termbank.formats.writers.google import GOOGLE
from termbank.formats.writers.jsonl import LLM, WMT
from termbank.formats.writers.memoq import MEMOQ
from termbank.formats.writers.multiterm import MULTITERM, MULTITERM_ZIP
from termbank.formats.writers.omegat import OMEGAT
from termbank.formats.writers.profile import Profile
from termbank.formats.writers.skos import RDF_XML, TURTLE
from termbank.formats.writers.tbx import TBX2, TBX3, TBX_DEFAULT
from termbank.formats.writers.xlsx import XLSX

_FOR_PEOPLE = (TBX2, TBX3, TBX_DEFAULT, CSV, TSV, XLSX, MULTITERM_ZIP, MULTITERM, MEMOQ, TURTLE, RDF_XML, OMEGAT)
PROFILES = {profile.name: profile for profile in (*_FOR_PEOPLE, DEEPL, GOOGLE, AMAZON, AZURE, WMT, LLM)}


def get_profile(name: str) -> Profile:
    if name not in PROFILES:
        raise UserError(
            say("There is no format “%(name)s”; choose one of %(choices)s.", name=name, choices=", ".join(PROFILES))
        )
    return PROFILES[name]
