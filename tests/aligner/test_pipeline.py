import csv
from dataclasses import replace

import pytest

from aligner.encoder import MINILM
from aligner.monitor import Monitor
from aligner.pipeline import align
from aligner.ranking.learning import rerank
from aligner.records import Card, Decision, Kind, Proposal, Request, Side, Term, Verdict
from termbank.cli.main import main

GLOSSARY = {
    "brake disc": "disque de frein",
    "brake fluid": "liquide de frein",
    "Oil Pump": "pompe à huile",
    "water pump": "pompe à eau",
    "air filter": "filtre à air",
    "oil filter": "filtre à huile",
    "electric motor": "moteur électrique",
    "battery": "Batterie",
    "thermostat": "thermostat",
    "electric car": "voiture électrique",
}
LISTS = Request(Kind.LISTS, Side("en", [*GLOSSARY, "sheep"]), Side("fr", ["confiture", *sorted(GLOSSARY.values())]))


def firsts(cards):
    return {card.source.text: card.proposals[0].target.text for card in cards if card.proposals}


def card_of(cards, source):
    return next(card for card in cards if card.source.text == source)


@pytest.fixture(scope="module")
def list_cards(encoder):
    return align(LISTS, encoder)


def test_lists_are_paired_and_keep_their_spelling(list_cards):
    assert GLOSSARY.items() <= firsts(list_cards).items()
    assert min(card_of(list_cards, source).confidence for source in GLOSSARY) > 0.5
    assert "spelled alike" in card_of(list_cards, "thermostat").proposals[0].reasons


def test_a_term_with_no_partner_comes_last_and_unsure(list_cards):
    assert list_cards[-1].source.text == "sheep"
    assert list_cards[-1].confidence < 0.5


def test_two_spellings_of_a_term_do_not_compete(encoder):
    cards = align(replace(LISTS, source=Side("en", [*GLOSSARY, "BRAKE DISC"])), encoder)
    assert card_of(cards, "BRAKE DISC").confidence == card_of(cards, "brake disc").confidence > 0.5


def test_a_general_corpus_gives_the_general_idf_of_the_terms_it_holds(encoder, list_cards):
    general = Side("en", ["The batteries are flat."] * 4 + ["It rains."] * 36), Side("fr", ["Il pleut."])
    cards = align(replace(LISTS, general=general), encoder)
    assert card_of(cards, "battery").source.general_idf == 2.3
    assert card_of(cards, "sheep").source.general_idf == card_of(list_cards, "sheep").source.general_idf


def test_a_seed_settles_its_pair(encoder):
    best = card_of(align(replace(LISTS, seeds=[("sheep", "confiture")]), encoder), "sheep").proposals[0]
    assert (best.target.text, best.confidence, best.reasons[0]) == ("confiture", 0.999, "already in your glossary")


def test_a_verdict_on_a_word_is_none_on_the_acronym(encoder):
    lists = Request(Kind.LISTS, Side("en", ["CAN", "AIDS", "RAM"]), Side("fr", ["CAN", "sida", "RAM", "bélier"]))
    decisions = [
        Decision("can", "", Verdict.NOT_A_TERM),
        Decision("aids", "sida", Verdict.WRONG_TRANSLATION),
        Decision("ram", "bélier", Verdict.ACCEPT),
    ]
    cards = align(replace(lists, decisions=decisions), encoder)
    assert firsts(cards).items() >= {"CAN": "CAN", "AIDS": "sida"}.items()
    assert card_of(cards, "CAN").confidence > 0.5
    assert all("already in your glossary" not in p.reasons for p in card_of(cards, "RAM").proposals)


def test_rejected_pairs_and_terms_are_not_proposed_again(encoder):
    decisions = [Decision("battery", "Batterie", Verdict.WRONG_TRANSLATION), Decision("sheep", "", Verdict.NOT_A_TERM)]
    cards = align(replace(LISTS, decisions=decisions), encoder)
    assert "Batterie" not in [p.target.text for p in card_of(cards, "battery").proposals]
    assert card_of(cards, "sheep").proposals == []


def test_accepted_terms_vouch_for_a_pair_built_from_their_words(list_cards):
    decisions = [Decision(s, GLOSSARY[s], Verdict.ACCEPT) for s in ("water pump", "oil filter", "air filter")]
    decisions += [
        Decision("fuel pump", "pompe à essence", Verdict.ACCEPT),
        Decision("oil level", "niveau d'huile", Verdict.ACCEPT),
    ]
    cards = rerank(list_cards, decisions, "en", "fr")
    assert "built from accepted terms" in card_of(cards, "Oil Pump").proposals[0].reasons
    unsure = Card(
        Term("Oil Pump"), [Proposal(Term(text), 0.5, [], {"odds": 0.0}) for text in ("pompe à air", "pompe à huile")]
    )
    assert firsts(rerank([unsure], decisions, "en", "fr")) == {"Oil Pump": "pompe à huile"}
    assert "built from accepted terms" not in card_of(cards, "electric car").proposals[0].reasons
    again = rerank(cards, decisions, "en", "fr")
    assert [card.confidence for card in again] == pytest.approx([card.confidence for card in cards])


