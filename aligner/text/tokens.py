"""Text to tokens. A run of characters between spaces is split the same way wherever it stands."""

import re
from functools import lru_cache
from typing import NamedTuple

import regex

from aligner.text.grammar import grammar
from aligner.text.normalize import clean

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTERS = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]][[\p{{L}}\p{{N}}\p{{M}}\xad\u200c\u200d]--[{_UNSPACED}]]*"
_TOKEN = regex.compile(
    rf"""(?P<unspaced>[{_UNSPACED}]+)
    | (?:https?://|www\.)[!-~]*[\w/]
    | [\w.+\-]{{1,64}}@\w[\w\-]*(?:\.\w[\w\-]*)+
    | &\#?\w{{2,8}}; | </?[a-zA-Z]\w*/?> | (?<!\w)[%$][a-zA-Z_]\w*     # entities, markup and placeholders
    | (?:\p{{L}}\.){{2,}}(?!\w)                                        # U.S.
    | (?<![\w.])\.[A-Z]{{2,}}\b                                        # .NET
    | {_LETTERS}(?:(?:[\-‐‑'’ʼ_·]|(?<=\d)[.,](?=\d)|(?<=\p{{Hebrew}})[״׳"](?=\p{{Hebrew}})
      |(?<=\p{{Lu}})&(?=\p{{Lu}}\b)){_LETTERS})*
      (?:(?:\+\+|(?<=\b[A-Za-z])\#)(?!\w))?                            # C++ and C#
    | [^\s\p{{C}}]""",
    regex.VERBOSE | regex.V1,
)
_CHUNK = re.compile(r"\S+")


class Token(NamedTuple):
    text: str  # differs from the characters it covers where a clitic changed them: للحجر holds ل and الحجر
    start: int
    end: int


def tokenize(text: str, language: str) -> list[Token]:
    """Words and punctuation. Hyphenated words stay whole; clitics and elided words come apart."""
    return [
        Token(token.text, chunk.start() + token.start, chunk.start() + token.end)
        for chunk in _CHUNK.finditer(text)
        for token in split_chunk(chunk[0], language)
    ]


def term_spellings(term: str, language: str) -> list[str]:
    """The term as given and, if that may split in another way, that way too."""
    other = term if term.isascii() else grammar(language).respelled(term)
    return [term] if other == term else [term, other]


@lru_cache(maxsize=250_000)
def split_chunk(chunk: str, language: str) -> tuple[Token, ...]:
    """The tokens of a run of characters with no space in it."""
    rules, tokens = grammar(language), []
    for found in _TOKEN.finditer(chunk):
        start = found.start()
        pieces = (rules.segment if found["unspaced"] else rules.split)(found[0])
        for text, length in pieces:
            tokens.append(Token(text if text.isascii() else clean(text), start, start + length))
            start += length
    return tuple(tokens)


def is_word(token: str) -> bool:
    return any(map(str.isalnum, token))
