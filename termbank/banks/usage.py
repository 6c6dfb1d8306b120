"""Which domains and other fields a bank's entries really hold. Each answer takes a pass over the bank."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.core.cache import cache
from django.db.models import Count

from aligner.text.normalize import fold
from termbank.banks.models import Bank
from termbank.glossary.entries import domains_of
from termbank.glossary.own_fields import LEVELS, at_level

MAX_OFFERED = 50  # distinct values; with more, a field is free text
MAX_NAME_LENGTH = 200  # of a field, a domain or a value in a pick list


@dataclass
class Used:
    level: str
    name: str
    entries: int
    choices: list[str]  # its distinct values, if they could be a pick list


def values_at(bank: Bank, level: str) -> Iterator[tuple[int, str, str]]:
    """Each value with its entry's row id and its field's name."""
    if level == "entry":
        extras = bank.concepts.exclude(extra={}).values_list("pk", "extra").iterator()
    elif level == "language":
        rows = bank.concepts.exclude(sections={}).values_list("pk", "sections").iterator()
        extras = ((pk, section.get("extra", {})) for pk, sections in rows for section in sections.values())
    else:
        terms = bank.terms.exclude(extra={}, waits=False).values_list("concept_id", "extra", "proposed").iterator()
        extras = ((pk, one) for pk, extra, proposed in terms for one in (extra, proposed.get("extra", {})))
    return ((pk, name, value) for pk, extra in extras for name, value in extra.items())


def used_fields(bank: Bank) -> list[Used]:
    key = f"used-fields:{bank.pk}:{bank.created_at.timestamp()}:{bank.revision}"
    return cache.get_or_set(key, lambda: [used for level in LEVELS for used in _used_at(bank, level)]) or []


def undefined_fields(bank: Bank) -> list[Used]:
    """Those that came with an import, or whose definition was removed."""
    return [used for used in used_fields(bank) if used.name not in at_level(bank.fields, used.level)]


def _used_at(bank: Bank, level: str) -> Iterator[Used]:
    entries: defaultdict[str, set[int]] = defaultdict(set)
    values: defaultdict[str, set[str]] = defaultdict(set)
    for pk, name, value in values_at(bank, level):
        entries[name].add(pk)
        if value and len(values[name]) <= MAX_OFFERED:
            values[name].add(value)
    for name in sorted(entries, key=fold):
        fits = len(values[name]) <= MAX_OFFERED and all(
            len(value) <= MAX_NAME_LENGTH and "\n" not in value for value in values[name]
        )
        yield Used(level, name, len(entries[name]), sorted(values[name], key=fold) if fits else [])


def domain_counts(bank: Bank) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text, count in bank.concepts.order_by().values_list("domain").annotate(count=Count("*")):
        counts.update(dict.fromkeys(domains_of(text), count))
    return counts
