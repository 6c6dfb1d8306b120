"""Texts for users. A message is a string that remembers its code and values, so that each reader can have it worded.

Its code is its English pattern, which is also its key in the catalogues. Compared, joined or written as JSON it is
English; `str()`, an f-string and a template word it for the current reader.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

import langcodes

PLACEHOLDER = re.compile(r"%\((\w+)\)[sd]|%%")
_LANGUAGE = "language code"  # the context of a message whose code is a language's
_CODE = "$message"


class Reader:
    """Reads English, as the command line and the workers do. The application sets one that follows each request."""

    def pattern(self, message: "Message") -> str:
        return message.plural if message.plural and message.values.get("count") != 1 else message.code

    def number(self, value: Any) -> str:
        return f"{value:,}"

    def language(self) -> str:
        return "en"


ENGLISH = reader = Reader()


class Message(str):
    """Values are texts, numbers, messages, or lists of them. The one named `count` picks the plural form."""

    code: str
    plural: str
    context: str
    values: Mapping[str, Any]
    follows_reader: bool  # it is in its maker's language even when joined, as the result of Django's gettext is

    def __new__(
        cls, code: str, plural: str = "", context: str = "", values: Any = None, follows_reader: bool = False
    ) -> "Message":
        parts = {"code": code, "plural": plural, "context": context, "values": values or {}}
        draft = super().__new__(cls)
        vars(draft).update(parts)
        message = super().__new__(cls, draft.worded(reader if follows_reader else ENGLISH))
        vars(message).update(parts, follows_reader=follows_reader)
        return message

    def __str__(self) -> str:
        return self.worded(reader)

    def __mod__(self, values: Any) -> "Message":
        if not isinstance(values, Mapping):  # a value with no name cannot be stored, and a test finds it
            return verbatim(str(self) % values)
        wanted = {name: values[name] for name in PLACEHOLDER.findall(self.code + self.plural) if name in values}
        return Message(self.code, self.plural, self.context, {**wanted, **self.values}, self.follows_reader)

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (self.code, self.plural, self.context, self.values)

    def worded(self, by: Reader) -> str:
        if self.context == _LANGUAGE:
            return _language_name(self.code, by.language())

        def filled(found: re.Match[str]) -> str:
            return _worded(self.values.get(found[1], found[0]), by) if found[1] else "%"

        pattern = by.pattern(self)
        return PLACEHOLDER.sub(filled, pattern) if self.values else pattern


def _worded(value: Any, by: Reader) -> str:
    if isinstance(value, Message):
        return value.worded(by)
    if isinstance(value, list):
        return by.pattern(COMMA).join(_worded(item, by) for item in value)
    return by.number(value) if isinstance(value, Real) else str(value)


def say(text: str, plural: str = "", /, *, context: str = "", **values: Any) -> Message:
    """Mark a text. With `%(count)s` in it, it has plural forms, even where English needs only one."""
    return Message(text, plural, context, values) if values else _fixed(text, plural, context)


_fixed = lru_cache(maxsize=4000)(Message)  # a run gives the same few reasons to thousands of proposals


COMMA = say(", ", context="between the items of a list")


def verbatim(text: Any) -> Message:
    """Values with no words of ours around them."""
    return Message("%(text)s", values={"text": text})


def in_a_row(sentences: Iterable[str]) -> Message:
    values = {f"s{place}": sentence for place, sentence in enumerate(filter(None, sentences))}
    return Message(" ".join(f"%({name})s" for name in values), values=values)


def listed(items: Iterable[str], joint: str = "and") -> Message:
    *some, last = list(items) or [""]
    if not some:
        return verbatim(last)
    return (say("%(some)s or %(last)s") if joint == "or" else say("%(some)s and %(last)s")) % {
        "some": some,
        "last": last,
    }


def in_quotes(text: str) -> Message:
    return say("“%(text)s”", text=text)


def language_name(code: str) -> Message:
    return Message(code, context=_LANGUAGE, follows_reader=True)


@lru_cache(maxsize=4096)
def _language_name(code: str, language: str) -> str:
    return langcodes.get(code).display_name(language) if langcodes.tag_is_valid(code) else code


def packed(value: Any) -> Any:
    """For JSON, with each message in it as its code and values."""
    if isinstance(value, Message):
        values = {name: _packed_value(one) for name, one in value.values.items()}
        parts = {"plural": value.plural, "context": value.context, "values": values}
        return {_CODE: value.code} | {name: part for name, part in parts.items() if part}
    if isinstance(value, dict):
        return {name: packed(one) for name, one in value.items()}
    return list(map(packed, value)) if isinstance(value, list | tuple) else value


def _packed_value(value: Any) -> Any:
    if isinstance(value, Real):  # NumPy's too
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, list):
        return list(map(_packed_value, value))
    return packed(value) if isinstance(value, Message) else str(value)


def unpacked(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(unpacked, value))
    if not isinstance(value, dict):
        return value
    inner = {name: unpacked(one) for name, one in value.items()}
    if not isinstance(inner.get(_CODE), str):
        return inner
    return Message(inner[_CODE], inner.get("plural", ""), inner.get("context", ""), inner.get("values"))
