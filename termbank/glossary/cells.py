"""Entries taken apart into the single values that a merge compares.

A term is a part of its own, which names its entry, so that moving it to another entry changes one value.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any, NamedTuple

from termbank.glossary.entries import (
    CONCEPT_FIELDS,
    DESCRIPTION,
    SECTION_FIELDS,
    TERM_FIELDS,
    Entry,
    Section,
    Status,
    Term,
)
from termbank.glossary.fields import Field
from termbank.glossary.snapshots import filled

Owner = int | str | tuple[str, str]  # a term's id, an entry's id, or that with a language
Values = dict[str, Any]
Parts = dict[Owner, Values]
Cells = Mapping[Owner, set[str]]  # some of each part's names

# Names beside those of the fields. Each key of a map is a value too, named `field:key`.
EXISTS = ""
HOME = "entry"

_OF_A_TERM = TERM_FIELDS | DESCRIPTION  # with what it may propose
_FIRST_UNSAVED = 2**62
_unsaved_ids = count(_FIRST_UNSAVED)


class Derived(NamedTuple):
    value: Any
    derivation: str


def bare(value: Any) -> Any:
    return value.value if isinstance(value, Derived) else value


def is_saved(term: Term) -> bool:
    return term.id is not None and term.id < _FIRST_UNSAVED


def parts_of(entries: Iterable[Entry]) -> Parts:
    """A term that has no id yet is given one for the time being."""
    parts: Parts = {}
    for entry in entries:
        if not entry.terms:
            continue
        parts[entry.id] = _values(entry)
        for language, section in entry.sections.items():
            if values := _values(section):
                parts[entry.id, language] = values
        for term in entry.terms:
            if term.id is None:
                term.id = next(_unsaved_ids)
            parts[term.id] = _values(term) | {HOME: entry.id}
    return parts


def _values(part: Entry | Section | Term) -> Values:
    values: Values = {}
    fields = filled(part)
    derived = fields.pop("derived", {})
    for name, value in fields.items():
        if type(value) is dict:
            values.update((f"{name}:{key}", text) for key, text in value.items())
        else:
            values[name] = Derived(value, derived[name]) if name in derived else value
    return values


def entries_of(parts: Parts) -> dict[str, Entry]:
    """By id. An entry that has no terms left is not among them."""
    entries: dict[str, Entry] = {}
    for term_id in sorted(owner for owner in parts if isinstance(owner, int)):
        uid = parts[term_id][HOME]
        if uid not in entries:
            entries[uid] = Entry([], uid, **_fields(parts.get(uid, {})))
        entries[uid].terms.append(term_of(parts[term_id], term_id))
    for owner, values in parts.items():
        if isinstance(owner, tuple) and values and owner[0] in entries:
            entries[owner[0]].sections[owner[1]] = Section(**_fields(values))
    return entries


def term_of(values: Values, term_id: int | None = None) -> Term:
    return Term(**_fields(values), id=term_id)


def _fields(values: Values) -> Values:
    fields: Values = {}
    for name, value in values.items():
        field, is_key, key = name.partition(":")
        if is_key:
            fields.setdefault(field, {})[key] = value
        elif name != HOME:
            fields[name] = bare(value)
            if isinstance(value, Derived):
                fields.setdefault("derived", {})[name] = value.derivation
    return fields


def home_of(owner: Owner, values: Values) -> str:
    return values[HOME] if isinstance(owner, int) else owner if isinstance(owner, str) else owner[0]


def written(before: Parts, after: Parts) -> Cells:
    """What going from one to the other wrote. A term that another displaced as the preferred one was not written."""
    cells: dict[Owner, set[str]] = {}
    for owner in before.keys() | after.keys():
        was, now = before.get(owner, {}), after.get(owner, {})
        if was != now or (owner in before) != (owner in after):
            names = {name for name in was.keys() | now.keys() if was.get(name) != now.get(name)}
            if (was.get("status"), now.get("status")) == (Status.PREFERRED, Status.ADMITTED):
                names.remove("status")
            cells[owner] = names | {EXISTS} if (owner in before) != (owner in after) else names
    return cells


def union(groups: Iterable[Cells]) -> defaultdict[Owner, set[str]]:
    cells: defaultdict[Owner, set[str]] = defaultdict(set)
    for group in groups:
        for owner, names in group.items():
            cells[owner] |= names
    return cells


def cells_as_json(cells: Cells) -> list[Any]:
    return [[owner, sorted(names)] for owner, names in cells.items()]


def cells_from_json(rows: list[Any]) -> Cells:
    return {tuple(owner) if isinstance(owner, list) else owner: set(names) for owner, names in rows}


def field_of(owner: Owner, name: str) -> Field:
    fields = _OF_A_TERM if isinstance(owner, int) else CONCEPT_FIELDS if isinstance(owner, str) else SECTION_FIELDS
    return fields[name.partition(":")[0]]
