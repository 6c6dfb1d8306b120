"""Files of kinds that were once misread, through the commands."""

from pathlib import Path

import pytest

from termbank.cli.main import main

CASES = Path(__file__).with_name("cases")
CAR = ["brake pad", "gearbox", "spark plug"]
FRENCH_CAR = list(zip(CAR, ["plaquette de frein", "boîte de vitesses", "bougie d'allumage"], strict=True))
ARABIC_CAR = ["بطانة الفرامل", "علبة التروس", "شمعة الإشعال"]
CHINESE_CAR = list(zip(CAR, ["刹车片", "变速箱", "火花塞"], strict=True))
HEALTH = [("masque chirurgical", "قناع جراحي"), ("quarantaine", "حجر صحي"), ("vaccin", "لقاح"), ("fièvre", "حمى")]


@pytest.fixture
def run(monkeypatch, capfd):
    monkeypatch.chdir(CASES)

    def command(line, status=0):
        assert main(line.split()) == status
        return capfd.readouterr()

    return command


@pytest.mark.parametrize(
    ("name", "languages", "pairs", "said"),
    [
        ("language-columns.csv", "en ar", list(zip(CAR, ARABIC_CAR, strict=True)), ""),
        ("row-per-term.csv", "en fr", FRENCH_CAR[:2], ""),
        ("header-arabic.csv", "fr ar", [(b, c) for (_, b), c in zip(FRENCH_CAR, ARABIC_CAR, strict=True)], ""),
        (
            "header-spanish.csv",
            "en es",
            list(zip(CAR, ["pastilla de freno", "caja de cambios", "bujía"], strict=True)),
            "",
        ),
        ("header-chinese.csv", "en zh", CHINESE_CAR, ""),
        ("odd-headers.csv", "fr ar", HEALTH, ""),
        ("unnamed-languages.csv", "fr ar", HEALTH, ""),
        ("swapped.csv", "fr ar", HEALTH, "French and Arabic are swapped"),
        ("long-cell.tsv", "en fr", FRENCH_CAR[:2], "Line 3: “vilebrequin"),
        ("odd-language.tbx", "en fr", FRENCH_CAR[:2], "Line 3: a term is in “mul”"),
        ("memoq-chinese.csv", "en zh", CHINESE_CAR[:2], ""),
        ("unconfirmed.xlf", "en fr", FRENCH_CAR[:1], "Line 5: the translation “boîte à gants” is fuzzy"),
        ("pairs.json", "en fr", FRENCH_CAR, ""),
        ("thesaurus.ttl", "en fr", FRENCH_CAR[:2], ""),
        ("flags.csv", "en fr", [FRENCH_CAR[0], ("RoadMate", "RoadMate")], ""),
    ],
)
def test_a_glossary_gives_its_pairs(run, name, languages, pairs, said):
    source, target = languages.split()
    out, err = run(f"convert {name} --from {source} --to {target} --format omegat")
    assert [tuple(line.split("\t")[:2]) for line in out.splitlines()[1:]] == pairs
    assert said in err


def test_destroyed_letters_are_named(run):
    assert "question marks" in run("convert question-marks.csv --from fr --to ar --format omegat", 1).err


def test_every_sheet_is_counted(run):
    assert '"entries": 4' in run("inspect two-sheets.xlsx --json").out


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("wordfast.txt", ["brake pad\tplaquette de frein\t1\t1", "gearbox\tboîte de vitesses\t1\t1"]),
        ("icu.xlf", ["gearbox\tboîte de vitesses\t1\t0\t1"]),
        ("access-keys.po", ["gearbox\tboîte de vitesses\t2\t2\t0", "brake pad\tplaquette de frein\t1\t0\t1"]),
    ],
)
def test_a_memorys_terms_are_found(run, name, rows):
    out = run(f"check car.tsv {name} --from en --to fr").out
    assert all(row in out for row in rows)


def test_a_documents_text_is_whole(run):
    assert "gearbox" in (out := run("annotate ruby.tsv ruby.html --from ja --to en").out) and "へんそく" not in out
    assert "حقّ لكل" in run("annotate final-mark.tsv final-mark.pdf --from ar --to fr").out
    assert "plaquette de frein" in run("annotate car.tsv subs-en.srt --from en --to fr").out


def test_amazon_gets_its_code_for_traditional_chinese(run):
    assert run("convert traditional.csv --from en --to zh-Hant --format amazon").out.startswith("en,zh-TW")


def test_an_output_is_what_its_name_says(run, tmp_path):
    run(f"convert car.tsv --format tsv -o {tmp_path}/a.xlsx --left-out {tmp_path}/b.xlsx")
    run(f"check car.tsv icu.xlf --from en --to fr -o {tmp_path}/c.xlsx --alarms {tmp_path}/d.xlsx")
    assert [path.read_bytes()[:2] for path in tmp_path.glob("*.xlsx")] == [b"PK"] * 4
    assert "give it the ending .tbx" in run(f"convert car.tsv --format tbx2 -o {tmp_path}/a.csv", 1).err
