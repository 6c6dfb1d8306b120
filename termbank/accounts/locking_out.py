"""A reset or a block ends, for good, every way in that the account had."""

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from termbank.accounts.models import Link


def end_access(user: User) -> None:
    """Its logins, its API tokens and keys, the links that it made, and a single sign-on that a login has added."""
    Session.objects.filter(expire_date__lte=timezone.now()).delete()
    own = [row.pk for row in Session.objects.iterator() if row.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=own).delete()
    user.api_tokens.all().delete()
    user.identities.filter(connected=True).delete()
    user.bank_keys.all().delete()
    Link.objects.filter(created_by=user).delete()


@transaction.atomic
def block(user: User) -> None:
    if User.objects.filter(pk=user.pk, is_active=True).update(is_active=False):
        end_access(user)
        Link.objects.filter(kind=Link.Kind.RESET, user=user).delete()


@transaction.atomic
def unblock(user: User) -> None:
    if User.objects.filter(pk=user.pk, is_active=False).update(is_active=True):
        end_access(user)  # a request that was under way at the block may have left a login or a token
