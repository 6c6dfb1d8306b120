"""Refit the weights for parallel or comparable text.

    python scripts/fit_texts.py parallel GOLD -o aligner/ranking/weights [--without SET...]

GOLD/KIND holds evaluation sets, each a folder with set.json, terms.txt, gold.tsv, and corpus.tsv or the folders
source and target. The sets in GOLD/languages are parallel too, and those in GOLD/parallel also teach the weights for
comparable text.
Fit the lists' weights first: comparable text builds on them.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from fit_lists import lines
from ranker_fitting import Examples, fit

from aligner.encoder import Encoder
from aligner.evidence.links import word_links
from aligner.monitor import SILENT
from aligner.proposers import comparable, parallel
from aligner.proposers.sources import given
from aligner.proposers.vocabulary import in_own_language
from aligner.ranking.cards import Shortlist
from aligner.ranking.doubts import add_meaning
from aligner.ranking.model import Model
from aligner.records import Kind, Request, Side
from aligner.text.corpus import analyze
from aligner.text.lemmas import term_key
from termbank.formats.sides import parallel_sides, text_side

ROUGH = """
    log_share link_share best_share covered pure missed foreign weakest frequency log_dice shaped backing
    same_pos sketch"""
SIGNALS = {
    "parallel-rough": f"{ROUGH} rare_sketch",
    "parallel": f"{ROUGH} meaning rare_meaning",
    "comparable": """
        as_lists score meaning kinship best_spelling word_gap letter_gap other_category contexts contexts_gain
        sense sense_source_hub sense_source sense_target sense_worst_source
        frequency_gap target_frequency target_rarer target_shorter target_bound target_foreign""",
}


def shortlist(kind: Kind, folder: Path, languages: tuple[str, str], encoder: Encoder) -> Shortlist:
    if kind == Kind.PARALLEL:
        sides = parallel_sides([folder / "corpus.tsv"], *languages)
    elif (folder / "corpus.tsv").exists():
        # Other passages for each side make comparable text of parallel text.
        both = enumerate(parallel_sides([folder / "corpus.tsv"], *languages))
        sides = [
            Side(side.language, [t for n, t in enumerate(side.texts) if n // 5 % 2 == turn]) for turn, side in both
        ]
    else:
        a, b = languages
        sides = (
            in_own_language(text_side([folder / "source"], a), b),
            in_own_language(text_side([folder / "target"], b), a),
        )
    request = Request(kind, *sides, terms=lines(folder / "terms.txt"))
    source, target = (analyze(side, encoder, sparing=kind == Kind.PARALLEL) for side in sides)
    terms = given(request.terms, source)
    if kind == Kind.PARALLEL:
        links = word_links(source, target, SILENT, encoder)
        found = parallel.gather(request, terms, links, source, target, encoder, SILENT)[0]
        add_meaning(found, np.ones(len(found.pairs), bool), languages, encoder, SILENT)
        return found
    return comparable.gather(request, terms, source, target, encoder, SILENT)[0]


def examples(folder: Path, found: Shortlist, language: str) -> Examples:
    gold = {(s, term_key(t, language)) for s, t in (line.split("\t") for line in lines(folder / "gold.tsv"))}
    keys = [term_key(term.text, language) for term in found.targets]
    right = [
        (found.sources[s].text, keys[t]) in gold for s, t in zip(found.pairs.source, found.pairs.target, strict=True)
    ]
    return Examples(folder.name, found.pairs, found.evidence, np.array(right))


def fit_kind(kind: Kind, runs: list[Examples], signals: list[str]) -> Model:
    if kind == Kind.COMPARABLE:
        # Each gold term has its translation in the other text. Many real terms do not, so some are made to lose it.
        runs = runs + [run.only(~run.right & (run.pairs.source % 3 == 0)) for run in runs]
    return fit(runs, signals, 1, 8e-3, "sources")


def training_sets(kind: Kind, gold: Path) -> list[Path]:
    own = sorted((gold / kind).iterdir())
    more = sorted((gold / ("languages" if kind == Kind.PARALLEL else "parallel")).iterdir())
    return own + [folder for folder in more if folder.name not in {each.name for each in own}]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", type=Kind, choices=[Kind.PARALLEL, Kind.COMPARABLE])
    parser.add_argument("gold", type=Path)
    parser.add_argument("--without", nargs="*", default=[], metavar="SET", help="leave these sets out")
    parser.add_argument("-o", dest="output", type=Path, required=True)
    args = parser.parse_args()
    runs = []
    for folder in training_sets(args.kind, args.gold):
        if folder.name not in args.without:
            about = json.loads((folder / "set.json").read_text())
            found = shortlist(args.kind, folder, (about["source"], about["target"]), Encoder())
            runs.append(examples(folder, found, about["target"]))
    for name in (name for name in SIGNALS if name.startswith(args.kind)):
        fit_kind(args.kind, runs, SIGNALS[name].split()).save(args.output / f"{name}.json")


if __name__ == "__main__":
    main()
