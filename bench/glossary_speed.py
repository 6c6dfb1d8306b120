"""How fast glossaries are exported, converted, and used to check and annotate text.

python bench/glossary_speed.py GOLD_FOLDER [--only bank|commands]

Exports run on a bank in a new SQLite database, and include reading it. Commands run as whole processes.
"""

import argparse
import io
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

Rows = list[tuple[str, str]]


def processor_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def measure(label: str, work: Callable[[], object], limit: str) -> None:
    wall, used = time.perf_counter(), processor_time()
    work()
    print(f"  {label:<34} {time.perf_counter() - wall:6.2f} s  (processor {processor_time() - used:5.2f} s)  {limit}")


def termbank(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "termbank", *map(str, arguments)], check=True, capture_output=True)


def read_pairs(path: Path) -> Rows:
    lines = (line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line)
    return [(cells[0], cells[1]) for cells in lines]


def write_pairs(path: Path, pairs: Rows) -> Path:
    path.write_text("".join(f"{source}\t{target}\n" for source, target in pairs), encoding="utf-8")
    return path


def fill_bank(bank: object, gold: Path, size: int) -> None:
    """Real French and Arabic terms, lengthened with real words to make enough, with all the usual metadata."""
    from termbank.banks.models import Concept, Term

    pairs = read_pairs(gold / "scale/lists-fr-ar/gold.tsv")
    draw = random.Random(0)
    concepts = Concept.objects.bulk_create(Concept(bank=bank, domain="Science") for _ in range(size))
    terms = []
    for number, concept in enumerate(concepts):
        more = draw.choice(pairs) if number >= len(pairs) else ("", "")
        for language, text, added in zip(("fr", "ar"), pairs[number % len(pairs)], more, strict=True):
            text = " ".join([text, *added.split()[:1]])
            measures = {"frequency": draw.randint(1, 500), "corpus_idf": round(draw.uniform(2, 9), 2)}
            fields = {"lemma": text, "pos": "noun", "status": "preferred", "general_idf": 11.5, **measures}
            terms.append(Term(bank=bank, concept=concept, language=language, text=text, **fields))
    Term.objects.bulk_create(terms, batch_size=5000)


def exports(gold: Path) -> None:
    import django
    from django.core.management import call_command

    django.setup()
    call_command("migrate", verbosity=0)
    from termbank.banks.models import Bank
    from termbank.exports.exporting import write_export
    from termbank.exports.scope import Scope
    from termbank.formats.writers import PROFILES

    bank = Bank.objects.create(name="Large", slug="large", languages=["fr", "ar"])
    fill_bank(bank, gold, 100_000)
    print("Export of a bank of 100,000 entries")
    for name in PROFILES:
        measure(name, partial(write_export, Scope.whole(bank), name, io.BytesIO()), "must 10 s")


def commonest_pairs(segments: Rows, size: int) -> Rows:
    """A glossary that fills the corpus: its short segments, and its commonest word pairs with targets at random."""
    short = Counter(pair for pair in segments if re.fullmatch(r"[A-Za-z]{3,}( [A-Za-z]{2,}){0,3}", pair[0]))
    pairs = {source.lower(): target for (source, target), _ in reversed(short.most_common(size))}
    targets, draw = list(pairs.values()), random.Random(0)
    phrases = Counter(found for source, _ in segments for found in re.findall(r"\b[a-z]{4,} [a-z]{4,}\b", source))
    for phrase, _ in phrases.most_common():
        if len(pairs) < size:
            pairs.setdefault(phrase, draw.choice(targets))
    return list(pairs.items())


def commands(gold: Path, folder: Path) -> None:
    small = read_pairs(gold / "lists/automotive-fr-ar/gold.tsv") + read_pairs(gold / "lists/culture-fr-ar/gold.tsv")
    table, out = write_pairs(folder / "small.tsv", [("fr", "ar"), *small[:1000]]), folder / "out"
    termbank("convert", table, "--format", "tbx3", "-o", folder / "small.tbx")
    print(f"Convert, {len(small[:1000]):,} entries")
    for file, name in (("tsv", "tbx3"), ("tbx", "csv"), ("tbx", "xlsx"), ("tbx", "multiterm"), ("tbx", "deepl")):
        arguments = "convert", folder / f"small.{file}", "--from", "fr", "--to", "ar", "--format", name, "-o", out
        measure(f"{file} to {name}", partial(termbank, *arguments), "must 1 s, goal 0.5 s")

    corpus = gold / "scale/software-en-fr/corpus.tsv"
    segments = read_pairs(corpus)
    pairs = commonest_pairs(segments, 10_000)
    rows = "".join(f"{source}\t{target}\tnoun\n" for source, target in pairs)
    glossary, text = folder / "glossary.tsv", folder / "text.txt"
    glossary.write_text(f"en\tfr\ten part of speech\n{rows}", encoding="utf-8")
    text.write_text("".join(f"{source}\n" for source, _ in segments), encoding="utf-8")
    print(f"{len(segments):,} segments and {len(pairs):,} terms")
    options = "--from", "en", "--to", "fr", "-o", out
    measure("check", partial(termbank, "check", glossary, corpus, *options), "must 15 s")
    measure("annotate", partial(termbank, "annotate", glossary, text, *options), "must 15 s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--only", choices=["bank", "commands"])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(TERMBANK_HOME=folder, DJANGO_SETTINGS_MODULE="termbank.settings")
        os.environ.pop("DATABASE_URL", None)
        if args.only != "bank":
            commands(args.gold, Path(folder))
        if args.only != "commands":
            exports(args.gold)


if __name__ == "__main__":
    main()
