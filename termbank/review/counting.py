"""Frequency, IDF and an example for a term that no run has counted, from the concordance's index."""

from dataclasses import dataclass, field
from math import log

from termbank.banks.models import Bank
from termbank.corpora.concordance import concordance
from termbank.corpora.models import Corpus, Document
from termbank.corpora.texts import serves
from termbank.glossary.languages import same_language

_READ = 20  # segments; past these, each counts as one occurrence


@dataclass
class Counts:
    frequency: int = 0
    corpus_idf: float | None = None
    example: str = ""
    segments: list[int] = field(default_factory=list)


def count_in_corpora(bank: Bank, text: str, language: str, other_language: str) -> Counts:
    page = concordance(bank, text, language, other_language, limit=_READ)
    if not page.hits:
        return Counts()
    documents = Document.objects.ready().filter(corpus__bank=bank).exclude(corpus__kind=Corpus.Kind.LISTS)
    size = sum(
        document.segment_count
        for document in documents.select_related("corpus")
        if serves(document.corpus, language, other_language)
        and (document.corpus.kind == Corpus.Kind.PARALLEL or same_language(document.language or language, language))
    )
    repeats = sum(len(hit.spans[1:]) for hit in page.hits)
    hits = sorted(page.hits, key=lambda hit: abs(len(hit.text) - 120))  # long enough to show the use, and no more
    idf = round(log(max(size / page.total, 1)), 2)
    return Counts(page.total + repeats, idf, hits[0].text, [hit.segment_id for hit in hits[:3]])
