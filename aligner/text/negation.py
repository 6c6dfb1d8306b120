"""Words that negate. What one language says with a prefix, another says with one of these."""

from aligner.text.grammar.lists import word_set
from aligner.text.normalize import plain

# Before the bar, those that negate a word and so can be part of a term. After it, those that may negate a sentence.
_NEGATIONS = {
    "ar": "بدون دون بلا غير عدم | لا لم لن ليس",
    "bg": "без | не",
    "cs": "bez | ne",
    "da": "uden | ikke",
    "de": "ohne | nicht kein keine",
    "el": "μη χωρίς | δεν",
    "en": "non without | not no n't never cannot",
    "es": "sin | no",
    "et": "mitte ilma | ei",
    "fa": "غیر بدون عدم |",
    "fi": "ilman | ei",
    "fr": "non sans | ne n' pas aucun aucune",
    "he": "בלתי ללא | לא אין",
    "hu": "| nem",
    "it": "non senza |",
    "ja": "非 未 不 無 | ない",
    "lt": "be | ne",
    "lv": "bez | ne",
    "nl": "zonder | niet geen",
    "pl": "bez | nie",
    "pt": "sem | não",
    "ro": "non fără | nu",
    "ru": "без | не",
    "sk": "bez | nie",
    "sl": "brez | ne",
    "sv": "icke utan | inte ej",
    "uk": "без | не",
    "zh": "非 未 无 無 不可 | 不 没有",
}


def negations(language: str) -> frozenset[str]:
    return word_set(plain(_NEGATIONS.get(language, "")).replace("|", ""))


def privatives(language: str) -> frozenset[str]:
    return word_set(_NEGATIONS.get(language, "").partition("|")[0])
