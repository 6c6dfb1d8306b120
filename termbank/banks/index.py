"""What search and filters look through: a bank's words and a few of its fields, in this process's memory.

Nothing of it is stored. Before each use it reads the entries that the history says have changed, so it is never behind.
"""

import json
import threading
from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from django.db.models import QuerySet, TextField
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast

from aligner.text.normalize import fold
from termbank.banks.keys import split_words
from termbank.banks.models import Bank, Change, Concept, Term
from termbank.banks.postings import Postings
from termbank.database import batches
from termbank.glossary.entries import Approval
from termbank.glossary.own_fields import OwnField, at_level

WAITING = "waiting"  # for sign-off: a draft, or an approved term with a drafted change
START = 32  # bytes of a term that ranking and alphabetical order go by

_KEPT_ENTRIES = 1_000_000  # in all banks; beyond that, those searched longest ago are let go
_AT_ONCE = 5000
_ENTRY = np.dtype([("id", np.int64), ("heading", f"S{3 * START}"), ("live", bool)])
_TERM = np.dtype([("entry", np.int32), ("length", np.int32), ("start", f"S{START}")])


class Index:
    """An entry that changes gets new rows, and its old ones are no longer `live`. So rows are in order of change."""

    def __init__(self, bank: Bank, fields: Sequence[OwnField]) -> None:
        self.bank_id, self.fields = bank.pk, fields
        self.entries, self.terms = np.zeros(0, _ENTRY), np.zeros(0, _TERM)
        self.words = Postings()  # of each term
        self.prose = Postings(lambda chunk: " ".join(split_words(fold(chunk))))  # of each entry
        self.of_terms: defaultdict[str, Postings] = defaultdict(Postings)
        self.of_entries: defaultdict[str, Postings] = defaultdict(lambda: Postings(fold))
        self.own_values = {(field["level"], field["name"]): Postings(fold) for field in fields}
        self._alphabetical = np.zeros(0, np.int64)
        self._read_to = self._changes().values_list("pk", "batch").last()
        self._read(Concept.objects.filter(bank=bank).order_by("updated_at", "pk").values_list("pk", flat=True))

    def catch_up(self) -> bool:
        """False if it should be made anew: it is mostly dead rows, or what it read was rolled back."""
        last = self._read_to
        since = list(self._changes().filter(pk__gte=last[0] if last else 0).values_list("pk", "batch", "concept_id"))
        if last and (not since or since.pop(0)[:2] != last):
            return False
        if not since:
            return True
        changed = list(dict.fromkeys(concept for _pk, _batch, concept in since))
        self.entries["live"] &= ~np.isin(self.entries["id"], changed)
        if len(self.entries) > 3 * self.entries["live"].sum() + _AT_ONCE:
            return False
        self._read(changed)
        self._read_to = since[-1][:2]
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

    def _changes(self) -> QuerySet[Change]:
        return Change.objects.filter(bank=self.bank_id).order_by("pk")

    def _read(self, ids: Iterable[int]) -> None:
        for some in batches(list(ids), _AT_ONCE):
            names = "pk", "heading", "domain", "do_not_translate", "definition", "note"
            rows = Concept.objects.filter(pk__in=_listed(some)).values_list(*names, *_as_text("sections", "extra"))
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
        rows = list(Term.objects.filter(concept__in=_listed(places)).values_list(*names, *_as_text("extra")))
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


def _listed(ids: Iterable[int]) -> RawSQL:
    """The ORM takes longer over a long list of ids than the database does."""
    return RawSQL(", ".join(f"{pk:d}" for pk in ids), [])


def _parsed(extra: str) -> dict[str, str]:
    return {} if extra == "{}" else json.loads(extra)


def _as_text(*names: str) -> Sequence[Cast]:
    """Most are empty or not needed, and the ORM would parse each."""
    return [Cast(name, TextField()) for name in names]


class _Slot:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.index: Index | None = None
        self.made_for: object = None
        self.size = 0


_slots: OrderedDict[int, _Slot] = OrderedDict()
_slots_lock = threading.Lock()


@contextmanager
def index_of(bank: Bank) -> Iterator[Index]:
    """The bank's index as it is now, for this thread alone."""
    with _slots_lock:
        slot = _slots.setdefault(bank.pk, _Slot())
        _slots.move_to_end(bank.pk)
        while len(_slots) > 1 and sum(one.size for one in _slots.values()) > _KEPT_ENTRIES:
            _slots.popitem(last=False)
    with slot.lock:
        # What the history does not tell of. A restored backup may have another bank under the same id.
        wanted = Bank.objects.values_list("created_at", "analysis", "languages", "fields").get(pk=bank.pk)
        index, slot.index = slot.index, None  # one that fails half way through a read is not used again
        if index is None or slot.made_for != wanted or not index.catch_up():
            index = Index(bank, wanted[-1])
        slot.index, slot.made_for, slot.size = index, wanted, len(index.entries)
        yield index


def prepare_index(bank: Bank) -> None:
    """Spares the first search its wait."""
    with index_of(bank) as index:
        index.alphabetical()
        index.words.spellings()
        index.prose.spellings()
