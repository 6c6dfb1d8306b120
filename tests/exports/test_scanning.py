import random

import pytest

from aligner.text.matcher import Matcher
from aligner.text.scanning import KeyedText, find_all
from aligner.text.stream import token_stream
from termbank.usage.scanning import Scanner

WORDS = {
    "fr": ["eau", "l'eau", "Eaux", "de", "source", "sources,", "(eau)", "eau-de-vie", "vie", "bleu", ".", "\u200b", ""],
    "en": ["brake", "braking", "Brakes", "line", "lining", "brake-line", "WHO", "who", "co-", "-", "co-op", "op"],
    "ar": ["ماء", "والماء", "المياه", "الشرب", "للشرب،", "شرب", "كتاب", "كتابها", "في", "\tماء", "."],
}
TERMS = {
    "fr": ["eau", "eau de source", "eau de vie", "source", "Eau"],
    "en": ["brake line", "brake", "line brake", "WHO", "co-op", "co"],
    "ar": ["ماء الشرب", "ماء", "شرب"],
}


@pytest.mark.parametrize("by", ["lemma", "stem", "exact"])
@pytest.mark.parametrize("language", WORDS)
def test_a_scan_finds_what_the_matcher_finds(language, by, monkeypatch):
    monkeypatch.setattr("aligner.text.scanning.TOKENS_AT_ONCE", 100)
    terms, chance = TERMS[language], random.Random(0)
    matcher = Matcher(terms, language, by=by, case_sensitive=[term[0].isupper() for term in terms])
    texts = [" ".join(chance.choices(WORDS[language], k=chance.randrange(12))) for _ in range(1000)]
    expected = list(map(matcher.find, texts))
    assert find_all(matcher, texts) == expected == list(map(Scanner(matcher).find, texts))
    assert any(" " in text[start:end] for text, found in zip(texts, expected, strict=True) for _, start, end in found)

    stream = token_stream(texts, language)
    term, first, last = KeyedText.of(stream, matcher.language, matcher.by).cased_hits(matcher, stream.forms)
    assert sorted(
        zip(stream.text_number[first], term, stream.start[first], stream.end[last - 1], strict=True)
    ) == sorted((number, *match) for number, text in enumerate(texts) for match in matcher.find(text, overlapping=True))


@pytest.mark.parametrize(("terms", "texts"), [([], ["eau"]), (["eau"], []), (["eau"], [""]), (["eau"], ["vie"])])
def test_a_scan_may_find_nothing(terms, texts):
    assert find_all(Matcher(terms, "fr", case_sensitive=[True] * len(terms)), texts) == [[] for _ in texts]
