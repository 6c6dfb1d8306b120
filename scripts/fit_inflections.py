"""Fit each language's tables of inflection on a folder of treebanks and one of UniMorph files.

python scripts/fit_inflections.py TREEBANKS UNIMORPH [--languages pl tr]
"""

import argparse
import json
import lzma
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from scipy import optimize, sparse
from treebanks import HELD_OUT, read_treebanks
from word_examples import Example, from_treebank, from_unimorph, phrase_facts

from aligner.text.inflection.endings import Endings, Sighting
from aligner.text.inflection.model import (
    TABLES,
    Inflections,
    Kind,
    by_ending,
    changes_inside,
    edit,
    features,
    form_key,
    slot_key,
)
from aligner.text.inflection.shapes import Shapes

FOLDS = 3
TABLE_WEIGHT = 0.4  # a paradigm's cells are not equally common in text
ROOTED = ("ar", "he")  # their words change inside
UNNEEDED = ("en", "ja", "lv", "ru", "zh")  # their own grammars do better, or they do not inflect

Weighed = dict[Example, float]


def weighed(in_text: list[Example], in_tables: list[Example]) -> Weighed:
    """Between tokens and types, since new words behave like rare ones."""
    examples = dict.fromkeys(in_tables, TABLE_WEIGHT if in_text else 1.0)
    return examples | {example: times**0.5 for example, times in Counter(in_text).items()}


def rule_table(examples: Weighed) -> Endings:
    def sightings() -> Iterator[Sighting]:
        for example, weight in examples.items():
            stem, ending, lemma_ending = edit(example.form, example.lemma)
            # A form that shares little with its lemma says nothing of other words.
            least = len(ending) + (len(stem) + 1) * (len(stem) < 2 and len(ending) > 1)
            yield Sighting(example.form, f"{example.kind}{ending}>{lemma_ending}", weight, least)

    return Endings.fitted(sightings(), least_gain=0.9)


def shape_table(examples: Weighed, language: str) -> Shapes:
    changed = {(one.form, one.kind, one.lemma) for one in examples if changes_inside(one.form, one.lemma)}
    return Shapes.fitted(changed if language in ROOTED else set(), {example.form for example in examples})


def form_sightings(examples: Weighed) -> Iterator[Sighting]:
    genders = {example.slot.gender for example in examples if example.slot} - {"-"}
    for example in examples:
        slot = example.slot
        if slot and slot.case == "n" and example.form[:1] == example.lemma[:1]:
            _, ending, form_ending = edit(example.lemma, example.form)
            for gender in genders if example.kind == Kind.ADJECTIVE and slot.gender == "-" and genders else slot.gender:
                key = form_key(example.lemma, example.kind, slot._replace(gender=gender))
                yield Sighting(key, f"{ending}>{form_ending}", 1, len(key) - len(example.lemma) + len(ending))


def combining_weights(language: str, in_text: list[Example], in_tables: list[Example], facts: dict) -> dict[str, float]:
    """Each word is judged by rules that were counted without it, as new text will be."""
    names, rows, values, starts, groups, right, counts = {"rule": 0}, [], [], [0], [], [], []
    for fold in range(FOLDS):
        text_folds = [n * FOLDS // len(in_text) == fold for n in range(len(in_text))]
        table_folds = [crc32(example.lemma.encode()) % FOLDS == fold for example in in_tables]
        taught, judged = (
            weighed(
                [example for example, inside in zip(in_text, text_folds, strict=True) if inside == wanted],
                [example for example, inside in zip(in_tables, table_folds, strict=True) if inside == wanted],
            )
            for wanted in (False, True)
        )
        empty = {"genders": {}, "slots": {}, "forms": {}, "weights": {}}
        counted = {"rules": rule_table(taught).shares, "shapes": shape_table(taught, language).table}
        model = Inflections(language, {**counted, "facts": facts, **empty})
        truths: dict[str, Counter] = {}
        for example, weight in judged.items():
            truths.setdefault(example.prefix + example.form, Counter())[
                example.kind, example.lemma, example.prefix
            ] += weight
        for word, truth in truths.items():
            candidates = list(model.candidates(word))
            hits = [truth[candidate[:3]] for candidate in candidates]
            if not any(hits):
                continue
            for kind, lemma, _, prior, evidence in candidates:
                present = [*features(evidence, kind), by_ending(kind, lemma)]
                rows += [0, *(names.setdefault(feature, len(names)) for feature in present)]
                values += [prior, *[1] * len(present)]
                starts.append(len(rows))
            groups += [len(counts)] * len(hits)
            right += hits
            counts.append(sum(hits))
    table, group, gold = sparse.csr_array((values, rows, starts)), np.array(groups), np.array(right)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = table @ weights
        powers = np.exp(scores)
        totals = np.bincount(group, powers)
        slope = powers * (counts / totals)[group] - gold
        return np.log(totals) @ counts - gold @ scores + weights @ weights, table.T @ slope + 2 * weights

    fitted = optimize.minimize(loss, np.eye(1, len(names))[0], jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    return {name: round(weight, 2) for name, weight in zip(names, fitted.tolist(), strict=True) if abs(weight) > 0.08}


def tables(language: str, in_text: list[Example], in_tables: list[Example], facts: dict) -> dict[str, Any]:
    examples = weighed(in_text, in_tables)
    slots = (
        Sighting(slot_key(example.form, example.kind, example.lemma), "".join(example.slot), weight, 1)
        for example, weight in examples.items()
        if example.slot
    )
    genders = {(example.lemma, example.gender) for example in in_text if example.gender}
    return {
        "rules": rule_table(examples).shares,
        "shapes": shape_table(examples, language).table,
        "slots": Endings.fitted(slots, least_gain=2.0).shares,
        "forms": Endings.fitted(sorted(set(form_sightings(examples))), least_gain=0.6).shares,
        "genders": Endings.fitted((Sighting(*pair, 1) for pair in sorted(genders)), least_gain=0.15).shares,
        "weights": combining_weights(language, in_text, in_tables, facts),
        "facts": facts,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path)
    parser.add_argument("unimorph", type=Path)
    parser.add_argument("--languages", nargs="+")
    args = parser.parse_args()
    treebanks = read_treebanks(args.treebanks, args.languages)
    paths = {path.name.partition(".")[0]: path for path in args.unimorph.glob("*.tsv.gz")}
    for language in args.languages or sorted({*treebanks, *paths} - set(UNNEEDED)):
        sentences = treebanks.get(language, [])[:-HELD_OUT]
        in_text = list(from_treebank(sentences, language))
        in_tables = list(from_unimorph(paths[language], language)) if language in paths else []
        fitted = tables(language, in_text, in_tables, phrase_facts(sentences, in_text or in_tables, language))
        packed = lzma.compress(json.dumps(fitted, ensure_ascii=False, separators=(",", ":"), sort_keys=True).encode())
        (TABLES / f"{language}.json.xz").write_bytes(packed)
        print(language, len(packed), fitted["facts"], flush=True)


if __name__ == "__main__":
    main()
