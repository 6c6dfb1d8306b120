"""Finding entries, whatever the case, accents, vowel marks and inflection."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_

import regex
from django.db.models import Case, Exists, OuterRef, Prefetch, Q, QuerySet, Value, When
from django.db.models.functions import Length

from aligner.text.lexicon import zipf
from aligner.text.normalize import base_language, clean
from termbank.banks.keys import folded, split_words, word_forms
from termbank.banks.models import Bank, Concept, Term
from termbank.glossary.entries import MAX_TERM_LENGTH
from termbank.glossary.languages import script

_MAX_WORDS = 12
_SHORTEST_INFIX = 3  # fewer letters match only at the start of a word
_COMMON_WORD = 5.7  # on the Zipf scale: "of", "de", "في"
_SCRIPTS = {code: regex.compile(rf"\p{{{code}}}") for code in ("Latn", "Arab", "Cyrl", "Grek", "Hebr", "Deva")}


@dataclass(frozen=True)
class Filters:
    """One term of an entry must fit the query, the language, the status and the part of speech together."""

    language: str = ""
    status: str = ""
    pos: str = ""
    domain: str = ""
    missing: str = ""  # entries with no term in this language
    do_not_translate: bool = False
    recent_first: bool = False


def search_entries(bank: Bank, query: str = "", filters: Filters | None = None) -> Sequence[int] | QuerySet:
    """Concept ids, best match first, or in alphabetical order without a query. Paginate, then `load_entries`."""
    filters = filters or Filters()
    query, concepts = clean(query), _filtered(bank, filters)
    terms = Term.objects.filter(**{name: value for name in ("status", "pos") if (value := getattr(filters, name))})
    if filters.language:
        terms = terms.in_language(filters.language)
    if not query:
        if filters.language or filters.status or filters.pos:
            concepts = concepts.filter(Exists(terms.filter(concept=OuterRef("pk"))))
        order = ("-updated_at", "-pk") if filters.recent_first else ("heading", "pk")
        return concepts.filter(bank=bank).order_by(*order).values_list("pk", flat=True)
    if filters.missing or filters.domain or filters.do_not_translate:
        terms = terms.filter(Exists(concepts.filter(pk=OuterRef("concept_id"))))
    matches = _matching(terms.filter(bank=bank), query, [filters.language] if filters.language else bank.languages)
    return list(dict.fromkeys([*concepts.filter(bank=bank, uid=query).values_list("pk", flat=True), *matches]))


def _filtered(bank: Bank, filters: Filters) -> QuerySet[Concept]:
    """Not yet limited to a bank: in a subquery, that would tempt SQLite to scan the bank's index once for each row."""
    concepts, own = Concept.objects.all(), Term.objects.filter(concept=OuterRef("pk"))
    if filters.missing:
        concepts = concepts.filter(~Exists(own.in_language(filters.missing)))
    if filters.domain:
        # A bank has few domains, and neither database ignores accents.
        domains = bank.concepts.order_by().values_list("domain", flat=True).distinct()
        concepts = concepts.filter(domain__in=[name for name in domains if folded(filters.domain) in folded(name)])
    return concepts.filter(do_not_translate=True) if filters.do_not_translate else concepts


def _matching(terms: QuerySet[Term], query: str, languages: Sequence[str]) -> QuerySet:
    whole = folded(query)
    words = [word for word in split_words(query) if folded(word)][:_MAX_WORDS]
    # "l’eau" should find "eau", but a last single letter is the start of a word being typed.
    words = [word for word in words[:-1] if len(word) > 1] + words[-1:]
    if words:
        terms = terms.filter(reduce(and_, (_holds(word, languages) for word in sorted(words, key=len, reverse=True))))
    else:
        terms = terms.filter(folded__contains=whole or query)
    tier = Case(When(folded__startswith=whole, then=Value(0)), default=Value(MAX_TERM_LENGTH))
    return terms.order_by(tier + Length("folded"), "concept_id").values_list("concept_id", flat=True)


def _holds(word: str, languages: Sequence[str]) -> Q:
    typed = folded(word)
    if len(typed) < _SHORTEST_INFIX and typed[0] < "\u2e80":  # from there on, scripts are written without spaces
        return Q(words__contains=f" {typed}")
    forms = {form for language in written_in(word, languages) for form in word_forms(word, language)}
    return reduce(
        or_, (Q(words__contains=f" {form} ") for form in forms if typed not in form), Q(words__contains=typed)
    )


def written_in(word: str, languages: Sequence[str]) -> list[str]:
    return [code for code in languages if script(code) not in _SCRIPTS or _SCRIPTS[script(code)].search(word)]


def load_entries(bank: Bank, ids: Sequence[int]) -> list[Concept]:
    """Concepts in the order given, with their terms, in two queries."""
    found = Concept.objects.prefetch_related(Prefetch("terms", Term.objects.order_by("pk"))).in_bulk(list(ids))
    for concept in found.values():
        concept.bank = bank
    return [found[pk] for pk in ids if pk in found]


def related_entries(
    bank: Bank, text: str, language: str, *, exclude: int | None = None, limit: int = 6
) -> list[Concept]:
    """Entries with a term that shares a content word with `text`; those that share most come first."""
    words = [word for word in split_words(text) if len(word) > 1][:_MAX_WORDS]
    content = [word for word in words if zipf(word.lower(), base_language(language)) < _COMMON_WORD] or words
    wanted = [
        f" {min(forms, key=lambda form: (len(form), form))} "
        for word in content
        if (forms := word_forms(word, language))
    ]
    if not wanted:
        return []
    shared = sum((Case(When(words__contains=form, then=Value(1)), default=Value(0)) for form in wanted), Value(0))
    terms = Term.objects.filter(reduce(or_, (Q(words__contains=form) for form in wanted)), bank=bank)
    best = terms.in_language(language).order_by(shared.desc(), Length("folded"), "concept_id")
    ids = dict.fromkeys(best.values_list("concept_id", flat=True)[: limit * 3])
    return load_entries(bank, [pk for pk in ids if pk != exclude][:limit])
