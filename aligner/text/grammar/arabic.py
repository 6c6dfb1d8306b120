"""Arabic."""

import re
from collections.abc import Container, Iterator

from aligner.text.grammar.base import Grammar, Piece
from aligner.text.grammar.lists import phrases, word_set
from aligner.text.normalize import clean, plain, unvowelled
from aligner.text.tags import NOMINAL, Gender, Number, Tag, Word

_ARABIC = re.compile("[\u0621-\u064a]")
_ACCUSATIVE = re.compile("(?:\u064b\u0651?ا|ا\u064b)$")
_PROCLITICS = re.compile("([وف]?)([بلك]?)")
_PRONOUNS = ("هما", "كما", "ها", "هم", "هن", "كم", "نا", "ه", "ك")
_PARTICLES = word_set(
    """في من عن على إلى الى مع أن إن ان لا ما لم لن قد هو هي هم هذا هذه ذلك تلك كل بعد قبل بين عند لكن إذا كان كانت
    التي الذي الذين هناك حتى غير أي لدى منذ ليس لأن كأن حول ضد دون خلال كما لقد كذلك بما لو أنفس"""
)
# Broken plurals and duals, each with the singulars that it can have.
_PLURAL_SHAPES = {
    "أ([^ا][^ا])ا([^ءةي])": r"\1\2",
    "([^ا][^ا])ا(.)ي([^ةا])": r"\1\2ي\3 \1\2و\3 \1\2ا\3 \1\2و\3ة",
    "أ([^ا][^ا])([^اي])ة": r"\1ا\2",
    "(..+)ت(?:ين|ان)": r"\1ة",
}
_DOUBTFUL_SHAPES = {
    "([^ا][^ا])و([^ة])": r"\1\2",
    "(..)ائ(.)": r"\1ي\2ة \1ا\2ة",
    "(.)وا(..)": r"\1ا\2 \1ا\2ة",
    "(..)ا([^ا][^ة])": r"\1\2 \1\2ة",
}
_BEFORE_PRONOUN = {"علي": "على", "إلي": "إلى", "الي": "إلى", "لدي": "لدى", "ل": "ل", "ب": "ب"}
_FEMININE = phrases(
    "يد, عين, أذن, رجل, قدم, ساق, أرض, نار, ريح, شمس, حرب, نفس, بئر, دار, سن, كتف, عدوى, حمى, شكوى, دعوى"
)


