"""Give the terms of a bare glossary what a run gives to those that it finds. Only blanks are filled.

With no sentence to go by, a term's grammar is a guess, and is stored as one.
"""

from collections.abc import Callable
from functools import partial
from itertools import combinations, pairwise
from math import log
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np
from django.db.models import Q

from aligner.messages import language_name
from aligner.monitor import PartMonitor
from aligner.text.matcher import Matcher
from aligner.text.scanning import KeyedText
from aligner.text.stream import token_stream
from termbank.banks.locking import locked
from termbank.banks.models import Action, Bank
from termbank.banks.store import in_portions, open_entries, save
from termbank.corpora.models import Corpus, Document, Segment
from termbank.database import batches, give_way, in_bulk
from termbank.glossary.derived import derive
from termbank.glossary.entries import Derivation, Entry
from termbank.glossary.languages import same_language
from termbank.glossary.status import best_first
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.meanwhile import meanwhile
from termbank.runs.describing import Spelling, described, matcher_of
from termbank.wording import gettext as _

Values = dict[str, Any]


class Showing(NamedTuple):
    numbers: np.ndarray  # of the sentences that hold a term, best first
    ids: np.ndarray  # each sentence's segment
    sentences: list[str]


class Texts(NamedTuple):
    """A bank's running text in one language, best examples first."""

    ids: np.ndarray  # each sentence's segment
    sentences: list[str]
    forms: list[str]
    keyed: KeyedText


Shown = dict[Spelling, Showing]

TERMS_IN_PART = 10_000
ENTRIES_IN_BATCH = 1000
TERMS_PAIRED = 50  # of one entry
EXAMPLE_LENGTH = 120  # an example of about this many characters shows the use and still reads at a glance


@in_bulk()
def enrich_bank(job: Job, monitor: JobMonitor) -> int:
    """Gives the number of entries that gained something."""
    bank = job.bank
    bare = list(
        bank.terms.filter(Q(lemma="") | Q(pos="") | Q(general_idf=None))
        .order_by("concept_id", "pk")
        .values_list("concept_id", "language", "text")
    )
    uncounted: dict[str, list[tuple[str, bool, int]]] = {}
    lacking = bank.terms.filter(Q(frequency=None) | Q(corpus_idf=None) | Q(example=""))
    for language, text, case_sensitive, concept in lacking.values_list(
        "language", "text", "case_sensitive", "concept_id"
    ):
        uncounted.setdefault(language, []).append((text, case_sensitive, concept))
    uncounted = {language: rows for language, rows in uncounted.items() if sides_in(bank, language)}
    parts = list(batches(bare, TERMS_IN_PART))
    # One process reads the terms, whose words both of its tasks need, while this one reads the corpora and saves.
    calls: list[Callable[[], Any]] = [partial(matcher_of, language, rows) for language, rows in uncounted.items()]
    calls += [partial(described, [row[1:] for row in part]) for part in parts]
    with meanwhile(calls, len(bare) + sum(map(len, uncounted.values()))) as results:
        shown: Shown = {}
        counted: dict[Spelling, Values] = {}
        concepts = {row[0] for row in bare}
        texts = [read_texts(bank, language, monitor) for language in uncounted]
        for (language, rows), matcher in zip(uncounted.items(), results, strict=False):
            counted |= count(matcher, texts.pop(0), shown)
            concepts.update(concept for text, _cased, concept in rows if (language, text) in counted)
        guessed: dict[Spelling, Values] = {}
        batch, changed = uuid4(), 0
        for number, ids in enumerate(in_portions(sorted(concepts), ENTRIES_IN_BATCH)):
            monitor.progress(_("Saving the entries"), number * ENTRIES_IN_BATCH / len(concepts))
            while parts and parts[0][0][0] <= ids[-1]:
                del parts[0]
                for spelling, grammar in next(results).items():
                    counted.setdefault(spelling, {})["general_idf"] = grammar.pop("general_idf")
                    guessed.setdefault(spelling, grammar)
            with locked(bank):
                revisions = open_entries(bank, ids).values()
                for revision in revisions:
                    fill_in(revision.entry, guessed, counted, shown)
                changed += len(save(bank, revisions, user=job.user, action=Action.ENRICH, batch=batch))
            give_way()
    return changed


