"""Where terms stand in a text: every span that is shaped like one, or the spans of given terms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from aligner.text.corpus import AnalyzedText
from aligner.text.grammar import grammar
from aligner.text.lemmas import word_key
from aligner.text.matcher import Matcher
from aligner.text.normalize import plain
from aligner.text.stream import offsets
from aligner.text.tags import Case, Tag, Word

LONGEST = 7  # tokens; their letters must fit one 64-bit number
LONGEST_WORD = 45
_BYTE = np.uint64(8)
_HASH_BASE, _WORD_SIZE = 0x9E3779B97F4A7C15, 2**64
_NOT_A_WORD = re.compile(r"^[\W_]|_|['’]$|^[\d\W]+$|^\d+(st|nd|rd|th|e|er|ème|[a-z])$")


@dataclass
class Candidates:
    """Spans in groups; a group holds the inflections, spellings and cases of one term."""

    first: np.ndarray  # for each span, its first token
    last: np.ndarray  # the token after its last
    group: np.ndarray  # ascending
    bounds: np.ndarray  # group n holds the spans bounds[n]:bounds[n + 1]
    letters: np.ndarray  # for each token of the text, its letter in the language's pattern, as a byte

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def frequency(self) -> np.ndarray:
        return np.diff(self.bounds)

    def spans(self, group: int) -> np.ndarray:
        rows = slice(self.bounds[group], self.bounds[group + 1])
        return np.column_stack([self.first[rows], self.last[rows]])


def candidates(text: AnalyzedText) -> Candidates:
    """Every span whose tags fit the language's pattern, nested ones included."""
    rules = grammar(text.language)
    letters = _letters(text)
    value, shift = _token_hashes(text, letters)
    joins = _joins_next(text, letters)
    following = np.where(joins, np.roll(letters, -1), ord("-")).astype(np.uint64)
    first = np.flatnonzero(letters != ord("-"))
    shape, key = np.zeros((2, len(first)), np.uint64)
    found = []
    for size in range(1, LONGEST + 1):
        token = first + size - 1
        shape = shape << _BYTE | letters[token]
        key = key * shift[token] + value[token]
        fits = _matches(shape, rules.pattern)
        fits &= ~_matches((shape & np.uint64(0xFFFF)) << _BYTE | following[token], rules.unfinished)
        keys = key[fits] if size > 1 else _lone_word_keys(text, first[fits], key[fits])
        found.append((first[fits], first[fits] + size, keys))
        goes_on = joins[token]
        if size == 1 and rules.links_nouns:
            goes_on &= ~_disagrees_with_next(text, token)
        for earlier in range(size):  # no term says a word twice
            repeats = text.lemma[first + earlier] == text.lemma.take(token + 1, mode="clip")
            goes_on &= ~repeats | np.isin(letters[first + earlier], list(b"PD"))
        first, shape, key = first[goes_on], shape[goes_on], key[goes_on]
    first, last, key = (np.concatenate(column) for column in zip(*found, strict=True))
    order = np.argsort(key, kind="stable")
    group = np.cumsum(np.diff(key[order], prepend=key[order[:1]]) != 0)
    return Candidates(first[order], last[order], group, offsets(np.bincount(group)), letters)


def _matches(shapes: np.ndarray, pattern: str) -> np.ndarray:
    """Each distinct sequence of letters is tried once."""
    fits = re.compile(pattern.encode()).fullmatch
    fitting = [code for code in np.unique(shapes).tolist() if fits(code.to_bytes(8).lstrip(b"\0").replace(b"IJ", b"A"))]
    return np.isin(shapes, np.array(fitting, np.uint64))


def _disagrees_with_next(text: AnalyzedText, tokens: np.ndarray) -> np.ndarray:
    """In `vitesse de vent élevée` the adjective is not that of `vent`, so no term starts `vent élevée`."""
    after = np.minimum(tokens + 1, len(text.form) - 1)
    sure = text.gender_is_sure[tokens] & text.gender_is_sure[after]
    plural = text.per_token(lambda form: form.endswith(grammar(text.language).plural_endings))
    numbers_differ = (text.number[tokens] != text.number[after]) & (plural[tokens] != plural[after])
    differs = (sure & (text.gender[tokens] != text.gender[after])) | numbers_differ
    return differs & (text.tag[tokens] == Tag.NOUN) & np.isin(text.tag[after], (Tag.ADJ, Tag.VERB))


