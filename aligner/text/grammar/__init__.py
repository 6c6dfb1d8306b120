"""What is particular to each language: clitics, lemmas, the shape of terms and citation forms."""

from functools import cache

from aligner.text.grammar.arabic import Arabic
from aligner.text.grammar.base import Grammar
from aligner.text.grammar.english import English
from aligner.text.grammar.fitted import Fitted
from aligner.text.grammar.french import French
from aligner.text.grammar.german import German
from aligner.text.grammar.japanese import Japanese
from aligner.text.grammar.latvian import Latvian
from aligner.text.grammar.russian import Russian
from aligner.text.inflection.model import inflections
from aligner.text.normalize import base_language

_GRAMMARS: dict[str, type[Grammar]] = {
    "ar": Arabic,
    "de": German,
    "en": English,
    "fr": French,
    "ja": Japanese,
    "lv": Latvian,
    "ru": Russian,
}


@cache
def grammar(language: str) -> Grammar:
    base = base_language(language)
    if base != language:
        return grammar(base)
    if base in _GRAMMARS:
        return _GRAMMARS[base](base)
    return Fitted(base) if inflections(base) else Grammar(base)
