"""What a card brings into its entry besides the pair: a definition, an acronym and matching examples."""

import pytest
from django.core.files.base import ContentFile
from playwright.sync_api import expect

from termbank.corpora.models import Segment
from termbank.corpora.services import import_files
from termbank.runs.services import start_run
from termbank.sample import CORPUS
from tests.banks.team import Person
from tests.banks.team import state as everything
from tests.review.browsing import CARD, press, saved, showing

FULL, SHORT = "site archéologique", "SA"


def section(bank):
    return bank.concepts.get().sections.get("fr")


@pytest.fixture
def defined(bank, finish_run):
    finish_run({"minaret": {"مئذنة": 0.9, "صومعة": 0.5}})
    bank.cards.update(definition="Tour d’une mosquée.", definition_source="loi.docx")


def test_a_definition_is_taken_changed_and_undone(bank, defined, amel):
    amel.decide("minaret", "مئذنة")
    assert section(bank) is None
    states, tokens = [], []
    for text, expected in (
        ("Tour d’une mosquée.", {"definition": "Tour d’une mosquée.", "definition_source": "loi.docx"}),
        ("Tour.", {"definition": "Tour."}),
        ("", None),
    ):
        states.append(everything(bank))
        tokens.append(amel.decide_knowingly("minaret", "مئذنة", definition=text))
        assert section(bank) == expected
    for token in reversed(tokens):
        amel.undo(token)
        assert everything(bank) == states.pop()


def test_a_colleague_agrees_without_the_definition_and_disputes_with_another(bank, defined, amel, boris, state):
    amel.decide("minaret", "مئذنة", definition="Tour.")
    boris.decide_knowingly("minaret", "مئذنة")
    assert state("minaret") == "accepted"
    boris.decide_knowingly("minaret", "مئذنة", definition="Phare.")
    assert (state("minaret"), section(bank)) == ("flagged", {"definition": "Tour."})


def test_the_entrys_own_definition_is_neither_replaced_nor_silently_preferred(bank, defined, amel, admin):
    Person(bank, admin).add(("fr", "minaret"), sections={"fr": {"definition": "Tour."}})
    assert amel.get("card").context["cards"][0].offered_definition == ""
    amel.decide("minaret", "مئذنة", definition="Phare.", status=422)
    assert "has another definition" in amel.answer.text


def test_deciding_again_keeps_a_definition_that_was_edited_since(bank, defined, amel, admin):
    amel.decide("minaret", "مئذنة", definition="Tour.")
    Person(bank, admin).edit(bank.concepts.get(), sections={"fr": {"definition": "Haute tour."}})
    amel.decide_knowingly("minaret", "صومعة", definition="Tour.")
    assert section(bank) == {"definition": "Haute tour."}


@pytest.mark.parametrize("order", [1, -1])
def test_an_acronym_and_its_full_form_are_one_entry_in_either_order(bank, finish_run, amel, order):
    finish_run({FULL: {"موقع أثري": 0.9}, SHORT: {"SA": 0.8}})
    bank.cards.filter(text=FULL).update(acronym=SHORT)
    bank.cards.filter(text=SHORT).update(full_form=FULL)
    tokens = [amel.decide(*pair) for pair in [(FULL, "موقع أثري"), (SHORT, "SA")][::order]]
    assert set(bank.concepts.get().terms.values_list("language", "text", "type", "status")) == {
        ("fr", FULL, "full-form", "preferred"),
        ("fr", SHORT, "acronym", "admitted"),
        ("ar", "موقع أثري", "", "preferred"),
        ("ar", "SA", "acronym", "admitted"),
    }
    for token in tokens:
        amel.undo(token)
    assert everything(bank) == {}


def test_an_acronym_joins_the_entry_that_spells_it_out_unless_it_was_retyped(bank, finish_run, amel, admin, entries):
    finish_run({SHORT: {"SA": 0.8}})
    bank.cards.update(full_form=FULL)
    Person(bank, admin).add(("fr", FULL))
    amel.decide(SHORT, "SA")
    assert entries() == [[FULL, SHORT, "SA"]]
    amel.decide_knowingly(SHORT, "SA", source="SARL")
    assert list(map(sorted, entries())) == [[FULL], ["SA", "SARL"]]


def test_a_run_offers_definitions_and_acronyms_and_examples_share_a_segment(bank, admin, amel, run_jobs, client):
    more = ["On appelle minaret la tour d’une mosquée.\tالمئذنة هي برج المسجد."]
    more += [
        "Le patrimoine culturel immatériel (PCI) se transmet.\tينتقل التراث الثقافي غير المادي.",
        "La loi protège le patrimoine culturel immatériel.\tيحمي القانون التراث الثقافي غير المادي.",
        "Un inventaire du PCI est tenu.\tيمسك جرد للتراث الثقافي غير المادي.",
    ]
    text = ContentFile("\n".join([*CORPUS.read_text("utf-8").splitlines()[:60], *more]).encode(), "loi.tsv")
    corpus = import_files(bank=bank, user=admin, files=[text], kind="parallel").corpus
    run_jobs()
    start_run(bank=bank, user=admin, corpora=[type(corpus).objects.get()])
    run_jobs()
    assert bank.cards.get(acronym="PCI").text == "patrimoine culturel immatériel"
    assert bank.cards.filter(text="minaret").values_list("definition", "definition_source").get() == (
        "La tour d’une mosquée.",
        "loi.tsv",
    )
    cards = list(bank.cards.order_by("-frequency")[:12])
    for card in cards[:6]:
        amel.decide(card.text, card.proposals.first().text)
    sent = {"proposals": [card.pk for card in cards[6:]], "verdict": "accept"}
    assert amel.client.post("/api/banks/heritage/decisions/bulk/", sent, "application/json").status_code == 201
    segments = set(Segment.objects.values_list("source", "target"))
    pairs = [tuple(entry.terms.order_by("pk").values_list("example", flat=True)[:2]) for entry in bank.concepts.all()]
    assert len(pairs) > 9
    assert set(pairs) <= segments


def test_a_typed_target_finds_a_segment_with_both_terms(bank, corpus, finish_run, amel):
    finish_run({"minaret": {"قبة": 0.9}}, corpus=corpus)
    amel.decide("minaret", "مئذنة")
    source, target = bank.terms.order_by("pk").values_list("example", flat=True)
    assert Segment.objects.filter(source=source, target=target).exists()


def test_the_offered_definition_is_taken_with_two_keys(bank, defined, open_review, translator):
    page = open_review(translator)
    expect(page.locator(f"{CARD} .definition")).to_contain_text("The corpus defines it: Tour", use_inner_text=True)
    press(page, "i", "Enter")
    expect(page.locator(f"{CARD} .definition")).to_contain_text("Definition: Tour", use_inner_text=True)
    press(page, "a", "u")
    showing(page, "minaret")
    press(page, "a")
    saved(page)
    assert section(bank) == {"definition": "Tour d’une mosquée.", "definition_source": "loi.docx"}


def test_filling_in_gives_an_imported_pair_the_two_sides_of_one_segment(bank, admin, run_jobs):
    lines = ["Le minaret de la grande mosquée domine la ville.\tيعلو البرج المدينة القديمة.", "Un minaret.\tهذه مئذنة."]
    import_files(bank=bank, user=admin, files=[ContentFile("\n".join(lines).encode(), "a.tsv")], kind="parallel")
    run_jobs()
    Person(bank, admin).bring_in("fr,ar\nminaret,مئذنة\n")
    run_jobs()
    assert list(bank.terms.order_by("pk").values_list("example", flat=True)) == lines[1].split("\t")
