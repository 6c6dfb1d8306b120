"""New names of fields, values and domains, for entries and for the versions of them that the history brings back."""

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import partial
from operator import itemgetter

from termbank.banks.models import Bank, ListChange
from termbank.glossary import own_fields
from termbank.glossary.entries import Entry
from termbank.glossary.snapshots import Snapshot, entry_of, snapshot_of


def direction(change: ListChange, *, back: bool) -> tuple[str, str, Mapping[str, str]]:
    """The old name, the new one, and the new spelling of values."""
    old, new = (change.before or change.subject)["name"], change.subject["name"]
    return (new, old, {now: was for was, now in change.renamed.items()}) if back else (old, new, change.renamed)


def renaming(change: ListChange, *, back: bool) -> Callable[[Entry], None]:
    old, new, values = direction(change, back=back)
    in_field = partial(own_fields.rename_field, old=old, new=new, values=values, replace=back)

    def rename(entry: Entry) -> None:
        if change.level == ListChange.DOMAIN:
            entry.domain = own_fields.rename_domain(entry.domain, old, new)
            for term in entry.terms:
                if "domain" in term.proposed:  # or approving it would bring the old name back
                    term.proposed["domain"] = own_fields.rename_domain(term.proposed["domain"], old, new)
        else:
            for extra in own_fields.extras(entry, change.level):
                in_field(extra)

    return rename


class Renamings:
    """All that a bank has had. The history keeps the names of its day."""

    def __init__(self, bank: Bank) -> None:
        self.steps: list[tuple[datetime, Callable[[Entry], None]]] = []
        for change in bank.list_changes.order_by("pk"):
            # Once a joining is undone, nobody can tell which of the two names a version of that time would have had.
            if change.renames and not (change.undone and (change.joins or not change.undone_at)):
                self.steps.append((change.created_at, renaming(change, back=False)))
                if change.undone_at:
                    self.steps.append((change.undone_at, renaming(change, back=True)))
        self.steps.sort(key=itemgetter(0))

    def applied(self, snapshot: Snapshot | None, since: datetime) -> Snapshot | None:
        """A version from that time, with today's names."""
        if not (snapshot and self.steps and self.steps[-1][0] > since):
            return snapshot
        entry = entry_of(snapshot)
        for at, rename in self.steps:
            if at > since:
                rename(entry)
        return snapshot_of(entry)
