"""Exports that are a ZIP: TBX with pictures, and MultiTerm with its definition."""

import io
import zipfile

import pytest
from lxml import etree

from termbank.banks import linking, lists
from termbank.banks.pictures import add_picture
from termbank.banks.services import create_bank
from termbank.cli.main import main
from termbank.exports.exporting import start_release
from termbank.exports.scope import Scope
from tests.banks.team import Person, picture, state


@pytest.fixture
def chief(bank, admin):
    chief = Person(bank, admin)
    mask = chief.add(("fr", "masque", {"extra": {"Registre": "rare"}}), ("ar", "قناع"), extra={"Note": "à part"})
    linking.link(mask, chief.add(("fr", "costume"), domain="Art; Mode"), "broader", user=admin)
    add_picture(mask, picture(), user=admin, caption="De face")
    lists.add_field(chief.bank, user=admin, name="Registre", level="term", choices=["courant"])
    lists.add_field(chief.bank, user=admin, name="Client", level="language")
    return chief


def other_bank(chief):
    return Person(create_bank(name="Other", languages=["fr", "ar"], user=chief.user), chief.user)


def without_term_ids(bank):
    return {uid: one | {"terms": [term["text"] for term in one["terms"]]} for uid, one in state(bank).items()}


@pytest.mark.parametrize("format", ["tbx2", "tbx3", "multiterm-zip"])
def test_the_zip_imports_again_with_its_pictures(chief, client, format):
    client.force_login(chief.user)
    response = client.get("/banks/heritage/export/download/", {"format": format})
    assert (response["Content-Type"], response.filename[-4:]) == ("application/zip", ".zip")
    data, other = response.getvalue(), other_bank(chief)
    assert "The ZIP holds 1 of the 1 picture that it names." in other.upload(data, "a.zip").report["notes"]
    assert not other.bank.pictures.exists()
    other.bring_in(data, "a.zip")
    assert without_term_ids(other.bank) == without_term_ids(chief.bank)
    assert other.bank.pictures.get().file.read() == picture().read()
    assert chief.bring_in(data, "a.zip").report["counts"]["same"] == 2


@pytest.mark.parametrize("format", ["tbx3", "multiterm-zip"])
def test_convert_carries_the_pictures_into_a_zip_and_says_when_it_cannot(chief, tmp_path, capsys, format):
    (given := tmp_path / "given.zip").write_bytes(chief.export("tbx2"))
    assert main(["convert", str(given), "--format", format, "-o", str(tmp_path / "out.zip")]) == 0
    assert "pictures' names" not in capsys.readouterr().err
    (other := other_bank(chief)).bring_in((tmp_path / "out.zip").read_bytes(), "out.zip")
    assert other.bank.pictures.get().file.read() == picture().read()
    assert main(["convert", str(given), "--format", "tbx3", "-o", str(tmp_path / "out.tbx")]) == 0
    assert "pictures' names" in capsys.readouterr().err


def test_a_release_is_a_zip_only_if_its_entries_have_pictures(chief, finished):
    for domain, suffix in (("", ".zip"), ("Mode", ".tbx")):
        scope = Scope(chief.bank, "fr", "ar", domain=domain)
        release = finished(start_release(scope=scope, user=chief.user, format="tbx2", name="first"))
        assert release.summary["file_name"].endswith(suffix)
    assert chief.export("multiterm").decode("utf-16").startswith("<?xml")


def test_the_definition_has_every_field_and_value_of_the_xml_at_its_level(chief):
    archive = zipfile.ZipFile(io.BytesIO(chief.export("multiterm-zip")))
    entries, definition = (etree.fromstring(archive.read(f"termbase.{suffix}")) for suffix in ("xml", "xdt"))
    kinds = {"conceptGrp": 0, "languageGrp": 2, "termGrp": 3}
    fields = {tag: definition.xpath(f"//Node[NodeType={kind}]/Node/TextChild/text()") for tag, kind in kinds.items()}
    lists = {node[0].text: node.xpath(".//PicklistValue/text()") for node in definition.find(".//TerminologyFields")}
    for value in entries.iter("descrip"):
        assert value.get("type") in fields[value.getparent().getparent().tag]
        assert value.text in (lists[value.get("type")] or [value.text])
    assert (lists["Registre"], lists["extra: Note"]) == (["courant", "rare"], [])
    assert "Client" in fields["languageGrp"]
    assert definition.xpath("//ItemLocale/text()") == ["FR", "AR"]


def test_another_tools_zip_brings_the_pictures_that_are_sound(chief):
    names = ["images\\Face.PNG", "../../dos%20nu.jpg", "faux.png", "https://example.org/face.png"]
    shown = "".join(f'<xref type="xGraphic" target="{name}">{place}</xref>' for place, name in enumerate(names))
    term = '<langSet xml:lang="fr"><tig><term>loup</term></tig></langSet>'
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr(
            "base/a.tbx", f"<martif><text><body><termEntry>{shown}{term}</termEntry></body></text></martif>"
        )
        archive.writestr("base/images/face.png", picture("blue").read())
        archive.writestr("dos nu.jpg", picture(format="JPEG").read())
        archive.writestr("base/faux.png", "<script>")
    other = other_bank(chief)
    notes = other.bring_in(out.getvalue(), "a.zip").report["notes"]
    assert notes[0] == "The ZIP holds 2 of the 4 pictures that it names."
    assert notes[1].startswith("base/faux.png is not a PNG")
    stored = set(other.bank.pictures.values_list("address", flat=True))
    assert other.bank.concepts.get().pictures.keys() == stored | set(names[2:])
