import csv

import pytest

from aligner.records import Decision, Side, Term, Verdict
from aligner.terms import candidates, extract_terms, relearn
from aligner.text.corpus import analyze
from termbank.cli.main import main


@pytest.fixture(scope="module")
def terms(wind_text, encoder):
    return [found.term for found in extract_terms(analyze(Side("en", wind_text), encoder), encoder)]


def termhood(terms):
    return {term.text: term.termhood for term in terms}


def shapes(language, sentence, encoder):
    text = analyze(Side(language, [sentence]), encoder)
    found = candidates(text)
    return {text.surface(first, last) for first, last in zip(found.first, found.last, strict=True)}


def test_terms_rank_above_fragments_boilerplate_and_general_words(terms):
    scores = termhood(terms)
    assert list(scores.values()) == sorted(scores.values(), reverse=True)
    good = ["wind turbine", "rotor blade", "gearbox", "nacelle"]
    junk = ["speed ratio", "tip speed", "privacy notice", "example", "week"]
    assert [text for text in junk if scores.get(text, 0) > min(map(scores.get, good))] == []


def test_variants_stand_under_one_term(terms):
    variants = {term.text: term.variants for term in terms}
    assert variants["wind turbine"] == {"wind turbine": 2, "wind turbines": 1, "Wind Turbine": 1}
    assert variants["drive train"] == {"drive train": 2, "drivetrain": 1}
    assert variants["tip speed ratio"] == {"tip speed ratio": 4, "TSR": 2}
    assert "TSR" not in variants


@pytest.mark.parametrize(
    ("language", "sentence", "wanted", "unwanted"),
    [
        ("fr", "Il faut une vitesse de vent élevée.", "vitesse de vent élevée", "vent élevée"),
        ("fr", "Elle a eu recours à la fécondation in vitro.", "fécondation in vitro", "vitro"),
        ("fr", "Les autres vaccins sont prêts.", "vaccins", "autres vaccins"),
        ("en", "Check disc brakes Drum brakes and the drum.", "disc brakes", "disc brakes Drum"),
        ("ar", "أدى تفشي فيروس كورونا إلى الإغلاق.", "فيروس كورونا", "تفشي فيروس"),
    ],
)
def test_spans_that_stop_short_or_run_on_are_no_candidates(language, sentence, wanted, unwanted, encoder):
    found = shapes(language, sentence, encoder)
    assert wanted in found
    assert unwanted not in found


@pytest.mark.parametrize("texts", [[], [""], ["...", "", "12 ?"]])
def test_a_text_with_no_words_has_no_terms(texts, encoder):
    assert extract_terms(analyze(Side("en", texts), encoder), encoder) == []


@pytest.mark.parametrize(
    ("language", "text", "term"),
    [("nl", "De windturbines leveren duurzame energie.", "windturbine"), ("zh", "病毒感染会引起肺炎。", "肺炎")],
)
def test_other_languages_work(language, text, term, encoder):
    assert term in [found.term.text for found in extract_terms(analyze(Side(language, [text]), encoder), encoder)]


def test_decisions_move_like_terms(terms):
    before = termhood(terms)
    rejected = termhood(relearn(terms, [Decision("Rotor Blade", "", Verdict.NOT_A_TERM)], "en"))
    accepted = termhood(relearn(terms, [Decision("rotor blade", "pale", Verdict.ACCEPT)], "en"))
    assert rejected["rotor blade"] < 0.01 < 0.99 < accepted["rotor blade"]
    assert rejected["blade"] < before["blade"] < accepted["blade"]


def test_rejecting_a_related_term_costs_a_term_nothing(terms):
    decisions = [Decision("rotor blades", "", Verdict.NOT_A_TERM)]
    after = termhood(relearn(terms, decisions, "en"))
    assert after["rotor blade"] == pytest.approx(termhood(terms)["rotor blade"], abs=0.01)
    assert termhood(relearn([Term("CAN")], [Decision("can", "", Verdict.NOT_A_TERM)], "en")) == {"CAN": 1}


def test_the_last_verdict_counts_and_learning_can_be_undone(terms):
    decisions = [Decision("gearbox", "", Verdict.ACCEPT), Decision("gearbox", "", Verdict.NOT_A_TERM)]
    learned = relearn(terms, decisions, "en")
    assert termhood(learned)["gearbox"] < 0.01
    assert termhood(relearn(learned, [], "en")) == pytest.approx(termhood(terms), abs=0.01)


def test_given_terms_keep_their_termhood():
    given = [Term("pump"), Term("valve")]
    assert termhood(relearn(given, [Decision("pump", "", Verdict.NOT_A_TERM)], "en"))["valve"] == 1


def test_the_command_writes_terms_and_learns(tmp_path, wind_text, encoder):
    (tmp_path / "wind.txt").write_text("\n".join(wind_text))
    (tmp_path / "decisions.tsv").write_text("source\ttarget\tverdict\ngearbox\t\tnot-a-term\n")

    def extract(*options):
        call = [tmp_path / "wind.txt", "--from", "English", "--encoder", encoder.name, "-o", tmp_path / "out.tsv"]
        assert main(["extract", *map(str, [*call, *options])]) == 0
        with (tmp_path / "out.tsv").open(newline="") as file:
            return {row["source"]: row for row in csv.DictReader(file, delimiter="\t")}

    rows = extract()
    assert rows["rotor blade"]["variants"] == "rotor blades|rotor blade"
    assert (rows["gearbox"]["pos"], rows["gearbox"]["frequency"]) == ("noun", "3")
    assert float(rows["gearbox"]["confidence"]) > 0.5
    assert float(extract("--decisions", tmp_path / "decisions.tsv")["gearbox"]["confidence"]) < 0.01


def test_the_command_names_a_missing_file(tmp_path, capsys):
    assert main(["extract", str(tmp_path / "gone.txt"), "--from", "en", "-o", str(tmp_path / "out.tsv")]) == 1
    assert "gone.txt" in capsys.readouterr().err
