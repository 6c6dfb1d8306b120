"""One-time links, failed sign-ins, sent forms and single sign-on. People themselves are Django's users."""

import hashlib

from django.conf import settings
from django.db import models
from django.utils import timezone

from termbank.banks.models import Bank, Role


def digest(secret: str) -> str:
    """How a random secret is stored, so that a copy of the database opens nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()


class LinkQuerySet(models.QuerySet["Link"]):
    def open(self) -> "LinkQuerySet":
        return self.filter(expires_at__gt=timezone.now())


class Link(models.Model):
    """Deleted when it is used."""

    class Kind(models.TextChoices):
        FIRST_START = "first-start"
        INVITATION = "invitation"
        RESET = "reset"

    kind = models.CharField(max_length=12, choices=Kind.choices)
    digest = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    # An invitation
    bank = models.ForeignKey(Bank, models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role.choices, blank=True)
    label = models.CharField(max_length=100, blank=True)

    # A password reset
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")

    objects = LinkQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.kind} {self.label}"


class SignInAttempt(models.Model):
    """An attempt that has not succeeded."""

    name = models.CharField(max_length=64)  # a keyed hash: people type passwords into the name field
    address = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"{self.address} {self.created_at}"


class SentForm(models.Model):
    """A form that has acted, or is at work. `repeats` looks after these."""

    digest = models.CharField(max_length=64, unique=True)
    page = models.CharField(max_length=64, db_index=True)
    answer = models.TextField(blank=True)  # sealed; empty until there is one
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.digest


class Identity(models.Model):
    """Who an account is at the single sign-on provider. Names and addresses there prove nothing here."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="identities")
    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)
    connected = models.BooleanField(default=False)  # to an account that was there before

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_an_identity")]

    def __str__(self) -> str:
        return self.subject
