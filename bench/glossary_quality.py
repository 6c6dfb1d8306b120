"""How well readiness and `check` judge real glossaries.

python bench/glossary_quality.py GOLD_FOLDER
"""

import argparse
import gzip
import json
import random
import re
from collections import Counter, defaultdict
from pathlib import Path

from wordfreq import top_n_list

from aligner.text.lemmas import term_key
from termbank.formats.writers import PROFILES
from termbank.glossary.entries import Entry, Term
from termbank.readiness.evidence import gather_evidence
from termbank.readiness.prepare import prepare
from termbank.usage.check import check
from termbank.usage.direction import one_direction

Rows = list[tuple[str, str]]


def rows(path: Path) -> Rows:
    lines = (line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line)
    return [(cells[0], cells[1]) for cells in lines]


def load(folder: Path) -> tuple[list[str], Rows, Rows]:
    about = json.loads((folder / "set.json").read_text())
    return [about["source"], about["target"]], rows(folder / "gold.tsv"), rows(folder / "corpus.tsv")


def entries(pairs: Rows, languages: list[str]) -> list[Entry]:
    return [Entry([Term(code, text) for code, text in zip(languages, pair, strict=True)]) for pair in pairs]


def commonest_nouns(treebank: Path) -> list[str]:
    """The commonest words of general English that the treebank tags mostly as nouns."""
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    with gzip.open(treebank, "rt", encoding="utf-8") as file:
        for cells in (line.split("\t") for line in file if line[0].isdigit()):
            tags[cells[2].lower()][cells[3]] += 1
    return [word for word in top_n_list("en", 5000) if word in tags and tags[word].most_common(1)[0][0] == "NOUN"][:300]


def show(label: str, part: int, whole: int, must: str = "") -> None:
    print(f"  {label:<58} {part / whole:6.1%} ({part} of {whole})  {must}")


def readiness(gold: Path) -> None:
    languages, pairs, segments = load(gold / "parallel/automotive-en-lv")
    print("Readiness for DeepL, automotive-en-lv")
    for label, corpus in (("with its corpus", segments), ("with no corpus", [])):
        evidence = gather_evidence(one_direction(entries(pairs, languages), *languages), corpus)
        glossary = prepare(entries(pairs, languages), PROFILES["deepl"], languages, evidence=evidence)
        passed = {pair.source.text for pair in glossary.pairs}
        for kind, multi, must in (("multi-word pairs", True, "must 85%"), ("single words", False, "must 65%")):
            sources = [source for source, _ in pairs if (" " in source) == multi]
            show(f"{kind} passed, {label}", sum(source in passed for source in sources), len(sources), must)
    nouns = commonest_nouns(gold.parent / "train/treebanks/en_pud.conllu.gz")
    glossary = prepare(entries([(noun, f"{noun}s") for noun in nouns], languages), PROFILES["deepl"], languages)
    show("commonest English nouns held back", len(nouns) - len(glossary.pairs), len(nouns), "must 90%")


def exactly(term: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(term)}(?!\w)", re.IGNORECASE)


def exact_uses(pairs: Rows, segments: Rows) -> list[tuple[str, int, list[re.Pattern[str]]]]:
    """The baseline: whole words, any case, longest source first. Each use comes with the targets found.

    A hyphenated source word is one word, as it is for `check`: `SARS-CoV-2` is no use of `SARS`.
    """
    targets: dict[str, list[re.Pattern[str]]] = defaultdict(list)
    for source, target in pairs:
        targets[source.lower()].append(exactly(target))
    longest_first = "|".join(map(re.escape, sorted(targets, key=len, reverse=True)))
    sources = re.compile(rf"(?<![\w-])(?:{longest_first})(?![\w-])")
    return [
        (source, number, [target for target in targets[source] if target.search(translation)])
        for number, (text, translation) in enumerate(segments)
        for source in dict.fromkeys(sources.findall(text.lower()))
    ]


def alarms(pairs: Rows, languages: list[str], segments: Rows) -> dict[int, list[str]]:
    """For each segment, the source terms that raise an alarm, as they are written there."""
    found = defaultdict(list)
    for use in check(one_direction(entries(pairs, languages), *languages), segments):
        for alarm in use.alarms:
            found[alarm.segment].append(
                f"{use.source.text} {segments[alarm.segment][0][slice(*alarm.source_span)]}".lower()
            )
    return found


def is_raised(source: str, raised: list[str]) -> bool:
    """The alarm may name a longer term that holds this one: `COVID 19` for the `COVID` of `COVID-19`."""
    return any(exactly(source).search(text) for text in raised)


def checking(folder: Path) -> None:
    """The corpus is taken to be right, so every alarm on it counts as false, on both sides of the comparison."""
    languages, pairs, segments = load(folder)
    print(f"Check, {folder.name}")
    uses = exact_uses(pairs, segments)
    before = alarms(pairs, languages, segments)
    false, exact = sum(map(len, before.values())), sum(not found for _, _, found in uses)
    show("false alarms, as a share of exact matching's", false, exact, "must 50% at most")

    draw = random.Random(0)
    keys = {
        target: term_key(target, languages[1]) for _, target in pairs
    }  # an inflection of the right term is not wrong
    for label, alike in (("another term of the glossary", False), ("a term that shares a word with it", True)):
        broken, wanted = [], []
        for source, number, found in uses:
            right = [target.lower() for text, target in pairs if text.lower() == source]
            words = {word for target in right for word in target.split() if len(word) > 3}
            forms = {term_key(target, languages[1]) for target in right}
            wrong = [
                target
                for _, target in pairs
                if not any(text in target.lower() for text in right)
                and keys[target] not in forms
                and (not alike or words & {*target.lower().split()})
            ]
            if found and wrong and not is_raised(source, before[number]):
                text, translation = segments[number]
                replacement = draw.choice(wrong)
                for target in found:
                    translation = target.sub(replacement, translation)
                wanted.append((source, len(broken)))
                broken.append((text, translation))
        after = alarms(pairs, languages, broken)
        caught = [source for source, number in wanted if is_raised(source, after[number])]
        show(f"caught when replaced by {label}", len(caught), len(wanted), "" if alike else "must 95%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    gold = parser.parse_args().gold.resolve()
    readiness(gold)
    for name in ("automotive-en-lv", "covid-fr-ru", "covid-fr-ar"):
        checking(gold / "parallel" / name)


if __name__ == "__main__":
    main()
