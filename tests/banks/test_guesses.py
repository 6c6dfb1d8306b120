"""A guess is shown as one, never hides a match, never leaves as a fact, and gives way to any other value."""

import pytest

from aligner import records
from termbank.banks.recognition import recognize
from termbank.runs.services import request_enrichment
from tests.banks.team import finish, make_card


@pytest.fixture
def concept(bank, add, monkeypatch):
    """Fill in has taken the noun for a verb."""
    concept = add(fr="masque", ar="قناع")
    wrongly = lambda texts, language: [records.Term(text, "masquer", "verb") for text in texts]  # noqa: E731
    monkeypatch.setattr("termbank.runs.describing.describe_terms", wrongly)
    finish(request_enrichment(bank))
    return concept


def grammar(bank):
    term = bank.terms.get(language="fr")
    return term.pos, "pos" in term.guesses


def test_a_guess_is_shown_as_one_and_hides_no_match(client, bank, amel, concept):
    client.force_login(amel.user)
    assert client.get(concept.get_absolute_url()).text.count("Verb (a guess)") == 4  # on each term, and in the history
    assert client.get(f"/api/banks/heritage/entries/{concept.pk}/").json()["terms"][0]["derived"]["pos"] == "guess"
    (found,) = recognize(bank, ["Il porte un masque de carnaval."], "fr", "ar")
    assert [match.text for match in found] == ["masque"]


@pytest.mark.parametrize("format", ["tbx2", "csv", "multiterm"])
def test_a_guess_is_not_exported(amel, concept, format):
    text = amel.export(format).decode("utf-16" if format == "multiterm" else "utf-8")
    assert "masque" in text and "verb" not in text and "masquer" not in text


def test_a_guess_gives_way_to_a_file_and_comes_back_with_its_undo(bank, chief, concept):
    glossary = chief.bring_in("fr,ar,fr part of speech\nmasque,قناع,noun\n")
    assert (grammar(bank), glossary.report["counts"].get("conflict")) == (("noun", False), None)
    chief.undo_import(glossary)
    assert grammar(bank) == ("verb", True)


def test_a_guess_gives_way_to_the_corpus(bank, amel, concept):
    amel.decide(make_card(bank, "masque", "قناع"), "قناع")
    assert grammar(bank) == ("noun", False)


def test_saving_an_entry_confirms_its_guesses_only_when_asked(bank, amel, concept):
    amel.edit(concept, {"masque": {"pos": "verb", "note": "Vu."}})
    assert grammar(bank) == ("verb", True)
    amel.edit(concept, {"masque": {"confirm_guesses": True}})
    assert grammar(bank) == ("verb", False)


def test_a_second_process_fills_in_the_same_values(bank, add, monkeypatch):
    monkeypatch.setattr("termbank.meanwhile.WORTH_A_PROCESS", 0)
    monkeypatch.setattr("termbank.runs.enriching.TERMS_IN_PART", 3)
    monkeypatch.setattr("termbank.runs.enriching.ENTRIES_IN_BATCH", 1)
    for french, arabic in (("pompes", "مضخات"), ("chevaux", "حصان"), ("vannes", "صمام")):
        add(fr=french, ar=arabic)
    finish(request_enrichment(bank))
    lemmas = bank.terms.order_by("language", "pk").values_list("lemma", flat=True)
    assert list(lemmas) == ["مضخة", "حصان", "صمام", "pompe", "cheval", "vanne"]
