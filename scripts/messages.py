"""Keep the interface's catalogues in step with the code.

messages.py                    add new messages to every catalogue, and drop those that are gone
messages.py todo fr [NUMBER]   list untranslated messages, page by page, as `id text`
messages.py fill fr < FILE     take lines of `id translation`, with plural forms parted by ` || `
messages.py show fr [PATTERN]  list translated messages, to revise them with `fill`
"""

import ast
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from gettext import c2py
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import polib
from django.utils.translation.template import templatize

from aligner.messages import PLACEHOLDER
from termbank.glossary.languages import direction
from termbank.wording import catalogues

ROOT = Path(__file__).resolve().parent.parent
FORMS = " || "
# What each function's leading arguments are.
MARKERS = dict.fromkeys(["_", "gettext", "gettext_lazy"], ("text",))
MARKERS |= dict.fromkeys(["say", "ngettext", "ngettext_lazy"], ("text", "plural"))
MARKERS |= dict.fromkeys(["pgettext", "pgettext_lazy", "npgettext"], ("context", "text", "plural"))
_STRING = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_CALL = re.compile(rf"\b(_|n?p?gettext)\(({_STRING}(?:, {_STRING})*)")


class Text(NamedTuple):
    text: str
    plural: str = ""
    context: str = ""

    @property
    def id(self) -> str:
        return sha256(repr(tuple(self)).encode()).hexdigest()[:8]

    @classmethod
    def of(cls, entry: polib.POEntry) -> "Text":
        return cls(entry.msgid, entry.msgid_plural, entry.msgctxt or "")


def sources() -> list[Path]:
    python = (path for package in ("termbank", "aligner") for path in sorted((ROOT / package).rglob("*.py")))
    return [
        *sorted((ROOT / "templates").rglob("*.html")),
        *(one for one in python if not {"migrations", "cli"} & set(one.relative_to(ROOT).parts)),
    ]


def _marked_in(path: Path) -> Iterator[Text]:
    source = path.read_text(encoding="utf-8")
    if path.suffix == ".html":
        for name, strings in _CALL.findall(templatize(source)):
            yield Text(**dict(zip(MARKERS[name], ast.literal_eval(f"[{strings}]"), strict=False)))
        return
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: call.lineno):
        if roles := MARKERS.get(getattr(call.func, "id", "")):
            given = [
                *zip(roles, call.args, strict=False),
                *((k.arg, k.value) for k in call.keywords if k.arg == "context"),
            ]
            parts = {role: node.value for role, node in given if isinstance(node, ast.Constant)}
            if "%(count)" in parts.get("text", ""):
                parts.setdefault("plural", parts["text"])
            if "text" in parts:
                yield Text(**parts)


@cache
def marked() -> dict[Text, str]:
    """Every message, with the first file that has it."""
    found: dict[Text, str] = {}
    for path in sources():
        for text in _marked_in(path):
            found.setdefault(text, path.relative_to(ROOT).as_posix())
    return found


def forms_of(entry: polib.POEntry) -> list[str]:
    return [text for _, text in sorted(entry.msgstr_plural.items())] if entry.msgid_plural else [entry.msgstr]


@cache
def _numbers_by_form(rule: str) -> Counter[int]:
    return Counter(map(c2py(rule.partition("plural=")[2].rstrip("; ")), range(200)))


def _placeholders(text: str) -> set[str]:
    return {found[0] for found in PLACEHOLDER.finditer(text) if found[1]}


def fault(text: Text, forms: list[str], catalogue: polib.POFile) -> str:
    """What is wrong with a translation, if anything."""
    numbers = _numbers_by_form(catalogue.metadata["Plural-Forms"])
    if len(forms) != (expected := len(numbers) if text.plural else 1):
        return f"needs {expected} forms"
    english = text.plural or text.text
    wanted = _placeholders(english)
    for place, form in enumerate(forms):
        if not form:
            return "is not translated"
        # A form for one number alone may say it in words.
        spare = bool(text.plural) and numbers[place] == 1
        if _placeholders(form) - wanted or len(wanted - _placeholders(form)) > spare:
            return f"needs the placeholders {' '.join(sorted(wanted)) or '(none)'} in form {place + 1}"
        if "%" in PLACEHOLDER.sub("", form) and "%" not in PLACEHOLDER.sub("", english):
            return "has a stray %"
        if sorted(catalogues.TAG.findall(form)) != sorted(catalogues.TAG.findall(english)):
            return "needs the same HTML tags"
        if "→" in form and direction(catalogue.metadata["Language"]) == "rtl":
            return "needs its arrow turned round"
        if set('"<>') & set(catalogues.TAG.sub("", form)) - set(catalogues.TAG.sub("", english)):
            return 'has ", < or >, which a page would take for markup'
    return ""


def updated(language: str) -> polib.POFile:
    """Sorted, and with no places or dates, so that it changes only when a message does."""
    catalogue = catalogues.read(language)
    known = {Text.of(entry): entry for entry in catalogue}
    blank = dict.fromkeys(range(len(_numbers_by_form(catalogue.metadata["Plural-Forms"]))), "")
    catalogue[:] = [
        known.get(one)
        or polib.POEntry(
            msgid=one.text,
            msgctxt=one.context or None,
            msgid_plural=one.plural,
            msgstr_plural=dict(blank) if one.plural else {},
        )
        for one in sorted(marked())
    ]
    return catalogue


def show(catalogue: polib.POFile, wanted: Iterable[Text]) -> None:
    entries, last = {Text.of(entry): entry for entry in catalogue}, ""
    for one in wanted:
        if marked()[one] != last:
            print("#", last := marked()[one])
        forms = forms_of(entries[one])
        print(one.id, f"[{one.context}] " * bool(one.context) + FORMS.join(filter(None, one[:2])))
        if any(forms):
            print(" " * len(one.id), FORMS.join(forms))


def fill(catalogue: polib.POFile, lines: Iterable[str]) -> None:
    entries = {Text.of(entry).id: entry for entry in catalogue}
    for line in lines:
        key, _, translation = line.rstrip("\n").partition(" ")
        if not key or key == "#":
            continue
        entry, forms = entries.get(key), translation.split(FORMS)
        if entry is None:
            print(key, "is not a message")
        elif problem := fault(Text.of(entry), forms, catalogue):
            print(key, problem)
        elif entry.msgid_plural:
            entry.msgstr_plural, entry.flags = dict(enumerate(forms)), []
        else:
            entry.msgstr, entry.flags = forms[0], []


def main(action: str = "update", language: str = "", detail: str = "") -> None:
    for code in [language] if language else sorted(path.stem for path in catalogues.FOLDER.glob("*.po")):
        catalogue = updated(code)
        if action == "fill":
            fill(catalogue, sys.stdin)
        catalogue.save()
        done = {Text.of(entry): " ".join(forms_of(entry)) for entry in catalogue.translated_entries()}
        left = [one for one in marked() if one not in done]
        if action == "todo":
            show(catalogue, left[: int(detail or len(left))])
        if action == "show":
            show(catalogue, [one for one in marked() if one in done and re.search(detail, f"{one.text} {done[one]}")])
        print(f"# {code}: {len(left)} of {len(catalogue)} messages are left to translate")


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "termbank.settings")
    main(*sys.argv[1:])
