"""Words that the matcher once missed or mistook, through the commands."""

import re
from pathlib import Path

import pytest

from termbank.cli.main import main


@pytest.mark.parametrize(
    ("command", "wanted"),
    [
        (
            "check near-fr.tsv near-fr-text.tsv --from en --to fr",
            ["port\tport\t1\t0\t1", "seed\tgraine\t1\t0\t1", "task\ttâche\t1\t0\t1", "course\tcours\t1\t0\t1"],
        ),
        ("annotate near-fr.tsv near-fr.txt --from fr --to en", ["La porte est ouverte"]),
        (
            "check ar-plurals.tsv ar-plurals-text.tsv --from fr --to ar --strict",
            ["échantillon\tعينة\t1\t1", "écouvillon\tمسحة\t1\t1"],
        ),
        (
            "annotate names.csv names.txt --from fr --to ar --format tla",
            ["الإمارات العربية المتحدة", "<t> الجزائر", "طوارئ", "شؤون"],
        ),
        ("check ko.tsv ko-text.tsv --from en --to ko --strict", ["file\t파일\t1\t1"]),
        ("annotate ko.tsv ko.txt --from ko --to en", ["<t> file", "<t> server", "<t> password"]),
        ("annotate tr.tsv tr.txt --from tr --to en --format eta", ["Işık <t> light", "Isı <t> heat", "<t> Windows"]),
        ("check ja.tsv ja-text.tsv --from en --to ja --strict", ["save\t保存する\t1\t1"]),
        ("check fa.tsv fa-text.tsv --from en --to fa --strict", ["software\t[^\t]+\t1\t1"]),
        ("check he.tsv he-text.tsv --from en --to he --strict", ["server\tשרת\t1\t1"]),
        ("check nl.tsv nl-text.tsv --from en --to nl", ["file\tbestand\t1\t1"]),
        ("check es.tsv es-text.tsv --from en --to es --strict", ["save\tguardar\t1\t1"]),
    ],
)
def test_the_right_words_are_found(command, wanted, monkeypatch, capfd):
    monkeypatch.chdir(Path(__file__).with_name("cases"))
    assert main(command.split()) == 0
    output = capfd.readouterr().out
    assert [pattern for pattern in wanted if not re.search(pattern, output)] == []
