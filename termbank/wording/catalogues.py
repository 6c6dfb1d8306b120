"""The translations. They are read straight from the PO files, so nothing is compiled and nothing can go stale."""

import re
import unicodedata
from functools import cache
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path

import polib
from django.conf import settings
from django.utils.translation import trans_real

from aligner.messages import PLACEHOLDER

FOLDER = Path(__file__).parent / "locale"
TAG = re.compile(r"<[^<>]+>")
_PIECE = re.compile(rf"<code>.*?</code>|{TAG.pattern}|{PLACEHOLDER.pattern}")


def read(language: str) -> polib.POFile:
    return polib.pofile(str(FOLDER / f"{language}.po"), wrapwidth=0)


@cache
def load(language: str) -> None:
    install(language, read(language))


def install(language: str, catalogue: polib.POFile) -> None:
    if language in settings.LANGUAGES_BIDI:
        for entry in catalogue:
            entry.msgstr = _right_to_left(entry.msgstr)
            entry.msgstr_plural = {form: _right_to_left(text) for form, text in entry.msgstr_plural.items()}
    trans_real.translation(language).merge(GNUTranslations(BytesIO(catalogue.to_binary())))


def _right_to_left(text: str) -> str:
    """Each value is isolated, so that a Latin term or a file's name cannot reorder the sentence around it."""
    if not text:
        return text
    directions = map(unicodedata.bidirectional, _PIECE.sub("", text))
    first = next((one for one in directions if one in ("L", "R", "AL")), "")
    mark = "\u200f" if (first == "L" and " " in text) or (not first and "%(" in text) else ""
    return mark + _PIECE.sub(lambda found: f"\u2068{found[0]}\u2069" if found[1] else found[0], text)
