"""What is particular to each language: clitics, lemmas, the shape of terms and citation forms."""

from functools import cache

from aligner.text.grammar.arabic import Arabic
from aligner.text.grammar.base import Grammar
from aligner.text.grammar.english import English
from aligner.text.grammar.french import French
from aligner.text.grammar.german import German
from aligner.text.grammar.iberian import Iberian
from aligner.text.grammar.latvian import Latvian
from aligner.text.grammar.russian import Russian
from aligner.text.normalize import base_language

_GRAMMARS: dict[str, type[Grammar]] = {
    "ar": Arabic,
    "de": German,
    "en": English,
    "es": Iberian,
    "fr": French,
    "gl": Iberian,
    "lv": Latvian,
    "pt": Iberian,
    "ru": Russian,
}


@cache
def grammar(language: str) -> Grammar:
    base = base_language(language)
    return _GRAMMARS.get(base, Grammar)(base) if base == language else grammar(base)
