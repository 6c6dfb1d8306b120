"""Arabic: fitted lemmas, with its own clitics, article and agreement."""

import re

from aligner.text.grammar import arabic_clitics
from aligner.text.grammar.arabic_clitics import ARABIC, PARTICLES, PRONOUNS
from aligner.text.grammar.base import PLURAL_DOMINANCE, Grammar, Piece, Uses
from aligner.text.grammar.fitted import Fitted
from aligner.text.grammar.lists import phrases
from aligner.text.inflection.model import Kind, Reading
from aligner.text.inflection.phrases import SURE_LEMMA, part
from aligner.text.normalize import plain, unvowelled
from aligner.text.tags import NOMINAL, NOTHING_SEEN, Number, Seen, Tag, Word

ARTICLE = "ال"
BROKEN = 0.2  # the least chance of a broken plural that is believed
_ACCUSATIVE = re.compile("(?:\u064b\u0651?ا|ا\u064b)$")
_CASE_ENDING = re.compile("[\u064e-\u0650]\u0651?$")
_LOST_LETTER = re.compile("(\u064d\u0651?|(?<=^مت.ا.))$")  # the shape of متواز shows it even with no mark
_PLURAL_SHAPE = re.compile("م.ا..")  # مسارد and مكابح, which few lists of words know to be plurals
PLURAL_SHAPED = 0.02
_LONG_PLURAL = re.compile("..ا.ي[^ةن]")  # خفافيش
_AGREEMENT = re.compile("(?<=...)(ة|ات|ون|ين)$")
_VERBAL_NOUN = re.compile("(..|[اإ]..|ا.ت.|ان..|است..)اء|م.+ى")
_FEMININE = phrases(
    """يد, عين, أذن, قدم, ساق, أرض, نار, ريح, شمس, حرب, نفس, بئر, دار, سن, كتف, عدوى, حمى, شكوى, دعوى, أم, بنت, أخت,
    كأس, فخذ, كف, رحم, عصا, فتوى, حلوى, فوضى, ذكرى, موسيقى"""
)


