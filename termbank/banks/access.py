"""The one access check, for pages and the API alike."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Value
from django.http import Http404, HttpRequest

from termbank.banks.models import Bank, Role
from termbank.wording import gettext as _

Visitor = AbstractBaseUser | AnonymousUser


def signed_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def banks_for(user: Visitor) -> QuerySet[Bank]:
    """The banks that a person may see. The installation's admins are admins of all of them."""
    if not isinstance(user, User):
        return Bank.objects.none()
    if user.is_superuser:
        return Bank.objects.filter(closed=False).annotate(role_name=Value(Role.ADMIN.value))
    return Bank.objects.filter(closed=False, memberships__user=user).annotate(role_name=F("memberships__role"))


def readable_banks(user: User | None) -> QuerySet[Bank]:
    """The banks whose entries a person may read as a reference. `is_member` says whether they may also open one."""
    own = banks_for(user if user and user.is_active else AnonymousUser())
    return Bank.objects.annotate(is_member=Exists(own.filter(pk=OuterRef("pk")))).filter(
        Q(shared=True) | Q(is_member=True)
    )


def with_role(bank: Bank) -> Bank:
    """Set `role` on a bank that came from `banks_for`."""
    bank.role = Role(vars(bank)["role_name"])
    return bank


def get_bank(user: Visitor, slug: str, role: str = Role.VIEWER) -> Bank:
    """The bank with `role` set. An outsider gets the same 404 as for a bank that does not exist."""
    bank = banks_for(user).filter(slug=slug).first()
    if bank is None:
        raise Http404
    if not with_role(bank).role.covers(role):
        raise PermissionDenied(
            _("Only an admin of this bank can do that.")
            if role == Role.ADMIN
            else _("Viewers cannot do that. Ask an admin of this bank to make you a translator.")
        )
    return bank


def require_installation_admin(user: Visitor) -> None:
    if not (isinstance(user, User) and user.is_superuser):
        raise PermissionDenied(_("Only an admin of this installation can do that."))