def fill_in(entry: Entry, guessed: dict[Spelling, Values], counted: dict[Spelling, Values], shown: Shown) -> None:
    share_example(entry, shown)
    for term in entry.terms:
        derive(term, guessed.get((term.language, term.text), {}), Derivation.GUESS)
        derive(term, counted.get((term.language, term.text), {}), Derivation.CORPUS)


def share_example(entry: Entry, shown: Shown) -> None:
    """Terms of two languages that both lack an example get the two sides of one segment, where one has them both."""
    seen = [term for term in entry.terms if not term.example and (term.language, term.text) in shown]
    for one, other in combinations(best_first(seen)[:TERMS_PAIRED], 2):
        if one.language != other.language and not one.example and not other.example:
            ours, theirs = shown[one.language, one.text], shown[other.language, other.text]
            our_ids, their_ids = ours.ids[ours.numbers].tolist(), theirs.ids[theirs.numbers].tolist()
            if pk := next(filter(set(their_ids).__contains__, our_ids), None):
                for term, side, ids in ((one, ours, our_ids), (other, theirs, their_ids)):
                    derive(term, {"example": side.sentences[side.numbers[ids.index(pk)]]}, Derivation.CORPUS)


def sides_in(bank: Bank, language: str) -> list[tuple[Document, str]]:
    """The documents of running text in a language, each with the column that holds it."""
    documents = Document.objects.ready().filter(corpus__bank=bank).exclude(corpus__kind=Corpus.Kind.LISTS)
    return [
        (document, column)
        for document in documents.select_related("corpus")
        for column in ("source", "target")
        if same_language(getattr(document.corpus, f"{column}_language"), language)
    ]


def read_texts(bank: Bank, language: str, monitor: JobMonitor) -> Texts:
    rows = [
        row
        for document, column in sides_in(bank, language)
        for row in Segment.objects.filter(document=document).values_list("pk", column)
        if row[1]
    ]
    rows.sort(key=lambda row: awkwardness(row[1]))
    ids, sentences = np.array([pk for pk, _text in rows]), [text for _pk, text in rows]
    stage = _("Finding the %(language)s terms in the corpora") % {"language": language_name(language)}
    stream = token_stream(sentences, language, PartMonitor(monitor, stage, 0, 0.3))
    keyed = KeyedText.of(stream, language, monitor=PartMonitor(monitor, stage, 0.3, 0.7))
    return Texts(ids, sentences, stream.forms, keyed)


def count(matcher: Matcher, texts: Texts, shown: Shown) -> dict[Spelling, Values]:
    """Frequency, IDF and an example, for the terms that occur. Their segments are added to `shown`."""
    hits, sentences = texts.keyed.cased_hits(matcher, texts.forms), texts.sentences
    both = np.sort(hits.term << 32 | texts.keyed.text_of(hits.first))
    both = both[np.diff(both, prepend=-1) > 0]
    numbers, bounds = both.astype(np.int32), np.searchsorted(both, np.arange(len(matcher.terms) + 1) << 32).tolist()
    values = {}
    for text, seen, (start, end) in zip(matcher.terms, np.bincount(hits.term).tolist(), pairwise(bounds), strict=False):
        if seen:
            shown[matcher.language, text] = Showing(numbers[start:end], texts.ids, sentences)
            idf = round(log(len(sentences) / (end - start)), 2)
            values[matcher.language, text] = {
                "frequency": seen,
                "corpus_idf": idf,
                "example": sentences[numbers[start]],
            }
    return values


def awkwardness(sentence: str) -> int:
    return abs(len(sentence) - EXAMPLE_LENGTH)
