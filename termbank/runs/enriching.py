"""Give the terms of a bare glossary what a run gives to those that it finds. Only blanks are filled.

With no sentence to go by, a term's grammar is a guess, and is stored as one.
"""

from itertools import combinations, pairwise
from math import log
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np
from django.db.models import Q

from aligner.messages import language_name
from aligner.monitor import PartMonitor
from aligner.text.matcher import Matcher
from aligner.text.scanning import all_hits
from aligner.text.stream import token_stream
from termbank.banks.locking import locked
from termbank.banks.models import Action, Bank
from termbank.banks.store import in_portions, open_entries, save
from termbank.corpora.models import Corpus, Document, Segment
from termbank.database import give_way, in_bulk
from termbank.glossary.derived import derive
from termbank.glossary.entries import Derivation, Entry
from termbank.glossary.languages import same_language
from termbank.glossary.status import best_first
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.runs.describing import describing
from termbank.wording import gettext as _

Values = dict[str, Any]


class Showing(NamedTuple):
    numbers: np.ndarray  # of the sentences that hold a term, best first
    ids: np.ndarray  # each sentence's segment
    sentences: list[str]


Shown = dict[tuple[str, str], Showing]  # by language and term

ENTRIES_IN_BATCH = 600
TERMS_PAIRED = 50  # of one entry
EXAMPLE_LENGTH = 120  # an example of about this many characters shows the use and still reads at a glance


@in_bulk()
def enrich_bank(job: Job, monitor: JobMonitor) -> int:
    """Gives the number of entries that gained something."""
    bank = job.bank
    shown: Shown = {}
    counted: dict[tuple[str, str], Values] = {}
    concepts: set[int] = set()
    bare: dict[str, set[str]] = {}
    undescribed = bank.terms.filter(Q(lemma="") | Q(pos="") | Q(general_idf=None))
    for language, text, concept in undescribed.values_list("language", "text", "concept_id"):
        bare.setdefault(language, set()).add(text)
        concepts.add(concept)
    with describing({language: sorted(texts) for language, texts in bare.items()}) as description:
        uncounted = bank.terms.filter(Q(frequency=None) | Q(corpus_idf=None) | Q(example=""))
        for language in bank.terms.values_list("language", flat=True).distinct():
            rows = list(uncounted.filter(language=language).values_list("text", "case_sensitive", "concept_id"))
            values = count({text: cased for text, cased, _concept in rows}, language, bank, monitor, shown)
            concepts.update(concept for text, _cased, concept in rows if text in values)
            counted.update(((language, text), figures) for text, figures in values.items())
        monitor.progress(_("Describing the terms"))
        guessed = description()
    for spelling, grammar in guessed.items():
        counted.setdefault(spelling, {})["general_idf"] = grammar.pop("general_idf")

    batch, changed = uuid4(), 0
    for number, ids in enumerate(in_portions(sorted(concepts), ENTRIES_IN_BATCH)):
        monitor.progress(_("Saving the entries"), number * ENTRIES_IN_BATCH / len(concepts))
        with locked(bank):
            revisions = open_entries(bank, ids).values()
            for revision in revisions:
                share_example(revision.entry, shown)
            for term in (term for revision in revisions for term in revision.entry.terms):
                derive(term, guessed.get((term.language, term.text), {}), Derivation.GUESS)
                derive(term, counted.get((term.language, term.text), {}), Derivation.CORPUS)
            changed += len(save(bank, revisions, user=job.user, action=Action.ENRICH, batch=batch))
        give_way()
    return changed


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
    rows = [
        row
        for document, column in documents
        for row in Segment.objects.filter(document=document).values_list("pk", column)
        if row[1]
    ]
    rows.sort(key=lambda row: awkwardness(row[1]))
    ids, sentences = np.array([pk for pk, _text in rows]), [text for _pk, text in rows]
    stage = _("Finding the %(language)s terms in the corpora") % {"language": language_name(language)}
    stream = token_stream(sentences, language, PartMonitor(monitor, stage, 0, 0.2))
    matcher = Matcher(texts, language, case_sensitive=list(cased.values()))
    hits = all_hits(matcher, stream, PartMonitor(monitor, stage, 0.2, 0.8))
    both = np.sort(hits.term << 32 | stream.text_number[hits.first])
    both = both[np.diff(both, prepend=-1) > 0]
    numbers, bounds = both.astype(np.int32), np.searchsorted(both, np.arange(len(texts) + 1) << 32).tolist()
    values = {}
    for text, seen, (start, end) in zip(texts, np.bincount(hits.term).tolist(), pairwise(bounds), strict=False):
        if seen:
            shown[language, text] = Showing(numbers[start:end], ids, sentences)
            idf = round(log(len(sentences) / (end - start)), 2)
            values[text] = {"frequency": seen, "corpus_idf": idf, "example": sentences[numbers[start]]}
    return values


def awkwardness(sentence: str) -> int:
    return abs(len(sentence) - EXAMPLE_LENGTH)
