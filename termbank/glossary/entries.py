"""An entry's three levels, and the one table of their fields.

Columns, forms, the API, the history, merging and our own files all take their fields from these rows.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from termbank.glossary.fields import Kind, gettext_noop, row, table

MAX_TERM_LENGTH = 500


class Status(StrEnum):
    """From best to worst."""

    PREFERRED = "preferred"
    ADMITTED = "admitted"
    DEPRECATED = "deprecated"
    FORBIDDEN = "forbidden"


class Approval(StrEnum):
    APPROVED = "approved"
    DRAFT = "draft"


class Derivation(StrEnum):
    """Where a value came from when no person and no file stated it."""

    CORPUS = "corpus"
    GUESS = "guess"


STATUSES = {
    "preferred": gettext_noop("Preferred"),
    "admitted": gettext_noop("Admitted"),
    "deprecated": gettext_noop("Deprecated"),
    "forbidden": gettext_noop("Forbidden"),
}
APPROVALS = {"approved": gettext_noop("Approved"), "draft": gettext_noop("Draft")}
PARTS_OF_SPEECH = {
    "noun": gettext_noop("Noun"),
    "proper-noun": gettext_noop("Proper noun"),
    "verb": gettext_noop("Verb"),
    "adjective": gettext_noop("Adjective"),
    "adverb": gettext_noop("Adverb"),
    "other": gettext_noop("Other"),
}
GENDERS = {
    "masculine": gettext_noop("Masculine"),
    "feminine": gettext_noop("Feminine"),
    "neuter": gettext_noop("Neuter"),
    "other": gettext_noop("Other"),
}
TERM_TYPES = {
    "full-form": gettext_noop("Full form"),
    "acronym": gettext_noop("Acronym"),
    "abbreviation": gettext_noop("Abbreviation"),
    "short-form": gettext_noop("Short form"),
    "variant": gettext_noop("Variant"),
    "phrase": gettext_noop("Phrase"),
}
RELATIONS = {
    "broader": gettext_noop("Broader"),
    "narrower": gettext_noop("Narrower"),
    "see-also": gettext_noop("See also"),
}


@dataclass(slots=True)
class Term:
    """A file may leave the status and the approval blank. In a bank they never are."""

    language: str = row(Kind.LINE, gettext_noop("Language"), required=True, length=35)  # BCP 47
    text: str = row(Kind.LINE, gettext_noop("Term"), required=True, length=MAX_TERM_LENGTH)
    status: str = row(Kind.CHOICE, gettext_noop("Status"), "status", choices=STATUSES, length=10)
    lemma: str = row(Kind.LINE, gettext_noop("Lemma"), "lemma", incidental=True)
    pos: str = row(Kind.CHOICE, gettext_noop("Part of speech"), "part of speech", choices=PARTS_OF_SPEECH, length=12)
    gender: str = row(Kind.CHOICE, gettext_noop("Gender"), "gender", choices=GENDERS, length=10)
    type: str = row(Kind.CHOICE, gettext_noop("Term type"), "term type", choices=TERM_TYPES, length=12)
    case_sensitive: bool = row(Kind.FLAG, gettext_noop("Match case"), "case sensitive")
    frequency: int | None = row(Kind.COUNT, gettext_noop("Frequency"), "frequency", incidental=True)
    corpus_idf: float | None = row(Kind.FIGURE, gettext_noop("Corpus IDF"), "corpus IDF", incidental=True)
    general_idf: float | None = row(Kind.FIGURE, gettext_noop("General IDF"), "general IDF", incidental=True)
    example: str = row(Kind.PROSE, gettext_noop("Example"), "example")
    note: str = row(Kind.PROSE, gettext_noop("Usage note"), "note")
    origin: str = row(Kind.LINE, gettext_noop("Origin"), "origin", incidental=True)
    region: str = row(Kind.LINE, gettext_noop("Region"), "region")
    approval: str = row(Kind.CHOICE, gettext_noop("Approval"), "approval", choices=APPROVALS, length=10)
    approved_by: str = row(Kind.LINE, gettext_noop("Approved by"), "approved by", incidental=True)
    approved_on: str = row(Kind.LINE, gettext_noop("Approved on"), "approved on", incidental=True)
    extra: dict[str, str] = row(Kind.MAP, gettext_noop("Other fields"))
    # The `Derivation` of each field that has one.
    derived: dict[str, str] = row(Kind.MAP, gettext_noop("Derived values"), internal=True)
    # The terms that were joined into this one: their ids, which now stand for it, and their spellings.
    joined: dict[str, str] = row(Kind.MAP, gettext_noop("Joined with"), internal=True)
    # A change to an approved term that waits for sign-off: the new value of each field.
    proposed: dict[str, Any] = row(Kind.MAP, gettext_noop("Drafted change"), internal=True)
    id: int | None = field(default=None, compare=False)  # in a bank
    denied: frozenset[str] = field(default=frozenset(), compare=False)  # the flags that a file says no to


@dataclass(slots=True)
class Section:
    """What an entry says in one language."""

    definition: str = row(Kind.PROSE, gettext_noop("Definition"), "definition")
    definition_source: str = row(Kind.LINE, gettext_noop("Source of the definition"), "definition source")
    note: str = row(Kind.PROSE, gettext_noop("Note"), "language note")
    extra: dict[str, str] = row(Kind.MAP, gettext_noop("Other fields"))


@dataclass(slots=True)
class Entry:
    """One concept with its terms, in any number of languages. Without terms, it is deleted."""

    terms: list[Term]
    id: str = ""
    domain: str = row(Kind.LINE, gettext_noop("Domain"), "domain")  # several are parted by semicolons
    definition: str = row(Kind.PROSE, gettext_noop("Definition"), "definition")
    definition_source: str = row(Kind.LINE, gettext_noop("Source of the definition"), "definition source")
    note: str = row(Kind.PROSE, gettext_noop("Note"), "note")
    do_not_translate: bool = row(Kind.FLAG, gettext_noop("Do not translate"), "do not translate")
    pictures: dict[str, str] = row(Kind.MAP, gettext_noop("Picture"))  # captions by address
    links: dict[str, str] = row(Kind.MAP, gettext_noop("Link"))  # one of `RELATIONS`, by the other entry's id
    extra: dict[str, str] = row(Kind.MAP, gettext_noop("Other fields"))
    sections: dict[str, Section] = field(default_factory=dict)  # by language
    line: int = field(default=0, compare=False)  # where a reader found it
    denied: frozenset[str] = field(default=frozenset(), compare=False)  # the flags that a file says no to


TERM_FIELDS, SECTION_FIELDS, CONCEPT_FIELDS = table(Term), table(Section), table(Entry)


def domains_of(text: str) -> list[str]:
    return [name.strip() for name in text.split(";") if name.strip()]
