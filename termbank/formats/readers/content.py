"""What a table's cells say of it: what each column holds, and whether a row is unlike those below it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

from aligner.text.normalize import clean
from termbank.formats import identify
from termbank.formats.readers.fields import choice, flag, squeeze
from termbank.formats.readers.headers import SIDES, known_columns, mentioned
from termbank.glossary.languages import common_language, same_language, written_tag

_LETTER = re.compile(r"[^\W\d_]")
_NUMBER = re.compile(r"[\W_]*\d[\W\d_]*|[\d-]{8,10}[T ][\d:.+Z-]+")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+$")
_KEY = re.compile(r"[!-~]*\d[!-~]*|[A-Za-z]\w+(?:[._]\w+)+", re.ASCII)
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")
_ONE_SCRIPT = {"HIRAGANA": "CJK", "KATAKANA": "CJK", "KATAKANA-HIRAGANA": "CJK", "IDEOGRAPHIC": "CJK"}
WORDS_IN_A_TERM = 6  # on average; more make a definition or a sentence


def script_of(text: str) -> str:
    """Latin names turn up in text of every script, so any other script comes first."""
    if text.isascii():
        return "LATIN" if _LETTER.search(text) else ""
    names = Counter(unicodedata.name(letter, "").partition(" ")[0] for letter in _LETTER.findall(text[:100]))
    name = next((name for name, count in names.most_common() if name not in ("LATIN", "MODIFIER") and count > 1), "")
    name = name or next(iter(names), "")
    return _ONE_SCRIPT.get(name, name)


def _length(text: str) -> float:
    """In words."""
    return text.count(" ") + 1 + len(_UNSPACED.findall(text)) / 3


class Content:
    """A sample of one column."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = [clean(cell[:1000]) for cell in cells]
        self.values = list(filter(None, self.cells))
        self.distinct = set(self.values)

    def mostly(self, test: Callable[[str], object], share: float = 0.9) -> bool:
        return bool(self.values) and sum(map(bool, map(test, self.values))) >= share * len(self.values)

    @cached_property
    def are_numbers(self) -> bool:
        return self.mostly(_NUMBER.fullmatch)

    @cached_property
    def are_keys(self) -> bool:
        return self.mostly(_KEY.fullmatch, 0.6)

    @cached_property
    def are_addresses(self) -> bool:
        return self.mostly(_ADDRESS.match, 0.6)

    @cached_property
    def are_flags(self) -> bool:
        return len(self.distinct) < min(len(self.values), 4) and all(flag(text) is not None for text in self.distinct)

    @cached_property
    def are_codes(self) -> bool:
        """Of languages."""
        short = all(len(value) < 15 for value in self.distinct)
        return short and not self.are_flags and self.mostly(written_tag, 0.75) and self.distinct != {"adj"}

    @cached_property
    def are_languages(self) -> bool:
        return self.are_codes or (len(self.distinct) < 40 and self.mostly(common_language, 0.5))

    @cached_property
    def is_text(self) -> bool:
        """Question marks may be what is left of letters."""
        has_letters = self.mostly(lambda value: _LETTER.search(value) or "??" in value, 0.5)
        return has_letters and not (self.are_keys or self.are_addresses or self.are_flags or self.are_numbers)

    @property
    def is_repetitive(self) -> bool:
        return len(self.distinct) <= min(len(self.values) / 2, 12)

    @property
    def is_constant(self) -> bool:
        return len(self.distinct) == 1 and len(self.values) > 3

    @property
    def is_sparse(self) -> bool:
        return 2 * len(self.values) < len(self.cells)

    @cached_property
    def is_long(self) -> bool:
        return self.mostly(
            lambda value: _length(value) > WORDS_IN_A_TERM or (_length(value) > 3 and value[-1] in ".。"), 0.5
        )

    @cached_property
    def script(self) -> str:
        """That of nearly all its values, or ""."""
        counts = Counter(filter(None, map(script_of, self.values)))
        return next((name for name, count in counts.items() if count >= 0.9 * counts.total()), "")

    @cached_property
    def sample(self) -> str:
        return identify.sample(self.values)

    def holds(self, field: str) -> bool:
        """Whether its values are those of a field with choices."""
        return self.mostly(lambda value: choice(field, value))


def contents_of(rows: Sequence[Sequence[str]], width: int) -> list[Content]:
    return [Content([cells[at] if at < len(cells) else "" for cells in rows]) for at in range(width)]


def stands_apart(cells: Sequence[str], below: Sequence[Sequence[str]], expected: Sequence[str]) -> bool:
    """Whether a row is so unlike the rows below it that it is their header, whatever its language."""
    names = [clean(cell[:300]) for cell in cells]
    contents = contents_of([row for row in below if list(row) != list(cells)], len(names))
    pairs = [(name, content) for name, content in zip(names, contents, strict=True) if name and content.values]
    if len(pairs) < 2 or any(_belongs(name, content) for name, content in pairs):
        return False
    keys = [squeeze(name) for name, _ in pairs]
    if len({re.sub(r"[\s_]*\d+$|\s\w$", "", name) for name, _ in pairs}) == 1 and len(set(keys)) == len(keys):
        return True  # Column 1, Column 2
    texts = [(name, content) for name, content in pairs if content.is_text]
    # A name that stays as it is in translation, or a pair that someone typed the wrong way round.
    borrowed = len(texts) > 1 and _are_alike(texts[0][0], texts[1][0])
    turned = len(texts) == 2 and [script_of(name) for name, _ in texts] == [
        content.script for _, content in texts[::-1]
    ]
    turned = turned and texts[0][1].script != texts[1][1].script
    signs = sum(_contrast(name, content, by_script=not borrowed and not turned) for name, content in pairs)
    cased = [(name, content) for name, content in texts if name.lower() != name.upper() and not content.is_repetitive]
    capitals = all(_is_heading_case(name) for name, _ in cased)
    signs += capitals and any(content.mostly(_starts_low) for _, content in cased)  # German nouns all have one
    signs += _named(names, contents, expected)
    return signs >= 2 or (not borrowed and signs + _in_one_language(texts, expected) >= 2)


