"""How each language joins a head and its modifier into a term."""

from aligner.text.grammar import grammar
from aligner.text.lemmas import COMPOUNDING
from aligner.text.normalize import base_language, unvowelled

_UNSPACED = {"zh", "ja", "th"}
_NOUN_FOLLOWS = {"ru", "uk", "be", "pl", "cs", "sk", "sl", "hr", "sr", "bg", "el", "lt"}  # its head; an adjective leads
NEGATING = {"sans", "sin", "senza", "sem", "ضد"}  # links that a translation cannot leave out
_OF = {"it": "di"}


def noun_follows_head(language: str) -> bool:
    return base_language(language) in _NOUN_FOLLOWS


def hides_adjectives(language: str) -> bool:
    """Whether many of its adjectives look like nouns."""
    return base_language(language) == "ar"


def ends_as_adjective(text: str, language: str) -> bool:
    return hides_adjectives(language) and " " not in text and unvowelled(text).endswith("ي")


def joined(head: str, modifier: str, is_adjective: bool, language: str) -> str:
    code, rules = base_language(language), grammar(language)
    if code in _UNSPACED:
        return modifier + head
    if code == "ar":
        return _arabic(unvowelled(head), unvowelled(modifier), is_adjective)
    if rules.links_nouns and not is_adjective:
        elides = code in ("fr", "ca") and modifier[0].lower() in "aeiouàâéèêîôœ"
        return f"{head} d'{modifier}" if elides else f"{head} {_OF.get(code, 'de')} {modifier}"
    if rules.head_first or (code in _NOUN_FOLLOWS and not is_adjective):
        return f"{head} {modifier}"
    if code in COMPOUNDING - {"lv"} and not is_adjective and " " not in head + modifier:
        return modifier + head.lower()
    return f"{modifier} {head}"


def _arabic(head: str, modifier: str, is_adjective: bool) -> str:
    """An adjective agrees with its noun. In a construct, the article goes on the last noun alone."""
    noun = head.split()[0]
    if is_adjective and " " not in modifier:
        stem = modifier.removeprefix("ال").removesuffix("ة")
        feminine = "ة" * (noun.endswith(("ة", "ات")) and not stem.endswith(("ى", "اء", "ات")))
        return f"{head} {'ال' * head.split()[-1].startswith('ال')}{stem}{feminine}"
    article = "ال" * (" " not in modifier and not modifier.startswith("ال"))
    return f"{head.removeprefix('ال') if noun == head else head} {article}{modifier}"
