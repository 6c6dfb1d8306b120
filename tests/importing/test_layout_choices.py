"""What an admin chooses in a glossary's preview."""

import pytest

from termbank.formats.readers.layout import Layout
from termbank.glossaries.importing import start_import
from tests.importing.builders import xlsx

ROWS = [["Français", "Arabe", "Glose"], ["laine; toison", "صوف", "Poil du mouton"]]


@pytest.fixture
def choose(client, admin, run_jobs):
    """Sends the preview's form with some changes. Gives the layout that results."""
    client.force_login(admin)

    def send(glossary, **changes):
        form = client.get(glossary.get_absolute_url()).context["form"]
        sent = {name: value for name, value in (form.initial | changes).items() if value is not False}
        assert client.post(glossary.get_absolute_url(), sent).status_code == 302
        run_jobs()
        glossary.refresh_from_db()
        return Layout.from_json(glossary.layout)

    return send


def test_another_header_row_keeps_the_other_choices(preview, choose):
    glossary = preview("fr,ar,Glose\nvieux,قديم,x\nlaine; toison,صوف,Poil du mouton\n")
    choose(glossary, field_2="definition", separators=";")
    layout = choose(glossary, header=2, brackets=True)
    assert (layout.start, layout.columns[2].field, layout.separators, layout.brackets) == (3, "definition", ";", True)
    assert glossary.report["counts"]["new"] == 1


def test_a_header_row_past_the_end_is_named_and_loses_no_choice(preview, choose):
    glossary = preview("fr,ar,Glose\nlaine,صوف,Poil du mouton\n")
    choose(glossary, field_2="definition")
    layout = choose(glossary, header=99)
    assert (layout.header, layout.columns[2].field, glossary.report["counts"]["new"]) == (1, "definition", 1)
    assert "No header was found on line 99" in glossary.report["notes"][0]


def test_columns_chosen_by_hand_are_offered_for_the_next_file_with_that_header(preview, choose, admin, run_jobs, bank):
    choose(preview(xlsx(Termes=ROWS), "g.xlsx"), field_2="definition", separators=";")
    assert Layout.from_json(preview("Français,Arabe,Client\nsoie,حرير,Musée\n").layout).columns[2].field == "extra"
    glossary = preview("Mars\n\nFRANÇAIS,Arabe,Glose\nsoie; bourre,حرير,Fil du ver\n")
    assert "an earlier file with this header" in glossary.report["notes"][0]
    start_import(glossary, user=admin)
    run_jobs()
    assert (bank.concepts.get().definition, bank.terms.count()) == ("Fil du ver", 3)


def test_every_sheet_is_read_until_one_is_chosen(preview, choose):
    glossary = preview(xlsx(Textile=ROWS, Poterie=[ROWS[0], ["argile", "طين", "Terre"]]), "g.xlsx")
    layout = choose(glossary, field_2="definition")
    assert (glossary.report["counts"]["new"], layout.more[0].columns[2].field) == (2, "definition")
    assert (choose(glossary, sheet="Poterie").more, glossary.report["counts"]["new"]) == ([], 1)
    assert choose(glossary, sheet="").more


def test_a_list_lined_up_with_spaces_can_be_previewed(preview, choose, client):
    glossary = preview("laine        صوف\nfil de soie  خيط حرير\ntapis        زربية\n", "g.txt")
    assert choose(glossary, brackets=True).languages == ["fr", "ar"]
    assert glossary.report["counts"]["new"] == 3
    assert ">Spaces</option>" in client.get(glossary.get_absolute_url()).text


def test_the_preview_shows_what_is_set_aside(preview, choose, client):
    glossary = preview("laine = صوف\nsoie = ????\ntapis = زربية\n", "g.txt")
    assert choose(glossary, brackets=True).delimiter == "="
    assert "Line 2: “????” has question marks" in client.get(glossary.get_absolute_url()).text
