"""Bring a glossary's entries into a bank, or only say what that would change. A blank never erases."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from aligner.text.normalize import clean, plain
from termbank.banks.drafts import CONCEPT_FIELDS, TERM_FIELDS, Draft, filled_fields, is_blank, open_drafts
from termbank.banks.keys import folded
from termbank.banks.models import Bank, Concept, Term
from termbank.glossaries.models import GlossaryImport
from termbank.glossary import entries
from termbank.glossary.entries import Entry, Status
from termbank.glossary.identity import same_term
from termbank.glossary.languages import closest, same_language

Policy = GlossaryImport.Conflicts
NEW, SAME, EXTENDED, CONFLICT = "new", "same", "extended", "conflict"

_OWN_ID = re.compile(r"c[0-9a-f]{15}")
_FOREIGN_ID = "original id"
# A second value for one of these is no disagreement.
_INCIDENTAL = {"lemma", "frequency", "corpus_idf", "general_idf", "origin", _FOREIGN_ID}
_DESCRIPTIVE = [name for name in TERM_FIELDS if name not in ("language", "text")]
_EXAMPLES = {NEW: 20, SAME: 5, EXTENDED: 20, CONFLICT: 200}


def headwords(entry: Entry, languages: Sequence[str]) -> list[entries.Term]:
    """The terms that an entry is known by: those in the first of the bank's languages that it has."""
    present = [term.language for term in entry.terms]
    language = next((code for code in languages if code in present), present[0])
    return [term for term in entry.terms if term.language == language]


def consolidate(read: Iterable[Entry], languages: Sequence[str], *, are_rows: bool) -> list[Entry]:
    """Rows that repeat a source term give its synonyms, unless an id, domain or definition tells the senses apart."""
    found: list[Entry] = []
    rows: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in read:
        head = headwords(entry, languages)[0]
        earlier = rows[head.language, plain(head.text)] if are_rows and not entry.id else []
        twin = next((other for other in earlier[:20] if _one_sense(other, entry, head)), None)
        if twin is None:
            earlier.append(entry)
            found.append(entry)
            continue
        for name, value in filled_fields(entry, CONCEPT_FIELDS).items():
            held = getattr(twin, name)
            both = f"{held}; {value}" if name == "note" and held and value not in held else held or value
            setattr(twin, name, value | held if name == "extra" else both)
        twin.terms += entry.terms
    ids = set()
    for entry in found:
        if len({term.language for term in entry.terms}) < len(entry.terms):
            entry.terms = _distinct(entry.terms)
        # Only our own ids name an entry: two clients' files may both have a "c1".
        if entry.id and (entry.id in ids or not _OWN_ID.fullmatch(entry.id)):
            entry.extra.setdefault(_FOREIGN_ID, entry.id)
            entry.id = ""
        ids.add(entry.id)
    return found


def _one_sense(first: Entry, second: Entry, head: entries.Term) -> bool:
    pairs = (first.domain, second.domain), (first.definition, second.definition)
    if any(one and other and one != other for one, other in pairs):
        return False
    return any(same_term(term, head) and not (term.pos and head.pos and term.pos != head.pos) for term in first.terms)


def _distinct(terms: list[entries.Term]) -> list[entries.Term]:
    kept: dict[tuple[str, str], entries.Term] = {}
    for term in terms:
        first = kept.setdefault((term.language, term.text), term)
        for name, value in filled_fields(term, _DESCRIPTIVE).items() if first is not term else ():
            if is_blank(getattr(first, name)) or value == Status.FORBIDDEN:
                setattr(first, name, value)
    return list(kept.values())


@dataclass
class Merger:
    bank: Bank
    policy: str
    counts: Counter[str] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)
    extra_fields: dict[str, str] = field(default_factory=dict)
    examples: defaultdict[str, list[dict[str, Any]]] = field(default_factory=lambda: defaultdict(list))
    claimed: set[int] = field(default_factory=set)  # two entries of one file are never one concept

    def merge(self, chunk: list[Entry]) -> tuple[list[Entry], list[Draft]]:
        """The entries that are new, and the bank's entries as the others change them. Nothing is saved."""
        heads = [[folded(term.text) for term in headwords(entry, self.bank.languages)] for entry in chunk]
        held = Term.objects.filter(bank=self.bank, folded__in={text for texts in heads for text in texts})
        by_text = defaultdict(list)
        # Asking for the text as well keeps SQLite from scanning the search index, which covers the other two.
        for text, concept_id, _ in held.order_by().values_list("folded", "concept", "text"):
            if concept_id not in self.claimed:
                by_text[text].append(concept_id)
        uids = [entry.id for entry in chunk if entry.id]
        by_id = dict(Concept.with_deleted.filter(bank=self.bank, uid__in=uids).values_list("uid", "pk"))
        drafts = open_drafts(self.bank, [*by_id.values(), *(pk for ids in by_text.values() for pk in ids)])
        new, changed = [], []
        for entry, texts in zip(chunk, heads, strict=True):
            draft = drafts[by_id[entry.id]] if entry.id in by_id else None
            draft = draft or self._match(entry, [drafts[pk] for text in texts for pk in by_text.get(text, ())])
            if draft is None:
                new.append(entry)
                self._count(NEW, entry, [])
                continue
            self.claimed.add(draft.concept.pk)
            self.counts["by id"] += entry.id in by_id
            was_deleted = not draft.terms
            clashes = _Update(draft, self.policy == Policy.REPLACE, by_id=entry.id in by_id).apply(entry)
            grew = draft.snapshot() != draft.before
            self._count(NEW if was_deleted else CONFLICT if clashes else EXTENDED if grew else SAME, entry, clashes)
            if grew and not (clashes and self.policy == Policy.SKIP) and draft not in changed:
                changed.append(draft)
        return new, changed

    def _match(self, entry: Entry, candidates: list[Draft]) -> Draft | None:
        heads = headwords(entry, self.bank.languages)
        best, best_score = None, (0, 0, 0)
        for draft in candidates:
            if draft.concept.pk in self.claimed or not any(map(draft.find, heads)):
                continue
            shared = [term for term in entry.terms if draft.find(term)]
            languages = len({term.language for term in shared})
            definition = clean(draft.concept.definition)
            if languages < 2 and definition and entry.definition and definition != entry.definition:
                continue  # another sense of the word
            alike = (definition == entry.definition) + (draft.concept.domain == entry.domain)
            alike += draft.concept.extra.get(_FOREIGN_ID) == entry.extra.get(_FOREIGN_ID)
            if (score := (languages, alike, len(shared))) > best_score:
                best, best_score = draft, score
        return best

    def _count(self, outcome: str, entry: Entry, clashes: list[list[str]]) -> None:
        languages = [term.language for term in entry.terms]
        self.counts[outcome] += 1
        self.counts["untranslated"] += len(set(languages)) == 1 and not entry.do_not_translate
        for term in entry.terms:
            self.languages[term.language] += 1
            self.extra_fields |= term.extra
        self.extra_fields |= entry.extra
        if len(self.examples[outcome]) < _EXAMPLES[outcome]:
            terms = [[term.language, term.text] for term in entry.terms[:8]]
            self.examples[outcome].append({"line": entry.line, "terms": terms, "clashes": clashes[:8]})

    def report(self) -> dict[str, Any]:
        return {
            "counts": {name.replace(" ", "_"): count for name, count in self.counts.items()},
            "languages": self.languages.most_common(),
            "extra_fields": list(self.extra_fields)[:30],
            "examples": dict(self.examples),
        }


