"""Other tools' termbases go into a bank and out again with nothing lost.

The files are read here with no code of ours, value by value, so that a field which our readers skip is missed.
"""

import io
import re
import unicodedata
import zipfile
from collections import Counter
from functools import partial
from pathlib import Path

import pytest
from lxml import etree

from termbank.banks.entries import bank_entries
from termbank.banks.models import Bank
from termbank.formats.files import InputFile
from termbank.formats.readers import read_glossary
from tests.banks.team import Person

FOLDER = Path(__file__).resolve().parents[3] / "shared/formats/samples"
SAMPLES = sorted(path for kind in ("tbx", "multiterm") for path in (FOLDER / kind).glob("*"))
CONCEPTS = ("{*}termEntry", "{*}conceptEntry", "{*}conceptGrp")
REFERENCES = ("crossReference",)  # become links, by the bank's own ids
PEOPLE = ("responsibility", "wrongType")  # named in the text; the target is their id in the file's back matter
OUR_WORDS = {
    **dict.fromkeys(("superseded", "notrecommended", "obsolete"), ("deprecated",)),
    **dict.fromkeys(("nom", "nominal"), ("noun",)),
    "admitted": ("preferred",),  # where it is its language's only usable term
    "creation": ("origination",),
    "finalized": ("approved", ""),  # as is any term of a TBX file that does not say otherwise
    "new": ("draft",),
}


def squeezed(text):
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def concepts(data):
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return list(etree.fromstring(data, parser).iter(*CONCEPTS))


def terms(concept):
    return {squeezed("".join(term.itertext())) for term in concept.iter("{*}term")} - {""}


def values(concept):
    """Each text and each address, with the name of its field."""
    for element in concept.iter("{*}*"):
        name = element.get("type") or etree.QName(element).localname
        texts = [element.text, *(child.tail for child in element), element.get("Ulink")]
        if name in REFERENCES:
            continue
        if name not in PEOPLE:
            texts.append(element.get("target"))
        yield from ((name, text) for text in texts if text and squeezed(text))


def everything(concept):
    texts = [*concept.itertext(), *(value for element in concept.iter("{*}*") for value in element.values())]
    return squeezed(" ".join(texts).replace("\\n", ""))


def in_order(entries):
    for entry in entries:
        entry.terms.sort(key=lambda term: (term.language, term.text))
        for term in entry.terms:
            term.derived, term.approval = {}, term.approval or "approved"
    return entries


@pytest.mark.parametrize(
    "path", [path for path in SAMPLES if "wellformed" not in path.name], ids=lambda path: path.name
)
def test_every_value_of_a_sample_is_in_its_exports(bank, admin, path):
    found = Counter(term.language for entry in read_glossary(path) for term in entry.terms)
    Bank.objects.update(languages=list(dict.fromkeys([*found, "fr", "ar"])))
    chief = Person(bank, admin)
    chief.bring_in(path.read_bytes(), path.name)
    given = [concept for concept in concepts(path.read_bytes()) if terms(concept)]
    held = in_order(list(bank_entries(chief.bank)))
    references = [{ref.get("target") for ref in concept.iterfind(".//{*}ref[@target]")} for concept in given]
    assert sum(len(entry.links) for entry in held) >= sum(map(len, references))
    for format in ("tbx2", "tbx3", "multiterm-zip"):
        data = chief.export(format, drafts=True)
        # Each value comes back in its own field, at its own level.
        assert in_order(read_glossary(InputFile("export", len(data), partial(io.BytesIO, data)))) == held
        data = zipfile.ZipFile(io.BytesIO(data)).read("termbase.xml") if format.endswith("zip") else data
        exported = [(terms(concept), everything(concept)) for concept in concepts(data)]
        lost = set()
        for concept in given:
            wanted = terms(concept)
            there = "".join(text for own, text in exported if wanted <= own)
            for name, text in [*values(concept), ("id", concept.get("id", ""))]:
                word = squeezed(text).removesuffix("termadmnsts")
                if not any(form in there for form in (word, *OUR_WORDS.get(word, ()))):
                    lost.add((format, name, text))
        assert lost == set()
