"""Entries as those who sign off see them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from termbank.approval.lineage import drafters, families
from termbank.approval.models import Note
from termbank.approval.notes import notes_on
from termbank.approval.reviewers import Reviewer
from termbank.banks.differences import Line, label, shown
from termbank.banks.models import Change, Concept, Term
from termbank.banks.search import load_entries
from termbank.banks.views.browse import by_language
from termbank.glossary.approval import REMOVED
from termbank.glossary.entries import DESCRIPTION, OF_LANGUAGE
from termbank.glossary.status import in_force


@dataclass
class Item:
    """A term, with what approving it would do."""

    term: Term
    is_mine: bool
    drafted_in: Change | None = None

    @property
    def is_draft(self) -> bool:
        return not in_force(self.term)

    @property
    def is_going(self) -> bool:
        return REMOVED in self.term.proposed

    @property
    def text(self) -> str:
        return self.term.proposed.get("text", self.term.text)

    @property
    def changes(self) -> list[Line]:
        """Apart from the text's."""
        lines = []
        for name, new in self.term.proposed.items():
            if name not in (REMOVED, "text"):
                values = self._in_force(name), new
                lines.append(Line(label(0, name), *(shown(0, f"proposed:{name}", one) for one in values)))
        return lines

    def _in_force(self, name: str) -> object:
        if name.startswith(OF_LANGUAGE):
            return self.term.concept.sections.get(self.term.language, {}).get(name.removeprefix(OF_LANGUAGE))
        if name in DESCRIPTION:
            return getattr(self.term.concept, name)
        return None if name in self.term.guesses else getattr(self.term, name)


@dataclass
class Group:
    language: str
    items: list[Item]
    definition: str


@dataclass
class Row:
    concept: Concept
    groups: list[Group]
    notes: Sequence[Note] = ()
    waiting: list[Item] = field(default_factory=list)  # for this reviewer


def rows_for(reviewer: Reviewer, ids: Sequence[int]) -> list[Row]:
    """Deleted entries are left out. A guest is not told who drafted what."""
    concepts, homes = load_entries(reviewer.bank, ids), families(ids)
    notes, steps = notes_on(reviewer, homes), {} if reviewer.link else drafters(homes)
    rows = []
    for concept in concepts:
        row = Row(concept, [], notes.get(concept.pk, ()))
        for language, terms in by_language(reviewer.bank, concept).items():
            if terms and reviewer.sees(language):
                items = [Item(term, reviewer.signer.approves(term.language), steps.get(term.pk)) for term in terms]
                row.groups.append(Group(language, items, concept.sections.get(language, {}).get("definition", "")))
                row.waiting += [item for item in items if item.is_mine and item.term.waits]
        rows.append(row)
    return rows
