"""Rows as plain entries, without a model object for each."""

import json
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from termbank.banks import models
from termbank.glossary.entries import CONCEPT_FIELDS, TERM_FIELDS, Entry, Term
from termbank.glossary.fields import Kind
from termbank.glossary.snapshots import sections_of

_NAMES = [
    *TERM_FIELDS,
    "pk",
    *(f"concept__{name}" for name in ("uid", *CONCEPT_FIELDS, "sections")),
    "concept_id",
]
_CONCEPT_START = len(TERM_FIELDS) + 1
_KINDS = [
    *(field.kind for field in TERM_FIELDS.values()),
    None,
    None,
    *(f.kind for f in CONCEPT_FIELDS.values()),
    Kind.MAP,
]
# Nearly all are empty, and the ORM would parse each.
_JSON_PLACES = [place for place, kind in enumerate(_KINDS) if kind is Kind.MAP]
_COLUMNS = [Cast(name, TextField()) if place in _JSON_PLACES else name for place, name in enumerate(_NAMES)]


def read_entries(terms: QuerySet[models.Term]) -> Iterator[tuple[int, Entry]]:
    """The entries of these terms with their row ids, oldest first."""
    rows = terms.order_by("concept_id", "pk").values_list(*_COLUMNS).iterator(chunk_size=5000)
    for pk, group in groupby(rows, key=itemgetter(-1)):
        found = list(map(_parsed, group))
        *values, sections, _pk = found[0][_CONCEPT_START:]
        yield pk, Entry([Term(*row[:_CONCEPT_START]) for row in found], *values, sections=sections_of(sections))  # type: ignore[misc]


def _parsed(row: tuple[Any, ...]) -> list[Any]:
    values = list(row)
    for place in _JSON_PLACES:
        values[place] = {} if values[place] == "{}" else json.loads(values[place])
    return values
