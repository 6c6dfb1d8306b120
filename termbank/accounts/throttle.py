"""Slows down password guessing. The count is in the database, so all web processes share it."""

from datetime import timedelta

from django.db.models import Count, Q
from django.utils import timezone
from django.utils.crypto import salted_hmac

from termbank.accounts.models import SignInAttempt

WINDOW_MINUTES = 15
# The wider limits are higher, so that one person's mistakes do not lock out an office or a name.
PER_NAME_AND_ADDRESS, PER_NAME, PER_ADDRESS = 5, 25, 100


def _hashed(name: str) -> str:
    return salted_hmac("sign-in", name.casefold(), algorithm="sha256").hexdigest()


def allow_attempt(name: str, address: str) -> bool:
    """Counts the attempt before the password is checked, so that guesses sent all at once count too."""
    SignInAttempt.objects.filter(created_at__lt=timezone.now() - timedelta(minutes=WINDOW_MINUTES)).delete()
    attempt = SignInAttempt.objects.create(name=_hashed(name), address=address)
    by_name, by_address = Q(name=attempt.name), Q(address=address)
    counts = SignInAttempt.objects.aggregate(
        both=Count("pk", filter=by_name & by_address),
        names=Count("pk", filter=by_name),
        addresses=Count("pk", filter=by_address),
    )
    if counts["both"] > PER_NAME_AND_ADDRESS or counts["names"] > PER_NAME or counts["addresses"] > PER_ADDRESS:
        attempt.delete()
        return False
    return True


def forget_attempts(name: str) -> None:
    SignInAttempt.objects.filter(name=_hashed(name)).delete()
