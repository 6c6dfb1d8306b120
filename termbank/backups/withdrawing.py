"""What an installation has withdrawn since a backup stays withdrawn when that backup replaces its data.

Either side may be of an older version, so tables are read as they are, and one may lack a table or a column.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Model, QuerySet
from django.utils import timezone

from termbank.backups import archive
from termbank.backups.sequences import last_id
from termbank.banks.models import Role

Row = dict[str, Any]

PEOPLE, BANKS, MEMBERS = "auth.User", "banks.Bank", "banks.Membership"
KEYS, REVIEW_LINKS, CONSENTS = "tools.Key", "approval.ReviewLink", "review.Consent"
# Ways in that end when their row is deleted, with the columns that tell one from another.
WAYS_IN = {
    "api.Token": ("digest",),
    KEYS: ("digest",),
    "accounts.Link": ("digest",),
    "accounts.Identity": ("user_id", "issuer", "subject"),
}
_SAME: dict[str, tuple[str, ...]] = {
    **WAYS_IN,
    PEOPLE: ("id", "date_joined"),  # another installation gives out the same ids
    BANKS: ("id", "created_at"),
    MEMBERS: ("bank_id", "user_id"),
    REVIEW_LINKS: ("digest",),
    CONSENTS: ("bank_id", "recipient"),
}


class Access:
    """The tables that say who may get in, as they are at this moment."""

    def __init__(self, migrations: list[tuple[str, str]]) -> None:
        models = {model._meta.label: model for model in archive.models_at(migrations)}
        self.models: dict[str, type[Model]] = {label: models[label] for label in _SAME if label in models}
        self.last_ids = {label: last_id(model) for label, model in self.models.items()}
        self.rows: dict[str, dict[tuple[Any, ...], Row]] = {label: {} for label in _SAME}
        for label, model in self.models.items():
            for row in model._base_manager.values():
                if not row.get("closed"):  # a bank that is being deleted
                    self.rows[label][tuple(row[name] for name in _SAME[label])] = row

    def stored(self, label: str, row: Row) -> QuerySet:
        model = self.models[label]
        return model._base_manager.filter(pk=row[model._meta.pk.attname])


@dataclass
class Withdrawal:
    restored: Access
    replaced: Access | None
    kept: int = 0  # withdrawals
    unknown: int = 0  # accounts, banks and ways in, of which the replaced data says nothing
    files: set[str] = field(default_factory=set)  # that no row names any more

    def carry_out(self) -> None:
        people, banks = dict(self._known(PEOPLE)), dict(self._known(BANKS))
        self.unknown = len(self.restored.rows[PEOPLE]) + len(self.restored.rows[BANKS]) - len(people) - len(banks)
        if not (self.replaced and (people or banks)):
            return
        for row, now in people.values():
            lost = {name: row[name] and now[name] for name in ("is_active", "is_superuser")}
            self._set(PEOPLE, row, **lost, password=now["password"])
        # If the admin who blocked the others is newer than the backup, `serve` must offer to make one.
        accounts = self.restored.models[PEOPLE]._base_manager
        if not accounts.filter(is_superuser=True, is_active=True).exists():
            accounts.update(is_superuser=False)
        for row, now in banks.values():
            if row.get("shared") and "shared" in now:
                self._set(BANKS, row, shared=now["shared"])
        for label in (*WAYS_IN, REVIEW_LINKS, MEMBERS, CONSENTS):
            for key, row in self.restored.rows[label].items():
                # A deleted bank took its team with it, and is of no use without one.
                if label != MEMBERS or (row["bank_id"] in banks and row["user_id"] in people):
                    self._follow(label, row, self.replaced.rows[label].get(key), self.replaced.last_ids.get(label))

    def _known(self, label: str) -> Iterator[tuple[int, tuple[Row, Row]]]:
        for key, row in self.restored.rows[label].items():
            if self.replaced and (now := self.replaced.rows[label].get(key)):
                yield row["id"], (row, now)

    def _follow(self, label: str, row: Row, now: Row | None, last: int | None) -> None:
        if now is None and (last is None or row.get("id", 0) > last):  # the backup is the newer of the two
            self.unknown += 1
        elif label == REVIEW_LINKS:  # its row stays, with what was signed through it
            if not row["revoked_at"]:
                self._set(label, row, revoked_at=now["revoked_at"] if now else timezone.now())
        elif now is None:
            self.restored.stored(label, row).delete()
            self.kept += 1
            self.files.update(filter(None, [row.get("file")]))
        elif label == MEMBERS:
            rights = {"role": min(row["role"], now["role"], key=Role.values.index)}
            if "approves" in row.keys() & now.keys():
                rights["approves"] = [code for code in row["approves"] if code in now["approves"]]
            self._set(label, row, **rights)

    def _set(self, label: str, row: Row, **values: Any) -> None:
        if changed := {name: value for name, value in values.items() if value != row[name]}:
            self.restored.stored(label, row).update(**changed)
            self.kept += 1

    def notes(self) -> Iterator[str]:
        if self.kept:
            cases = f"{self.kept:,} case{'s' * (self.kept != 1)}"
            yield f"Access that was withdrawn after the backup stays withdrawn, in {cases}."
        if self.unknown:
            yield (
                "For accounts, banks, tokens, keys and links that this installation did not have, Termbank cannot know "
                "what was withdrawn after the backup. They work as they did then: revoke or block again any that "
                "should not."
            )
