"""A bank's name in addresses."""

import re
import unicodedata

from anyascii import anyascii
from django.urls.converters import StringConverter
from django.utils.text import slugify

# Hebrew, Arabic and the scripts between them keep their letters: with no vowels, they cannot be read in Latin ones.
_KEPT = "\u0590-\u08ff"


class SlugConverter(StringConverter):
    regex = f"[-a-zA-Z0-9_{_KEPT}]+"


def slug_of(name: str) -> str:
    letters = re.sub(f"[^{_KEPT}]+", lambda other: anyascii(other[0]), unicodedata.normalize("NFKC", name))
    return slugify(letters, allow_unicode=True)[:50].strip("-_")
