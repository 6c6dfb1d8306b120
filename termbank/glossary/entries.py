"""An entry's three levels, and the one table of their fields.

Columns, forms, the API, the history, merging and our own files all take their fields from these rows.
"""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from aligner.messages import say
from termbank.glossary.fields import Kind, row, table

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
    "preferred": say("Preferred"),
    "admitted": say("Admitted"),
    "deprecated": say("Deprecated"),
    "forbidden": say("Forbidden"),
}
APPROVALS = {"approved": say("Approved"), "draft": say("Draft")}
PARTS_OF_SPEECH = {
    "noun": say("Noun"),
    "proper-noun": say("Proper noun"),
    "verb": say("Verb"),
    "adjective": say("Adjective"),
    "adverb": say("Adverb"),
    "other": say("Other"),
}
GENDERS = {
    "masculine": say("Masculine"),
    "feminine": say("Feminine"),
    "neuter": say("Neuter"),
    "other": say("Other"),
}
TERM_TYPES = {
    "full-form": say("Full form"),
    "acronym": say("Acronym"),
    "abbreviation": say("Abbreviation"),
    "short-form": say("Short form"),
    "variant": say("Variant"),
    "phrase": say("Phrase"),
}
RELATIONS = {
    "broader": say("Broader"),
    "narrower": say("Narrower"),
    "see-also": say("See also"),
}


@dataclass(slots=True)
class Term:
    """A file may leave the status and the approval blank. In a bank they never are."""

    language: str = row(Kind.LINE, say("Language"), required=True, length=35)  # BCP 47
    text: str = row(Kind.LINE, say("Term"), required=True, length=MAX_TERM_LENGTH)
    status: str = row(Kind.CHOICE, say("Status"), "status", choices=STATUSES, length=10)
    lemma: str = row(Kind.LINE, say("Lemma"), "lemma", incidental=True)
    pos: str = row(Kind.CHOICE, say("Part of speech"), "part of speech", choices=PARTS_OF_SPEECH, length=12)
    gender: str = row(Kind.CHOICE, say("Gender"), "gender", choices=GENDERS, length=10)
    type: str = row(Kind.CHOICE, say("Term type"), "term type", choices=TERM_TYPES, length=12)
    case_sensitive: bool = row(Kind.FLAG, say("Match case"), "case sensitive")
    frequency: int | None = row(Kind.COUNT, say("Frequency"), "frequency", incidental=True)
    corpus_idf: float | None = row(Kind.FIGURE, say("Corpus IDF"), "corpus IDF", incidental=True)
    general_idf: float | None = row(Kind.FIGURE, say("General IDF"), "general IDF", incidental=True)
    example: str = row(Kind.PROSE, say("Example"), "example")
    note: str = row(Kind.PROSE, say("Usage note"), "note")
    origin: str = row(Kind.LINE, say("Origin"), "origin", incidental=True)
    region: str = row(Kind.LINE, say("Region"), "region")
    approval: str = row(Kind.CHOICE, say("Approval"), "approval", choices=APPROVALS, length=10)
    approved_by: str = row(Kind.LINE, say("Approved by"), "approved by", incidental=True)
    approved_on: str = row(Kind.LINE, say("Approved on"), "approved on", incidental=True)
    extra: dict[str, str] = row(Kind.MAP, say("Other fields"))
    # The `Derivation` of each field that has one.
    derived: dict[str, str] = row(Kind.MAP, say("Derived values"), internal=True)
    # The terms that were joined into this one: their ids, which now stand for it, and their spellings.
    joined: dict[str, str] = row(Kind.MAP, say("Joined with"), internal=True)
    # A change to an approved term that waits for sign-off: the new value of each field.
    proposed: dict[str, Any] = row(Kind.MAP, say("Drafted change"), internal=True)
    id: int | None = field(default=None, compare=False)  # in a bank
    denied: frozenset[str] = field(default=frozenset(), compare=False)  # the flags that a file says no to


@dataclass(slots=True)
class Section:
    """What an entry says in one language."""

    definition: str = row(Kind.PROSE, say("Definition"), "definition")
    definition_source: str = row(Kind.LINE, say("Source of the definition"), "definition source")
    note: str = row(Kind.PROSE, say("Note"), "language note")
    extra: dict[str, str] = row(Kind.MAP, say("Other fields"))


@dataclass(slots=True)
class Entry:
    """One concept with its terms, in any number of languages. Without terms, it is deleted."""

    terms: list[Term]
    id: str = ""
    domain: str = row(Kind.LINE, say("Domain"), "domain")  # several are parted by semicolons
    definition: str = row(Kind.PROSE, say("Definition"), "definition")
    definition_source: str = row(Kind.LINE, say("Source of the definition"), "definition source")
    note: str = row(Kind.PROSE, say("Note"), "note")
    do_not_translate: bool = row(Kind.FLAG, say("Do not translate"), "do not translate")
    pictures: dict[str, str] = row(Kind.MAP, say("Picture"))  # captions by address
    links: dict[str, str] = row(Kind.MAP, say("Link"))  # one of `RELATIONS`, by the other entry's id
    extra: dict[str, str] = row(Kind.MAP, say("Other fields"))
    sections: dict[str, Section] = field(default_factory=dict)  # by language
    line: int = field(default=0, compare=False)  # where a reader found it
    denied: frozenset[str] = field(default=frozenset(), compare=False)  # the flags that a file says no to


TERM_FIELDS, SECTION_FIELDS, CONCEPT_FIELDS = table(Term), table(Section), table(Entry)

# What is published beside the terms. A drafted change to one waits among a term's proposed values, under these names.
OF_LANGUAGE = "language_"  # in front of a section's field
DESCRIPTION = {name: CONCEPT_FIELDS[name] for name in ("domain", "definition", "definition_source")} | {
    f"{OF_LANGUAGE}definition": replace(SECTION_FIELDS["definition"], label=say("Definition in this language")),
    f"{OF_LANGUAGE}definition_source": SECTION_FIELDS["definition_source"],
}


def domains_of(text: str) -> list[str]:
    return [name.strip() for name in text.split(";") if name.strip()]