class Arabic(Fitted):
    """The letters n and a are a noun and an adjective with the article, M is a name, and R is the negation غير."""

    pattern = "(N{1,3}(R?A){0,2}|N{0,3}n(R?a){0,3}|N{0,3}M{1,2}[Aa]{0,2}|N{2,3}a{1,2})(PN?[NnM][Aa]?)?|[AaV]"
    hides_plurals = True
    unfinished = "[NPA]N[NnM]"
    fixed_tags = {"و": Tag.CCONJ, "ف": Tag.CCONJ, "ب": Tag.ADP, "ل": Tag.ADP}
    links = phrases("ل, ب, في, من, عن, على, ضد")
    vague = phrases(
        """آخر, أخرى, نفس, بعض, كل, جميع, معظم, أي, عدة, عديد, كثير, مختلف, تالي, سابق, معين, مذكور, مثل, أكثر, أقل,
        أحد, إحدى, ذات, ذو, ذي, ذوي, نحو, حوالي, أيضا, خلال, أثناء, عبر, شأن, كافة, مزيد, ممكن, بسبب"""
    )
    plural_terms = phrases(
        """بيانات, معلومات, مياه, وفيات, اتصالات, رياضيات, إلكترونيات, نفايات, مواصلات, مشتريات, مبيعات, شؤون, طوارئ,
        جمارك, أرصاد, صادرات, واردات, انتخابات, حقوق إنسان, موارد بشرية, موارد طبيعية, ولايات متحدة, أمم متحدة,
        معدات, قوات مسلحة, علاقات عامة, ألعاب أولمبية"""
    )

    def __init__(self, language: str) -> None:
        super().__init__(language)
        self._remember("indefinite", "_has_article", "is_plural", "letter")

    def split(self, word: str) -> list[Piece]:
        return arabic_clitics.split(word)

    def respelled(self, term: str) -> str:
        """A word such as `محامٍ` gets its last letter back in most of its forms.

        After a word with a case ending of its own, that mark is only a genitive's.
        """
        first, *rest = map(arabic_clitics.unmistakable, term.split(" "))
        if not _CASE_ENDING.search(first):
            rest = [_LOST_LETTER.sub("ي", word) for word in rest]
        return " ".join([_LOST_LETTER.sub("ي", first), *rest])

    def is_entered_as_it_stays(self, head: str) -> bool:
        return self._has_article(unvowelled(head))

    def with_article(self, text: str) -> str | None:
        return ARTICLE + text if self.zipf(ARTICLE + text) > max(self.zipf(text) - 1.5, 0) else None

    def _readings(self, word: str) -> list[Reading]:
        bare = unvowelled(_ACCUSATIVE.sub("", word))
        readings = super()._readings(bare) if ARABIC.match(bare) and bare not in PARTICLES else []
        if len(fitting := [reading for reading in readings if not _is_misread(bare, reading)]) < len(readings):
            readings = _normalized(fitting)
        # In التهاب the first two letters belong to the word, which takes the article before them.
        if bare.startswith(ARTICLE) and self.zipf(ARTICLE + bare) > max(self.zipf(bare) - 1.2, self.zipf(bare[2:])):
            own = [reading for reading in readings if not reading.prefix] or [Reading(1, Kind.NOUN, bare, "")]
            return _normalized(own)
        return readings

    def _written(self, form: str, word: str, reading: Reading) -> str:
        return form if ARABIC.match(word) else word

    def _has_article(self, word: str) -> bool:
        return word.startswith(ARTICLE) and bool(self._best(word, Kind.NOUN + Kind.ADJECTIVE).prefix)

    def indefinite(self, word: str) -> str:
        bare = unvowelled(_ACCUSATIVE.sub("", word))
        return bare[2:] if self._has_article(bare) else bare

    def modifier_key(self, key: str) -> str:
        # An adjective turns feminine when its noun turns plural.
        return re.sub("(?<=...)ة$", "", key)

    def readings(self, word: str) -> list[str]:
        bare = plain(self.indefinite(word))
        return [*super().readings(word), bare, self.modifier_key(bare)]

    def opening_readings(self, word: str) -> list[str]:
        """An adjective is no form of the noun that it derives from: `قانوني` is no `قانون`."""
        bare = plain(self.indefinite(word))
        is_derived = unvowelled(word).endswith("ي") and self._chance(word, Kind.ADJECTIVE) > 0.6
        keys = [key for key in super().opening_readings(word) if not (is_derived and key == bare[:-1])]
        nouns = self._possible(word, Kind.NOUN, PLURAL_SHAPED) if _PLURAL_SHAPE.fullmatch(bare) else []
        return [*keys, bare, *(noun for noun in nouns if noun == bare[:2] + bare[3:])]

    def _takes_article(self, word: str) -> bool:
        return self.zipf(ARTICLE + word) > max(self.zipf(word) - 1.7, 0)

    def _is_name(self, word: str) -> bool:
        """A name never takes the article, or never goes without it."""
        bare = self.indefinite(word)
        return not self._takes_article(bare) or self.zipf(ARTICLE + bare) > self.zipf(bare) + 1.2

    def as_noun_phrase(self, words: list[Word]) -> list[Word]:
        # Without vowels a verbal noun is spelled like a verb, but only the noun takes the article.
        first = words[0]
        is_verbal_noun = first.tag == Tag.VERB and self._takes_article(unvowelled(first.text))
        is_common = first.tag == Tag.PROPN and ARABIC.match(first.text) and not self._is_name(first.text)
        is_common = is_common or (first.tag == Tag.ADJ and self._chance(first.text, Kind.NOUN) > 0.95)
        return [first._replace(tag=Tag.NOUN), *words[1:]] if is_verbal_noun or is_common else words

    def as_counterpart(self, word: Word, pos: str) -> Word:
        """With no capitals to go by, the other language says what is a name."""
        return word._replace(tag=Tag.PROPN) if pos == "proper-noun" and word.tag in NOMINAL else word

    def is_participle(self, word: str) -> bool:
        return False

    def letter(self, word: Word) -> str:
        bare = unvowelled(word.text)
        if bare == "غير":
            return "R"
        letter = super().letter(word).replace("R", "-")
        if letter in "NA" and self._has_article(bare):
            return letter.lower()
        # A word that never takes the article is a name, whatever its tag.
        is_name = self.zipf(ARTICLE + bare) < max(self.zipf(bare) - 2, 0.1)
        return "M" if letter == "N" and is_name else letter

    def cite(self, words: list[Word], head: int, plural: bool, seen: Seen) -> list[str] | None:
        bare = [word._replace(text=unvowelled(_ACCUSATIVE.sub("", word.text))) for word in words]
        return super().cite(bare, head, plural, seen)

    def inflect(self, words: list[Word], head: int, plural: bool, seen: Seen) -> list[str] | None:
        """The head and its adjectives go without the article, unless they are a name's."""
        texts = [word.text for word in words]
        if words[head].tag == Tag.PROPN:
            return texts
        noun, reading = self.indefinite(texts[head]), self._singular(words[head], seen)
        singular, adjectives = reading.lemma, self._adjectives(words, head)
        is_regular = reading.chance > SURE_LEMMA and noun.endswith("ات")
        is_sure = is_regular or (reading.chance > 0.5 and self.model.is_attested(singular, seen))
        is_plural = is_sure and self.is_plural(words[head])
        if noun != texts[head]:
            # In الحمض النووي للفيروس the article is that of the whole phrase.
            if not all(word.tag == Tag.ADJ or word.text == "غير" for word in words[head + 1 :]):
                noun, singular = ARTICLE + noun, ARTICLE + singular
            else:
                texts[head + 1 :] = map(self.indefinite, texts[head + 1 :])
        is_accusative = not is_plural and noun == singular + "ا"
        texts[head] = singular if is_accusative else noun
        if not is_plural or adjectives is None:
            return texts
        if plural and noun != singular + "ين":
            return texts
        texts[head] = singular + "ون" * plural
        for n in adjectives:
            if (stem := _AGREEMENT.sub("", texts[n])) != texts[n]:
                texts[n] = stem + ("ون" if plural else "ة" if _is_feminine(self.indefinite(singular)) else "")
        return texts

    def _singular(self, noun: Word, seen: Seen = NOTHING_SEEN) -> Reading:
        """A noun that its sentence or its translation shows to be plural is a broken plural, if it can be one."""
        best, bare = self._best(noun.text, Kind.NOUN, seen, noun), plain(self.indefinite(noun.text))
        if plain(best.lemma) != bare or not (noun.number == Number.PLUR or _LONG_PLURAL.fullmatch(bare)):
            return best
        # With the article, it is not mistaken for a verb or an adjective.
        readings = self._readings(self.with_article(self.indefinite(noun.text)) or noun.text)
        nouns = (reading for reading in readings if reading.kind == Kind.NOUN)
        others = [reading for reading in nouns if plain(reading.lemma) != bare and len(reading.lemma) > 2]
        return others[0]._replace(chance=0.6, prefix=best.prefix) if others and others[0].chance > BROKEN else best

    def _adjectives(self, words: list[Word], head: int) -> list[int] | None:
        """The head's adjectives; None if one might as well be another noun's, or is irregular."""
        places, rival = [], False
        for n, word in enumerate(words[head + 1 :], head + 1):
            if word.tag in NOMINAL:
                rival = rival or _is_feminine(self.indefinite(word.text)) or self.is_plural(word)
            elif word.tag == Tag.ADJ:
                if (rival and word.text.endswith("ة")) or word.text.endswith("ى"):
                    return None
                places.append(n)
        return places

    def is_plural(self, noun: Word) -> bool:
        bare, singular = plain(self.indefinite(noun.text)), self._singular(noun)
        if bare in self.plural_terms or plain(singular.lemma) == bare:
            return bare in self.plural_terms
        slots = part(self.model, self.lower(unvowelled(noun.text)), singular, noun)
        return bool(_LONG_PLURAL.fullmatch(bare)) or slots.chance(number="p") > 0.3

    def lives_in_plural(self, words: list[str], head: int) -> bool:
        return super().lives_in_plural([self.indefinite(word) for word in words], head)

    def plural_dominates(self, noun: str) -> bool:
        """With the article, since many a bare singular is spelled like a verb."""
        singular = self.lemma(noun, Tag.NOUN)
        return self.zipf(ARTICLE + noun) > max(self.zipf(ARTICLE + singular), 1.5) + PLURAL_DOMINANCE

    def gender(self, words: list[Word], head: int, uses: Uses) -> str:
        """That of the singular. A final alif or hamza may be a feminine ending or part of the root."""
        noun = words[head]
        if not ARABIC.match(noun.text) or noun.tag != Tag.NOUN:
            return ""
        if plain(bare := self.indefinite(noun.text)) in self.plural_terms:
            return ""
        genders = {
            "feminine" if _is_feminine(reading.lemma) else "" if reading.lemma[-1] in "اىءت" else "masculine"
            for reading in self._readings(noun.text)
            if reading.kind == Kind.NOUN and reading.chance > 0.08
        }
        if genders == {""} and not self.is_plural(noun):
            return "masculine" if _VERBAL_NOUN.fullmatch(bare) else Grammar.gender(self, words, head, uses)
        return genders.pop() if len(genders) == 1 else ""

    def join(self, left: str, right: str, touching: bool) -> str:
        if touching and left.endswith("ل") and right.startswith("ال"):
            return left + right[2 if right.startswith("الل") else 1 :]
        if touching and right in PRONOUNS:
            left = re.sub("ى$", "ي", re.sub("ة$", "ت", left))
        return super().join(left, right, touching)


def _is_misread(word: str, reading: Reading) -> bool:
    """The dictionary lists some words with the article, and a noun of three letters has a broken plural."""
    is_short = word.endswith("ات") and len(reading.lemma) == 3 == len(word) - len(reading.prefix) - 2
    is_short = is_short and reading.kind == Kind.NOUN and word.endswith(reading.lemma + "ات")
    return is_short or (reading.lemma.startswith(ARTICLE) and not word.startswith(ARTICLE, len(reading.prefix)))


def _normalized(readings: list[Reading]) -> list[Reading]:
    total = sum(reading.chance for reading in readings)
    return [Reading(chance / total, *rest) for chance, *rest in readings]


def _is_feminine(singular: str) -> bool:
    return singular.endswith("ة") or plain(singular) in _FEMININE
