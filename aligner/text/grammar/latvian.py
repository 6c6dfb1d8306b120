"""Latvian."""

import re

from aligner.text.grammar.base import Grammar, is_symbol
from aligner.text.normalize import plain

_ENDING = re.compile(
    r"(?:(?<=...)(?:aj(?:iem|ām|ās|am|ai|os|ā)|ais|iem|[aāeēiī][ms]|ai|ei|[ou]s)|(?<=..)[aāeēiīouūsš])$"
)
_HARDENED = (
    *(("šņ", "sn"), ("žņ", "zn"), ("šļ", "sl"), ("žļ", "zl"), ("ļņ", "ln"), ("ļļ", "ll"), ("ņņ", "nn")),
    *(("pj", "p"), ("bj", "b"), ("mj", "m"), ("vj", "v"), ("ņ", "n"), ("ļ", "l"), ("č", "c"), ("dž", "dz")),
    *(("š", "t"), ("š", "s"), ("ž", "d"), ("ž", "z")),
)


class Latvian(Grammar):
    def key(self, word: str) -> str:
        if is_symbol(word):
            return plain(word)
        stem = _ENDING.sub("", plain(word))
        stem = next((stem.removesuffix(soft) + hard for soft, hard in _HARDENED if stem.endswith(soft)), stem)
        return re.sub("(?<=..)z$", "d", re.sub("(?<=..)s$", "t", stem))
