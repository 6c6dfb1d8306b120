"""What the rules report, and what a team may rule on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from termbank.formats.writers.profile import Pair
from termbank.usage.direction import Source

BLOCKING = {
    "general": "Too general",
    "targets": "Several targets",
    "rivals": "Rival translations",
    "part-of-speech": "Unclear part of speech",
    "limit": "Over a limit",
}
ADVISORY = {
    "wordy": "Needlessly wordy",
    "form": "Not in citation form",
    "notes": "Brackets, slashes or notes",
    "inconsistent": "Inconsistent with a term inside",
    "metadata": "Missing metadata",
    "vocabulary": "Outside the MT vocabulary",
}
RULES = BLOCKING | ADVISORY
# Why an export leaves something out.
REASONS = BLOCKING | {
    "excluded": "Left out by the team",
    "status": "Deprecated or forbidden",
    "synonym": "Another target was chosen",
    "duplicate": "Repeated",
    "untranslated": "Not translated",
    "language": "In another language",
}
# An engine refuses what is over its limits, whatever a team rules.
OVERRIDABLE = [rule for rule in RULES if rule != "limit"]


@dataclass(frozen=True, slots=True)
class Edit:
    """A change to one term of an entry."""

    entry: str
    language: str
    text: str
    spellings: list[str] = field(default_factory=list)  # the first replaces the text; the others become synonyms
    note: str = ""
    pos: str = ""


@dataclass(frozen=True, slots=True)
class Fix:
    # commit: export this target. exclude: keep the term out of MT glossaries. edit: change the entry.
    # review: queue these targets. split: queue the shorter pairs inside. enrich: fill in metadata.
    action: Literal["commit", "exclude", "edit", "review", "split", "enrich"]
    label: str
    texts: list[str] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)


EXCLUDE = Fix("exclude", "Leave out of MT")


@dataclass(slots=True)
class Finding:
    rule: str
    key: str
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
    rule: str, source: Source, reason: str, evidence: list[str], fixes: list[Fix], pair: Pair | None = None
) -> Finding:
    pair = pair or source.leaders[0]
    return Finding(rule, source.key, source.text, pair.target.text, pair.entry.id, reason, evidence, fixes)


@dataclass(frozen=True, slots=True)
class Ruling:
    action: str  # override, commit or exclude
    target: str = ""
    by: str = ""


Rulings = Mapping[tuple[str, str], Ruling]  # by source key and rule


def settles(ruling: Ruling | None, found: Finding) -> bool:
    """A commitment lapses when its target has left the glossary."""
    return ruling is not None and (ruling.action != "commit" or any(ruling.target in fix.texts for fix in found.fixes))
