"""Japanese, on Sudachi's dictionary."""

import unicodedata
from functools import cache, lru_cache
from typing import Any

from aligner.text.grammar.base import Grammar, Piece
from aligner.text.normalize import plain
from aligner.text.tags import Tag, Word

LONGEST_RUN = 4000  # Sudachi refuses a text of over 49,149 bytes
# Alone, a stem reads as a noun. One of these endings fits any verb's or adjective's stem.
_ENDINGS = ("ます", "ない", "た", "だ", "れる", "ば", "")


@cache
def _dictionary() -> Any:
    import sudachipy

    return sudachipy.Dictionary(dict="small")


def _morphemes(text: str) -> Any:
    return _dictionary().tokenizer(mode="A").tokenize(text)  # a tokenizer serves one thread


@lru_cache(maxsize=100_000)
def _has_one_affix(text: str) -> bool:
    kinds = [found.part_of_speech() for found in _morphemes(text[:LONGEST_RUN])]
    return len(kinds) == 2 and (kinds[0][0] == "接頭辞" or kinds[1][:2] == ("接尾辞", "名詞的"))


class Japanese(Grammar):
    pattern = "A?N{1,4}|[AV]"
    splits_affixes = True

    def segment(self, run: str) -> list[Piece]:
        parts = (run[start : start + LONGEST_RUN] for start in range(0, len(run), LONGEST_RUN))
        return [(word, len(word)) for part in parts for found in _morphemes(part) if (word := found.surface())]

    def lemma(self, word: str, tag: Tag) -> str:
        if tag not in (Tag.VERB, Tag.AUX, Tag.ADJ) or word.isascii() or not 0 < len(word) < 20:
            return word
        for ending in _ENDINGS:
            first = _morphemes(word + ending)[0]
            if first.surface() == word and first.part_of_speech()[0] in ("動詞", "形容詞"):
                return str(first.dictionary_form())
        return word

    def key(self, word: str) -> str:
        """Equal for the spellings of a word: `プリンタ` and `プリンター`, `受付` and `受け付け`."""
        word = unicodedata.normalize("NFKC", word)
        if word.isascii() or not 1 < len(word) < 20 or len(found := _morphemes(word)) != 1:
            return plain(word)
        is_plain = found[0].dictionary_form() == word and found[0].part_of_speech()[0] not in ("助詞", "助動詞")
        return plain(found[0].normalized_form() if is_plain else word)

    def readings(self, word: str) -> list[str]:
        return [self.key(word), self.key(self.lemma(word, Tag.VERB))]

    def is_affixed(self, left: str, right: str) -> bool:
        return _has_one_affix(left + right)

    def respelled(self, term: str) -> str:
        """A noun with `する` is a verb, which takes many other auxiliaries in its place."""
        return term.removesuffix("する") if len(term) > 3 else term

    def head(self, words: list[Word]) -> int:
        return len(words) - 1 if words[-1].tag == Tag.VERB else super().head(words)
