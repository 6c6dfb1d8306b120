"""Arabic."""

import re
from collections.abc import Container, Iterator

from aligner.text.grammar.base import Grammar, Piece, phrases
from aligner.text.normalize import clean, plain, unvowelled
from aligner.text.tags import NOMINAL, Gender, Number, Tag, Word

_ARABIC = re.compile("[\u0621-\u064a]")
_ACCUSATIVE = re.compile("(?:\u064b\u0651?ا|ا\u064b)$")
_PROCLITICS = re.compile("([وف]?)([بلك]?)")
_PRONOUNS = ("هما", "كما", "ها", "هم", "هن", "كم", "نا", "ه", "ك")
_PARTICLES = frozenset(
    ["في", "من", "عن", "على", "إلى", "الى", "مع", "أن", "إن", "ان", "لا", "ما", "لم", "لن", "قد", "هو", "هي", "هم", "هذا", "هذه", "ذلك", "تلك", "كل", "بعد", "قبل", "بين", "عند", "لكن", "إذا", "كان", "كانت", "التي", "الذي", "الذين", "هناك", "حتى", "غير", "أي", "لدى", "منذ", "ليس", "لأن", "كأن", "حول", "ضد", "دون", "خلال", "كما", "لقد", "كذلك", "بما", "لو", "أنفس"]
)
_BEFORE_PRONOUN = {"علي": "على", "إلي": "إلى", "الي": "إلى", "لدي": "لدى", "ل": "ل", "ب": "ب"}
_FEMININE = phrases(
    "يد, عين, أذن, رجل, قدم, ساق, أرض, نار, ريح, شمس, حرب, نفس, بئر, دار, سن, كتف, عدوى, حمى, شكوى, دعوى"
)


