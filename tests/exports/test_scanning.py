import random

import pytest

from aligner.text.matcher import Matcher
from termbank.usage.scanning import Scanner

WORDS = {
    "fr": ["eau", "l'eau", "Eaux", "de", "source", "sources,", "(eau)", "eau-de-vie", "vie", "bleu", ".", "\u200b", ""],
    "ar": ["ماء", "والماء", "المياه", "الشرب", "للشرب،", "شرب", "كتاب", "كتابها", "في", "\tماء", "."],
}
TERMS = {"fr": ["eau", "eau de source", "eau de vie", "source", "Eau"], "ar": ["ماء الشرب", "ماء", "شرب"]}


@pytest.mark.parametrize("overlapping", [False, True])
@pytest.mark.parametrize("by", ["lemma", "stem"])
@pytest.mark.parametrize("language", WORDS)
def test_a_scan_finds_what_the_matcher_finds(language, by, overlapping):
    chance, matcher = random.Random(0), Matcher(TERMS[language], language, by=by)
    texts = [" ".join(chance.choices(WORDS[language], k=8)) for _ in range(500)]
    expected = [matcher.find(text, overlapping) for text in texts]
    scanner = Scanner(matcher, overlapping)
    assert list(map(scanner.find, texts)) == expected
    assert list(map(scanner.terms, texts)) == [[match.term for match in found] for found in expected]
    assert any(" " in text[start:end] for text, found in zip(texts, expected, strict=True) for _, start, end in found)
