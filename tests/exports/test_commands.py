import csv
import subprocess
import sys

import pytest

from termbank.cli.main import main

GLOSSARY = "en,fr,domain\ngasket,joint,Engine\nbrake pedal,pédale de frein,Brakes\nsport,sport,\n"
CORPUS = "Fit the gaskets.\tPosez les joints.\nPress the brake pedal.\tAppuyez sur le frein.\nThe gasket leaks.\t\n"
PAIR = "--from", "en", "--to", "fr"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "terms.csv").write_text(GLOSSARY, encoding="utf-8")
    (tmp_path / "memory.tsv").write_text(CORPUS, encoding="utf-8")

    def call(*arguments):
        return main(list(arguments)), *capsys.readouterr()

    return call


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_convert_lists_what_it_leaves_out_and_how_to_keep_it(run):
    status, out, err = run("convert", "terms.csv", "--format", "deepl")
    assert (status, out) == (0, "gasket\tjoint\nbrake pedal\tpédale de frein\n")
    assert "Left out: sport → sport: It is common" in err and "--keep general" in err
    assert "sport\tsport" in run("convert", "terms.csv", "--format", "deepl", "--keep", "general")[1]


def test_convert_takes_a_direction_a_domain_and_a_search(run):
    assert run("convert", "terms.csv", "--format", "deepl", "--from", "fr", "--domain", "brakes")[1] == (
        "pédale de frein\tbrake pedal\n"
    )
    assert run("convert", "terms.csv", "--format", "google", "--search", "PEDALE")[1].startswith("brake pedal,")


def test_convert_writes_its_lists_to_files(run, tmp_path):
    run(
        "convert",
        "terms.csv",
        "--format",
        "amazon",
        "-o",
        "out.csv",
        "--left-out",
        "left.csv",
        "--readiness",
        "all.csv",
    )
    assert [(row["source"], row["rule"]) for row in rows(tmp_path / "left.csv")] == [("sport", "general")]
    assert {row["rule"] for row in rows(tmp_path / "all.csv")} >= {"general", "metadata"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--from", "en", "--to", "de"], "no terms in German"),
        (["--from", "en", "--to", "en"], "the same language"),
        (["--domain", "Tyres"], "No entry"),
        (["--search", "sport"], "Every term was left out"),
        (["-o", "terms.csv"], "one of the files to read"),
    ],
)
def test_a_mistake_is_named_and_no_file_is_touched(run, tmp_path, arguments, cause):
    (tmp_path / "out.tsv").write_text("earlier")
    status, _, err = run("convert", "terms.csv", "--format", "deepl", "-o", "out.tsv", *arguments)
    assert status == 1 and cause in err
    assert (tmp_path / "out.tsv").read_text() == "earlier" and (tmp_path / "terms.csv").read_text("utf-8") == GLOSSARY


def test_three_languages_need_a_direction_for_pairs_only(run, tmp_path):
    (tmp_path / "three.csv").write_text("en,fr,de\ngasket,joint,Dichtung\n")
    assert "choose a direction" in run("convert", "three.csv", "--format", "deepl")[2]
    assert "Dichtung" in run("convert", "three.csv", "--format", "tbx3")[1]
    _, out, err = run("convert", "three.csv", "--format", "tbx3", *PAIR)
    assert "Dichtung" not in out and "in de" in err


def test_convert_loads_no_heavy_library(run):
    code = "import sys; from termbank.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", code, "convert", "terms.csv", "--format", "xlsx", "-o", "out.xlsx"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "termbank.formats.writers" in loaded and not {"numpy", "django", "openpyxl", "wordfreq"} & set(loaded)


def test_check_reports_each_term_and_each_alarm(run, tmp_path):
    status, out, err = run("check", "terms.csv", "memory.tsv", *PAIR, "--alarms", "alarms.csv")
    assert status == 0 and "1 used, 1 missed" in err and "for lack of a translation: 1" in err
    assert out.splitlines()[1:3] == ["brake pedal\tpédale de frein\t1\t0\t1\t0\t", "gasket\tjoint\t1\t1\t0\t0\t"]
    assert [(row["line"], row["problem"]) for row in rows(tmp_path / "alarms.csv")] == [("2", "missing")]
    assert run("check", "terms.csv", "memory.tsv", *PAIR, "--strict")[0] == 3


def test_check_takes_mt_output_and_notices_a_copied_source(run, tmp_path):
    (tmp_path / "source.txt").write_text("Fit the gasket on the engine.\nThe gasket\n")
    (tmp_path / "output.txt").write_text("Posez le joint sur le moteur.\nThe gasket\n")
    assert "gasket\tjoint\t2\t1\t1" in run("check", "terms.csv", "source.txt", "output.txt", *PAIR)[1]


def test_annotate_keeps_every_line_in_its_place(run, tmp_path):
    (tmp_path / "text.txt").write_text("Two gaskets\r\n\r\nNothing here\r\nTwo gaskets\r\n", encoding="utf-16")
    marked = r"Two <b> gaskets <t> joint <\t>"
    assert run("annotate", "terms.csv", "text.txt", *PAIR)[1] == f"{marked}\n\nNothing here\n{marked}\n"


def test_annotate_makes_training_data(run):
    out = run("annotate", "terms.csv", "memory.tsv", *PAIR, "--training", "--format", "eta")[1]
    assert out.splitlines()[0].endswith("<b> gaskets <t> joints <\\t> .\tPosez les joints.")
