"""What each signal adds: the last weighing is refitted without it, and each set is scored by weights from the others.

    python scripts/signal_gains.py lists|parallel|comparable GOLD

The figure is the share of right first targets, among the terms whose shortlist holds a right one. Shortlists stay as
they are, so a signal's part in finding candidates is not counted.
"""

import json
import sys
from pathlib import Path

import fit_texts
import numpy as np
from fit_lists import set_trials
from ranker_fitting import Examples, fit

from aligner.encoder import Encoder
from aligner.evidence.competition import free_odds
from aligner.evidence.pairs import group_ranks
from aligner.records import Kind

GROUPS = {
    "meaning": ("meaning", "rare_meaning", "sketch", "adapted", "source_hub", "target_hub"),
    "spelling": ("spelling", "best_spelling"),
    "composition": ("word_meaning", "alike", "lexicon", "composed", "met_"),
    "kinship": ("kin",),
    "shape": ("words", "word_gap", "letter", "common", "single", "source_infl", "target_infl", "other_", "both_"),
    "word links": ("log_share", "link_", "best_share", "covered", "pure", "missed", "foreign", "weakest"),
    "co-occurrence": ("log_dice", "backing"),
    "tag patterns": ("shaped",),
    "contexts": ("contexts",),
    "senses": ("sense",),
    "usage": ("frequency_gap", "target_frequency", "target_rarer", "target_shorter", "target_bound", "target_foreign"),
}


def gathered(kind: Kind, gold: Path) -> list[Examples]:
    runs = []
    if kind == Kind.LISTS:
        for folder in sorted((gold / kind).iterdir()):
            trial = next(set_trials(folder, Encoder()))
            trial.pool.match()
            runs.append(trial.examples(trial.pool.evidence))
        return runs
    for folder in fit_texts.training_sets(kind, gold):
        about = json.loads((folder / "set.json").read_text())
        found = fit_texts.shortlist(kind, folder, (about["source"], about["target"]), Encoder())
        runs.append(fit_texts.examples(folder, found, about["target"]))
    return runs


def held_out(kind: Kind, runs: list[Examples], signals: list[str], compete: bool = True) -> float:
    shares = []
    for run in runs:
        others = [other for other in runs if other is not run]
        if kind == Kind.LISTS:
            scores = fit(others, signals, 2, 2e-3, "both", steps=30)(run.evidence)
            scores = scores + compete * free_odds(run.pairs, scores)[1]
        else:
            scores = fit_texts.fit_kind(kind, others, signals)(run.evidence)
        first = group_ranks(run.pairs.source, scores) == 0
        shares.append(100 * run.right[first].sum() / len(np.unique(run.pairs.source[run.right])))
    return float(np.mean(shares))


def report(kind: Kind, runs: list[Examples]) -> None:
    signals = list(runs[0].evidence) if kind == Kind.LISTS else fit_texts.SIGNALS[kind].split()
    whole = held_out(kind, runs, signals)
    print(f"all signals: {whole:.1f}")
    for name, prefixes in GROUPS.items():
        if (rest := [signal for signal in signals if not signal.startswith(prefixes)]) != signals:
            print(f"{name}: {whole - held_out(kind, runs, rest):+.1f}", flush=True)
    if kind == Kind.LISTS:
        print(f"competition: {whole - held_out(kind, runs, signals, compete=False):+.1f}")


if __name__ == "__main__":
    report(Kind(sys.argv[1]), gathered(Kind(sys.argv[1]), Path(sys.argv[2])))
