"""Change a bank's own fields and its domains.

Each change is recorded first. `carry_out` then brings the entries in line with it, or with its undoing.
"""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.contrib.auth.models import User
from django.db.models import F
from django.utils import timezone

from aligner.errors import UserError
from aligner.monitor import SILENT, Monitor
from aligner.text.normalize import clean
from termbank.banks.approvers import signer_for
from termbank.banks.domains import set_domains
from termbank.banks.editing import ConflictError
from termbank.banks.locking import locked
from termbank.banks.models import Action, Bank, Change, ListChange
from termbank.banks.renaming import direction, renaming
from termbank.banks.store import in_portions, open_entries, save
from termbank.banks.undo import Left, undo_batch
from termbank.banks.usage import MAX_NAME_LENGTH, domain_counts, values_at
from termbank.database import give_way
from termbank.glossary import own_fields
from termbank.glossary.entries import domains_of
from termbank.glossary.own_fields import OwnField
from termbank.wording import gettext as _

MAX_FIELDS = 100
MAX_CHOICES = 1000
_CHUNK = 500  # entries to a transaction

DOMAIN = ListChange.DOMAIN


def find_field(bank: Bank, level: str, name: str) -> OwnField | None:
    return next((field for field in bank.fields if (field["level"], field["name"]) == (level, name)), None)


def add_field(bank: Bank, *, user: User, name: str, level: str, choices: Sequence[str] = ()) -> ListChange:
    """Values that entries already hold under this name become the field's."""
    return _record(ListChange(bank=bank, after=_checked_field(name, level, choices)), user)


def change_field(
    bank: Bank, field: OwnField, *, user: User, name: str, choices: Sequence[str], renamed: Mapping[str, str] = {}
) -> ListChange | None:
    """`renamed` has the new spelling of old values. Entries keep a value that only leaves the list."""
    after = _checked_field(field["name"] if name == field["name"] else _checked(name), field["level"], choices)
    values = {old: clean(new) for old, new in renamed.items() if clean(new) not in ("", old)}
    if not set(values.values()) <= set(after["choices"]):
        raise UserError(_("A value can only be renamed to one that is in the list."))
    if after == field and not values:
        return None
    change = ListChange(bank=bank, before=field, after=after, renamed=values)
    if after["name"] != field["name"] or values:
        found = list(values_at(bank, field["level"]))
        taken = {*field["choices"], *(value for _pk, held, value in found if held == field["name"])}
        change.joins = len(set(values.values()) - taken) < len(values) or (
            after["name"] != field["name"] and any(held == after["name"] for _pk, held, _value in found)
        )
    return _record(change, user)


def remove_field(bank: Bank, field: OwnField, *, user: User) -> ListChange:
    """Its values stay in the entries, as imported ones do."""
    return _record(ListChange(bank=bank, before=field), user)


def add_domain(bank: Bank, *, user: User, name: str) -> ListChange:
    return _record(ListChange(bank=bank, after=_domain(_checked_domain(name))), user)


def rename_domain(bank: Bank, old: str, *, user: User, name: str) -> ListChange | None:
    """To the name of another domain, the two become one."""
    if (name := _checked_domain(name)) == old:
        return None
    return _record(ListChange(bank=bank, before=_domain(old), after=_domain(name)), user)


def remove_domain(bank: Bank, name: str, *, user: User) -> ListChange:
    return _record(ListChange(bank=bank, before=_domain(name)), user)


def revoke(change: ListChange) -> None:
    """Put the list back. Safe to repeat."""
    change.undone = True
    with locked(change.bank):
        if ListChange.objects.filter(pk=change.pk, undone=False).update(undone=True, undone_at=timezone.now()):
            _replace(change, change.after, change.before)


def _checked(name: str) -> str:
    if not 0 < len(name := clean(name)) <= MAX_NAME_LENGTH:
        raise UserError(_("A name or a value needs 1 to %(count)s characters.") % {"count": MAX_NAME_LENGTH})
    return name


def _checked_field(name: str, level: str, choices: Sequence[str]) -> OwnField:
    values = list(dict.fromkeys(_checked(value) for value in choices if value.strip()))
    if len(values) > MAX_CHOICES:
        raise UserError(_("A pick list can have at most %(count)s values.") % {"count": MAX_CHOICES})
    return {"name": _checked(name), "level": level, "choices": values}


def _checked_domain(name: str) -> str:
    if ";" in name:
        raise UserError(_("A domain's name cannot hold a semicolon, which parts one domain from the next."))
    return _checked(name)


def _domain(name: str) -> OwnField:
    return {"name": name, "level": DOMAIN, "choices": []}


def _record(change: ListChange, user: User) -> ListChange:
    with locked(change.bank):
        _replace(change, change.before, change.after)
        change.username = user.username
        change.save()
    return change


