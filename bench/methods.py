"""Each published method's figures on the gold sets, as docs/methods.md gives them.

python bench/methods.py GOLD_FOLDER TRAIN_FOLDER [PATTERN...]

A pattern such as `breast-cancer-fr-en:cbow*` picks rows. All of them take about a quarter of an hour on one core.
"""

import argparse
import json
import pickle
import random
import runpy
import shutil
import tempfile
import time
from collections import Counter
from fnmatch import fnmatch
from pathlib import Path
from unittest.mock import patch

from aligner.evidence.phrases import readable
from aligner.methods.transliterator import Transliterator
from aligner.monitor import Monitor
from termbank.cli.main import main as termbank

CULTURE, NAMES, DICTIONARY = "lists/culture-fr-ar", "lists/names-en-ru", "scale/dictionary-en-ru"
CANCER, COVID = "comparable/breast-cancer-fr-en", "parallel/covid-fr-ru"
WORD2VEC = ["cbow", "skipgram", "cbow-skipgram"]

# The set, the methods, and the names of their inputs.
ROWS = [
    (CULTURE, ["labse", "mbert", "minilm"], []),
    (CULTURE, ["fasttext-seq2seq", "elmo-seq2seq", "coals"], ["covid-seeds", "covid-text"]),
    (CANCER, ["sa", *WORD2VEC, "coals", "csls", "translit", "boe", "fasttext-seq2seq", "elmo-seq2seq"], ["fr-en"]),
    (CANCER, ["fasttext-seq2seq", "elmo-seq2seq"], ["200-seeds"]),
    (CANCER, ["gsa", "ssa", *WORD2VEC, *(f"{name}-specific" for name in WORD2VEC)], ["fr-en", "general"]),
    *((name, ["regions", "dice"], []) for name in (COVID, "parallel/covid-fr-ar", "parallel/automotive-en-lv")),
    (NAMES, ["translit", "translit-mining"], ["mixed"]),
    (DICTIONARY, ["translit"], ["en-ru"]),
    *((f"extraction/{name}", ["coals"], []) for name in ("dressage-en", "dressage-fr", "wind-en", "wind-fr")),
]


