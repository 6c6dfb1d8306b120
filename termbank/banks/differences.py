"""A change, as the lines that a history shows."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db import models
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from termbank.banks.drafts import CONCEPT_FIELDS, TERM_FIELDS, Snapshot, terms_by_id
from termbank.banks.models import Concept, Term


@dataclass
class Difference:
    term: Snapshot | None  # None for a field of the concept
    label: str = ""  # blank when the whole term came or went
    old: str = ""
    new: str = ""


def differences(before: Snapshot | None, after: Snapshot | None) -> list[Difference]:
    old, new = terms_by_id(before), terms_by_id(after)
    lines = [Difference(term, old=term["text"]) for pk, term in old.items() if pk not in new]
    lines += [Difference(term, new=term["text"]) for pk, term in new.items() if pk not in old]
    for pk in sorted(old.keys() & new.keys()):
        lines += _changed(Term, TERM_FIELDS, old[pk], new[pk], new[pk])
    if before and after:
        lines += _changed(Concept, CONCEPT_FIELDS, before, after, None)
    return lines


def _changed(
    model: type[models.Model], names: tuple[str, ...], old: Snapshot, new: Snapshot, term: Snapshot | None
) -> Iterator[Difference]:
    for field in model._meta.fields:
        if field.name in names and old.get(field.name) != new.get(field.name):
            was, became = (_shown(field, values.get(field.name)) for values in (old, new))
            yield Difference(term, str(capfirst(field.verbose_name)), was, became)


def _shown(field: models.Field, value: object) -> str:
    if isinstance(field, models.BooleanField):
        return _("yes") if value else _("no")
    if isinstance(value, dict):
        return "; ".join(f"{name}: {text}" for name, text in value.items())
    if isinstance(value, float):
        return f"{value:.2f}"
    return "" if value is None else str(dict(field.flatchoices).get(value, value))
