"""Fields that a bank defines for itself. Their values are in `extra`, under the field's name."""

from typing import TypedDict

from termbank.glossary.fields import gettext_noop

LEVELS = {"entry": gettext_noop("Entry"), "language": gettext_noop("Language"), "term": gettext_noop("Term")}


class OwnField(TypedDict):
    name: str
    level: str  # one of `LEVELS`
    choices: list[str]  # none for free text