class Arabic(Grammar):
    """The letters n and a are a noun and an adjective with the article, and R is the negation غير."""

    pattern = "(N{1,3}(R?A){0,2}|N{0,3}n(R?a){0,3}|N{2,3}a{1,2})(PN?[Nn][Aa]?)?|[AaV]"
    links = phrases("ل, ب, في, من, عن, على, ضد")
    vague = phrases(
        """آخر, أخرى, نفس, بعض, كل, جميع, معظم, أي, عدة, عديد, كثير, مختلف, تالي, سابق, معين, مذكور, مثل, أكثر, أقل, أحد,
        إحدى, ذات, ذو, ذي, ذوي, نحو, حوالي, أيضا, خلال, أثناء, عبر, شأن, كافة, مزيد, ممكن, بسبب"""
    )
    plural_terms = phrases(
        """بيانات, معلومات, مياه, أعراض, وفيات, اتصالات, رياضيات, إلكترونيات, نفايات, مواصلات, مشتريات, مبيعات, انتخابات,
        حقوق إنسان, موارد بشرية, موارد طبيعية, ولايات متحدة, أمم متحدة, قوات مسلحة, علاقات عامة, ألعاب أولمبية"""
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
        if not bare.startswith("ال") or len(bare) < 4:
            return bare
        # In التهاب the first two letters belong to the word.
        own = self.zipf("ال" + bare) > max(self.zipf(bare) - 1.2, 0) or self.dictionary.get(bare) == bare
        return bare if own and self.zipf(bare[2:]) < self.zipf(bare) - 0.5 else bare[2:]

    def lemma(self, word: str, tag: Tag) -> str:
        bare = self.indefinite(word)
        if bare in _PARTICLES or not _ARABIC.match(bare):
            return bare
        listed = self.dictionary.get(bare) or self.dictionary.get("ال" + bare)
        if tag == Tag.VERB:
            return listed or bare
        if tag == Tag.ADJ:
            return re.sub("(?<=...)ة$", "", listed or re.sub("(?<=..ي)(?:ا|ات|ون|ين)$", "", bare))
        if not listed:
            return self._unlisted_singular(bare)
        # The dictionary files a noun under a verb that is spelled the same, and a feminine under its masculine.
        if plain(listed) == plain(bare[:-1]) and bare.endswith("ة"):
            return bare
        if self.zipf("ال" + listed) < self.zipf("ال" + bare) - 2 or (bare[0] in "تين" and listed[0] != bare[0]):
            return bare
        if bare.endswith("ات") and listed == bare[:-2] and self.zipf(listed + "ة") > self.zipf(listed) - 0.3:
            return listed + "ة"
        return listed

    def _unlisted_singular(self, word: str) -> str:
        if word.endswith("ات") and len(word) > 4:
            best = max((word[:-2] + "ة", word[:-2]), key=self.zipf)
            return best if self.zipf(best) else word
        return word[:-1] if word.endswith("ا") and self.zipf(word[:-1]) > self.zipf(word) + 0.7 else word

    def modifier_key(self, key: str) -> str:
        # An adjective turns feminine when its noun turns plural.
        return re.sub("(?<=...)ة$", "", key)

    def readings(self, word: str) -> list[str]:
        bare = self.indefinite(word)
        readings = [self.key(word), plain(self.lemma(word, Tag.ADJ)), plain(bare)]
        # Few verbs take the article.
        return readings if bare != unvowelled(word) else [*readings, plain(self.lemma(word, Tag.VERB))]

    def letter(self, word: Word) -> str:
        bare = unvowelled(word.text)
        if bare == "غير":
            return "R"
        letter = super().letter(word).replace("R", "-")
        return letter.lower() if letter in "NA" and bare.startswith("ال") and self.indefinite(bare) != bare else letter

    def cite(self, words: list[Word], head: int, plural: bool, seen: Container[str]) -> list[str]:
        bare = [word._replace(text=unvowelled(_ACCUSATIVE.sub("", word.text))) for word in words]
        return super().cite(bare, head, plural, seen)

    def inflect(self, words: list[Word], head: int, plural: bool, seen: Container[str]) -> list[str]:
        """A phrase keeps the article as it was seen; a lone common noun goes without."""
        texts = [word.text for word in words]
        noun = self.indefinite(texts[head])
        article = texts[head].removesuffix(noun) if len(words) > 1 or words[head].tag == Tag.PROPN else ""
        texts[head] = article + noun
        if not self.is_plural(words[head]):
            return texts
        singular = self.lemma(noun, Tag.NOUN)
        if not plural:
            texts[head] = article + singular
        elif noun == singular + "ين":
            texts[head] = article + singular + "ون"
        else:
            return texts
        for n in self._agreeing(words, head):
            stem = re.sub("(?<=...)(ة|ات|ون|ين)$", "", texts[n])
            if stem != texts[n]:
                texts[n] = stem + ("ون" if plural else "ة" if _is_feminine(singular) else "")
        return texts

    def _agreeing(self, words: list[Word], head: int) -> Iterator[int]:
        """The head's adjectives. One that follows another noun is the head's only if it cannot be that noun's."""
        rival = False
        for n, word in enumerate(words[head + 1 :], head + 1):
            if word.tag in NOMINAL:
                rival = rival or _is_feminine(self.indefinite(word.text)) or self.is_plural(word)
            elif word.tag == Tag.ADJ and not rival:
                yield n

    def is_plural(self, noun: Word) -> bool:
        bare = self.indefinite(noun.text)
        return (noun.number == Number.PLUR or bare.endswith("ات")) and plain(self.lemma(bare, Tag.NOUN)) != plain(bare)

    def lives_in_plural(self, words: list[str], head: int) -> bool:
        return super().lives_in_plural([self.indefinite(word) for word in words], head)

    def gender(self, noun: Word, seen: Container[str]) -> str:
        if not _ARABIC.match(noun.text):
            return ""
        if self.is_plural(noun):
            return "feminine" if _is_feminine(self.lemma(noun.text, Tag.NOUN)) else "masculine"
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
