"""Russian, on pymorphy3's dictionary."""

import re
from functools import cache, lru_cache
from typing import Any

from aligner.text.grammar.base import Grammar, cased_like, is_symbol
from aligner.text.normalize import plain
from aligner.text.tags import Tag

Parse = Any  # pymorphy3 has no type hints

_CYRILLIC = re.compile(r"(?i)[а-яё]{2}$")
_ENDING = re.compile(r"(?<=...)(?:ого|его|ому|ему|[аяыи]ми|ов|ев|[аеиоуыьэюяй]{1,2}[мх]?)$")
_PARTS_OF_SPEECH = {
    Tag.NOUN: ("NOUN",),
    Tag.PROPN: ("NOUN",),
    Tag.ADJ: ("ADJF", "PRTF", "ADJS"),
    Tag.VERB: ("VERB", "INFN", "GRND", "PRTS", "PRTF"),
    Tag.ADV: ("ADVB",),
}


@cache
def _analyzer() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


@lru_cache(maxsize=100_000)
def parses(word: str) -> list[Parse]:
    """Likeliest first; none for acronyms and foreign words."""
    if not _CYRILLIC.search(word) or is_symbol(word.rpartition("-")[2]):
        return []
    return _analyzer().parse(word.replace("\u0301", ""))


def _parses_as(word: str, tag: Tag) -> list[Parse]:
    likely = [parse for parse in parses(word) if parse.score > 0.02 * parses(word)[0].score]
    return [parse for parse in likely if parse.tag.POS in _PARTS_OF_SPEECH.get(tag, ())] or parses(word)


class Russian(Grammar):
    def lemma(self, word: str, tag: Tag) -> str:
        if not (found := _parses_as(word, tag)):
            return word
        parse = found[0]
        if parse.tag.POS == "PRTF" and tag != Tag.VERB:
            return _spelled_like((parse.inflect({"nomn", "sing", "masc"}) or parse).word, word)
        return _spelled_like(parse.normal_form, word)

    def key(self, word: str) -> str:
        found = parses(word)
        if found and not found[0].is_known:
            # The lemma of an unlisted word is a guess that changes with the form; its stem does not.
            return _ENDING.sub("", plain(word))
        is_noun = found and found[0].tag.POS == "NOUN"
        return plain(self.lemma(word, Tag.NOUN if is_noun else Tag.ADJ))

    def readings(self, word: str) -> list[str]:
        others = [plain(parse.normal_form) for parse in parses(word) if parse.is_known and parse.score > 0.02]
        return [self.key(word), *others, plain(word)]


def _spelled_like(form: str, seen: str) -> str:
    """The dictionary always writes ё, which most texts do not."""
    return cased_like(form if "ё" in seen.lower() else form.replace("ё", "е"), seen)
