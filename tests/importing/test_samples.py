"""Real files from other tools, with the counts that their index gives."""

import csv
import json

from termbank.cli.main import main

COUNTED = {"tmx": ("pairs", "segments"), "xliff": (None, "pairs"), "po": ("units", "pairs")}


def test_every_sample_gives_its_expected_counts(shared, capsys):
    folder = shared / "formats/samples"
    with (folder / "INDEX.tsv").open(encoding="utf-8") as index:
        samples = list(csv.DictReader(index, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert samples
    for sample in samples:
        status = main(["inspect", str(folder / sample["file"]), "--json"])
        printed = capsys.readouterr()
        if sample["entries"] == "error":
            assert (status, printed.out) == (1, "")
            continue
        found = json.loads(printed.out)
        for key, column in zip(COUNTED.get(found["format"], ("entries", "terms")), ("entries", "terms"), strict=True):
            assert key is None or found[key] == int(sample[column]), sample["file"]