def _replace(change: ListChange, old: OwnField | None, new: OwnField | None) -> None:
    bank = change.bank
    bank.refresh_from_db(fields=["fields", "domains", "domain"])
    if change.level == DOMAIN:
        _replace_domain(change, old["name"] if old else "", new["name"] if new else "")
    else:
        _replace_field(bank, old, new)
    Bank.objects.filter(pk=bank.pk).update(fields=bank.fields, domain=bank.domain, revision=F("revision") + 1)


def _replace_field(bank: Bank, old: OwnField | None, new: OwnField | None) -> None:
    if old and old not in bank.fields:
        raise ConflictError(_("The field “%(name)s” has been changed since.") % old)
    if new and find_field(bank, new["level"], new["name"]) not in (None, old):
        raise ConflictError(_("There is already a field “%(name)s” at this level.") % new)
    if not old and len(bank.fields) >= MAX_FIELDS:
        raise UserError(_("A bank can have at most %(count)s fields of its own.") % {"count": MAX_FIELDS})
    place = bank.fields.index(old) if old else len(bank.fields)
    bank.fields[place : place + 1] = [new] if new else []


def _replace_domain(change: ListChange, old: str, new: str) -> None:
    bank = change.bank
    if old and old not in bank.domains:
        raise ConflictError(_("The domain “%(name)s” has been changed since.") % {"name": old})
    if not new and (domain_counts(bank)[old] or old in domains_of(bank.domain)):
        raise ConflictError(
            _("“%(name)s” is in use. Rename it to another domain, or first take it off its entries and the settings.")
            % {"name": old}
        )
    if not change.undone:
        if not old and new in bank.domains:
            raise ConflictError(_("There is already a domain “%(name)s”.") % {"name": new})
        change.joins = new in bank.domains
    stays = change.undone and change.joins
    set_domains(bank, filter(None, [new, *(name for name in bank.domains if stays or name != old)]))
    if old and new:
        _rename_default(change, old, new)


def _rename_default(change: ListChange, old: str, new: str) -> None:
    """The domain that new entries get."""
    bank = change.bank
    if change.undone and change.joins:
        bank.domain = next((was for was, now in change.renamed.items() if now == bank.domain), bank.domain)
    elif (renamed := own_fields.rename_domain(bank.domain, old, new)) != bank.domain:
        if len(renamed) > MAX_NAME_LENGTH:
            raise UserError(_("The domains that new entries get would be too long. Shorten them in the settings."))
        change.renamed, bank.domain = {bank.domain: renamed}, renamed


def concerned(change: ListChange) -> list[int]:
    """The row ids of the entries that hold what the change, or its undoing, renames."""
    if not change.renames:
        return []
    bank, old, new, values = change.bank, *direction(change, back=change.undone)
    if change.level == DOMAIN:
        texts = [text for text in bank.concepts.values_list("domain", flat=True).distinct() if old in domains_of(text)]
        drafts = bank.terms.filter(waits=True, proposed__has_key="domain").values_list("concept_id", "proposed")
        drafted = {pk for pk, proposed in drafts if old in domains_of(proposed["domain"])}
        return sorted(drafted.union(bank.concepts.filter(domain__in=texts).values_list("pk", flat=True)))
    found = values_at(bank, change.level)
    return sorted({pk for pk, name, value in found if name == old and (old != new or value in values)})


def carry_out(change: ListChange, user: User | None, monitor: Monitor = SILENT) -> list[Left]:
    """Gives what an undo had to leave. Safe to repeat."""
    if not change.renames:
        return []
    if change.undone:
        left = undo_batch(bank=change.bank, user=user, batch=change.batch)
        if change.joins:  # nobody can tell which of the two names a later value would have had
            return left
    _rewrite(change, user, monitor)
    return []


def _rewrite(change: ListChange, user: User | None, monitor: Monitor) -> None:
    bank, batch = change.bank, uuid.uuid4() if change.undone else change.batch
    done = set(Change.objects.filter(batch=batch).values_list("concept_id", flat=True))
    ids, rename = [pk for pk in concerned(change) if pk not in done], renaming(change, back=change.undone)
    # Another name for the same thing needs no sign-off.
    signer = replace(signer_for(bank, user), is_limited=False)
    for number, chunk in enumerate(in_portions(ids, _CHUNK)):
        monitor.progress(_("Renaming"), number * _CHUNK / len(ids))
        give_way()
        with locked(bank):
            revisions = open_entries(bank, chunk).values()
            for revision in revisions:
                rename(revision.entry)
            save(bank, revisions, user=user, action=Action.RENAME, batch=batch, signer=signer)
    if change.level == DOMAIN:  # an edit made meanwhile may have listed the old name again
        with locked(bank):
            bank.refresh_from_db(fields=["domains"])
            if (old := direction(change, back=change.undone)[0]) in bank.domains and not domain_counts(bank)[old]:
                set_domains(bank, set(bank.domains) - {old})