@dataclass
class _Update:
    """One entry of the file against the bank's. A clash is [field, language, the bank's value, the file's]."""

    draft: Draft
    replace: bool
    by_id: bool
    clashes: list[list[str]] = field(default_factory=list)

    def apply(self, entry: Entry) -> list[list[str]]:
        draft = self.draft
        self._fields(draft.concept, filled_fields(entry, CONCEPT_FIELDS), "")
        exact = {(term.language, term.text): term for term in draft.terms}
        twins = [exact.get((term.language, term.text)) or draft.find(term) for term in entry.terms]
        unmatched = [held for held in draft.terms if not any(held is twin for twin in twins)]
        for term, held in zip(entry.terms, twins, strict=True):
            values = filled_fields(term, _DESCRIPTIVE)
            rivals = [other for other in unmatched if same_language(other.language, term.language)]
            if held is None and self.by_id and rivals:  # the client has corrected the term
                unmatched.remove(held := rivals[0])
            if held is not None and self.by_id and held.text != term.text:
                self.clashes.append(["term", term.language, held.text, term.text])
                if self.replace:
                    self._rename(held, term.text, values)
                elif not same_term(held, term):
                    values, held = _without_stale(values, held), None
                rivals = []
            if held is None:
                self._add(term, values, rivals)
            else:
                self._fields(held, values, term.language)
                self._settle_preferred(held)
        return self.clashes

    def _rename(self, held: Term, text: str, values: dict[str, Any]) -> None:
        for name in values.keys() - _without_stale(values, held).keys():
            del values[name]
        held.text, held.lemma, held.frequency, held.corpus_idf, held.general_idf = text, "", None, None, None

    def _add(self, term: entries.Term, values: dict[str, Any], rivals: list[Term]) -> None:
        leader = next((other for other in rivals if other.status == Status.PREFERRED), None)
        status = values.get("status", "")
        if leader and status in ("", Status.PREFERRED):
            self.clashes.append(["term", term.language, leader.text, term.text])
            values["status"] = Status.PREFERRED.value
        language = closest(term.language, [other.language for other in self.draft.terms if "-" not in other.language])
        self._settle_preferred(self.draft.add_term(language=language, text=term.text, **values))

    def _settle_preferred(self, term: Term) -> None:
        """A language has one preferred term, unless it had several before."""
        before = {
            held["id"] for held in (self.draft.before or {}).get("terms", ()) if held.get("status") == "preferred"
        }
        if term.status != Status.PREFERRED or term.pk in before:
            return
        for other in self.draft.terms:
            if other.pk in before and other.language == term.language and other.status == Status.PREFERRED:
                (other if self.replace else term).status = Status.ADMITTED.value

    def _fields(self, row: Concept | Term, values: dict[str, Any], language: str) -> None:
        extra = values.pop("extra", {})
        for name, value in values.items():
            setattr(row, name, self._value(name, language, getattr(row, name), value))
        row.extra = row.extra | {name: self._value(name, language, row.extra.get(name), extra[name]) for name in extra}

    def _value(self, name: str, language: str, held: Any, value: Any) -> Any:
        if is_blank(held):
            return value
        if clean(str(held)) == clean(str(value)) or (name in _INCIDENTAL and not (self.by_id and name == "lemma")):
            return held
        self.clashes.append([name.replace("_", " "), language, str(held)[:300], str(value)[:300]])
        return value if self.replace else held


def _without_stale(values: dict[str, Any], old: Term) -> dict[str, Any]:
    """A row whose term was retyped still carries the old term's lemma and figures."""
    derived = ("lemma", "frequency", "corpus_idf", "general_idf")
    return {
        name: value for name, value in values.items() if name not in derived or (name == "lemma" and value != old.lemma)
    }
