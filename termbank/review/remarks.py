"""Why a card is in the queue. A card stores a code, which is worded when it is shown."""

from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

Remark = dict[str, Any]


class Code(models.TextChoices):
    IN_BANK = "in-bank", _("This term is in the bank, and the text suggests another translation.")
    REVIEWED = "reviewed", _("This term was reviewed before, and now has a new proposal.")
    RELATIVE_NOT_A_TERM = "relative-not-a-term", _("The related term “%(term)s” was marked “Not a term”.")
    RELATIVE_WRONG = "relative-wrong", _("The proposals for the related term “%(term)s” were marked wrong.")
    RELATIVE_WAITING = "relative-waiting", _("The related term “%(term)s” has a card of its own.")


def remark(code: Code, term: str = "") -> Remark:
    return {"code": code.value, "term": term}


def worded(stored: Remark) -> str:
    # Isolates keep an Arabic term from reordering the sentence around it.
    return Code(stored["code"]).label % {"term": f"\u2068{stored['term']}\u2069"} if stored else ""