def _are_alike(first: str, second: str) -> bool:
    short, long = sorted((squeeze(first), squeeze(second)), key=len)
    return short in long or (len(short) > 4 and " " not in first + second and long.startswith(short[:-1]))


def _is_heading_case(text: str) -> bool:
    """An acronym has its capitals anywhere."""
    return text[0].isupper() and not (text.isupper() and len(text) < 5)


def _starts_low(text: str) -> bool:
    return text[0].islower()


def _belongs(name: str, content: Content) -> bool:
    if content.are_numbers or content.are_addresses or content.are_keys:
        return bool(re.search(r"\d|://", name))
    return (content.is_repetitive and name in content.distinct) or (_length(name) > 10 and content.is_long)


def _contrast(name: str, content: Content, by_script: bool) -> float:
    """2 is enough for a header."""
    if len(content.values) < 2:
        return 0
    if content.are_numbers or content.are_addresses or content.are_flags:
        return 2 * (flag(name) is None or content.are_numbers) * (len(name) > 1 or name in "#№")
    if content.are_keys or content.are_codes:
        return 2 * (not _KEY.fullmatch(name) or "_" in name) * (not content.are_codes or not written_tag(name))
    if by_script and content.script and script_of(name) not in ("", content.script):
        return 1 if name.isupper() and len(name) < 6 else 2  # an acronym may stand in any script
    if re.fullmatch(r"\w+_\w+", name) and not any("_" in value for value in content.values):
        return 1
    return 0.75 * (content.is_repetitive or (content.is_long and _length(name) < 4))


def _named(names: list[str], contents: list[Content], expected: Sequence[str]) -> float:
    """A word that headers use counts, unless it stands beside its own translation."""
    columns = known_columns(names, expected)
    meanings = [
        (one.field, one.language) if one else ("term", mentioned(name) or None)
        for name, one in zip(names, columns, strict=True)
    ]
    signs = 0.0
    for column, content, (field, language) in zip(columns, contents, meanings, strict=True):
        if meanings.count((field, language)) > 1:
            continue
        if language and language not in SIDES and content.is_text:
            fits = identify.script_share(content.sample, language) > 0.5
            is_expected = any(same_language(language, code) for code in expected)
            fits = fits and (is_expected or _is_in(content, language, expected))
            signs += fits * (1.25 if column else 0.75)
        else:
            signs += 1 if column else 0.5 * bool(language)
    return signs


def _is_in(content: Content, language: str, expected: Sequence[str]) -> bool:
    """A language with no list of words, such as Ewe, fits any text in its script, so an expected one comes first."""
    if not identify.has_words(language) and any(identify.familiarity(content.sample, code) > 0.5 for code in expected):
        return False
    return identify.familiarity(content.sample, language) > 0.5


def _in_one_language(texts: list[tuple[str, Content]], expected: Sequence[str]) -> float:
    """A header is in one language, so in one column it is in another language than the terms."""
    if len(texts) < 2 or len(expected) < 2 or len(texts[0][1].values) < 2 or texts[0][1].script != texts[1][1].script:
        return 0
    columns = [identify.best_language(content.sample, expected) for _, content in texts[:2]]
    if None in columns or columns[0] == columns[1]:
        return 0
    names = [name.lower() for name, _ in texts[:2]]
    cells = [identify.best_language(name, list(dict.fromkeys([*expected, "en"]))) for name in names]
    # A loanword is known to its column's language too, and a pair the wrong way round is in two languages.
    strays = any(
        cell and own and cell != own and identify.familiarity(name, own) < 0.5
        for name, cell, own in zip(names, cells, columns, strict=True)
    )
    if cells[0] and cells[0] == cells[1]:
        return 2 if strays and all(_is_heading_case(name) and " " not in name for name, _ in texts[:2]) else 1.25
    if strays and None in cells:
        return 1
    return 0.5 * any(own != cell for cell, own in zip(cells, columns, strict=True))


def is_pair(cells: Sequence[str], below: Sequence[Sequence[str]], expected: Sequence[str]) -> bool:
    """`term,término` is made of headings, but is written as a term is, each word in its own column's language."""
    if not all(column and (column.field, column.language) == ("term", "") for column in known_columns(cells, expected)):
        return False
    names = [clean(cell) for cell in cells]
    if not "".join(names).islower() or "_" in "".join(names):
        return False
    samples = [content.sample for content in contents_of(below, len(names))]
    columns = [identify.best_language(one, expected) if expected else identify.guess_language(one) for one in samples]
    held = list(dict.fromkeys(filter(None, columns)))
    return len(held) == len(names) and [identify.best_language(name, held) for name in names] == held
