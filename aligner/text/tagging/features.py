"""What a word form shows of its part of speech, out of context."""

import re
from functools import cache, lru_cache

from rapidfuzz.distance import Prefix

from aligner.text.grammar.russian import parses
from aligner.text.lexicon import dictionary, zipf
from aligner.text.normalize import unvowelled

# How common a word's would-be relatives are tells its class: only an English verb has a common form in -ed.
# Each language has a pattern for the ending to take off, and the relatives to build on what is left.
_RELATIVES = {
    "en": ("e$", "_s _es _ed _ing _ly _ely _er _ness _ity _'s un_"),
    "fr": ("e?s?$", "_ _s _e _es _er _ement _ment _é _ant _ait _ent _ons _ité"),
    "de": ("e[mnrs]?$", "_ _e _en _em _er _es _s _t _te _ung ge_t"),
    "ar": ("^ال|ة$", "_ ال_ ال_ة _ة _ات ال_ات ي_ ت_ _ت _ها _ه _ا ال_ي ال_ين _وا بال_"),
    "lv": (
        "(ajiem|ajām|ajās|ais|ajā|iem|[aāeēiīou][mis]?|s)$",
        "_s _a _e _is _ais _ā _o _am _ai _iem _ām _ēm _t _āk _u",
    ),
}


def shape_features(word: str, language: str) -> list[str]:
    """Those that mean the same in every language."""
    shape = _shortened("".join(map(_letter_class, word[:20])))
    band = round(zipf(unvowelled(word).rstrip("'’"), language) * 1.5)
    return [f"shape:{shape}", f"length:{min(len(word), 10)}", f"band:{band}", f"band:{band}:{shape[:1]}"]


def form_features(word: str, language: str) -> list[str]:
    lower = unvowelled(word.lower()).replace("’", "'")
    capital = word[:1].isupper()
    features = [*shape_features(word, language), f"word:{lower}"]
    features += [f"end:{lower[-n:]}" for n in range(1, 6) if len(lower) > n]
    features += [f"start:{lower[:n]}" for n in range(1, 4) if len(lower) > n + 1]
    last = lower.rpartition("-")[2] or lower
    if language == "ru":
        return features + _russian_features(word)
    known = dictionary(language)
    lemma = known.get(last) or (known.get(last.removeprefix("ال")) if language == "ar" else None)
    name = known.get(last.capitalize(), "")
    features.append(f"listed:{capital}:{bool(lemma)}:{name[:1].isupper()}")
    for kind, found in (("lemma", lemma), ("name", name.lower() if capital else "")):
        if found:
            shared = Prefix.similarity(last, found)
            features += [f"{kind}:{last[shared:][-4:]}>{found[shared:][-4:]}", f"{kind}-end:{found[-2:]}"]
            features += [f"{kind}-end:{found[-3:]}", f"{kind}-is:{found}"]
    if language == "ar":
        features.append("pattern:" + re.sub("[^اأإآتمويىةنسء]", "_", last.removeprefix("ال")))
    if language in _RELATIVES and last.isalpha():
        ending, relatives = _RELATIVES[language]
        stem, own = re.sub(ending, "", last), zipf(last, language)
        for relative in relatives.split():
            if common := zipf(relative.replace("_", stem), language):
                features.append(f"{relative}:{max(-4, min(2, round((common - own) * 1.5)))}")
    return features


def _russian_features(word: str) -> list[str]:
    found = parses(word)
    if not found:
        return []
    features = {f"best:{grammeme}" for grammeme in found[0].tag.grammemes}
    features |= {f"maybe:{grammeme}" for parse in found if parse.score > 0.05 for grammeme in parse.tag.grammemes}
    features |= {f"listed:{word[0].isupper()}:{found[0].is_known}", f"lemma-is:{found[0].normal_form}"}
    return sorted(features)


@lru_cache(maxsize=10_000)
def _shortened(shape: str) -> str:
    return re.sub(r"(.)\1+", r"\1\1", shape)[:5]


@cache
def _letter_class(letter: str) -> str:
    if letter.isalpha():
        return "A" if letter.isupper() else "a" if letter.islower() else "x"
    return "9" if letter.isdigit() else letter if letter in "-.," else "!"
