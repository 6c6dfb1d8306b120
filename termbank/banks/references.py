"""Other banks that a bank consults.

Naming a reference grants nothing. Each use asks what the person in question may read at that moment, and nothing of a
reference is stored in the bank that names it. So lost access, withdrawn sharing and deletion need no tidying up.
"""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from aligner.errors import UserError
from termbank.banks.access import banks_for, readable_banks
from termbank.banks.locking import locked
from termbank.banks.models import Bank, Consultation
from termbank.wording import gettext as _

MAX_REFERENCES = 20


def references_for(bank: Bank, user: User | None) -> QuerySet[Bank]:
    """Those of a bank's references that this person may read, in the order in which they were named."""
    return readable_banks(user).filter(consulted_by__bank=bank).order_by("consulted_by__pk")


def consultations_for(bank: Bank, user: User) -> list[tuple[int, Bank | None]]:
    """The id of each, and its reference if the person may read that."""
    readable = {reference.pk: reference for reference in references_for(bank, user)}
    return [(pk, readable.get(one)) for pk, one in bank.consultations.order_by("pk").values_list("pk", "reference")]


def shared_references(user: User) -> QuerySet[Bank]:
    """The references of a person's banks that they may read, and are no member of."""
    own = banks_for(user).values("pk")
    return readable_banks(user).filter(consulted_by__bank__in=own).exclude(pk__in=own).distinct()


def name_reference(bank: Bank, slug: str, *, user: User) -> Consultation:
    """A bank that the person may not read is refused like one that does not exist."""
    with locked(bank):
        reference = readable_banks(user).exclude(pk=bank.pk).filter(slug=slug).first()
        if reference is None:
            raise UserError(_("Choose another bank that you may read."))
        if bank.consultations.exclude(reference=reference).count() >= MAX_REFERENCES:
            raise UserError(_("A bank can have at most %(count)s references.") % {"count": MAX_REFERENCES})
        return bank.consultations.get_or_create(reference=reference)[0]


def share(bank: Bank, shared: bool) -> None:
    Bank.objects.filter(pk=bank.pk).update(shared=shared)
    bank.shared = shared