class Arabic(Grammar):
    """The letters n and a are a noun and an adjective with the article, M is a name, and R is the negation غير."""

    pattern = "(N{1,3}(R?A){0,2}|N{0,3}n(R?a){0,3}|N{0,3}M{1,2}[Aa]{0,2}|N{2,3}a{1,2})(PN?[NnM][Aa]?)?|[AaV]"
    unfinished = "[NPA]N[NnM]"
    fixed_tags = {"و": Tag.CCONJ, "ف": Tag.CCONJ, "ب": Tag.ADP, "ل": Tag.ADP}
    links = phrases("ل, ب, في, من, عن, على, ضد")
    vague = phrases(
        """آخر, أخرى, نفس, بعض, كل, جميع, معظم, أي, عدة, عديد, كثير, مختلف, تالي, سابق, معين, مذكور, مثل, أكثر, أقل,
        أحد, إحدى, ذات, ذو, ذي, ذوي, نحو, حوالي, أيضا, خلال, أثناء, عبر, شأن, كافة, مزيد, ممكن, بسبب"""
    )
    plural_terms = phrases(
        """بيانات, معلومات, مياه, وفيات, اتصالات, رياضيات, إلكترونيات, نفايات, مواصلات, مشتريات, مبيعات,
        انتخابات, حقوق إنسان, موارد بشرية, موارد طبيعية, ولايات متحدة, أمم متحدة, قوات مسلحة, علاقات عامة, ألعاب
        أولمبية"""
    )

    def split(self, word: str) -> list[Piece]:
        """Conjunctions, prepositions and pronouns come apart; the article stays on its noun."""
        bare = unvowelled(clean(word))
        if not _ARABIC.match(bare) or len(word) > 60:
            return [(word, len(word))]
        if glued := re.match("([وف]?)([بلك]?)(ال)?(?=[A-Za-z0-9])", bare):
            pieces = [(part, len(part)) for part in (*glued.groups(), bare[glued.end() :]) if part]
        else:
            first, hyphen, rest = bare.partition("-")
            *pieces, (last, length) = max(self._splits(first), key=lambda split: split[0])[1]
            if pieces and last in _PRONOUNS and "\u064b" in word:  # the ending of an adverb, as in موجهاً
                return [(word, len(word))]
            pieces.append((last + hyphen + rest, length + len(hyphen + rest)))
        if len(pieces) == 1:
            return [(word, len(word))]
        if bare == word:
            return pieces
        letters = [n for n, letter in enumerate(word) for _ in unvowelled(clean(letter))] + [len(word)]
        marked, done = [], 0
        for text, length in pieces:
            start, done = letters[done], min(done + length, len(letters) - 1)
            written = word[start : letters[done]]
            marked.append((written if unvowelled(written) == text else text, len(written)))
        return marked

    def unmistakable(self, word: str) -> str:
        """فقارة is a well, though it reads as ف and قارة; الفقارة reads in one way only."""
        (first, _), *rest = self.split(word)
        doubtful = len(rest) == 1 and len(unvowelled(first)) == 1 and rest[0][0] not in _PRONOUNS
        return "ال" + word if doubtful and _ARABIC.match(rest[0][0]) and not rest[0][0].startswith("ال") else word

    def _splits(self, word: str) -> Iterator[tuple[float, list[Piece]]]:
        """Each way to read a word, scored by how common and how surely a word its host is."""
        yield self._wordness(word) + (word in self.dictionary), [(word, len(word))]
        conjunction, preposition = _PROCLITICS.match(word).groups()  # type: ignore[union-attr]
        for before in dict.fromkeys(("", conjunction, conjunction + preposition)):
            rest = word[len(before) :]
            clitics = [(letter, 1) for letter in before]
            cost = 0.3 * len(before) + 0.9 * sum(letter in "فك" for letter in before)
            host = "ا" + rest if before.endswith("ل") and rest.startswith("ل") else rest
            if host != rest and self.zipf("ال" + rest) > self.zipf(host) + 1:
                host = "ال" + rest  # للقاح is ل and اللقاح
            if before and (len(host) > 2 or host in _PARTICLES or self.zipf("ال" + host) > 4):
                sure = 2 * (host.startswith("ال") and len(host) > 4)
                if before == "و" and len(host) > 5 and host[0] not in "اوي" and not self.zipf(word):
                    sure += 1  # an unlisted word is more often "and" with a name than a name in w-
                # Foreign names start with any letter, so only "and" comes off a word that is not plainly Arabic.
                if sure or before == "و" or self._wordness(host) > self.zipf(host):
                    yield self._wordness(host) + sure - cost, [*clitics, (host, len(rest))]
            if host.startswith("ال") and host[:3] not in ("الي", "الت"):
                continue
            for pronoun in _PRONOUNS:
                if rest.endswith(pronoun) and (written := rest.removesuffix(pronoun)):
                    for host in self._hosts(written):
                        score = self._wordness(host) - cost - (1.2 if pronoun in ("ك", "نا", "كما") else 0.4)
                        yield score, [*clitics, (host, len(written)), (pronoun, len(pronoun))]

    def _hosts(self, written: str) -> list[str]:
        """What a word may be that is written so before a pronoun."""
        if written in _BEFORE_PRONOUN:
            return [_BEFORE_PRONOUN[written]]
        if len(written) < 3:
            return [written] if written in _PARTICLES or written in ("يد", "دم", "فم") else []
        hosts = [written, re.sub("ت$", "ة", written), re.sub("ا[ئؤ]$", "اء", written), re.sub("ا$", "ى", written)]
        return [host for host in dict.fromkeys(hosts) if host in self.dictionary or self.zipf("ال" + host) > 2]

    def _wordness(self, word: str) -> float:
        if word in _PARTICLES or word in ("ل", "ب"):
            return 11
        # A word that takes the article starts with no clitic: البروتين vouches for بروتين.
        defined = word if word.startswith("ال") else "ال" + word
        takes_article = self.zipf(defined) > max(self.zipf(word) - 1.5, 0)
        listed = word in self.dictionary or (word == defined and word[2:] in self.dictionary)
        return self.zipf(word) + 1.5 * listed + 1.5 * takes_article + (1 if listed or takes_article else 0)

    def indefinite(self, word: str) -> str:
        """Without vowel marks, the article or the alif of the accusative."""
        bare = unvowelled(_ACCUSATIVE.sub("", word))
        unmarked = len(bare) > 3 and bare[-1] == "ا" and bare[-2] != "ي" and not self._noun_zipf(bare)
        if unmarked and self._noun_zipf(bare[:-1]) > self.zipf(bare):
            return bare[:-1]
        if not bare.startswith("ال") or len(bare) < 4:
            return bare
        # In التهاب the first two letters belong to the word.
        own = self.zipf("ال" + bare) > max(self.zipf(bare) - 1.2, 0) or self.dictionary.get(bare) == bare
        return bare if own and self.zipf(bare[2:]) < self.zipf(bare) - 0.5 else bare[2:]

    def lemma(self, word: str, tag: Tag) -> str:
        bare = self.indefinite(word)
        if bare in _PARTICLES or not _ARABIC.match(bare):
            return bare
        if tag == Tag.VERB:
            return self._perfect(bare)
        if tag == Tag.ADJ:
            stem = re.sub("(?<=..)(?:ة|ات|ون|ين|تين|تان)$|(?<=..ي)ا$", "", bare)
            return stem if bare.endswith("ة") or self._noun_zipf(stem) >= self._noun_zipf(bare) - 0.3 else bare
        listed = self.dictionary.get(bare) or self.dictionary.get("ال" + bare) or bare
        if listed == bare or (bare.endswith("ات") and listed == bare[:-2] and bare[0] != "م"):
            return self._unlisted_singular(bare, listed)
        # The dictionary files a noun under a verb that is spelled the same, and a feminine under its masculine.
        if plain(listed) == plain(bare[:-1]) and bare.endswith(("ة", "ي")):
            return bare
        if self._noun_zipf(listed) < self._noun_zipf(bare) - 2 or (bare[0] in "تين" and listed[0] != bare[0]):
            return bare
        return listed

    def _noun_zipf(self, word: str) -> float:
        return self.zipf("ال" + word)

    def _perfect(self, verb: str) -> str:
        if (listed := self.dictionary.get(verb, verb)) != verb:
            return listed
        stem = re.sub("(?<=...)(?:وا|ون|ان|ت)$", "", re.sub("^س?[يتن](?=...)", "", verb))
        return next((guess for guess in (stem, "ا" + stem, "أ" + stem) if self.dictionary.get(guess) == guess), verb)

    def _unlisted_singular(self, word: str, otherwise: str) -> str:
        """The singular that a plural's shape points to, if it is in use."""
        if word.endswith("ات") and len(word) > 4:
            feminine, masculine = word[:-2] + "ة", word[:-2]
            # A participle such as مسبب has a common feminine of its own, as an adjective.
            lean = 0.3 if word[0] != "م" else -0.8
            best = feminine if self._noun_zipf(feminine) + lean > self._noun_zipf(masculine) else masculine
            return best if self.zipf(best) or self._noun_zipf(best) else otherwise
        if word.endswith(("ون", "ين")) and len(word) > 4 and all(self._noun_zipf(word[:-2] + e) for e in ("ون", "ين")):
            return word[:-2] if self._noun_zipf(word[:-2]) > self._noun_zipf(word) - 1.2 else word
        return self._by_shape(word, _PLURAL_SHAPES)

    def modifier_key(self, key: str) -> str:
        # An adjective turns feminine when its noun turns plural.
        return re.sub("(?<=...)ة$", "", key)

    def readings(self, word: str) -> list[str]:
        bare = self.indefinite(word)
        as_plural = self._singular(Word(bare, number=Number.PLUR))
        return [self.key(word), plain(self.lemma(word, Tag.ADJ)), plain(bare), plain(as_plural)]

    def verb_readings(self, word: str) -> list[str]:
        return [] if self.indefinite(word) != unvowelled(word) else [plain(self.lemma(word, Tag.VERB))]

    def as_noun_phrase(self, words: list[Word]) -> list[Word]:
        # Without vowels a verbal noun is spelled like a verb, but only the noun takes the article.
        if words[0].tag == Tag.VERB and self._noun_zipf(unvowelled(words[0].text)) > max(
            self.zipf(words[0].text) - 1.7, 0
        ):
            return [words[0]._replace(tag=Tag.NOUN), *words[1:]]
        return words

    def _singular(self, noun: Word) -> str:
        """Some shapes are plurals only at times, so they count where the tagger saw one."""
        bare = self.indefinite(noun.text)
        lemma = self.lemma(bare, Tag.NOUN)
        return self._by_shape(bare, _DOUBTFUL_SHAPES) if lemma == bare and noun.number == Number.PLUR else lemma

    def _by_shape(self, word: str, shapes: dict[str, str]) -> str:
        for shape, singulars in shapes.items():
            if found := re.fullmatch(shape, word):
                best = max(map(found.expand, singulars.split()), key=self._noun_zipf)
                return best if self._noun_zipf(best) > max(self._noun_zipf(word) - 1.2, 2) else word
        return word

    def letter(self, word: Word) -> str:
        bare = unvowelled(word.text)
        if bare == "غير":
            return "R"
        letter = super().letter(word).replace("R", "-")
        if letter in "NA" and bare.startswith("ال") and self.indefinite(bare) != bare:
            return letter.lower()
        # A word that never takes the article is a name, whatever its tag.
        is_name = self._noun_zipf(bare) < max(self.zipf(bare) - 2, 0.1)
        return "M" if letter == "N" and is_name else letter

    def cite(self, words: list[Word], head: int, plural: bool, seen: Container[str]) -> list[str]:
        bare = [word._replace(text=unvowelled(_ACCUSATIVE.sub("", word.text))) for word in words]
        return super().cite(bare, head, plural, seen)

    def inflect(self, words: list[Word], head: int, plural: bool, seen: Container[str]) -> list[str]:
        """A phrase keeps the article as it was seen; a lone common noun goes without."""
        texts = [word.text for word in words]
        noun = self.indefinite(texts[head])
        keeps_article = len(words) > 1 or words[head].tag == Tag.PROPN
        article = "ال" if keeps_article and texts[head] == "ال" + noun else ""
        texts[head] = article + noun
        if not self.is_plural(words[head]):
            return texts
        singular = self._singular(words[head])
        agreeing = self._agreeing(words, head)
        if agreeing is None:
            return texts
        if not plural:
            texts[head] = article + singular
        elif noun == singular + "ين":
            texts[head] = article + singular + "ون"
        else:
            return texts
        for n in agreeing:
            stem = re.sub("(?<=...)(ة|ات|ون|ين)$", "", texts[n])
            if stem != texts[n]:
                texts[n] = stem + ("ون" if plural else "ة" if _is_feminine(singular) else "")
        return texts

    def _agreeing(self, words: list[Word], head: int) -> list[int] | None:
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
        bare = self.indefinite(noun.text)
        likely = noun.number == Number.PLUR or bare.endswith("ات") or self._is_listed_plural(bare)
        return likely and plain(self._singular(noun)) != plain(bare)

    def _is_listed_plural(self, word: str) -> bool:
        """Shape and dictionary agree on a singular, which outweighs the tagger."""
        singular = self._by_shape(word, _PLURAL_SHAPES | {"(م.)ا([^ا][^ة])": r"\1\2 \1\2ة"})
        return singular != word and self.dictionary.get(word) == singular

    def lives_in_plural(self, words: list[str], head: int) -> bool:
        return super().lives_in_plural([self.indefinite(word) for word in words], head)

    def gender(self, noun: Word, seen: Container[str]) -> str:
        if not _ARABIC.match(noun.text):
            return ""
        if self.is_plural(noun):
            return "feminine" if _is_feminine(self._singular(noun)) else "masculine"
        feminine = _is_feminine(self.indefinite(noun.text)) or (noun.gender == Gender.FEM and noun.text[-1] in "اىء")
        return "feminine" if feminine else "masculine"

    def join(self, left: str, right: str, touching: bool) -> str:
        if touching and left.endswith("ل") and right.startswith("ال"):
            return left + right[2 if right.startswith("الل") else 1 :]
        if touching and right in _PRONOUNS:
            left = re.sub("ى$", "ي", re.sub("ة$", "ت", left))
        return super().join(left, right, touching)


def _is_feminine(singular: str) -> bool:
    return singular.endswith("ة") or plain(singular) in _FEMININE
