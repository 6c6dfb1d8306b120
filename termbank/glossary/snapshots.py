"""An entry as the JSON that its history keeps. Blank fields are left out, and a deleted entry is None."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

from termbank.glossary.entries import CONCEPT_FIELDS, SECTION_FIELDS, TERM_FIELDS, Entry, Section, Term

Snapshot = dict[str, Any]

_LEVELS = {
    level: (tuple(fields), attrgetter(*fields))
    for level, fields in ((Entry, CONCEPT_FIELDS), (Section, SECTION_FIELDS), (Term, TERM_FIELDS))
}


def filled(part: Entry | Section | Term) -> Snapshot:
    """The fields of one level that are not blank."""
    names, values = _LEVELS[type(part)]
    return {
        name: value.copy() if type(value) is dict else value
        for name, value in zip(names, values(part), strict=True)
        if value or (value == 0 and value is not False)
    }


def sections_snapshot(entry: Entry) -> Snapshot:
    return {language: values for language, section in entry.sections.items() if (values := filled(section))}


def snapshot_of(entry: Entry) -> Snapshot | None:
    if not entry.terms:
        return None
    snapshot = filled(entry)
    if entry.sections and (sections := sections_snapshot(entry)):
        snapshot["sections"] = sections
    snapshot["terms"] = [{"id": term.id} | filled(term) for term in entry.terms]
    return snapshot


def entry_of(snapshot: Snapshot | None, uid: str = "") -> Entry:
    values = _copied(snapshot or {})
    terms = [Term(**_copied(term)) for term in values.pop("terms", ())]
    values["sections"] = sections_of(values.get("sections", {}))
    return Entry(terms, uid, **values)


def sections_of(snapshot: Mapping[str, Snapshot]) -> dict[str, Section]:
    return {language: Section(**_copied(values)) for language, values in snapshot.items()}


def copy_of(entry: Entry) -> Entry:
    return entry_of(snapshot_of(entry), entry.id)


def _copied(values: Snapshot) -> Snapshot:
    return {name: value.copy() if type(value) is dict else value for name, value in values.items()}
