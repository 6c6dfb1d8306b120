"""Text in XML. Writers build XML as strings, which is several times faster than building trees."""

import re

from aligner.messages import say
from termbank.formats.writers.profile import Glossary, Notice
from termbank.glossary.entries import Entry

_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\r", "&#13;")


def attribute(text: str) -> str:
    return escape(text).replace('"', "&quot;")


def legal(text: str) -> str:
    return _ILLEGAL.sub(" ", text)


def legal_entry(text: str, entry: Entry, glossary: Glossary) -> str:
    """Replace the characters that XML cannot hold in any form, and say so."""
    if not (found := _ILLEGAL.search(text)):
        return text
    note_change(
        entry,
        glossary,
        say("XML cannot hold the character %(code)s, so a space stands for it.", code=f"U+{ord(found[0]):04X}"),
    )
    return legal(text)


def note_change(entry: Entry, glossary: Glossary, reason: str) -> None:
    glossary.notices.append(Notice(entry.terms[0].text, entry.terms[-1].text, "limit", reason, "changed"))
