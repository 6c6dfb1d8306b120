"""Who is in a bank's team, and in which role."""

from django.db import transaction

from aligner.errors import UserError
from termbank.accounts.services import find_user
from termbank.banks.models import Bank, Membership, Role
from termbank.wording import gettext as _


@transaction.atomic
def set_role(membership: Membership, role: str) -> None:
    if role != Role.ADMIN:
        _keep_an_admin(membership)
    membership.role = role
    membership.save(update_fields=["role"])


@transaction.atomic
def remove_member(membership: Membership) -> None:
    _keep_an_admin(membership)
    membership.delete()


def _keep_an_admin(leaving: Membership) -> None:
    admins = Membership.objects.select_for_update().filter(bank=leaving.bank, role=Role.ADMIN)
    if [admin.pk for admin in admins] == [leaving.pk]:
        raise UserError(_("A bank needs an admin. Make someone else an admin first."))


def add_member(bank: Bank, *, username: str, role: str) -> Membership:
    user = find_user(username)
    if user is None:
        raise UserError(_("There is no account named “%(name)s”. Invite them instead.") % {"name": username})
    membership, created = Membership.objects.get_or_create(bank=bank, user=user, defaults={"role": role})
    if not created:
        raise UserError(_("%(name)s is already in this bank.") % {"name": user.username})
    return membership
