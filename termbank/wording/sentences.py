"""Find the message in a sentence that 0.1.0 stored in English.

Some lie in the files of releases, which never change, so they are recognised as they are shown and not migrated.
"""

import re
from functools import cache, lru_cache
from typing import Any

from aligner.messages import PLACEHOLDER, Message, in_a_row, in_quotes, listed
from termbank.wording import catalogues

_LONGEST = 1000
_NUMBERS = {"count", "number", "linked", "used", "missed", "total", "idf", "line", "score"}
# Values that hold words of ours. Any other is someone's term or name, and stays as it is.
_PHRASES = {"file", "measure", "pos", "problem", "rule", "shift", "side", "source", "target"}
_LISTS = {"facts", "parts_of_speech", "spellings", "terms"}


@lru_cache(maxsize=4096)
def recognized(text: str, language: str) -> Message | None:
    """Several messages may follow each other, as in the note on a card."""
    if len(text) > _LONGEST:
        return None
    for gap in re.finditer(r"(?<=\.) ", text):
        if (first := _one(text[: gap.start()], language)) and (rest := recognized(text[gap.end() :], language)):
            return in_a_row([first, rest])
    return _one(text, language)


def _one(sentence: str, language: str) -> Message | None:
    words, patterns = _catalogue(language)
    if sentence in words:
        return words[sentence]
    for pattern, blank in patterns:
        if found := pattern.fullmatch(sentence):
            values = {name: _value(name, text, blank, language) for name, text in found.groupdict().items()}
            # A pattern of punctuation alone fits many a sentence that is not ours.
            if _letters(blank.code) or any(isinstance(one, Message | list) for one in values.values()):
                return blank % values
    return None


def _value(name: str, text: str, within: Message, language: str) -> Any:
    if name in _NUMBERS:
        return float(text.replace(",", "")) if "." in text else int(text.replace(",", ""))
    if f"“%({name})s”" in within.code:
        return text
    if name in _LISTS:
        items = re.split(r"(?:, | and (?:as )?)(?![^“]*”)", text)
        # Among the facts is a domain, which may be called "History".
        parts = [item if item[:1].isupper() else _phrase(item, language) for item in items]
        return listed(parts) if name in ("parts_of_speech", "spellings") else parts
    return _phrase(text, language) if name in _PHRASES else text


def _phrase(text: str, language: str) -> str:
    if quoted := re.fullmatch("“([^“”]*)”", text):
        return in_quotes(quoted[1])
    return _one(text, language) or _catalogue(language)[0].get(text.capitalize(), text)


def _letters(code: str) -> int:
    return sum(map(str.isalpha, PLACEHOLDER.sub("", code)))


@cache
def _catalogue(language: str) -> tuple[dict[str, Message], list[tuple[re.Pattern[str], Message]]]:
    """The messages without values, and a pattern for each of the others, the wordiest first."""
    words, patterns = {}, []
    for entry in sorted(catalogues.read(language), key=lambda entry: (-_letters(entry.msgid), not entry.msgctxt)):
        blank = Message(entry.msgid, entry.msgid_plural, entry.msgctxt or "")
        if "%(" not in entry.msgid + entry.msgid_plural:
            words[entry.msgid] = blank
        elif not entry.msgid_plural or "%(count)" in entry.msgid:
            patterns += [(_pattern(form), blank) for form in {entry.msgid, entry.msgid_plural} - {""}]
    return words, patterns


def _pattern(code: str) -> re.Pattern[str]:
    start, *rest = re.split(r"%\((\w+)\)s", code)
    names, pattern = rest[::2], re.escape(start)
    for place, (name, after) in enumerate(zip(names, rest[1::2], strict=True), 1):
        value = r"\d{1,9}(?:,\d{3})*(?:\.\d+)?" if name in _NUMBERS else ".+?"
        group = f"(?P={name})" if name in names[: place - 1] else f"(?P<{name}>{value})"
        # Atomic, so that the time taken grows only with the sentence's length.
        pattern += f"(?>{group}{re.escape(after)}{'$' * (place == len(names))})"
    return re.compile(pattern)
