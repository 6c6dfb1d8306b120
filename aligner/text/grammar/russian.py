"""Russian, on pymorphy3's dictionary."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from aligner.text.grammar.base import Grammar, Uses, cased_like, is_symbol
from aligner.text.grammar.lists import phrases
from aligner.text.lexicon import zipf
from aligner.text.normalize import plain
from aligner.text.tags import Case, Number, Seen, Tag, Word

Parse = Any  # pymorphy3 has no type hints

_CYRILLIC = re.compile(r"(?i)[а-яё]{2}$")
_DECLINED_ACRONYM = re.compile("^([А-ЯЁ]{3,})(а|у|е|ом|ы|ов|ам|ами|ах)$")
_ENDING = re.compile(r"(?<=...)(?:ого|его|ому|ему|[аяыи]ми|ов|ев|[аеиоуыьэюяй]{1,2}[мх]?)$")
_CASES = dict(zip(Case, ("nomn", "gent", "datv", "accs", "loct", "ablt"), strict=True))
_NAMES = {"Name", "Surn", "Patr", "Geox", "Orgn"}
_GENDERS = {"masc": "masculine", "femn": "feminine", "neut": "neuter"}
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
    found = _analyzer().parse(word.replace("\u0301", ""))
    # Of two readings with one part of speech, the commoner word comes first: пустынях is from пустыня, not пустынь.
    order = list(dict.fromkeys(parse.tag.POS for parse in found))
    return sorted(found, key=lambda parse: (order.index(parse.tag.POS), -_likelihood(parse)))


def _likelihood(parse: Parse) -> float:
    return (parse.score + 0.05) * 3 ** zipf(plain(parse.normal_form), "ru")


def _parses_as(word: str, tag: Tag) -> list[Parse]:
    likely = [parse for parse in parses(word) if parse.score > 0.02 * parses(word)[0].score]
    return [parse for parse in likely if parse.tag.POS in _PARTS_OF_SPEECH.get(tag, ())] or parses(word)


class Russian(Grammar):
    """The letter g is a noun that may be in the genitive, or that does not decline."""

    pattern = "[AG]{0,3}[Ng]([AG]{0,2}g){0,3}|A?[Ng]PA?[Ng]g?|[AGVR]"
    links = phrases("в, на, с, от, для, по, к, из")
    participle = "(нн|[нм]|т|[шщ])(ый|ий|ая|ое|ее|ые|ие|[ое]го|[ое]му|[ыи]ми?|[ыи]х|[ое][йм]|ую)(ся)?$"
    vague = phrases(
        """другой, такой, данный, следующий, различный, разный, некоторый, многий, самый, весь, каждый, любой,
        иной, определенный, указанный, соответствующий, подобный, предыдущий, прочий, возможный, являться,
        большинство, др"""
    )
    plural_terms = phrases(
        """данные, деньги, легкие, осадки, выборы, отходы, переговоры, финансы, сточные воды, грунтовые воды,
        подземные воды, дыхательные пути, права человека, природные ресурсы, вооруженные силы, денежные
        средства, основные средства, соединенные штаты, олимпийские игры, полезные ископаемые, средства
        массовой информации"""
    )

    def lemma(self, word: str, tag: Tag) -> str:
        if not (found := _parses_as(word, tag)):
            return word
        parse = found[0]
        if not parse.is_known and word.endswith("о"):
            return word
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
        known = [parse for parse in parses(word) if parse.is_known and parse.score > 0.02]
        return [self.key(word), *(plain(p.normal_form) for p in known if p.tag.POS != "PRTF"), plain(word)]

    def is_common_word(self, word: str) -> bool:
        return any(parse.is_known and _NAMES.isdisjoint(parse.tag.grammemes) for parse in parses(word)[:1])

    def letter(self, word: Word) -> str:
        letter = super().letter(word)
        if letter != "N":
            return letter
        cases = {parse.tag.case for parse in _parses_as(word.text, Tag.NOUN)}
        return "g" if word.case == Case.GEN or cases <= {"gent", None} else "N"

    def cite(self, words: list[Word], head: int, plural: bool, seen: Seen) -> list[str]:
        if len(words) == 1 and words[0].tag == Tag.VERB and self.letter(words[0]) == "G":
            return [self.lemma(words[0].text, Tag.ADJ)]
        texts = super().cite(words, head, plural, seen) or [word.text for word in words]
        if [word.tag for word in words[head : head + 3]] == [Tag.NOUN, Tag.CCONJ, Tag.NOUN] and not head:
            texts[2] = self.inflect(words[2:3], 0, plural, seen)[0]
        return texts

    def inflect(self, words: list[Word], head: int, plural: bool, seen: Seen) -> list[str]:
        texts = [word.text for word in words]
        noun = _noun_parse(words[head])
        if not noun or _DECLINED_ACRONYM.match(texts[head]):
            texts[head] = _DECLINED_ACRONYM.sub(r"\1", texts[head])
            return self._agree(texts, range(head), {"nomn", "sing", ("masc", "femn", "neut")[words[head].gender]})
        singular, many = noun.inflect({"nomn", "sing"}), noun.inflect({"nomn", "plur"})
        if plural and singular and many and noun.tag.number == "sing":
            plural = self.counts(singular.word, (noun.inflect({"gent", "plur"}) or many).word, seen)
        cited = (many if plural else singular) or many or noun
        texts[head] = _spelled_like(cited.word, texts[head])
        gender = cited.tag.gender or "masc"
        agreement = {"nomn", "plur"} if cited.tag.number == "plur" else {"nomn", "sing", gender}
        trailing = all(
            word.tag == Tag.ADJ and (word.number, word.case) == (words[head].number, words[head].case)
            for word in words[head + 1 :]
        )
        return self._agree(texts, [n for n in range(len(words) if trailing else head) if n != head], agreement)

    def _agree(self, texts: list[str], places: Iterable[int], agreement: set[str]) -> list[str]:
        for n in places:
            adjective = next((p for p in parses(texts[n]) if p.tag.POS in ("ADJF", "PRTF")), None)
            if adjective and (form := adjective.inflect(agreement)):
                texts[n] = _spelled_like(form.word, texts[n])
        return texts

    def head(self, words: list[Word]) -> int:
        head = super().head(words)
        # In "IP адрес" the foreign word only qualifies.
        follower = words[head + 1] if head + 1 < len(words) else None
        if follower and words[head].text.isascii() and follower.tag == Tag.NOUN and follower.case != Case.GEN:
            return head + 1
        return head

    def is_plural(self, noun: Word) -> bool:
        parse = _noun_parse(noun)
        return bool(parse and parse.tag.number == "plur")

    def plural_dominates(self, noun: str) -> bool:
        # The nominative plural looks like a genitive singular, so the instrumentals are compared.
        parse = _noun_parse(Word(noun, number=Number.PLUR))
        one, many = (parse and parse.inflect({"ablt", number}) for number in ("sing", "plur"))
        return bool(one and many and self.zipf(plain(many.word)) > max(self.zipf(plain(one.word)), 3) + 1.2)

    def gender(self, words: list[Word], head: int, uses: Uses) -> str:
        noun = words[head]
        parse = _noun_parse(noun)
        return _GENDERS.get(str(parse.tag.gender), "") if parse else ""


def _noun_parse(noun: Word) -> Parse | None:
    """The dictionary's reading that best fits what the tagger saw."""

    def fit(parse: Parse) -> float:
        named = bool(_NAMES & parse.tag.grammemes)
        agreements = (
            parse.tag.POS == "NOUN",
            parse.tag.number == ("plur" if noun.number == Number.PLUR else "sing"),
            parse.tag.case == _CASES[noun.case],
            named == (noun.tag == Tag.PROPN and noun.text[0].isupper()),
            "Fixd" not in parse.tag,
        )
        return _likelihood(parse) * 5 ** sum(agreements)

    return max((p for p in parses(noun.text) if p.tag.POS in ("NOUN", "ADJF", "PRTF")), key=fit, default=None)


def _spelled_like(form: str, seen: str) -> str:
    """The dictionary always writes ё, which most texts do not."""
    return cased_like(form if "ё" in seen.lower() else form.replace("ё", "е"), seen)
