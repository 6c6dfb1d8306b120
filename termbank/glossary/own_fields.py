"""Fields that a bank defines for itself. Their values are in `extra`, under the field's name."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypedDict

from aligner.messages import say
from termbank.glossary.entries import Entry, domains_of

LEVELS = {"entry": say("Entry"), "language": say("Language"), "term": say("Term")}


class OwnField(TypedDict):
    name: str
    level: str  # one of `LEVELS`
    choices: list[str]  # none for free text


def at_level(fields: Sequence[OwnField], level: str) -> dict[str, list[str]]:
    """The choices of each field, by its name."""
    return {field["name"]: field["choices"] for field in fields if field["level"] == level}


def extras(entry: Entry, level: str) -> Iterator[dict[str, str]]:
    """Wherever the entry keeps values of this level, drafted ones included."""
    if level == "entry":
        yield entry.extra
    elif level == "language":
        yield from (section.extra for section in entry.sections.values())
    else:
        for term in entry.terms:
            yield term.extra
            if "extra" in term.proposed:
                term.proposed["extra"] = dict(term.proposed["extra"])  # the entry's snapshots share the old one
                yield term.proposed["extra"]


def rename_field(extra: dict[str, str], old: str, new: str, values: Mapping[str, str], *, replace: bool) -> None:
    """A value that is already under the new name stays beside this one, unless this is to `replace` it."""
    if old in extra:
        value = extra.pop(old)
        value, held = values.get(value, value), extra.get(new)
        extra[new] = value if replace or not held or held == value else f"{held}; {value}"


def rename_domain(text: str, old: str, new: str) -> str:
    names = domains_of(text)
    return "; ".join(dict.fromkeys(new if name == old else name for name in names)) if old in names else text
