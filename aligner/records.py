"""What goes into the aligner and what comes out. Importing this is cheap."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Protocol


class Kind(StrEnum):
    PARALLEL = "parallel"
    COMPARABLE = "comparable"
    LISTS = "lists"
    SOURCE = "source"  # text in the source language alone


class Verdict(StrEnum):
    ACCEPT = "accept"
    WRONG_TRANSLATION = "wrong-translation"
    NOT_A_TERM = "not-a-term"


@dataclass(frozen=True)
class Decision:
    source: str
    target: str
    verdict: Verdict


@dataclass
class Side:
    """One language's input: segments of parallel text, sentences of comparable text, or the terms of a list."""

    language: str
    texts: list[str]
    documents: list[int] | None = None  # for each text, the number of the document it stands in


class Shelf(Protocol):
    """Keeps what one owner's seeds taught, for later runs."""

    def read(self) -> bytes:
        """Empty if nothing is kept."""

    def write(self, data: bytes) -> None: ...


@dataclass
class Request:
    kind: Kind
    source: Side
    target: Side
    terms: list[str] | None = None  # translate these instead of finding terms
    seeds: list[tuple[str, str]] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    top: int = 5
    method: str = "auto"
    general: tuple[Side, Side] | None = None  # general-language text
    corpus: tuple[Side, Side] | None = None  # text that a published method trains on when the input is lists
    for_review: bool = True  # cards that only go into a table need no sentences, and nothing to learn from later
    vectors: tuple[Path, Path] | None = None  # the user's own word vectors, for a published method
    own_seeds: list[tuple[str, str]] | None = None  # if given, the other seeds only teach: none is called known
    shelf: Shelf | None = None
    hurried: bool = False  # someone waits: use what the shelf holds, but learn no new space


@dataclass
class Gain:
    """What a space learned from seeds did for those that were held back from it."""

    seeds: int  # the pairs learned from
    held_back: int = 0  # source terms; none if the seeds were too few for a space
    before: float = 0.0  # the share of them whose first target was right, by the encoder alone
    after: float = 0.0
    weight: float = 0.0  # the space's share of a pair's closeness in meaning


@dataclass
class Term:
    text: str  # as given, or in citation form when found in text
    lemma: str = ""
    pos: str = ""  # noun, proper-noun, verb, adjective, adverb or other
    gender: str = ""  # masculine, feminine or neuter
    frequency: int = 0
    corpus_idf: float | None = None
    general_idf: float | None = None
    variants: dict[str, int] = field(default_factory=dict)  # the forms seen, with counts
    example: str = ""
    acronym: str = ""  # where the text gives one in brackets
    full_form: str = ""  # of such an acronym
    termhood: float = 1.0  # the probability that a translator takes this for a term
    signals: dict[str, float] = field(default_factory=dict)  # what termhood and importance were computed from
    vector: bytes = b""  # float16 meaning, kept so that decisions can refit termhood without the encoder


@dataclass
class Proposal:
    target: Term
    confidence: float  # the probability that a translator accepts the pair
    reasons: list[str] = field(default_factory=list)
    evidence: dict[str, float] = field(default_factory=dict)
    segments: list[int] = field(default_factory=list)  # places in the target's texts that show the pair, best first


@dataclass
class Card:
    """A source term with its ranked targets."""

    source: Term
    proposals: list[Proposal]
    segments: list[int] = field(default_factory=list)  # places in the source's texts that show the term, best first
    importance: float = 1.0  # what a glossary gains from the term if it is accepted, against a usual one

    @property
    def confidence(self) -> float:
        return self.proposals[0].confidence if self.proposals else 0.0

    @property
    def worth(self) -> float:
        """What reviewing the card is expected to yield. The queue is in this order."""
        return self.confidence * self.importance
