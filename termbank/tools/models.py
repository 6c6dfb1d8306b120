from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from termbank.banks.models import Bank
from termbank.formats.writers import PROFILES
from termbank.formats.writers.profile import Profile
from termbank.formats.writers.tbx import zipped
from termbank.wording.fields import MessagesField


def glossary_path(key: "Key", name: str) -> str:
    return f"addresses/{uuid4().hex}"


class Key(models.Model):
    """Reads one bank for one purpose, in its maker's name. Only a hash is kept; revoking deletes the row."""

    class Purpose(models.TextChoices):
        CHECKING = "checking", _("Writing tools")
        FILE = "file", _("Glossary addresses")
        PAGE = "page", _("Published glossaries")

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="keys")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="bank_keys")
    purpose = models.CharField(max_length=10, choices=Purpose)
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)  # its last characters, to tell keys apart
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True, blank=True)

    # The part of the bank that a file or a page holds.
    source_language = models.CharField(max_length=35, blank=True)
    target_language = models.CharField(max_length=35, blank=True)
    domain = models.TextField(blank=True)
    other_languages = models.BooleanField(default=False)  # a page shows them too
    format = models.CharField(max_length=20, blank=True)
    release = models.BooleanField(default=False)  # the newest release, in place of the bank as it is
    pictures = models.BooleanField(default=False)  # TBX comes in a ZIP with them

    # The file as it was last written, and the job that writes the next.
    file = models.FileField(upload_to=glossary_path, blank=True)
    written = MessagesField(default=dict, blank=True)
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    @property
    def profile(self) -> Profile:
        """Fixed by the key, unlike an export's: the first picture must not turn a file that a tool reads into a ZIP."""
        return zipped(PROFILES[self.format]) if self.pictures else PROFILES[self.format]

    @property
    def format_label(self) -> str:
        return PROFILES[self.format].label if self.format else ""
