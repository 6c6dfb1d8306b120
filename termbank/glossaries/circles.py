"""Leave out a file's links that would make an entry broader than itself."""

from collections.abc import Iterable
from functools import cached_property

from aligner.messages import in_quotes, say
from termbank.banks.keys import heading
from termbank.banks.links import Hierarchy
from termbank.banks.models import Bank, new_uid
from termbank.banks.store import Revision

_SHOWN = 10


class Circles:
    def __init__(self, bank: Bank) -> None:
        self.bank = bank
        self.left_out: list[str] = []  # for each link, the term that names its entry

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.bank)

    def opened(self, revisions: Iterable[Revision]) -> list[Revision]:
        """The same revisions, without the links that would close a circle. Save them all."""
        revisions = list(revisions)
        linked = [(one.entry, (one.before or {}).get("links", {})) for one in revisions if one.entry.links]
        for entry, held in linked:  # all these first, as a file may turn round a link that both ends hold
            for target, relation in held.items() - entry.links.items():
                self.hierarchy.remove(entry.id, target, relation)
        for entry, held in linked:
            entry.id, entry.links = entry.id or new_uid(), dict(entry.links)
            for target, relation in list(entry.links.items()):
                if relation != held.get(target) and not self.hierarchy.admit(entry.id, target, relation):
                    self.left_out.append(heading(entry.terms, self.bank.source_language).text)
                    del entry.links[target]
                    if target in held and self.hierarchy.admit(entry.id, target, held[target]):
                        entry.links[target] = held[target]
        return revisions

    def notes(self) -> list[str]:
        if not self.left_out:
            return []
        terms = list(dict.fromkeys(self.left_out))
        return [
            say(
                "%(count)s link was left out, as it would make an entry broader than itself. See %(terms)s.",
                "%(count)s links were left out, as they would make an entry broader than itself. See %(terms)s.",
                count=len(self.left_out),
                terms=[*map(in_quotes, terms[:_SHOWN]), *["…"] * (len(terms) > _SHOWN)],
            )
        ]
