"""Whatever a file holds, a reader gives text that a database takes, or one sentence."""

import io
import os
import zipfile
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from aligner.errors import UserError
from termbank.formats.files import InputFile
from termbank.formats.inspection import inspect_file
from termbank.formats.markup import plain_segment, without_access_keys
from termbank.formats.readers import read_glossary, read_pairs
from termbank.formats.readers.documents import read_paragraphs
from termbank.formats.writers import PROFILES
from termbank.formats.writers.profile import Glossary
from tests.importing.builders import PAIRS, odf, odf_table, pdf, pptx, sdltm, tmx, zipped

HERE = Path(__file__).parent
NAMES = """row-per-term.csv language-columns.csv odd-headers.csv levels.tbx icu.xlf access-keys.po pairs.json ruby.html
    thesaurus.ttl subs-en.srt wordfast.txt old.xls two-sheets.xlsx"""
SEEDS = {name: (HERE / "cases" / name).read_bytes() for name in NAMES.split()}
SEEDS |= {name: (HERE / "released" / name).read_bytes() for name in ("tbx3.tbx", "csv.csv")}
SEEDS |= {
    "m.tmx": tmx().encode(),
    "m.sdltm": sdltm(),
    "g.ods": odf("spreadsheet", odf_table(PAIRS)),
    "d.pptx": pptx("<tbl><tr><tc><p><t>laine</t></p></tc><tc><p><t>صوف</t></p></tc></tr></tbl>"),
    "d.pdf": pdf(["La laine (brute)", "est teinte."]),
    "t.html": "<table><tr><td colspan=2>fr<td>ar<tr><td>laine<td><table><tr><td>x</table><td>صوف</table>".encode(),
    "r.json": '{"terms": [{"id": 1, "fr": ["laine"], "ar": {"term": "صوف"}}, {"fr": null}]}'.encode(),
    "w.jsonl": '{"fr": "a", "ar": "b", "terms": {"laine": ["صوف"]}}\n{"source": "a", "target": "b"}\n'.encode(),
}
PIECES = [
    *"\"',;|\t\n\0{}[]<>&#?()\\/:=0",
    "\\ud800",
    "fr",
    "ar",
    "id",
    "mul",
    "Total",
    "صوف",
    "é",
    "9" * 30,
    "null",
    "\u2028",
]
examples = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 12)),
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
piece = st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=2)
edits = st.lists(st.tuples(st.randoms(use_true_random=True), st.integers(0, 8), piece), min_size=1, max_size=4)


def edited(data, changes):
    """An archive is edited inside, mostly, since its checksums would stop any other change at once."""
    if data.startswith(b"PK") and changes[0][1]:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        name = changes[0][0].choice(sorted(parts))
        return zipped(parts | {name: edited(parts[name], changes)})
    for chance, length, new in changes:
        at = chance.randrange(len(data) + 1)
        data = data[:at] + new + data[at + (length if length < 6 else len(new)) :]
    return data


def exported(file):
    glossary = Glossary([], read_glossary(file, "fr", "ar"))
    glossary.languages = list({term.language: None for entry in glossary.entries for term in entry.terms})
    for name in ("tbx3", "csv", "skos"):
        PROFILES[name].write(glossary, io.BytesIO())
    return glossary.entries


def holds_up(name, data):
    for reader in (exported, lambda file: list(read_pairs(file, "fr", "ar")), read_paragraphs, inspect_file):
        file = InputFile(name, len(data), partial(io.BytesIO, data))
        try:
            found = repr(reader(file))
            assert "\\x00" not in found.replace("\\\\", "") and "\\ud8" not in found.replace("\\\\", "")
            said = " ".join(file.notes)
        except UserError as error:
            said = str(error)
            assert said.endswith(".") and len(said) < 600
        assert said.encode() is not None and "\n" not in said and "\0" not in said


@pytest.mark.parametrize("name", SEEDS)
@examples
@given(changes=edits)
def test_a_damaged_file(name, changes):
    holds_up(name, edited(SEEDS[name], changes))


CELLS = [
    *PIECES,
    "",
    "",
    "laine",
    "Term",
    "Source",
    "Language",
    "Definition",
    "Forbidden",
    "fr status",
    "# a",
    "1",
    "en",
]


@pytest.mark.parametrize("name", ["g.csv", "g.tsv", "g.txt"])
@examples
@given(rows=st.lists(st.lists(st.sampled_from(CELLS), max_size=5), max_size=6), mark=st.sampled_from(",\t"))
def test_any_table(name, rows, mark):
    holds_up(name, "\n".join(map(mark.join, rows)).encode())


@examples
@given(st.lists(st.sampled_from([*PIECES, "{n, plural,", "one {", "_", "<rt>", "(&A)"])).map("".join))
def test_any_segment(text):
    assert "\0" not in plain_segment(without_access_keys([text, text[::-1]])[0])
