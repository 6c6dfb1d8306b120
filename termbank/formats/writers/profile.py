"""What a writer is given, and what it says about its format."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import IO, BinaryIO, Literal

from aligner.errors import UserError
from aligner.messages import say
from termbank.glossary.entries import Entry, Term
from termbank.glossary.own_fields import OwnField
from termbank.glossary.status import best_first, in_force

CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


@dataclass(slots=True, eq=False)
class Pair:
    source: Term
    target: Term
    entry: Entry

    @property
    def definition(self) -> str:
        """The entry's own, else the source language's, else the target's."""
        sections = (self.entry.sections.get(term.language) for term in (self.source, self.target))
        return self.entry.definition or next((one.definition for one in sections if one and one.definition), "")


@dataclass(slots=True, frozen=True)
class Notice:
    """Something that an export left out or changed."""

    source: str
    target: str
    rule: str
    reason: str
    action: Literal["left out", "changed"] = "left out"


@dataclass
class Glossary:
    languages: list[str]  # the source first
    entries: list[Entry] = field(default_factory=list)  # for formats that hold concepts
    pairs: list[Pair] = field(default_factory=list)  # for formats that hold pairs
    title: str = "Glossary"
    notices: list[Notice] = field(default_factory=list)  # a writer adds what it had to change
    own_fields: list[OwnField] = field(default_factory=list)
    pictures: dict[str, Callable[[], IO[bytes]]] = field(default_factory=dict)  # the files at hand, by address
    with_drafts: bool = False  # even in a format that cannot mark them

    @property
    def size(self) -> int:
        return len(self.entries) + len(self.pairs)


def leave_out_drafts(glossary: Glossary, tool: str) -> None:
    """For a format that holds concepts and has no place for a term's approval."""
    if glossary.with_drafts:
        return
    reason = say("The term is a draft, and %(tool)s would show it as approved.", tool=tool)
    entries = []
    for entry in glossary.entries:
        if drafts := [term for term in entry.terms if not in_force(term)]:
            sources = best_first(term for term in entry.terms if term.language == glossary.languages[0])
            for term in drafts:
                texts = (sources[0].text, term.text) if sources and term not in sources else (term.text, "")
                glossary.notices.append(Notice(*texts, "draft", reason))
            entry = replace(entry, terms=list(filter(in_force, entry.terms)))
        if entry.terms:
            entries.append(entry)
    if glossary.entries and not entries:
        raise UserError(
            say(
                "Every term is a draft, and %(tool)s has no place for drafts. Ask for drafts to export them.", tool=tool
            )
        )
    glossary.entries = entries


_SOURCE, _TARGET = say("The source", context="term, as a subject"), say("The target", context="term, as a subject")


@dataclass(frozen=True)
class Limits:
    term_bytes: int | None = None
    pair_bytes: int | None = None
    file_bytes: int | None = None
    source_starts: str = ""  # characters that no source may start with
    target_starts: str = ""

    def refusal(self, source: str, target: str) -> str:
        """Why the format cannot take this pair, or nothing when it can."""
        for side, text, starts in ((_SOURCE, source, self.source_starts), (_TARGET, target, self.target_starts)):
            if not text or text != text.strip():
                return say("%(side)s is empty or has a space at one end.", side=side)
            if control := CONTROL.search(text):
                code = f"U+{ord(control[0]):04X}"
                return say("%(side)s holds a tab, line break or control character (%(code)s).", side=side, code=code)
            if text[0] in starts:
                return say("%(side)s starts with “%(text)s”, which this format does not take.", side=side, text=text[0])
            if self.term_bytes and (size := len(text.encode())) > self.term_bytes:
                return say(
                    "%(side)s takes %(count)s bytes and the limit is %(limit)s.",
                    side=side,
                    count=size,
                    limit=self.term_bytes,
                )
        if self.pair_bytes and (size := len((source + target).encode())) > self.pair_bytes:
            return say("The pair takes %(count)s bytes and the limit is %(limit)s.", count=size, limit=self.pair_bytes)
        return ""


@dataclass(frozen=True)
class Profile:
    name: str
    label: str
    # "concepts" holds everything, "pairs" every usable pair, "mt" one safe target for each source.
    holds: Literal["concepts", "pairs", "mt"]
    suffix: str
    media_type: str
    summary: str
    write: Callable[[Glossary, BinaryIO], None]
    limits: Limits = Limits()
