"""Drafts leave the bank only marked as such, or when they are asked for. A drafted change never does."""

import io
import zipfile
from dataclasses import replace

import pytest
from lxml import etree

from termbank.cli.main import main
from termbank.exports.exporting import write_export
from termbank.exports.scope import Scope
from termbank.formats.readers import read_glossary
from termbank.formats.writers import PROFILES
from tests.api.test_api import BANK, client_of

MARKING = ["tbx-default", "csv", "tsv", "xlsx", "multiterm", "multiterm-zip"]


@pytest.fixture
def stocked(bank, amel, admin):
    carpet = amel.add(("fr", "bogolan"), ("ar", "زربية", {"gender": "other", "type": "phrase"}))
    bank.sign_off = True
    bank.save()
    amel.edit(carpet, {"bogolan": {"text": "unsigned", "note": "unsigned"}})
    amel.add(("fr", "kilim"), ("ar", "كليم"))


def exported(bank, name, drafts=False):
    out = io.BytesIO()
    glossary = write_export(replace(Scope.whole(bank), drafts=drafts), name, out)
    data = out.getvalue()
    text = data
    if zipfile.is_zipfile(out):
        packed = zipfile.ZipFile(out)
        text = b"".join(map(packed.read, packed.namelist()))
    return data, text.replace(b"\0", b""), {notice.rule for notice in glossary.notices}


def test_each_format_marks_drafts_or_lists_them_as_left_out(bank, stocked, tmp_path):
    for name, profile in PROFILES.items():
        for drafts in (False, True):
            data, text, rules = exported(bank, name, drafts)
            holds = drafts or name in MARKING
            assert (b"kilim" in text, "draft" in rules, b"unsigned" in text) == (holds, not holds, False), name
            if name in MARKING or (drafts and name.startswith("tbx")):
                (path := tmp_path / f"back{profile.suffix}").write_bytes(data)
                states = [term.approval for entry in read_glossary(path, "fr", "ar") for term in entry.terms]
                assert states == ["approved", "approved", "draft", "draft"], name


def test_process_status_is_valid_in_the_dialect_that_the_file_names(bank, stocked, shared, tmp_path):
    data, schemas = exported(bank, "tbx-default")[0], shared / "formats/schemas/tbx2"
    document = etree.fromstring(data)
    etree.DTD(str(schemas / "TBXcoreStructV02.dtd")).assertValid(document)
    dialect = etree.parse(schemas / document.findtext(".//p[@type='XCSURI']"))
    for element in document.xpath("//body//*[@type]"):
        (allowed,) = dialect.xpath(f"//{element.tag}Spec[@name='{element.get('type')}']/contents")
        assert not (allowed.text or "").split() or element.text in allowed.text.split()
    assert document.xpath("//*[@type='processStatus']/text()") == ["finalized"] * 2 + ["provisionallyProcessed"] * 2
    (path := tmp_path / "back.tbx").write_bytes(data)
    term = read_glossary(path, "fr", "ar")[0].terms[1]
    assert (term.gender, term.type) == ("other", "phrase")


@pytest.mark.parametrize("drafts", [False, True])
def test_look_ups_and_exports_in_the_api_use_drafts_when_asked(bank, stocked, admin, run_jobs, drafts):
    api = client_of(admin)
    (found,) = api.post(f"{BANK}/matches/", {"texts": ["bogolan, kilim, unsigned"], "drafts": drafts}).json()["matches"]
    assert [match["targets"][0]["approval"] for match in found] == ["approved", "draft"][: 1 + drafts]
    made = api.post(f"{BANK}/exports/", {"format": "omegat", "drafts": drafts}).json()
    run_jobs()
    assert api.get(f"{BANK}/exports/{made['id']}/").json()["summary"]["count"] == 1 + drafts


def test_the_commands_take_drafts_when_asked(tmp_path, capsys):
    (glossary := tmp_path / "terms.csv").write_text("fr,ar,validation\nkilim,كليم,à valider\n")
    (text := tmp_path / "text.txt").write_text("Un kilim ancien.\n")
    for command in (["convert", glossary, "--format", "omegat"], ["annotate", glossary, text]):
        arguments = [*map(str, command), "--from", "fr", "--to", "ar", "-o", str(tmp_path / "out.txt")]
        assert main(arguments) != 0
        assert "--drafts" in capsys.readouterr().err
        assert main([*arguments, "--drafts"]) == 0
        assert "كليم" in (tmp_path / "out.txt").read_text()