def _joins_next(text: AnalyzedText, letters: np.ndarray) -> np.ndarray:
    """For each token, whether a term can run on from it."""
    joins = np.roll(letters, -1) != ord("-")
    joins[text.bounds[1:][np.diff(text.bounds) > 0] - 1] = False
    if not grammar(text.language).capitalizes_nouns:
        # A common word with a capital after one without starts a new heading, label or cell: "Disc brakes Drum brakes".
        restarts = text.per_token(lambda form: form.istitle() and form.lower() in text.form_counts)
        joins &= ~(text.per_token(str.islower) & ~np.isin(letters, list(b"PD")) & np.roll(restarts, -1))
    return joins


def _letters(text: AnalyzedText) -> np.ndarray:
    rules = grammar(text.language)
    kind = (text.form.astype(np.int64) * len(Tag) + text.tag) * 2 + (text.case == Case.GEN)
    table = np.full(len(text.forms) * len(Tag) * 2, ord("-"), np.uint8)
    for code in np.flatnonzero(np.bincount(kind)).tolist():
        form, tag = text.forms[code // 2 // len(Tag)], Tag(code // 2 % len(Tag))
        letter = rules.letter(Word(form, tag, case=Case.GEN if code % 2 else Case.NOM))
        lone_letter = (len(form) == 1 and form.islower()) or not plain(form)
        if letter in "PD" or not (
            lone_letter or len(form) > LONGEST_WORD or (_NOT_A_WORD.search(form) and form[0] != ".")
        ):
            table[code] = ord(letter)
    letters = table[kind]
    # "in vitro" is one adjective, written I and J.
    latin = np.flatnonzero(text.per_token(rules.latin_phrase[1].__contains__))
    latin = latin[text.per_token(lambda form: form.lower() in rules.latin_phrase[0])[latin - 1]]
    letters[latin - 1], letters[latin] = b"IJ"
    return letters


def _token_hashes(text: AnalyzedText, letters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A rolling hash over the letters of the words' keys, so `drive train`, `drive-train` and `drivetrain` agree.

    Articles add nothing. Returns each token's value, and the factor that makes room for it.
    """
    rules = grammar(text.language)
    values, shifts = [], []
    for form in text.forms:
        key = rules.modifier_key(word_key(form, text.language)).replace(" ", "")[: LONGEST_WORD + 1]
        if form.isupper() and len(form) <= 3:
            key = form  # MG is not mg
        value = 0
        for letter in key:
            value = (value * _HASH_BASE + ord(letter)) % _WORD_SIZE
        values.append(value)
        shifts.append(pow(_HASH_BASE, len(key), _WORD_SIZE))
    value_of, shift_of = (np.array(column, np.uint64)[text.form] for column in (values, shifts))
    article = letters == ord("D")
    value_of[article], shift_of[article] = 0, 1
    return value_of, shift_of


def _lone_word_keys(text: AnalyzedText, tokens: np.ndarray, spelled: np.ndarray) -> np.ndarray:
    """A lone word goes with its lemma, so that `rides` and `ridden` are one verb."""
    rules = grammar(text.language)
    lemma_keys = np.array(
        [int.from_bytes(blake2b(key.encode(), digest_size=8).digest()) for key in text.lemmas], np.uint64
    )
    # The key that lets an Arabic adjective change gender would make جامع and جامعة one noun.
    as_spelled = np.array([rules.modifier_key(key) == key for key in text.lemmas], bool)
    by_spelling = as_spelled[text.lemma[tokens]] & ~np.isin(text.tag[tokens], (Tag.VERB, Tag.ADJ))
    return np.where(by_spelling, spelled, lemma_keys[text.lemma[tokens]])


def locate(text: AnalyzedText, terms: Sequence[str]) -> list[np.ndarray]:
    """For each term, the spans that hold it in any form, also inside longer terms."""
    matcher = Matcher(terms, text.language)
    found: list[list[tuple[int, int]]] = [[] for _ in terms]
    # Most words are in no term, and need not be walked.
    tokens = np.flatnonzero(text.per_token(matcher.knows))
    words = [text.forms[form] for form in text.form[tokens].tolist()]
    places, numbers = tokens.tolist(), text.text_number[tokens].tolist()
    for term, first, last in matcher.find_in_words(words):
        if places[last - 1] - places[first] == last - 1 - first and numbers[first] == numbers[last - 1]:
            found[term].append((places[first], places[last - 1] + 1))
    return [np.array(spans, np.int64).reshape(-1, 2) for spans in found]
