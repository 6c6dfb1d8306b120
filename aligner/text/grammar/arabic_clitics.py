"""Arabic words as their tokens: conjunctions, prepositions and pronouns come apart, and the article stays on."""

import re
from collections.abc import Iterator

from aligner.text import lexicon
from aligner.text.grammar.base import Piece
from aligner.text.grammar.lists import word_set
from aligner.text.normalize import clean, unvowelled

ARABIC = re.compile("[\u0621-\u064a]")
_PROCLITICS = re.compile("([وف]?)([بلك]?)")
PRONOUNS = ("هما", "كما", "ها", "هم", "هن", "كم", "نا", "ه", "ك")
PARTICLES = word_set(
    """في من عن على إلى الى مع أن إن ان لا ما لم لن قد هو هي هم هذا هذه ذلك تلك كل بعد قبل بين عند لكن إذا كان كانت
    التي الذي الذين هناك حتى غير أي لدى منذ ليس لأن كأن حول ضد دون خلال كما لقد كذلك بما لو أنفس"""
)
_BEFORE_PRONOUN = {"علي": "على", "إلي": "إلى", "الي": "إلى", "لدي": "لدى", "ل": "ل", "ب": "ب"}


def _zipf(word: str) -> float:
    return lexicon.zipf(word, "ar")


def _is_listed(word: str) -> bool:
    return word in lexicon.dictionary("ar")


def split(word: str) -> list[Piece]:
    bare = unvowelled(clean(word))
    if not ARABIC.match(bare) or len(word) > 60:
        return [(word, len(word))]
    if glued := re.match("([وف]?)([بلك]?)(ال)?(?=[A-Za-z0-9])", bare):
        pieces = [(part, len(part)) for part in (*glued.groups(), bare[glued.end() :]) if part]
    else:
        first, hyphen, rest = bare.partition("-")
        *pieces, (last, length) = max(_splits(first), key=lambda split: split[0])[1]
        if pieces and last in PRONOUNS and "\u064b" in word:  # the ending of an adverb, as in موجهاً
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


def unmistakable(word: str) -> str:
    """فقارة is a well, though it reads as ف and قارة; الفقارة reads in one way only."""
    (first, _), *rest = split(word)
    doubtful = len(rest) == 1 and len(unvowelled(first)) == 1 and rest[0][0] not in PRONOUNS
    return "ال" + word if doubtful and ARABIC.match(rest[0][0]) and not rest[0][0].startswith("ال") else word


def _splits(word: str) -> Iterator[tuple[float, list[Piece]]]:
    """Each way to read a word, scored by how common and how surely a word its host is."""
    yield _wordness(word) + (_is_listed(word)), [(word, len(word))]
    conjunction, preposition = _PROCLITICS.match(word).groups()  # type: ignore[union-attr]
    for before in dict.fromkeys(("", conjunction, conjunction + preposition)):
        rest = word[len(before) :]
        clitics = [(letter, 1) for letter in before]
        cost = 0.3 * len(before) + 0.9 * sum(letter in "فك" for letter in before)
        host = "ا" + rest if before.endswith("ل") and rest.startswith("ل") else rest
        if host != rest and _zipf("ال" + rest) > _zipf(host):
            host = "ال" + rest  # للقاح is ل and اللقاح
        if before and (len(host) > 2 or host in PARTICLES or _zipf("ال" + host) > 4):
            sure = 2 * (host.startswith("ال") and len(host) > 4)
            if before == "و" and len(host) > 5 and host[0] not in "اوي" and not _zipf(word):
                sure += 1  # an unlisted word is more often "and" with a name than a name in w-
            # Foreign names start with any letter, so only "and" comes off a word that is not plainly Arabic.
            if sure or before == "و" or _wordness(host) > _zipf(host):
                yield _wordness(host) + sure - cost, [*clitics, (host, len(rest))]
        if host.startswith("ال") and host[:3] not in ("الي", "الت"):
            continue
        for pronoun in PRONOUNS:
            if rest.endswith(pronoun) and (written := rest.removesuffix(pronoun)):
                for host in _hosts(written):
                    score = _wordness(host) - cost - (1.2 if pronoun in ("ك", "نا", "كما") else 0.4)
                    yield score, [*clitics, (host, len(written)), (pronoun, len(pronoun))]


def _hosts(written: str) -> list[str]:
    """What a word may be that is written so before a pronoun."""
    if written in _BEFORE_PRONOUN:
        return [_BEFORE_PRONOUN[written]]
    if len(written) < 3:
        return [written] if written in PARTICLES or written in ("يد", "دم", "فم") else []
    hosts = [written, re.sub("ت$", "ة", written), re.sub("ا[ئؤ]$", "اء", written), re.sub("ا$", "ى", written)]
    return [host for host in dict.fromkeys(hosts) if _is_listed(host) or _zipf("ال" + host) > 2]


def _wordness(word: str) -> float:
    if word in PARTICLES or word in ("ل", "ب"):
        return 11
    # A word that takes the article starts with no clitic: البروتين vouches for بروتين.
    defined = word if word.startswith("ال") else "ال" + word
    takes_article = _zipf(defined) > max(_zipf(word) - 1.5, 0)
    listed = _is_listed(word) or (word == defined and _is_listed(word[2:]))
    return _zipf(word) + 1.5 * listed + 1.5 * takes_article + (1 if listed or takes_article else 0)
