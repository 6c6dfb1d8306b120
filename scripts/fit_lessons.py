"""Refit the corrections that a lesson from seeds makes to the lists' weights. Fit those weights first.

    python scripts/fit_lessons.py GOLD -o aligner/ranking/weights [--without SET...]

GOLD is as for fit_lists.py. The sets meet glossaries of many sizes: of their own subject, of others, and of
another kind altogether, such as names.
"""

import argparse
import json
import random
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
from fit_lists import Trial, lines, trials
from ranker_fitting import Examples, averaged, fit

from aligner.encoder import Encoder
from aligner.evidence.pairs import Evidence, group_ranks
from aligner.evidence.phrases import readable
from aligner.lessons.lesson import Lesson
from aligner.lessons.study import Glossary, learn
from aligner.monitor import SILENT
from aligner.ranking.model import Model, shipped
from aligner.records import Side

REFERENCE = "reference.fr-ar.tsv"
FRENCH_ARABIC = ["automotive-fr-ar", "linguistics-fr-ar", "water-fr-ar", "culture-fr-ar", "lists-fr-ar"]
WHOLE, SPARSE, FEW_SOURCES, SHORT, TINY = range(5)  # the cuts of fit_lists.py
# A set, a glossary in `train` or another set's pairs, how many of them, and the cuts.
LESSONS = [
    *((name, REFERENCE, 100_000, [WHOLE, SPARSE, SHORT, TINY]) for name in FRENCH_ARABIC),
    *((name, REFERENCE, 20_000, [WHOLE, FEW_SOURCES]) for name in FRENCH_ARABIC),
    *((name, REFERENCE, 2000, [WHOLE]) for name in FRENCH_ARABIC),
    ("linguistics-fr-ar", "automotive-fr-ar", 2000, [WHOLE]),
    ("water-fr-ar", "linguistics-fr-ar", 2000, [WHOLE]),
    ("energy-en-fr", "dictionary.en-fr.tsv", 5000, [WHOLE, SPARSE]),
    ("names-en-ru", "names.en-ru.tsv", 5000, [WHOLE, SPARSE]),
    ("names-en-ru", "dictionary.en-ru.tsv", 5000, [WHOLE]),
    ("dictionary-en-ru", "dictionary.en-ru.tsv", 5000, [SHORT]),
    ("dictionary-en-ru", "names.en-ru.tsv", 5000, [SHORT]),
]
HALVED = ["automotive-fr-ar", "linguistics-fr-ar", "energy-en-fr", "unesco-fr-ru"]  # one half teaches the other
MEMBERS = [(6, 1e-3, 60), (6, 1e-3, 60)]


def pairs_in(file: Path, languages: tuple[str, str]) -> list[tuple[str, str]]:
    rows = (line.split("\t") for line in lines(file))
    return list(dict.fromkeys((readable(s, languages[0]), readable(t, languages[1])) for s, t in rows))


def all_trials(gold: Path, without: list[str], encoder: Encoder) -> Iterator[Trial]:
    folders = {path.parent.name: path.parent for path in gold.glob("*/*/target.txt")}

    @cache
    def taught(glossary: str, count: int, languages: tuple[str, str]) -> tuple[Glossary, Lesson]:
        file = folders[glossary] / "gold.tsv" if glossary in folders else gold.parent / "train" / glossary
        seeds = pairs_in(file, languages)
        seeds = random.Random(0).sample(seeds, min(count, len(seeds)))
        return seeds, learn(seeds, languages, encoder, SILENT)

    def runs(
        name: str, cuts: list[int], teacher: Callable[[tuple[str, str]], tuple[Glossary, Lesson]]
    ) -> Iterator[Trial]:
        about = json.loads((folders[name] / "set.json").read_text())
        languages = about["source"], about["target"]
        seeds, lesson = teacher(languages)
        rows = pairs_in(folders[name] / "gold.tsv", languages)
        # The largest set overlaps the reference, so only what is not in it may be asked.
        given = {source.lower() for source, _ in seeds}
        asked = [row for row in rows if row[0].lower() not in given]
        sides = [lines(folders[name] / f"{side}.txt") for side in ("source", "target")]
        if len(sides[0]) > 10_000:
            given = {source.lower() for source, _ in pairs_in(gold.parent / "train" / REFERENCE, languages)}
            asked = [row for row in rows if row[0].lower() not in given][:2000]
            sides = [[source for source, _ in asked[:1700]], [target for _, target in asked[300:]]]
        gone = [{row[side].lower() for row in rows} - {row[side].lower() for row in asked} for side in (0, 1)]
        source, target = (
            Side(language, [text for text in texts if readable(text, language).lower() not in taken])
            for language, texts, taken in zip(languages, sides, gone, strict=True)
        )
        if lesson.readings and name not in without:
            yield from trials(name, source, target, asked, encoder, cuts, seeds, lesson)

    for name, glossary, count, cuts in LESSONS:
        yield from runs(name, cuts, lambda languages: taught(glossary, count, languages))  # noqa: B023
    for name in HALVED:
        yield from runs(name, [WHOLE], lambda languages: taught(name, 750, languages))  # noqa: B023


def corrected(name: str, run: Trial, evidence: Evidence) -> Examples:
    assert run.pool.taught
    trust = np.full(len(run.pool.pairs), run.pool.taught.trust)
    return run.examples(evidence | {"untaught": shipped(name)(evidence), "trust": trust})


def signals_of(examples: list[Examples]) -> list[str]:
    return [name for name in examples[0].evidence if name != "trust"]


def fit_stage(stage: str, runs: list[Trial], models: dict[str, Model], members: list[tuple[int, float, int]]) -> None:
    hard = []
    for run in runs:
        each = corrected(f"pair-{stage}", run, run.pool.evidence)
        scores = each.evidence["untaught"] + 8 * each.evidence["taught_meaning"]
        hard.append(
            each.only((group_ranks(each.pairs.source, scores) < 8) | (group_ranks(each.pairs.target, scores) < 3))
        )
    models[f"taught-pair-{stage}"] = averaged(
        [fit(hard, signals_of(hard), *member[:2], "both", member[2], seed) for seed, member in enumerate(members)]
    )
    standings = []
    for run in runs:
        scores = run.pool.scored(f"pair-{stage}", run.pool.evidence, lambda name: models.get(name) or shipped(name))
        each = corrected(f"pool-{stage}", run, run.pool.evidence | run.pool.standing(scores))
        standings.append(each.only(group_ranks(each.pairs.source, each.evidence["matched"]) < 4))
    models[f"taught-pool-{stage}"] = fit(standings, signals_of(standings), 2, 1e-3, "pairs")


def fit_all(runs: list[Trial]) -> dict[str, Model]:
    models: dict[str, Model] = {}
    fit_stage("first", runs, models, MEMBERS[:1])
    for stage, members in (("first", MEMBERS[:1]), ("later", MEMBERS)):
        for run in runs:
            run.pool.learn(*run.pool.weigh(stage, lambda name: models.get(name) or shipped(name)))
        fit_stage("later", runs, models, members)
    return models


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--without", nargs="*", default=[], metavar="SET", help="leave these sets out")
    parser.add_argument("-o", dest="output", type=Path, required=True)
    args = parser.parse_args()
    for name, model in fit_all(list(all_trials(args.gold, args.without, Encoder()))).items():
        model.save(args.output / f"{name}.json")


if __name__ == "__main__":
    main()