@pytest.mark.parametrize("sources", [["battery"], ["?", "-", "123", "🙂", "a " * 500]])
def test_tiny_and_odd_lists_still_get_answers(encoder, sources):
    cards = align(Request(Kind.LISTS, Side("en", sources), Side("fr", ["batterie"])), encoder)
    assert firsts(cards) == dict.fromkeys(sources, "batterie")


def test_parallel_text_gives_pairs_in_citation_form(parallel_cards):
    found = firsts(parallel_cards)
    assert found["patrimoine culturel"] == "تراث ثقافي"
    assert found["mosquée"] == "مسجد"
    assert found["musique andalouse"] == "موسيقى أندلسية"


def test_a_proposal_points_to_the_sentences_that_show_it(parallel_cards, heritage):
    best = card_of(parallel_cards, "minaret").proposals[0]
    holding = [n for n, text in enumerate(heritage[0].texts) if "minaret" in text]
    assert sorted(best.segments) == holding
    assert best.reasons[0] == f"linked in {len(holding)} of {len(holding)} sentences"


def test_given_terms_keep_their_spelling_and_number(encoder, heritage):
    cards = align(Request(Kind.PARALLEL, *heritage, terms=["Musées", "musée", "carburateur"]), encoder)
    assert firsts(cards) == {"Musées": "متاحف", "musée": "متحف"}
    assert card_of(cards, "carburateur").proposals == []


def test_comparable_text_needs_no_shared_sentence(encoder, heritage):
    french, arabic = heritage
    sides = Side("fr", french.texts[::2]), Side("ar", arabic.texts[1::2])
    found = firsts(
        align(Request(Kind.COMPARABLE, *sides, terms=["musée", "mosquée", "patrimoine"], general=heritage), encoder)
    )
    assert found == {"musée": "متحف", "mosquée": "مسجد", "patrimoine": "تراث"}


@pytest.mark.parametrize("kind", [Kind.PARALLEL, Kind.COMPARABLE])
def test_one_sentence_is_enough_to_run(encoder, kind):
    cards = align(Request(kind, Side("en", ["The turbine turns."]), Side("fr", ["La turbine tourne."])), encoder)
    assert firsts(cards)["turbine"] == "turbine"


def test_text_with_no_terms_gives_no_cards(encoder):
    assert align(Request(Kind.PARALLEL, Side("en", ["1 2", "!"]), Side("fr", ["1 2", "?"])), encoder) == []


def test_a_long_run_offers_its_best_cards_first(encoder, heritage, monkeypatch):
    early = []

    class Impatient(Monitor):
        def preview(self, cards):
            early.extend(cards())

    monkeypatch.setattr("aligner.proposers.parallel.LONG_RUN", 100)
    cards = align(Request(Kind.PARALLEL, *heritage), encoder, Impatient())
    assert len(early) < len(cards)
    assert firsts(early)["patrimoine culturel"] == "تراث ثقافي"


def test_a_run_resumes_from_its_saved_stages(encoder, heritage, parallel_cards):
    class Saving(Monitor):
        saved, computed = {}, []

        def stage(self, name, compute):
            if name not in self.saved:
                self.computed.append(name)
                self.saved[name] = compute()
            return self.saved[name]

    for _ in range(2):
        cards = align(Request(Kind.PARALLEL, *heritage), encoder, Saving())
    assert sorted(Saving.computed) == ["source terms", "source text", "target text", "word links"]
    assert firsts(cards) == firsts(parallel_cards)


def test_the_command_writes_ranked_rows(tmp_path):
    (tmp_path / "en.txt").write_text("\n".join(GLOSSARY), encoding="utf-8")
    (tmp_path / "fr.txt").write_text("\n".join(sorted(GLOSSARY.values())), encoding="utf-8")
    files = [str(tmp_path / name) for name in ("en.txt", "fr.txt")]
    options = ["--from", "English", "--to", "fr", "--top", "1", "--encoder", MINILM, "-o", str(tmp_path / "out.tsv")]
    assert main(["align", "lists", *files, *options]) == 0
    with (tmp_path / "out.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert {row["source"]: row["target"] for row in rows} == GLOSSARY
    assert [row["confidence"] for row in rows] == sorted((row["confidence"] for row in rows), reverse=True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("lists a.txt -o out.tsv", "a source and a target"),
        ("lists a.txt missing.txt -o out.tsv", "missing.txt"),
        ("lists a.txt a.txt -o a.txt", "one of the inputs"),
        ("lists a.txt a.txt -o nowhere/out.tsv", "cannot be written"),
        ("lists a.txt a.txt --top 0 -o out.tsv", "--top"),
        ("lists a.txt a.txt --method guess -o out.tsv", "guess"),
    ],
)
def test_a_mistake_gets_one_sentence(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("pump\n")
    assert main(["align", *arguments.split(), "--from", "en", "--to", "fr"]) == 1
    assert cause in capsys.readouterr().err.splitlines()[-1]
    assert (tmp_path / "a.txt").read_text() == "pump\n"
