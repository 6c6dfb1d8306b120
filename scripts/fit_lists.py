"""Refit the weights that match two pools of terms.

    python scripts/fit_lists.py GOLD -o aligner/ranking/weights [--without SET...]

GOLD holds evaluation sets, each a folder with set.json, source.txt, target.txt and gold.tsv. The folder
`train` beside it holds two glossaries that add words and names. Each set is also cut
down at random, so that the weights meet small lists and lists in which few terms have a partner.
"""

import argparse
import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from ranker_fitting import Examples, averaged, fit
from wordfreq import top_n_list

from aligner.encoder import Encoder
from aligner.evidence.pairs import group_ranks
from aligner.evidence.phrases import readable
from aligner.lessons.lesson import Lesson, Seeds
from aligner.proposers.lists import listed
from aligner.ranking.model import Model
from aligner.ranking.pool import Pool
from aligner.records import Side

LARGEST = 3500
# Hidden units, weight decay and steps. One larger network learns to recognise the sets, and fails on new ones.
MEMBERS = [(8, 2e-3, 60), (12, 2e-4, 120), (12, 2e-4, 120)]
DRAWN = 1500
GLOSSARIES = ["dictionary.en-ru.tsv", "names.en-ar.tsv"]
# The shares of the sources and of the targets that are kept, and whether partners are kept together.
CUTS = [(1.0, 1.0, True), (0.4, 0.4, False), (0.2, 1.0, False), (0.25, 0.25, True), (0.02, 0.02, True)]


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").rstrip("\n").split("\n")


class Trial:
    def __init__(self, name: str, pool: Pool, gold: set[tuple[str, str]]) -> None:
        self.name, self.pool = name, pool
        self.gold = pool.comparison.placed(sorted(gold))

    def examples(self, evidence: dict[str, np.ndarray]) -> Examples:
        return Examples(self.name, self.pool.pairs, evidence, self.pool.pairs.among(self.gold))


def set_trials(folder: Path, encoder: Encoder) -> Iterator[Trial]:
    about = json.loads((folder / "set.json").read_text())
    sides = (Side(about[name], lines(folder / f"{name}.txt")) for name in ("source", "target"))
    return trials(folder.name, *sides, [line.split("\t") for line in lines(folder / "gold.tsv")], encoder)


def glossary_trials(file: Path, encoder: Encoder) -> Iterator[Trial]:
    """Lists made from a two-column file named like `dictionary.en-ru.tsv`. Some terms lose their partner."""
    kind, pair, _ = file.name.split(".")
    a, b = pair.split("-")
    rows = [line.split("\t") for line in lines(file)]
    drawn = random.Random(0).sample(rows, DRAWN)
    sources, targets = [row[0] for row in drawn], [row[1] for row in drawn[DRAWN // 8 :]]
    if kind == "dictionary":
        # A word list from a corpus holds many other words, and other forms of the right ones.
        targets += [word for word in top_n_list(b, 4 * DRAWN) if word.isalpha()]
    return trials(file.stem, Side(a, sources), Side(b, targets), rows, encoder)


def trials(
    name: str,
    source: Side,
    target: Side,
    rows: Sequence[Sequence[str]],
    encoder: Encoder,
    cuts: Sequence[int] = range(len(CUTS)),
    seeds: Sequence[tuple[str, str]] = (),
    lesson: Lesson | None = None,
) -> Iterator[Trial]:
    a, b, sources, targets = source.language, target.language, listed(source), listed(target)
    gold = {(readable(s, a).lower(), readable(t, b).lower()) for s, t in rows}
    partner = {t: s for s, t in sorted(gold) if s in sources}
    for number in cuts:
        source_share, target_share, together = CUTS[number]
        draw = random.Random(number)
        scale = min(1, LARGEST / len(sources))
        lots = {s: draw.random() for s in sources}
        kept_sources = [sources[s][0] for s in sources if lots[s] < source_share * scale]
        kept_targets = [
            targets[t][0]
            for t in targets
            if (lots[partner[t]] if together and t in partner else draw.random()) < target_share * scale
        ]
        yield Trial(name, Pool(kept_sources, kept_targets, (a, b), encoder, seeds=Seeds(seeds, [seeds], lesson)), gold)


def fit_stage(stage: str, runs: list[Trial], models: dict[str, Model], members: list[tuple[int, float, int]]) -> None:
    examples = [run.examples(run.pool.evidence) for run in runs]
    signals = list(examples[0].evidence)
    # A linear pass finds the wrong pairs that are worth learning from.
    rough = fit([each.only(each.pairs.source % 4 == 0) for each in examples], signals, 1, 1e-3, "sources", steps=25)
    hard = []
    for each in examples:
        scores = rough(each.evidence)
        near = (group_ranks(each.pairs.source, scores) < 10) | (group_ranks(each.pairs.target, scores) < 4)
        hard.append(each.only(near))
    scorer = models[f"pair-{stage}"] = averaged(
        [fit(hard, signals, hidden, decay, "both", steps, seed) for seed, (hidden, decay, steps) in enumerate(members)]
    )
    standings = [run.examples(run.pool.evidence | run.pool.standing(scorer(run.pool.evidence))) for run in runs]
    standings = [each.only(group_ranks(each.pairs.source, each.evidence["matched"]) < 4) for each in standings]
    models[f"pool-{stage}"] = fit(standings, list(standings[0].evidence), 3, 7e-4, "pairs")


def fit_all(runs: list[Trial]) -> dict[str, Model]:
    models: dict[str, Model] = {}
    fit_stage("first", runs, models, MEMBERS[:1])
    for stage, members in (("first", MEMBERS[:1]), ("later", MEMBERS)):
        for run in runs:
            run.pool.learn(*run.pool.weigh(stage, models.__getitem__))
        fit_stage("later", runs, models, members)
    return models


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--without", nargs="*", default=[], metavar="SET", help="leave these sets out")
    parser.add_argument("-o", dest="output", type=Path, required=True)
    args = parser.parse_args()
    folders = [path.parent for path in sorted(args.gold.glob("*/*/target.txt")) if path.parent.name not in args.without]
    runs = [run for folder in folders for run in set_trials(folder, Encoder())]
    runs += [run for name in GLOSSARIES for run in glossary_trials(args.gold.parent / "train" / name, Encoder())]
    for name, model in fit_all(runs).items():
        model.save(args.output / f"{name}.json")


if __name__ == "__main__":
    main()
