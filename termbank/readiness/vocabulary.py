"""The pieces that a user's own MT system can read and write."""

import json
import re
from dataclasses import dataclass
from functools import cached_property

from aligner.messages import say
from termbank.formats.files import InputFile

_WORD = re.compile(r"[^\W_]+")
_YAML_LINE = re.compile(r"""(["']?)(.*)\1: \d+""")


@dataclass
class Vocabulary:
    pieces: frozenset[str]

    @cached_property
    def _marks(self) -> tuple[str, str, str]:
        """What stands before a first piece, before a later one, and after one that is not the last."""
        if any(piece.startswith("▁") for piece in self.pieces):
            return "▁", "", ""
        if any(piece.startswith("##") and piece[2:].isalpha() for piece in self.pieces):
            return "", "##", ""
        return "", "", "@@"

    @cached_property
    def _cased(self) -> bool:
        return any(piece != piece.lower() for piece in self.pieces if piece[0] not in "<[")

    def unknown_words(self, text: str) -> list[str]:
        return [word for word in _WORD.findall(text) if not self._spells(word if self._cased else word.lower())]

    def _spells(self, word: str) -> bool:
        first, later, unfinished = self._marks
        word = first + word
        reached = [0]
        for end in range(1, len(word) + 1):
            tail = unfinished if end < len(word) else ""
            if any(f"{later if start else ''}{word[start:end]}{tail}" in self.pieces for start in reversed(reached)):
                reached.append(end)
        return reached[-1] == len(word)


def read_vocabulary(file: InputFile) -> Vocabulary:
    """One piece a line, with or without a count; Marian's YAML; or a JSON object of pieces."""
    text = file.text()
    if text.lstrip().startswith("{") and file.suffix == ".json":
        pieces = _json_pieces(file, text)
    else:
        lines = [line.strip() for line in text.split("\n") if line.strip()]
        pieces = [found[2] if (found := _YAML_LINE.fullmatch(line)) else line.split()[0] for line in lines]
    if not (known := frozenset(filter(None, pieces))):
        raise file.error(say("%(file)s holds no vocabulary."))
    if sum(piece.startswith("Ġ") for piece in known) > len(known) / 10:
        raise file.error(
            say("%(file)s is a byte-level vocabulary, which can spell any term, so there is nothing to check.")
        )
    return Vocabulary(known)


def _json_pieces(file: InputFile, text: str) -> list[str]:
    try:
        data = json.loads(text)
    except ValueError as error:
        raise file.error(say("%(file)s is not valid JSON.")) from error
    if isinstance(data.get("model"), dict):  # a whole tokenizer.json
        data = data["model"].get("vocab", {})
    return [str(item[0]) if isinstance(item, list) else str(item) for item in data]
