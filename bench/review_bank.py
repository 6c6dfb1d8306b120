"""A large bank for `review_speed.py`. Its terms are runs of words from real sentences, so cards have highlights."""

import random
import uuid
from datetime import timedelta
from functools import cache
from pathlib import Path

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.db import connection, models, transaction
from django.utils import timezone

from aligner.text.lemmas import term_key
from aligner.text.normalize import fold
from termbank.banks.models import Bank, Concept, Term
from termbank.banks.services import create_bank
from termbank.corpora.models import Segment
from termbank.corpora.services import import_files
from termbank.database import insert
from termbank.jobs.models import Job
from termbank.jobs.runner import execute
from termbank.review.models import Batch, Card, Decision, Proposal

CARDS, ENTRIES, DECISIONS = 100_000, 50_000, 10_000
TRANSLATORS = 21  # the last one sits at the browser
PAIR = {"source_language": "fr", "target_language": "ar"}
chance = random.Random(0)


def fill_table(row: models.Model, names: list[str], values: list[tuple]) -> None:
    """Copies of `row` that differ in the named columns."""
    same = [field for field in row._meta.concrete_fields if field.column not in names and not field.primary_key]
    constants = tuple(getattr(row, field.attname) for field in same)
    insert(type(row), [*names, *(field.column for field in same)], [each + constants for each in values])


@cache
def forms(word: str, language: str) -> tuple[str, str, str]:
    return word, fold(word), term_key(word, language)


def phrases(sentence: str, language: str) -> list[tuple[str, ...]]:
    """Each run of two to four words, with its search form and its key."""
    words = [forms(word, language) for word in sentence.split() if word.isalpha()]
    runs = (words[start : start + size] for size in (2, 3, 4) for start in range(len(words) - size + 1))
    return [tuple(map(" ".join, zip(*run, strict=True))) for run in runs]


def make_bank(corpus: Path) -> Bank:
    bank = create_bank(name="Bench", domain="Health", languages=["fr", "ar"])
    for number in range(TRANSLATORS):
        bank.memberships.create(user=User.objects.create_user(f"translator{number}"), role="translator")
    import_files(bank=bank, user=None, files=[ContentFile(corpus.read_bytes(), corpus.name)], kind="parallel")
    while job := Job.objects.queued().first():
        execute(job.pk)
    segments = [
        (pk, phrases(source, "fr"), phrases(target, "ar"))
        for pk, source, target in Segment.objects.values_list("pk", "source", "target")
    ]
    segments = [segment for segment in segments if segment[1] and len(segment[2]) >= 5]
    found = {source[2]: (pk, source, targets) for pk, sources, targets in segments for source in sources}
    terms = list(found.values())
    chance.shuffle(terms)
    # Where the corpus has too few phrases, the least confident cards repeat them with a number.
    terms += [
        (pk, tuple(f"{form} {number}" for form in source), targets)
        for number, (pk, source, targets) in enumerate(chance.choices(terms, k=max(0, CARDS + ENTRIES - len(terms))))
    ]
    with transaction.atomic():
        add_cards(bank, terms[:CARDS], [pk for pk, _, _ in segments])
        add_entries(bank, terms[CARDS : CARDS + ENTRIES])
        add_decisions(bank, terms[CARDS : CARDS + DECISIONS])
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum does within a minute
    return bank


def add_cards(bank: Bank, terms: list, segment_ids: list[int]) -> None:
    cards, proposals = [], []
    for number, (segment, (text, folded, key), phrases_there) in enumerate(terms):
        confidence, targets = 1 - number / len(terms), chance.sample(phrases_there, 5)
        shown = [segment, *chance.choices(segment_ids, k=2)]
        search = " ".join([folded, *(target[1] for target in targets)])[:400]
        cards.append((text, key, search, text.count(" ") + 1, chance.randrange(1, 200), confidence, shown))
        proposals += [
            (number, rank, target[0], target[0], target[2], confidence / (rank + 1) ** 2, shown)
            for rank, target in enumerate(targets)
        ]
    described = {"pos": "noun", "gender": "feminine", "corpus_idf": 5.0, "general_idf": 12.0, "example": "mot " * 40}
    card = Card(bank=bank, state="pending", vector=bytes(1536), lemma="terme", **described, **PAIR)
    fill_table(card, ["text", "key", "folded", "words", "frequency", "confidence", "segments"], cards)
    first = Card.objects.earliest("pk").pk
    proposal = Proposal(reasons=["together in 4 of 5 sentences"], evidence={"odds": 1.0, "meaning": 0.5}, **described)
    names = ["card_id", "rank", "text", "lemma", "key", "confidence", "segments"]
    fill_table(proposal, names, [(first + row[0], *row[1:]) for row in proposals])


def add_entries(bank: Bank, terms: list) -> None:
    headings = [(f"c{number}", source[1]) for number, (_, source, _) in enumerate(terms)]
    fill_table(Concept(bank=bank), ["uid", "heading"], headings)
    rows = [
        (concept, language, text, folded, key, f" {folded} {key} ")
        for concept, (_, source, targets) in enumerate(terms, Concept.objects.earliest("pk").pk)
        for language, (text, folded, key) in (("fr", source), ("ar", chance.choice(targets)))
    ]
    fill_table(Term(bank=bank, status="preferred"), ["concept_id", "language", "text", "folded", "key", "words"], rows)


def add_decisions(bank: Bank, terms: list) -> None:
    batch = Batch.objects.create(bank=bank, token=uuid.uuid4(), action="accept", **PAIR)
    rows = [
        (source[0], source[0], targets[0][0], chance.random(), f"translator{number % TRANSLATORS}", str(day))
        for number, (_, source, targets) in enumerate(terms)
        for day in [timezone.localdate() - timedelta(days=number % 10)]
    ]
    names = ["source", "proposed_source", "target", "confidence", "username", "day"]
    fill_table(Decision(bank=bank, batch=batch, verdict="accept", **PAIR), names, rows)
