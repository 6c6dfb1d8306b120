"""A change, as the lines that a history shows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.utils.formats import number_format

from termbank.formats.images import FOLDER
from termbank.glossary.approval import REMOVED
from termbank.glossary.cells import HOME, Derived, Owner, Values, bare, field_of, parts_of
from termbank.glossary.entries import RELATIONS, Approval, Derivation, Status
from termbank.glossary.fields import Kind
from termbank.glossary.snapshots import Snapshot, entry_of
from termbank.wording import gettext as _

_DRAFTED = "proposed:"
# What a term comes with unless someone says otherwise.
_USUAL = {"approval": Approval.APPROVED, "status": Status.PREFERRED, "origin": "review"}


@dataclass
class Line:
    label: str
    old: str
    new: str


@dataclass
class Difference:
    """What happened to one term, to what the entry says in one language, or to the entry's own fields."""

    language: str = ""
    text: str = ""
    added: bool = False
    removed: bool = False
    lines: list[Line] = field(default_factory=list)


def differences(before: Snapshot | None, after: Snapshot | None, linked: Mapping[str, str] = {}) -> list[Difference]:
    old, new = (parts_of([entry_of(snapshot)]) for snapshot in (before, after))
    found = []
    for owner in sorted(old | new, key=lambda owner: (not isinstance(owner, int), owner in new)):
        was, now = old.get(owner, {}), new.get(owner, {})
        if isinstance(owner, int):
            difference = Difference((now or was)["language"], (now or was)["text"], not was, not now)
        else:
            difference = Difference(owner[1] if isinstance(owner, tuple) else "")
        if difference.added or difference.removed:
            was, now = _worth_telling(was), _worth_telling(now)
        difference.lines = [
            Line(label(owner, name), *(shown(owner, name, side.get(name), linked) for side in (was, now)))
            for name in was | now
            if was.get(name) != now.get(name)
        ]
        if difference.lines or difference.added or difference.removed:
            found.append(difference)
    return found


def _worth_telling(values: Values) -> Values:
    """Of a term that came or went: what someone stated about it, and what was guessed."""
    return {
        name: value
        for name, value in values.items()
        if name not in (HOME, "language", "text", "approved_by", "approved_on")
        and value != _USUAL.get(name)
        and getattr(value, "derivation", "") != Derivation.CORPUS
    }


def label(owner: Owner, name: str) -> str:
    if name.startswith(_DRAFTED):
        drafted = name.removeprefix(_DRAFTED)
        return _("Draft: %(field)s") % {"field": _("Remove") if drafted == REMOVED else label(owner, drafted)}
    return name.removeprefix("extra:") if name.startswith("extra:") else _(field_of(owner, name).label)


def shown(owner: Owner, name: str, value: Any, linked: Mapping[str, str] = {}) -> str:
    if name.startswith(_DRAFTED):
        name = name.removeprefix(_DRAFTED)
        if value is None or name == REMOVED:
            return _("yes") if value else ""
        if isinstance(value, dict):
            return "; ".join(f"{key}: {text}" for key, text in value.items())
    field, text = field_of(owner, name), bare(value)
    if field.kind is Kind.FLAG:
        return _("yes") if text else _("no")
    if text is None:
        return ""
    group, _colon, key = name.partition(":")
    if group == "links":
        return f"{_(RELATIONS.get(text, text))}: {linked.get(key, key)}"
    if group == "pictures":  # the address of a file that the bank keeps tells a reader nothing
        return (text or _("with no caption")) if key.startswith(FOLDER) else f"{text} {key}".strip()
    text = (
        number_format(round(text, 2), 2)
        if isinstance(text, float)
        else _(field.choices[text])
        if text in field.choices
        else str(text)
    )
    if isinstance(value, Derived) and value.derivation == Derivation.GUESS:
        return _("%(value)s (a guess)") % {"value": text}
    return text
