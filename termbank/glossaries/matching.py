"""Find the bank's entry for each of a glossary's, and say what bringing it in would change."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from aligner.messages import say
from aligner.text.normalize import base_language, clean, fold
from termbank.banks.keys import folded
from termbank.banks.models import Action, Bank, Change, Concept, Term
from termbank.banks.store import Revision, open_entries
from termbank.glossaries.consolidating import headwords, is_own_id
from termbank.glossaries.models import GlossaryImport
from termbank.glossary import entries
from termbank.glossary.cells import field_of
from termbank.glossary.entries import Entry
from termbank.glossary.identity import spelled_alike, twin_of
from termbank.glossary.merging import PREFERRED, Clash
from termbank.glossary.snapshots import entry_of
from termbank.glossary.status import names_concept
from termbank.glossary.updating import FOREIGN_ID, SPELLING, Update, update, update_from

Policy = GlossaryImport.Conflicts
NEW, SAME, EXTENDED, CONFLICT = "new", "same", "extended", "conflict"
CORRECTED = "corrected"  # those of the conflicts in which the file only spells a term otherwise
# Beside its outcome, an entry can be one of these, which the preview lists too.
OUTDATED = "outdated"  # the bank has changed or deleted it since the file was exported
RELATED = "related"  # it is new, and another entry is spelled alike

_SAID = {"True": say("yes"), "False": say("no"), "None": ""}
_VERSIONS = 30  # of an entry, among which the one that was exported is looked for
_EXAMPLES = {OUTDATED: 200, RELATED: 200, NEW: 20, SAME: 5, EXTENDED: 20, CONFLICT: 200, CORRECTED: 200}


@dataclass
class Matcher:
    bank: Bank
    policy: str
    counts: Counter[str] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)
    extra_fields: dict[str, str] = field(default_factory=dict)
    examples: defaultdict[str, list[dict[str, Any]]] = field(default_factory=lambda: defaultdict(list))
    claimed: set[int] = field(default_factory=set)  # two entries of one file are never one concept
    uids: dict[str, str] = field(default_factory=dict)  # the bank's id for each of another tool's
    linking: dict[int, dict[str, str]] = field(default_factory=dict)  # links by such ids, for each entry

    def revisions(self, chunk: list[Entry]) -> dict[int, Revision]:
        """The bank's entries as the file's change them, and the new ones, by their place. Nothing is saved."""
        heads = [[folded(term.text) for term in headwords(entry, self.bank.languages)] for entry in chunk]
        held = Term.objects.filter(bank=self.bank, folded__in={text for texts in heads for text in texts})
        by_text = defaultdict(list)
        # Asking for the text as well keeps SQLite from scanning the search index, which covers the other two.
        for text, concept_id, _ in held.order_by().values_list("folded", "concept", "text"):
            if concept_id not in self.claimed:
                by_text[text].append(concept_id)
        uids = [entry.id for entry in chunk if entry.id]
        by_id = dict(Concept.with_deleted.filter(bank=self.bank, uid__in=uids).values_list("uid", "pk"))
        opened = open_entries(self.bank, [*by_id.values(), *(pk for ids in by_text.values() for pk in ids)])
        self.claimed.update(by_id.values())
        deleted = [pk for pk in by_id.values() if not opened[pk].before]
        endings = Change.objects.filter(concept__in=deleted, before__isnull=False).order_by("pk")
        removed = {pk for pk, action in dict(endings.values_list("concept", "action")).items() if action != Action.UNDO}
        revisions = {}
        for place, (entry, texts) in enumerate(zip(chunk, heads, strict=True)):
            if entry.links:
                entry = replace(entry, links={uid: how for uid, how in entry.links.items() if is_own_id(uid)})
            alike = list(dict.fromkeys(opened[pk] for text in texts for pk in sorted(by_text.get(text, ()))))
            revision = opened[by_id[entry.id]] if entry.id in by_id else self._match(entry, alike)
            self.counts["by id"] += entry.id in by_id
            if revision and not revision.before and self.policy != Policy.OVERWRITE and revision.pk in removed:
                self._count(SAME, entry, [])
                self._list(OUTDATED, entry, [["entry", "", "deleted", "present"]])
            elif revision is None or not revision.before:
                if near := revision is None and self._near(entry, alike):
                    self._list(RELATED, entry, near)
                revisions[place] = replace(revision, entry=entry) if revision else Revision(entry)
                self._count(NEW, entry, [])
            elif self._update(revision, entry, by_id=entry.id in by_id):
                revisions[place] = revision
        return revisions

    def saved(self, chunk: list[Entry], revisions: dict[int, Revision]) -> None:
        for place, revision in revisions.items():
            self.claimed.add(revision.pk)
            if uid := chunk[place].extra.get(FOREIGN_ID) or chunk[place].id:
                self.uids.setdefault(uid, revision.entry.id)
            if links := {uid: how for uid, how in chunk[place].links.items() if not is_own_id(uid)}:
                self.linking[revision.pk] = links

    def linked(self, ids: list[int]) -> Iterator[Revision]:
        """Once all are in, links by another tool's ids can be given the bank's."""
        for pk, revision in open_entries(self.bank, ids).items():
            links = {self.uids.get(uid, uid): how for uid, how in self.linking[pk].items()}
            revision.entry.links = links | revision.entry.links
            yield revision

    def _update(self, revision: Revision, entry: Entry, *, by_id: bool) -> bool:
        self.claimed.add(revision.pk)
        held, values = revision.entry, self.policy in (Policy.REPLACE, Policy.OVERWRITE)
        policy = {"take_values": values, "take_spellings": values or self.policy == Policy.CORRECT}
        found = update(held, entry, by_id=by_id, **policy)
        revision.vouched, differs = found.agreed, found.clashes or found.entry != held
        may_be_behind = by_id and differs and revision.version > 1 and self.policy != Policy.OVERWRITE
        if may_be_behind and (edited := update_from(_past(revision), held, entry, **policy)):
            self._list(OUTDATED, entry, _passed_over(found, edited))
            found = edited
        self._count(CONFLICT if found.clashes else SAME if found.entry == held else EXTENDED, entry, found.clashes)
        revision.entry = found.entry
        return not (found.clashes and self.policy == Policy.SKIP)

    def _near(self, entry: Entry, candidates: list[Revision]) -> list[list[str]]:
        heads = headwords(entry, self.bank.languages) if candidates else []
        spelled = _by_spelling(heads)
        terms = (held for revision in candidates for held in revision.entry.terms)
        pairs = ((held, head) for held in terms for head in spelled.get(fold(held.text), ()))
        return [
            ["term", head.language, held.text, head.text]
            for held, head in pairs
            if held.text != head.text and spelled_alike(held, head)
        ]

    def _match(self, entry: Entry, candidates: list[Revision]) -> Revision | None:
        """By the same source term; or by one that is spelled alike, if a translation is too."""
        best, best_score = None, (False, 0, 0, 0)
        for revision in candidates:
            held = revision.entry
            if revision.pk in self.claimed:
                continue
            heads = headwords(entry, self.bank.languages)
            naming = list(filter(names_concept, held.terms)) if names_concept(heads[0]) else held.terms
            spelled = _by_spelling(naming)
            is_same = any(twin_of(head, spelled.get(fold(head.text), ())) for head in heads)
            spellings = {(base_language(term.language), fold(term.text)) for term in naming}
            shared = [term for term in entry.terms if (base_language(term.language), fold(term.text)) in spellings]
            languages = len({term.language for term in shared})
            definitions = clean(held.definition), clean(entry.definition)
            if languages < 2 and (not is_same or (all(definitions) and len(set(definitions)) > 1)):
                continue  # another word, or another sense of it
            alike = (len(set(definitions)) == 1) + (held.domain == entry.domain)
            alike += held.extra.get(FOREIGN_ID) == entry.extra.get(FOREIGN_ID)
            if (score := (languages > 1, is_same + languages, alike, len(shared))) > best_score:
                best, best_score = revision, score
        return best

    def _count(self, outcome: str, entry: Entry, clashes: list[Clash]) -> None:
        self.counts[outcome] += 1
        if clashes and all(clash.name == SPELLING for clash in clashes):
            outcome = CORRECTED
            self.counts[outcome] += 1
        self.counts["untranslated"] += len({term.language for term in entry.terms}) == 1 and not entry.do_not_translate
        for term in entry.terms:
            self.languages[term.language] += 1
            self.extra_fields |= term.extra
        self.extra_fields |= entry.extra
        self._show(outcome, entry, list(map(_row, clashes)))

    def _list(self, group: str, entry: Entry, rows: list[list[str]]) -> None:
        self.counts[group] += 1
        self._show(group, entry, rows)

    def _show(self, group: str, entry: Entry, rows: list[list[str]]) -> None:
        if len(self.examples[group]) < _EXAMPLES[group]:
            terms = [[term.language, term.text] for term in entry.terms[:8]]
            self.examples[group].append({"line": entry.line, "terms": terms, "clashes": rows[:8]})

    def report(self) -> dict[str, Any]:
        return {
            "counts": {name.replace(" ", "_"): count for name, count in self.counts.items()},
            "languages": self.languages.most_common(),
            "extra_fields": list(self.extra_fields)[:30],
            "examples": dict(self.examples),
        }


def _by_spelling(terms: list[entries.Term]) -> dict[str, list[entries.Term]]:
    spelled = defaultdict(list)
    for term in terms:
        spelled[fold(term.text)].append(term)
    return spelled


def _past(revision: Revision) -> list[Entry]:
    steps = Change.objects.filter(concept=revision.pk, version__lt=revision.version, after__isnull=False)
    return [
        entry_of(after, revision.entry.id)
        for after in steps.order_by("-pk").values_list("after", flat=True)[:_VERSIONS]
    ]


def _passed_over(whole: Update, edited: Update) -> list[list[str]]:
    """What the file says that nobody edited in it, and the bank no longer does."""
    asked = {(clash.owner, clash.name) for clash in edited.clashes}
    rows = [_row(clash) for clash in whole.clashes if (clash.owner, clash.name) not in asked]
    listed = {row[3] for row in rows} | {term.text for term in edited.entry.terms}
    return rows + [["term", term.language, "", term.text] for term in whole.entry.terms if term.text not in listed]


def _row(clash: Clash) -> list[str]:
    """The field, its language, the bank's value and the file's."""
    if clash.name in (SPELLING, PREFERRED, "text"):
        name = "term"
    else:
        name = field_of(clash.owner, clash.name).column or clash.name.partition(":")[2]
    return [name, clash.language, *(_SAID.get(repr(value), str(value)[:300]) for value in (clash.theirs, clash.mine))]
