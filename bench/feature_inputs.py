"""Made-up files and runs for `every_feature.py`."""

import sys
from collections.abc import Iterator
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from import_corpus import write_tmx
from import_glossary import tbx
from import_support import phrases

from aligner.records import Card, Proposal, Term

UNITS, ENTRIES, CARDS, LINES = 500_000, 100_000, 30_000, 50_000
LINES_A_PAGE, LINES_A_TEXT = 50, 25


def write_files(folder: Path, scale: float) -> None:
    sys.path.append(str(Path(__file__).parents[1]))
    import docx

    from termbank.formats.proposals import write_proposals
    from tests.importing.builders import pdf, tsv, zipped

    folder.mkdir()
    write_tmx(folder / "memory.tmx", int(UNITS * scale))
    (folder / "glossary.tbx").write_bytes(tbx(int(ENTRIES * scale)))
    lines = [f"{line.capitalize()}." for line in phrases("fr", int(LINES * scale), 8, 16)]
    lines = [line.encode("cp1252", "ignore").decode("cp1252") for line in lines]

    def groups(size: int) -> list[list[str]]:
        return [lines[start : start + size] for start in range(0, len(lines), size)]

    (folder / "book.pdf").write_bytes(pdf(*groups(LINES_A_PAGE)))
    (folder / "texts.zip").write_bytes(zipped({f"{n}.txt": "\n".join(t) for n, t in enumerate(groups(LINES_A_TEXT))}))
    book = docx.Document()
    for group in groups(5):
        book.add_paragraph(" ".join(group))
    book.save(folder / "book.docx")
    found = list(cards(scale))
    with (folder / "proposals.tsv").open("w", encoding="utf-8", newline="") as file:
        write_proposals(found, file)
    pairs = [(card.source.text, card.proposals[number % 5].target.text) for number, card in enumerate(found)]
    (folder / "reference.tsv").write_text(tsv([("fr", "ar"), *pairs]), encoding="utf-8")


def cards(scale: float) -> Iterator[Card]:
    """With five proposals each, and evidence of the usual size, drawn at random."""
    from aligner.ranking.learning import REWEIGHED
    from aligner.terms.termhood import weights

    chance, count = np.random.default_rng(0), int(CARDS * scale)
    targets = phrases("ar", 5 * count, 1, 3, skip=500)
    described: dict[str, Any] = {"pos": "noun", "frequency": 9, "corpus_idf": 5.0, "example": "mot " * 30}

    def drawn(names: Any) -> dict[str, float]:
        return dict(zip(names, chance.normal(size=len(names)).tolist(), strict=True))

    for text in dict.fromkeys(phrases("fr", count, 2, 3, skip=500)):
        vector = (chance.normal(size=900) / 30).astype(np.float16).tobytes()
        confidences = sorted(chance.random(5).tolist(), reverse=True)
        proposals = [
            Proposal(Term(target, target, **described), confidence, ["close in meaning"], drawn(REWEIGHED))
            for target, confidence in zip(islice(targets, 5), confidences, strict=True)
        ]
        yield Card(Term(text, text, signals=drawn(weights()["signals"]), vector=vector, **described), proposals)


def add_run(bank: Any, scale: float) -> None:
    """What a run does once the aligner has given its cards."""
    from django.core.files.base import ContentFile

    from termbank.database import batches
    from termbank.formats.proposals import write_proposals
    from termbank.runs.cards import as_rows, save_rows
    from termbank.runs.publishing import publish

    job = bank.jobs.create(kind="run", state="done")
    run = bank.runs.create(job=job, name="Made up", kind="lists", source_language="fr", target_language="ar")
    found = list(cards(scale))
    for batch in batches(found, 100):
        save_rows([as_rows(card, run, [], []) for card in batch])
    publish(run)
    write_proposals(found, table := StringIO())
    run.results.save(f"runs/{run.pk}.tsv", ContentFile(table.getvalue().encode()))
