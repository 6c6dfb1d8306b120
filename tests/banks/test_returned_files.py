"""An export that comes back brings what was edited in it, and reverses nothing that the team has done since."""

import pytest

from termbank.banks import editing
from tests.banks.team import state


@pytest.fixture
def sent(bank, chief):
    """The file, after which the team went on working."""
    carpet = chief.add(("fr", "tapis"), ("ar", "زربية"), ("ar", "سجادة"), ("ar", "بساط"), definition="Ancienne.")
    cat, tower, minaret = (
        chief.add(("fr", fr), ("ar", ar)) for fr, ar in (("chat", "قط"), ("tour", "صومعة"), ("minaret", "مئذنة"))
    )
    text = chief.export("csv").decode()
    chief.edit(carpet, {"سجادة": {"status": "forbidden"}, "بساط": None}, definition="Nouvelle.")
    editing.delete_entry(cat, user=chief.user)
    editing.merge_entries(minaret, tower, user=chief.user)
    return text


@pytest.mark.parametrize("conflicts", ["keep", "replace"])
def test_an_untouched_file_changes_nothing_and_lists_what_it_is_behind_on(bank, chief, sent, conflicts):
    before = state(bank)
    report = chief.bring_in(sent, conflicts=conflicts).report
    assert (state(bank), report["counts"]["outdated"], report["counts"]["same"]) == (before, 3, 4)
    assert ["definition", "", "Nouvelle.", "Ancienne."] in report["examples"]["outdated"][0]["clashes"]


def test_the_clients_edit_comes_in_beside_the_teams(bank, chief, sent, contents):
    chief.bring_in(sent.replace("tapis", "tapis noué"), conflicts="replace")
    assert contents()[0] == ["tapis noué*", "زربية*", "سجادة"]
    assert (bank.concepts.earliest("pk").definition, bank.terms.get(text="سجادة").status) == ("Nouvelle.", "forbidden")


def test_the_admin_can_go_back_to_the_file_on_purpose(bank, chief, sent):
    chief.bring_in(sent, conflicts="overwrite")
    assert (bank.concepts.count(), bank.concepts.earliest("pk").definition) == (4, "Ancienne.")


def test_an_undone_import_of_an_export_can_be_made_again(bank, chief, contents):
    content = f"id,fr,ar\nc{'0' * 15},laine,صوف\n"
    chief.undo_import(chief.bring_in(content))
    chief.bring_in(content)
    assert contents() == [["laine*", "صوف*"]]


@pytest.mark.parametrize(("cell", "flag"), [("no", False), ("", True)])
def test_no_clears_a_flag_and_a_blank_does_not(bank, chief, cell, flag):
    uid = chief.add(("fr", "UNESCO"), do_not_translate=True).uid
    chief.bring_in(f"id,fr,ar,do not translate\n{uid},UNESCO,,{cell}\n", conflicts="replace")
    assert bank.concepts.get().do_not_translate == flag


def test_marking_a_synonym_preferred_is_enough(chief, contents):
    chief.add(("fr", "tapis"), ("ar", "زربية"), ("ar", "سجادة"))
    chief.bring_in(chief.export("csv").decode().replace("admitted", "preferred"), conflicts="replace")
    assert contents() == [["tapis*", "سجادة*", "زربية"]]


def test_a_new_entry_is_shown_beside_one_that_is_spelled_like_it(chief):
    chief.add(("fr", "periode"), ("ar", "فترة"))
    (example,) = chief.upload("fr,ar\npériode,مدة\n").report["examples"]["related"]
    assert example["clashes"] == [["term", "fr", "periode", "période"]]


def test_regions_that_the_bank_does_not_tell_apart_stay_on_the_terms(client, bank, chief):
    chief.bring_in("fr-CA,fr-FR,ar\ncourriel,mél,بريد\n")
    client.force_login(chief.user)
    client.post("/api/banks/heritage/entries/", {"terms": [{"language": "fr-CA", "text": "char"}]}, "application/json")
    assert dict(bank.terms.filter(language="fr").values_list("text", "region")) == {
        "courriel": "CA",
        "mél": "FR",
        "char": "CA",
    }
