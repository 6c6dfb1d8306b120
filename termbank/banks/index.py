"""What search and filters look through: a bank's words and a few of its fields, in this process's memory."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import numpy as np
from django.db.models import TextField
from django.db.models.functions import Cast

from aligner.text.normalize import fold
from termbank.banks.keys import split_words
from termbank.banks.mirrors import Mirror, Mirrors
from termbank.banks.models import Bank, Concept, Term
from termbank.banks.postings import Postings
from termbank.database import batches, listed
from termbank.glossary.entries import Approval
from termbank.glossary.own_fields import OwnField, at_level

WAITING = "waiting"  # for sign-off: a draft, or an approved term with a drafted change
START = 32  # bytes of a term that ranking and alphabetical order go by

_KEPT_ENTRIES = 1_000_000  # in all banks
_AT_ONCE = 5000
_ENTRY = np.dtype([("id", np.int64), ("heading", f"S{3 * START}"), ("live", bool)])
_TERM = np.dtype([("entry", np.int32), ("length", np.int32), ("start", f"S{START}")])


class Index(Mirror):
    """An entry that changes gets new rows, and its old ones are no longer `live`. So rows are in order of change."""

    def __init__(self, bank: Bank, fields: Sequence[OwnField]) -> None:
        super().__init__(bank)
        self.fields = fields
        self.entries, self.terms = np.zeros(0, _ENTRY), np.zeros(0, _TERM)
        self.words = Postings()  # of each term
        self.prose = Postings(lambda chunk: " ".join(split_words(fold(chunk))))  # of each entry
        self.of_terms: defaultdict[str, Postings] = defaultdict(Postings)
        self.of_entries: defaultdict[str, Postings] = defaultdict(lambda: Postings(fold))
        self.own_values = {(field["level"], field["name"]): Postings(fold) for field in fields}
        self._alphabetical = np.zeros(0, np.int64)
        self._read(Concept.objects.filter(bank=bank).order_by("updated_at", "pk").values_list("pk", flat=True))

    @property
    def size(self) -> int:
        return len(self.entries)

    def read_again(self, ids: list[int]) -> bool:
        self.entries["live"] &= ~np.isin(self.entries["id"], ids)
        if len(self.entries) > 3 * self.entries["live"].sum() + _AT_ONCE:  # mostly dead rows
            return False
        self._read(ids)
        return True

    def alphabetical(self) -> np.ndarray:
        """The rows of `entries`."""
        if len(self._alphabetical) < len(self.entries):
            rows = np.concatenate([self._alphabetical, np.arange(len(self._alphabetical), len(self.entries))])
            self._alphabetical = rows[np.argsort(self.entries["heading"][rows], kind="stable")]
        return self._alphabetical

    def entries_with(self, terms: np.ndarray) -> np.ndarray:
        found = np.zeros(len(self.entries), bool)
        found[self.terms["entry"][terms]] = True
        return found

    def _read(self, ids: Iterable[int]) -> None:
        for some in batches(list(ids), _AT_ONCE):
            names = "pk", "heading", "domain", "do_not_translate", "definition", "note"
            rows = Concept.objects.filter(pk__in=listed(some)).values_list(*names, *_as_text("sections", "extra"))
            found = {row[0]: row for row in rows}
            if not (entries := [found[pk] for pk in some if pk in found]):
                continue
            places = {row[0]: place for place, row in enumerate(entries)}
            texts = [[definition, note] for *_, definition, note, _sections, _extra in entries]
            self._add_terms(places, texts)
            self._add_entries(entries, texts)

    def _add_terms(self, places: dict[int, int], texts: list[list[str]]) -> None:
        """Their notes and own fields go into their entries' `texts`."""
        names = "concept_id", "folded", "words", "language", "status", "pos", "approval", "waits", "note"
        rows = list(Term.objects.filter(concept__in=listed(places)).values_list(*names, *_as_text("extra")))
        if not rows:  # deleted this moment
            return
        concepts, folded, words, *codes, approvals, waits, notes, extras = zip(*rows, strict=True)
        homes = [places[concept] for concept in concepts]
        added = [(len(self.entries) + home, len(text), text.encode()) for home, text in zip(homes, folded, strict=True)]
        self.terms = np.concatenate([self.terms, np.array(added, _TERM)])
        self.words.add([text.split() for text in words])
        for name, values in zip(("language", "status", "pos"), codes, strict=True):
            self.of_terms[name].add([(value,) for value in values])
        self.of_terms["approval"].add(
            [
                (state or Approval.APPROVED, WAITING)[: 1 + waiting]
                for state, waiting in zip(approvals, waits, strict=True)
            ]
        )
        for home, note in zip(homes, notes, strict=True):
            texts[home].append(note)
        if at_level(self.fields, "term"):
            self._add_own("term", [[_parsed(extra)] for extra in extras], [texts[home] for home in homes])

    def _add_entries(self, rows: list[Any], texts: list[list[str]]) -> None:
        ids, headings, domains, flags, _definitions, _notes, sections, extras = zip(*rows, strict=True)
        added = [(pk, heading.encode(), True) for pk, heading in zip(ids, headings, strict=True)]
        self.entries = np.concatenate([self.entries, np.array(added, _ENTRY)])
        self.of_entries["domain"].add([(domain,) for domain in domains])
        self.of_entries["do_not_translate"].add([("yes",) * flag for flag in flags])
        parts = [() if text == "{}" else json.loads(text).values() for text in sections]
        for own, said in zip(texts, parts, strict=True):
            own += [section.get(name, "") for section in said for name in ("definition", "note")]
        self._add_own("language", [[section.get("extra", {}) for section in said] for said in parts], texts)
        if at_level(self.fields, "entry"):
            self._add_own("entry", [[_parsed(extra)] for extra in extras], texts)
        self.prose.add([" ".join(own).split() for own in texts])

    def _add_own(self, level: str, extras: list[list[dict[str, str]]], texts: list[list[str]]) -> None:
        for name in at_level(self.fields, level):
            values = [[extra[name] for extra in some if name in extra] for some in extras]
            self.own_values[level, name].add(values)
            for own, said in zip(texts, values, strict=True):
                own += said


def _parsed(extra: str) -> dict[str, str]:
    return {} if extra == "{}" else json.loads(extra)


def _as_text(*names: str) -> Sequence[Cast]:
    """Most are empty or not needed, and the ORM would parse each."""
    return [Cast(name, TextField()) for name in names]


_indexes = Mirrors[Index](_KEPT_ENTRIES)


def index_of(bank: Bank) -> AbstractContextManager[Index]:
    """The bank's index as it is now, for this thread alone."""
    return _indexes.of(bank, partial(Index, bank))


def prepare_index(bank: Bank) -> None:
    """Spares the first search its wait."""
    with index_of(bank) as index:
        index.alphabetical()
        index.words.spellings()
        index.prose.spellings()
