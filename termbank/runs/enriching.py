"""Give the terms of a bare glossary what a run gives to those that it finds. Only blanks are filled.

With no sentence to go by, a term's grammar is a guess, and is stored as one.
"""

from collections import Counter, defaultdict
from itertools import chain, combinations
from math import log
from typing import Any
from uuid import uuid4

from django.db.models import Q
from django.utils.translation import gettext as _

from aligner.terms import describe_terms
from aligner.text.matcher import Matcher
from termbank.banks.locking import locked
from termbank.banks.models import Action, Bank
from termbank.banks.store import in_portions, open_entries, save
from termbank.corpora.models import Corpus, Document, Segment
from termbank.database import batches, give_way, in_bulk
from termbank.glossary.derived import GRAMMAR, derive
from termbank.glossary.entries import Derivation, Entry
from termbank.glossary.languages import language_name, same_language
from termbank.glossary.status import best_first
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.usage.scanning import Scanner

Values = dict[str, Any]
Shown = dict[tuple[str, str], list[tuple[int, str]]]  # by language and term: its segments' ids and texts, best first

TERMS_IN_PART = 2000
SENTENCES_IN_PART = 2000
ENTRIES_IN_BATCH = 400
TERMS_PAIRED = 50  # of one entry
EXAMPLE_LENGTH = 120  # an example of about this many characters shows the use and still reads at a glance


@in_bulk()
def enrich_bank(job: Job, monitor: JobMonitor) -> int:
    """Gives the number of entries that gained something."""
    bank = job.bank
    found: dict[tuple[str, str], Values] = {}
    shown: Shown = {}
    concepts: set[int] = set()
    for language in bank.terms.values_list("language", flat=True).distinct():
        terms = bank.terms.filter(language=language)
        bare = terms.filter(Q(lemma="") | Q(pos="") | Q(general_idf=None))
        uncounted = terms.filter(Q(frequency=None) | Q(corpus_idf=None) | Q(example=""))
        described = describe(set(bare.values_list("text", flat=True)), language, monitor)
        counted = count(dict(uncounted.values_list("text", "case_sensitive")), language, bank, monitor, shown)
        for asked, values in ((bare, described), (uncounted, counted)):
            concepts.update(concept for text, concept in asked.values_list("text", "concept_id") if text in values)
            for text, fields in values.items():
                found.setdefault((language, text), {}).update(fields)

    batch, changed = uuid4(), 0
    for number, ids in enumerate(in_portions(sorted(concepts), ENTRIES_IN_BATCH)):
        monitor.progress(_("Saving the entries"), number * ENTRIES_IN_BATCH / len(concepts))
        with locked(bank):
            revisions = open_entries(bank, ids).values()
            for revision in revisions:
                share_example(revision.entry, shown)
            for term in (term for revision in revisions for term in revision.entry.terms):
                for name, value in found.get((term.language, term.text), {}).items():
                    derive(term, {name: value}, Derivation.GUESS if name in GRAMMAR else Derivation.CORPUS)
            changed += len(save(bank, revisions, user=job.user, action=Action.ENRICH, batch=batch))
        give_way()
    return changed


def share_example(entry: Entry, shown: Shown) -> None:
    """Terms of two languages that both lack an example get the two sides of one segment, where one has them both."""
    seen = [term for term in entry.terms if not term.example and (term.language, term.text) in shown]
    for one, other in combinations(best_first(seen)[:TERMS_PAIRED], 2):
        if one.language != other.language and not one.example and not other.example:
            sides = dict(shown.get((other.language, other.text), ()))
            for pk, sentence in shown.get((one.language, one.text), ()):
                if pk in sides:
                    derive(one, {"example": sentence}, Derivation.CORPUS)
                    derive(other, {"example": sides[pk]}, Derivation.CORPUS)
                    break


def describe(terms: set[str], language: str, monitor: JobMonitor) -> dict[str, Values]:
    texts = sorted(terms)
    values: dict[str, Values] = {}
    for part in batches(texts, TERMS_IN_PART):
        monitor.progress(_("Describing the %s terms") % language_name(language), len(values) / len(texts))
        for text, term in zip(part, describe_terms(part, language), strict=True):
            values[text] = {name: getattr(term, name) for name in (*GRAMMAR, "general_idf")}
    return values


def count(cased: dict[str, bool], language: str, bank: Bank, monitor: JobMonitor, shown: Shown) -> dict[str, Values]:
    """Frequency, IDF and an example from the bank's corpora, for the terms that occur in them.

    `cased` says of each term whether its case counts. Their segments are added to `shown`.
    """
    documents = [
        (document, column)
        for document in Document.objects.ready()
        .filter(corpus__bank=bank)
        .exclude(corpus__kind=Corpus.Kind.LISTS)
        .select_related("corpus")
        for column in ("source", "target")
        if same_language(getattr(document.corpus, f"{column}_language"), language)
    ]
    if not documents or not cased:
        return {}
    texts = list(cased)
    scanner = Scanner(Matcher(texts, language, case_sensitive=list(cased.values())), overlapping=True)
    stage = _("Finding the %s terms in the corpora") % language_name(language)
    sentences = [
        row
        for document, column in documents
        for row in Segment.objects.filter(document=document).values_list("pk", column)
        if row[1]
    ]
    sentences.sort(key=lambda row: awkwardness(row[1]))
    frequency, segments = Counter[int](), defaultdict[int, list[tuple[int, str]]](list)
    for number, part in enumerate(batches(sentences, SENTENCES_IN_PART)):
        monitor.progress(stage, number * SENTENCES_IN_PART / len(sentences))
        found = [scanner.terms(sentence) for _pk, sentence in part]
        frequency.update(chain.from_iterable(found))
        for row, places in zip(part, found, strict=True):
            for place in set(places):
                segments[place].append(row)
    shown.update(((language, texts[place]), rows) for place, rows in segments.items())
    return {
        texts[place]: {
            "frequency": seen,
            "corpus_idf": round(log(len(sentences) / len(segments[place])), 2),
            "example": segments[place][0][1],
        }
        for place, seen in frequency.items()
    }


def awkwardness(sentence: str) -> int:
    return abs(len(sentence) - EXAMPLE_LENGTH)
