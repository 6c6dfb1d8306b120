"""Rough parts of a word that its forms share. They go by the script and need no dictionary."""

import regex

_ARABIC_ARTICLE = regex.compile("^(?:[وب]?ال|لل)(?=..)")
_ARABIC_WEAK_LETTERS = str.maketrans("", "", "اويه")
_FIRST_IDEOGRAPH = "\u2e80"
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
# The start of a word, which its forms share. It is rough, and quick enough for a million pairs.
WORD_START = regex.compile(rf"([{_UNSPACED}\n])|(?:ال)?([^\W{_UNSPACED}]{{1,6}})[^\W{_UNSPACED}]*")


def word_pieces(word: str) -> list[str]:
    word = _ARABIC_ARTICLE.sub("", word)
    padded, sizes = f"<{word}>", (1, 2, 3) if word[0] >= _FIRST_IDEOGRAPH else (3, 4, 5)
    pieces = [padded, *(padded[start : start + size] for size in sizes for start in range(len(padded) - size + 1))]
    if "\u0600" <= word[0] <= "\u06ff":  # the words of one root share little but its consonants
        consonants = word.translate(_ARABIC_WEAK_LETTERS)
        pieces += [f"#{consonants[start : start + 3]}" for start in range(max(1, len(consonants) - 2))]
    return [piece for piece in dict.fromkeys(pieces) if piece not in "<>"]
