"""What the rules report."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from aligner.messages import say
from termbank.formats.writers.profile import Pair
from termbank.glossary.entries import Entry, Term
from termbank.usage.direction import Source

BLOCKING = {
    "general": say("Too general"),
    "targets": say("Several targets"),
    "rivals": say("Rival translations"),
    "preferred": say("Preferred target is little used"),
    "part-of-speech": say("Unclear part of speech"),
    "limit": say("Over a limit"),
}
ADVISORY = {
    "wordy": say("Needlessly wordy"),
    "form": say("Not in citation form"),
    "notes": say("Brackets, slashes or notes"),
    "inconsistent": say("Inconsistent with a term inside"),
    "metadata": say("Missing metadata"),
    "vocabulary": say("Outside the MT vocabulary"),
}
RULES = BLOCKING | ADVISORY
# Why an export leaves something out.
REASONS = BLOCKING | {
    "excluded": say("Left out by the team"),
    "status": say("Deprecated or forbidden"),
    "draft": say("Not approved"),
    "synonym": say("Another target was chosen"),
    "duplicate": say("Repeated"),  # in the lists of earlier releases
    "untranslated": say("Not translated"),
    "language": say("In another language"),
}
# An engine refuses what is over its limits, whatever a team rules.
OVERRIDABLE = [rule for rule in RULES if rule != "limit"]


@dataclass(frozen=True, slots=True)
class Edit:
    """A change to one term of an entry."""

    entry: str
    language: str
    text: str  # as it was when the change was proposed
    spellings: list[str] = field(default_factory=list)  # the first replaces the text; the others become synonyms
    note: str = ""
    pos: str = ""
    term: int | None = None  # its id in a bank


def edit(entry: Entry, term: Term, spellings: Sequence[str] = (), note: str = "", pos: str = "") -> Edit:
    return Edit(entry.id, term.language, term.text, list(spellings), note, pos, term.id)


@dataclass(frozen=True, slots=True)
class Fix:
    # commit: export this target. prefer: make it the preferred one. exclude: keep the term out of MT glossaries.
    # edit: change the entry. review: queue these targets. split: queue the shorter pairs inside. enrich: fill in.
    action: Literal["commit", "prefer", "exclude", "edit", "review", "split", "enrich"]
    label: str
    texts: list[str] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    target: int | None = None  # the id of the target that it chooses


EXCLUDE = Fix("exclude", say("Leave out of MT"))


@dataclass(slots=True)
class Finding:
    rule: str
    terms: list[int]  # the source term's id in each entry of a bank
    source: str
    target: str
    entry: str
    reason: str
    evidence: list[str]
    fixes: list[Fix]  # the suggested one first

    @property
    def blocking(self) -> bool:
        return self.rule in BLOCKING


def finding(
    rule: str, source: Source, reason: str, evidence: Sequence[str], fixes: list[Fix], pair: Pair | None = None
) -> Finding:
    pair = pair or source.leaders[0]
    ids = [term.id for term in source.terms if term.id]
    return Finding(rule, ids, source.text, pair.target.text, pair.entry.id, reason, list(evidence), fixes)


def row_of(found: Finding) -> dict[str, Any]:
    """Like `asdict`, which takes ten times as long to copy every message."""
    fixes = [_values(fix) | {"edits": list(map(_values, fix.edits))} for fix in found.fixes]
    return _values(found) | {"fixes": fixes}


def _values(part: Finding | Fix | Edit) -> dict[str, Any]:
    return {name: getattr(part, name) for name in part.__dataclass_fields__}


def finding_of(row: dict[str, Any]) -> Finding:
    fixes = [Fix(**fix | {"edits": [Edit(**one) for one in fix["edits"]]}) for fix in row["fixes"]]
    return replace(Finding(**row), fixes=fixes)
