"""The part of a bank that an export, a report or a check is about, and the evidence on it."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from django.db.models import Max, QuerySet

from aligner.errors import UserError
from termbank.banks.analysis import current_analysis
from termbank.banks.entries import bank_entries
from termbank.banks.keys import folded
from termbank.banks.models import Bank, Concept
from termbank.banks.search import Filters
from termbank.banks.selection import Selection
from termbank.corpora.models import Corpus
from termbank.corpora.texts import load_sides
from termbank.database import batches
from termbank.exports.models import Output
from termbank.exports.rulings import read_rulings
from termbank.glossary.entries import Entry, domains_of
from termbank.glossary.languages import list_languages
from termbank.glossary.status import with_drafts
from termbank.readiness.rulings import Rulings
from termbank.readiness.scope import in_domain
from termbank.usage.direction import Direction, Source, one_direction
from termbank.wording import gettext as _

IDS_AT_ONCE = 5000
RULES_VERSION = 2  # raise it when the same bank and grammars would be judged otherwise


@dataclass(frozen=True)
class Scope:
    bank: Bank
    source_language: str
    target_language: str
    domain: str = ""
    search: str = ""
    selection: Selection | None = None
    drafts: bool = False  # count draft terms as approved ones

    def __post_init__(self) -> None:
        allowed = {*self.bank.languages, self.bank.target_language}
        if not self.source_language or self.source_language == self.target_language or not {*self.languages} <= allowed:
            languages = list_languages(self.bank.languages)
            raise UserError(_("Choose two different languages among %(languages)s.") % {"languages": languages})

    @classmethod
    def whole(cls, bank: Bank) -> "Scope":
        return cls(bank, bank.source_language, bank.target_language)

    @classmethod
    def of(cls, output: Output) -> "Scope":
        selection = None if output.selection is None else Selection.from_json(output.selection)
        return cls(
            output.bank,
            output.source_language,
            output.target_language,
            output.domain,
            output.search,
            selection,
            output.drafts,
        )

    @property
    def languages(self) -> list[str]:
        return [self.source_language, self.target_language]

    @property
    def pair(self) -> dict[str, str]:
        return {"source_language": self.source_language, "target_language": self.target_language}

    def count(self) -> int:
        return sum(concepts.count() for concepts in self._concepts())

    def entries(self) -> Iterator[Entry]:
        if not (self.domain or self.search or self.selection):
            yield from bank_entries(self.bank)
            return
        for concepts in self._concepts():
            yield from bank_entries(self.bank, concepts)

    def direction(self) -> Direction:
        return one_direction(with_drafts(self.entries()) if self.drafts else self.entries(), *self.languages)

    def sources_like(self, texts: Iterable[str]) -> list[Source]:
        """What `direction` has of the source terms that are spelled like these, without reading the whole bank."""
        keys = set(map(folded, texts))
        ids: set[int] = set()
        for some in batches(list(keys), IDS_AT_ONCE):
            ids.update(self.bank.terms.filter(folded__in=some).values_list("concept_id", flat=True))
        if (found := self._found()) is not None:
            ids &= found
        entries = [
            entry
            for some in batches(sorted(ids), IDS_AT_ONCE)
            for entry in bank_entries(self.bank, Concept.objects.filter(pk__in=some))
            if not self.domain or in_domain(entry.domain, self.domain)
        ]
        return [source for source in one_direction(entries, *self.languages).sources if folded(source.text) in keys]

    def segments(self, corpora: Collection[int] | None = None) -> list[tuple[str, str]]:
        """The bank's parallel text in this direction."""
        chosen = parallel_corpora(self.bank) if corpora is None else parallel_corpora(self.bank).filter(pk__in=corpora)
        source, target = load_sides(chosen, *self.languages)
        return list(zip(source.texts, target.texts, strict=True))

    def rulings(self) -> Rulings:
        return Rulings(read_rulings(self.bank, **self.pair), self.domain)

    def _found(self) -> set[int] | None:
        """What the search and the selection leave, if there is one. The search is of terms, and forgives no typo."""
        search = Selection(self.search, Filters(terms_only=True)) if self.search else None
        limits = [set(one.ids(self.bank)) for one in (search, self.selection) if one]
        return set.intersection(*limits) if limits else None

    def _concepts(self) -> list[QuerySet[Concept]]:
        concepts = Concept.objects.filter(bank=self.bank)
        if self.domain:
            concepts = concepts.filter(
                domain__in=[text for text in _domains(self.bank) if in_domain(text, self.domain)]
            )
        if (found := self._found()) is None:
            return [concepts]
        ids = sorted(found)
        return [concepts.filter(pk__in=ids[start : start + IDS_AT_ONCE]) for start in range(0, len(ids), IDS_AT_ONCE)]


def parallel_corpora(bank: Bank) -> QuerySet[Corpus]:
    return Corpus.objects.visible().filter(bank=bank, kind=Corpus.Kind.PARALLEL)


def bank_domains(bank: Bank) -> list[str]:
    return sorted({name for text in _domains(bank) for name in domains_of(text)}, key=str.casefold)


def evidence_stamp(bank: Bank) -> list[object]:
    """Changes whenever a readiness report could."""
    rules, analysis, *corpora = corpus_stamp(bank)
    return [rules, analysis, bank.revision, bank.languages, *corpora]


def corpus_stamp(bank: Bank) -> list[object]:
    """Changes whenever what the corpora show about the same terms could."""
    corpora = parallel_corpora(bank).order_by("pk").values_list("pk", "segment_count").annotate(Max("documents"))
    return [RULES_VERSION, current_analysis(), *map(list, corpora)]


def _domains(bank: Bank) -> QuerySet:
    return Concept.objects.filter(bank=bank).order_by().values_list("domain", flat=True).distinct()