class Remembering(Monitor):
    """Methods on one set share its analysed text and its vectors, as a resumed run would."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(exist_ok=True)

    def stage(self, name, compute):
        path = self.folder / name
        if not path.exists():
            path.write_bytes(pickle.dumps(compute()))
        return pickle.loads(path.read_bytes())


def pairs(path: Path) -> list[tuple[str, str]]:
    return [tuple(line.split("\t")[:2]) for line in path.read_text("utf-8").splitlines()]


def prepare(gold: Path, train: Path, work: Path) -> dict[str, list]:
    """The options that each named input stands for."""

    def seeds(name: str, rows: list) -> list:
        (work / name).write_text("".join(f"{source}\t{target}\n" for source, target in rows), "utf-8")
        return ["--seeds", work / name]

    for language, wind in (("fr", "target"), ("en", "source")):
        general = work / f"general-{language}"
        for name, folder in (
            ("wind", f"comparable/wind-en-fr/{wind}"),
            ("dressage", f"extraction/dressage-{language}/source"),
        ):
            shutil.copytree(gold / folder, general / name, copy_function=shutil.copyfile, dirs_exist_ok=True)
        software = [pair[language == "fr"] for pair in pairs(gold / "scale/software-en-fr/corpus.tsv")]
        (general / "software.txt").write_text("\n\n".join(dict.fromkeys(software)), "utf-8")
    # As in the paper, 200 pairs from the corpus's own field: here, the dictionary's commonest in that corpus.
    counts = [word_counts(gold / CANCER / side) for side in ("source", "target")]
    common = sorted(
        pairs(train / "dictionary.fr-en.tsv"), key=lambda p: -min(counts[0].get(p[0], 0), counts[1].get(p[1], 0))
    )
    covid = [pair for name in ("parallel", "comparable") for pair in pairs(gold / name / "covid-fr-ar/gold.tsv")]
    return {
        "fr-en": ["--seeds", train / "dictionary.fr-en.tsv"],
        "en-ru": ["--seeds", train / "dictionary.en-ru.tsv"],
        "200-seeds": seeds("200.tsv", [pair for pair in common if min(map(len, pair)) > 3][:200]),
        "covid-seeds": seeds("covid.tsv", list(dict.fromkeys(covid))),
        "mixed": seeds("mixed.tsv", mixed_seeds(train)),
        "covid-text": ["--corpus", *[gold / "parallel/covid-fr-ar/corpus.tsv"] * 2],
        "general": ["--general", work / "general-fr", work / "general-en"],
    }


def word_counts(folder: Path) -> Counter:
    return Counter(word for path in folder.iterdir() for word in path.read_text("utf-8").lower().split())


def mixed_seeds(train: Path) -> list[tuple[str, str]]:
    return pairs(train / "names.en-ru.tsv")[:5000] + pairs(train / "dictionary.en-ru.tsv")


def mining(gold: Path, train: Path, work: Path, score: dict) -> dict[str, float]:
    """The paper's task: of given pairs, say which are transliterations. The cut is set on one half for the other."""
    seeds = list(dict.fromkeys((readable(a, "en"), readable(b, "ru")) for a, b in mixed_seeds(train)))
    remembered = Remembering(work / Path(NAMES).name)
    model = remembered.stage(f"transliterator from {len(seeds)} seeds", lambda: Transliterator(seeds, lambda _: None))
    names, words = pairs(gold / NAMES / "gold.tsv"), pairs(gold / DICTIONARY / "gold.tsv")
    source, target = (model.embeddings([pair[side] for pair in names + words], side) for side in (0, 1))
    judged = [(float(cosine), n < len(names)) for n, cosine in enumerate((source * target).sum(axis=1))]
    random.Random(0).shuffle(judged)

    def figures(rows: list, cut: float) -> dict[str, float]:
        moved = sorted(((cosine - cut + 0.5, is_name) for cosine, is_name in rows), reverse=True)
        return score["cut_figures"](moved, sum(is_name for _, is_name in rows))

    cut = max((n / 100 for n in range(100)), key=lambda cut: figures(judged[::2], cut)["f1"])
    return {"cut": cut * 100, **figures(judged[1::2], cut)}


def single_words(folder: Path, rows: list, score: dict) -> float:
    """Top-1 on the gold pairs that are one word on each side."""
    language = json.loads((folder / "set.json").read_text())["target"]
    gold = {(s, score["key"](t, language)) for s, t in score["gold_pairs"](folder) if " " not in s + t}
    ranks = score["reciprocal_ranks"]([(s, score["key"](t, language), c) for s, t, c in rows], gold)
    return score["rank_figures"](ranks)["p1"]


def measure(folder: Path, options: list, work: Path, score: dict) -> dict[str, float]:
    call, _ = score["commands"](folder)[0]
    with patch("termbank.cli.align.ConsoleMonitor", lambda: Remembering(work / folder.name)):
        if termbank([*call, *map(str, options), "-o", str(work / "out.tsv")]):
            return {}
    rows = score["read_predictions"](work / "out.tsv")
    figures = score["score"](folder, rows)
    return figures | ({"p1_single_words": single_words(folder, rows, score)} if "parallel" in call else {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("train", type=Path)
    parser.add_argument("patterns", nargs="*", default=["*"])
    parser.add_argument("--work", type=Path, help="keep analysed text and trained models in this folder")
    args = parser.parse_args()
    score = runpy.run_path(str(args.gold / "score.py"))
    with tempfile.TemporaryDirectory() as scratch:
        work = args.work or Path(scratch)
        inputs = prepare(args.gold, args.train, work)

        def report(label: str, compute, *arguments) -> None:
            if any(fnmatch(label, pattern) for pattern in args.patterns):
                started = time.process_time()
                figures = compute(*arguments, work, score) | {"cpu_seconds": time.process_time() - started}
                print(label, json.dumps({name: round(value, 1) for name, value in figures.items()}), flush=True)

        for name, methods, needed in ROWS:
            for method in methods:
                options = ["--method", method, *(option for each in needed for option in inputs[each])]
                report(f"{Path(name).name}:{method}:{'+'.join(needed)}", measure, args.gold / name, options)
        report("pairs:translit-mining:mixed", mining, args.gold, args.train)


if __name__ == "__main__":
    main()
