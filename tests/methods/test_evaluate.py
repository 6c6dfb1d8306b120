import json

import pytest
from lxml import etree

from aligner.evaluation import Link, Row, evaluate
from termbank.cli.main import main

PREDICTIONS = [
    ("source", "target", "confidence", "source_frequency"),
    ("chien", "dog", 0.9, 60),
    ("chat", "kitty", 0.8, 50),
    ("maison", "=1+1", 0.7, 40),
    ("avion", "plane", 0.6, 3),
    ("maison", "house", 0.5, 40),
    ("livre", "book", 0.4, 2),
    ("eau", "fire", 0.3, 1),
]
GOLD = [
    ("chien", "dog", "S"),
    ("chat", "cat", "S"),
    ("chat", "kitty", "P"),
    ("maison", "house", "S"),
    ("livre", "book", "S"),
    ("eau", "water", "S"),
    ("soleil", "sun", "S"),
]


@pytest.fixture
def score(tmp_path, capsys):
    def run(*options, predictions=PREDICTIONS, gold=GOLD, name="gold.tsv", delimiter="\t", encoding="utf-8"):
        (tmp_path / "out.tsv").write_text("\n".join("\t".join(map(str, row)) for row in predictions), "utf-8")
        (tmp_path / name).write_text("\n".join(map(delimiter.join, gold)), encoding)
        failed = main(["evaluate", str(tmp_path / "out.tsv"), str(tmp_path / name), "--json", *map(str, options)])
        output = capsys.readouterr()
        return output.err if failed else json.loads(output.out)

    return run


def test_a_possible_link_counts_for_precision_and_not_for_recall(score):
    figures = score()
    # Of four confident first proposals one is sure and one possible; six terms have a sure link.
    assert [figures[name] for name in ("precision", "recall", "f1")] == [50.0, 16.7, 25.0]
    assert [figures[name] for name in ("terms", "at_1", "at_5", "at_10", "map")] == [6, 50.0, 66.7, 66.7, 58.3]
    assert (figures["best_f1"], figures["best_cut"]) == (42.9, 0.4)
    assert {name: band["at_1"] for name, band in figures["bands"].items()} == {"high": 100, "middle": 50, "low": 0}


def test_a_partial_reference_does_not_judge_other_terms(score):
    assert score("--partial")["precision"] == 66.7


def test_a_reference_as_a_spreadsheet_saves_it_gives_the_same_figures(score):
    words = {"S": "", "P": "Possible"}
    gold = [("English", "Français", "Link"), *((target, f" {s.upper()} ", words[mark]) for s, target, mark in GOLD)]
    assert score("--from", "fr", "--to", "en", gold=gold, name="gold.csv", delimiter=";", encoding="cp1252") == score()


def test_languages_let_inflected_forms_match(score):
    gold = [("chiens", "dogs"), ("maison", "houses")]
    assert score(gold=gold)["map"] == 0
    assert score("--from", "fr", "--to", "en", gold=gold)["map"] == 75


def test_extracted_terms_are_scored_against_a_list(score):
    terms = [("source", "confidence"), ("rotor", 0.9), ("thing", 0.8), ("blade", 0.2)]
    figures = score(predictions=terms, gold=[("rotor",), ("blade",), ("wind turbine",), ("hub",)], name="gold.txt")
    assert (figures["precision"], figures["recall"], figures["best_f1"]) == (50, 25, 57.1)


def test_the_errors_and_the_plot_are_written(score, tmp_path):
    score("--errors", tmp_path / "errors.tsv", "--plot", tmp_path / "plot.svg")
    assert [line.split("\t")[:4] for line in (tmp_path / "errors.tsv").read_text().splitlines()[1:]] == [
        ["maison", "'=1+1", "house", "ranked-lower"],
        ["avion", "plane", "", "spurious"],
        ["livre", "book", "book", "unsure"],
        ["eau", "fire", "water", "wrong"],
        ["soleil", "", "sun", "missing"],
    ]
    assert len(etree.parse(tmp_path / "plot.svg").find("{*}polyline").get("points").split()) >= 6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"predictions": PREDICTIONS[1:]}, "needs a header row"),
        ({"predictions": [*PREDICTIONS, ("ciel", "sky", "high", 1)]}, "line 9: the confidence “high” is not a number"),
        ({"gold": [(target, source) for source, target, _ in GOLD]}, "check the order of its columns"),
        ({"gold": [(source,) for source, *_ in GOLD]}, "holds no sure pair"),
    ],
)
def test_bad_input_gets_one_sentence(score, options, message):
    assert message in score(**options)


def test_decisions_judge_only_what_was_decided():
    links = [
        Link("chien", "dog"),
        Link("chose", "", "wrong"),
        Link("eau", "fire", "wrong"),
        Link("mer", "sky", "wrong"),
    ]
    rows = [Row("chien", "dog", 0.9), Row("chose", "thing", 0.9), Row("eau", "fire", 0.9), Row("mer", "sea", 0.9)]
    report = evaluate(rows, links, complete=False)
    assert (report.at(0.5).precision, report.at(0.5).recall, report.outside) == (1 / 3, 1, 1)
