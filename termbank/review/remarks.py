"""Why a card is in the queue. A card stores a code, which is worded when it is shown."""

from collections.abc import Sequence
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

Remark = dict[str, Any]


class Code(models.TextChoices):
    IN_BANK = "in-bank", _("This term is in the bank, and the text suggests another translation.")
    REVIEWED = "reviewed", _("This term was reviewed before, and now has a new proposal.")
    FORBIDDEN = "forbidden", _("An entry of the bank forbids this term.")
    RELATIVE_IN_BANK = "relative-in-bank", _("The related term “%(term)s” is in the bank, as “%(targets)s”.")
    RELATIVE_UNTRANSLATED = "relative-untranslated", _("The related term “%(term)s” is marked “Do not translate”.")
    RELATIVE_ACCEPTED = "relative-accepted", _("The related term “%(term)s” was accepted as “%(targets)s”.")
    RELATIVE_NOT_A_TERM = "relative-not-a-term", _("The related term “%(term)s” was marked “Not a term”.")
    RELATIVE_WRONG = "relative-wrong", _("The proposals for the related term “%(term)s” were marked wrong.")
    RELATIVE_WAITING = "relative-waiting", _("The related term “%(term)s” has a card of its own.")


def remark(code: Code, term: str = "", targets: Sequence[str] = ()) -> Remark:
    return {"code": code.value, "term": term, "targets": list(targets)}


def worded(stored: Remark) -> str:
    if not stored:
        return ""
    targets = " · ".join(map(_isolated, stored["targets"]))
    return Code(stored["code"]).label % {"term": _isolated(stored["term"]), "targets": targets}


def _isolated(text: str) -> str:
    """So that an Arabic term does not reorder the sentence around it."""
    return f"\u2068{text}\u2069"
