"""A glossary as every reader gives it and every writer takes it."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Term:
    language: str  # BCP 47
    text: str
    lemma: str = ""
    pos: str = ""  # noun, proper-noun, verb, adjective, adverb or other
    gender: str = ""  # masculine, feminine, neuter or other
    type: str = ""  # full-form, acronym, abbreviation, short-form, variant or phrase
    status: str = ""  # preferred, admitted, deprecated or forbidden
    case_sensitive: bool = False
    frequency: int | None = None
    corpus_idf: float | None = None
    general_idf: float | None = None
    example: str = ""
    note: str = ""
    origin: str = ""
    extra: dict[str, str] = field(default_factory=dict)  # fields that we have no place for


@dataclass(slots=True)
class Entry:
    """One concept with its terms, in any number of languages."""

    terms: list[Term]
    id: str = ""
    domain: str = ""
    definition: str = ""
    note: str = ""
    do_not_translate: bool = False
    extra: dict[str, str] = field(default_factory=dict)
    line: int = field(default=0, compare=False)  # where a reader found it
