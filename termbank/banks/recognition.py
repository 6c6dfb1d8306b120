"""Find a bank's terms in a text, as a CAT tool asks for them segment by segment."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from termbank.banks.keys import readings
from termbank.banks.models import Bank, Concept, Term
from termbank.banks.search import load_entries
from termbank.glossary import entries
from termbank.glossary.derived import guessed
from termbank.glossary.languages import same_language
from termbank.glossary.status import best_first, in_force

_KEYS_AT_ONCE = 10_000


@dataclass
class Occurrence:
    start: int
    end: int
    text: str
    term: Term
    entry: Concept
    targets: list[Term]


def recognize(
    bank: Bank, texts: Sequence[str], source_language: str, target_language: str, *, drafts: bool = False
) -> list[list[Occurrence]]:
    """For each text, its terms in order. A term that is in several entries comes once for each.

    Only terms whose anchor word is in the texts are loaded, so there is no cache to go stale and no
    matcher to build over the whole bank.
    """
    from termbank.usage.occurrences import find_terms  # NumPy and the tagger, which pages do without

    keys = list(readings(" ".join(texts), source_language))
    in_source = Term.objects.filter(bank=bank).in_language(source_language)
    in_source = in_source if drafts else in_source.in_force()
    terms = [
        term
        for start in range(0, len(keys), _KEYS_AT_ONCE)
        for term in in_source.filter(anchor__in=keys[start : start + _KEYS_AT_ONCE]).values_list(
            "pk", "concept_id", "text", "pos", "type", "case_sensitive", "derived", named=True
        )
    ]
    senses = defaultdict(list)
    for term in sorted(terms, key=lambda term: term.pk):
        senses[term.text, "" if "pos" in guessed(term.derived) else term.pos].append(term)
    groups = list(senses.values())
    wanted = [
        entries.Term(source_language, text, pos=pos, type=one.type, case_sensitive=one.case_sensitive)
        for (text, pos), (one, *_) in senses.items()
    ]
    matches, _ = find_terms(wanted, source_language, texts)
    ids = {term.concept_id for found in matches for match in found for term in groups[match.term]}
    concepts = load_entries(bank, list(ids))
    held = {term.pk: (term, concept) for concept in concepts for term in concept.terms.all()}
    return [
        [
            Occurrence(start, end, text[start:end], *held[row.pk], _targets(*held[row.pk], target_language, drafts))
            for group, start, end in found
            for row in groups[group]
            if row.pk in held
        ]
        for text, found in zip(texts, matches, strict=True)
    ]


def _targets(source: Term, concept: Concept, language: str, drafts: bool) -> list[Term]:
    others = [term for term in concept.terms.all() if term.language != source.language and (drafts or in_force(term))]
    return best_first(sorted((term for term in others if same_language(term.language, language)), key=lambda t: t.pk))
