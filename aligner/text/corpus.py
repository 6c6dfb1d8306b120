"""One side of a corpus, split, tagged and lemmatised."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import count

import numpy as np

from aligner.encoder import Encoder
from aligner.monitor import SILENT, Monitor
from aligner.records import Side
from aligner.text.grammar import grammar
from aligner.text.lemmas import lemma, word_key
from aligner.text.negation import negations
from aligner.text.normalize import plain
from aligner.text.stream import TokenStream, token_stream
from aligner.text.tagging.tagger import tag_stream
from aligner.text.tags import Case, Gender, Number, Tag, Word
from aligner.text.tokens import is_word

_OPENERS = frozenset('.:!?…()«"“„•*-–—>|')
_CODE = re.compile(r"\d-?[a-z]?[A-Z][A-Za-z]{2}|[A-Za-z]{3}-?\d")
_TAGS, _GENDERS, _NUMBERS, _CASES = list(Tag), list(Gender), list(Number), list(Case)


@dataclass
class AnalyzedText(TokenStream):
    """Flat arrays with one value a token. A span is a first token and the one after the last."""

    texts: list[str]
    documents: np.ndarray  # for each text
    lemmas: list[str]  # keys to compare, not to show: in lower case, and stems in Latvian
    lemma: np.ndarray
    tag: np.ndarray
    gender: np.ndarray
    number: np.ndarray
    case: np.ndarray
    gender_is_sure: np.ndarray

    def words(self, first: int, last: int) -> list[Word]:
        labels = iter(self.readings[4 * first : 4 * last])
        return [
            Word(
                self.forms[form],
                _TAGS[next(labels)],
                _GENDERS[next(labels)],
                _NUMBERS[next(labels)],
                _CASES[next(labels)],
            )
            for form in self.form[first:last].tolist()
        ]

    @cached_property
    def readings(self) -> bytes:
        """Four bytes a token: its tag, gender, number and case."""
        return np.column_stack([self.tag, self.gender, self.number, self.case]).tobytes()

    def surface(self, first: int, last: int) -> str:
        """A span as it is written."""
        return self.texts[self.text_number[first]][self.start[first] : self.end[last - 1]]

    @cached_property
    def capital(self) -> np.ndarray:
        """For each token, whether it starts with a capital."""
        return self.per_token(lambda form: form[:1].isupper())

    @cached_property
    def is_negation(self) -> np.ndarray:
        words = negations(self.language)
        return self.per_token(lambda form: plain(form) in words)

    @cached_property
    def case_is_chosen(self) -> np.ndarray:
        """For each token, whether its case says something of the word: it opens no sentence and is in no title."""
        opens = np.roll(self.per_token(lambda form: form in _OPENERS or form.isdigit()), 1)
        opens[self.bounds[:-1][np.diff(self.bounds) > 0]] = True
        lower = self.per_text(self.per_token(lambda form: len(form) > 3 and form.islower()))
        return ~opens & (2 * lower >= self.per_text(self.capital & ~opens))[self.text_number]

    @cached_property
    def example_quality(self) -> np.ndarray:
        """For each text: highest for a full sentence of about twenty words, with few signs, figures or names."""
        sizes = np.diff(self.bounds).clip(1)
        clutter = self.per_text(np.isin(self.tag, (Tag.PUNCT, Tag.NUM, Tag.X)) | self.capital) / sizes
        has_verb = self.per_text(np.isin(self.tag, (Tag.VERB, Tag.AUX))) > 0
        whole = np.array([text.endswith((".", "。")) and not text[0].islower() for text in self.texts])
        return 0.5 * whole + 0.5 * has_verb - np.abs(np.log(sizes / 20)) - 2 * clutter

    @cached_property
    def example_rank(self) -> list[int]:
        """For each text, how many are better examples."""
        return np.argsort(np.argsort(-self.example_quality, kind="stable")).tolist()

    def per_token(self, test: Callable[[str], bool]) -> np.ndarray:
        """Ask once for each distinct form."""
        return np.fromiter(map(test, self.forms), bool, len(self.forms))[self.form]

    def per_text(self, flags: np.ndarray) -> np.ndarray:
        """How many of each text's tokens are flagged."""
        return np.bincount(self.text_number[flags], minlength=len(self.texts))

    @cached_property
    def form_counts(self) -> dict[str, int]:
        return dict(zip(self.forms, np.bincount(self.form).tolist(), strict=True))

    @cached_property
    def vocabulary(self) -> Counter[str]:
        """How often each form occurs, whatever its case."""
        counts: Counter[str] = Counter()
        for form, times in self.form_counts.items():
            counts[form.lower()] += times
        return counts


def analyze(
    side: Side, encoder: Encoder | None, monitor: Monitor = SILENT, bare: bool = False, sparing: bool = False
) -> AnalyzedText:
    """Without an encoder, or with one that has no tagging head, the lexical tagger works alone.

    `bare` and `sparing` go to `tag_stream`.
    """
    stream = token_stream(side.texts, side.language, monitor)
    tag, gender, number, case, gender_is_sure = tag_stream(stream, encoder, monitor, bare, sparing)
    _correct_tags(stream, tag)
    lemmas, lemma_ids = _lemmatize(stream, tag)
    documents = np.array(side.documents or np.zeros(len(side.texts)), np.int32)
    return AnalyzedText(
        **{field.name: getattr(stream, field.name) for field in fields(stream)},
        texts=side.texts,
        documents=documents,
        lemmas=lemmas,
        lemma=lemma_ids,
        tag=tag,
        gender=gender,
        number=number,
        case=case,
        gender_is_sure=gender_is_sure.astype(bool),
    )


def _correct_tags(stream: TokenStream, tag: np.ndarray) -> None:
    """Markup, addresses and signs are punctuation and `2019-nCoV` is a name, whatever the taggers made of them."""
    marks = np.array([not is_word(f) or f[0] in "&<%$" or "/" in f or "@" in f for f in stream.forms], bool)
    tag[(tag == Tag.PUNCT) & ~marks[stream.form]] = Tag.X
    tag[marks[stream.form]] = Tag.PUNCT
    fixed = grammar(stream.language).fixed_tags
    sure = np.array([fixed.get(form, -1) for form in stream.forms], np.int8)[stream.form]
    tag[sure >= 0] = sure[sure >= 0]
    codes = np.array([bool(_CODE.search(form)) for form in stream.forms], bool)
    tag[(tag == Tag.NUM) & codes[stream.form]] = Tag.PROPN


def _lemmatize(stream: TokenStream, tag: np.ndarray) -> tuple[list[str], np.ndarray]:
    pair = stream.form.astype(np.int64) * len(Tag) + tag
    table = np.zeros(len(stream.forms) * len(Tag), np.int32)
    ids: dict[str, int] = defaultdict(count().__next__)
    for code in np.flatnonzero(np.bincount(pair)).tolist():
        word, word_tag = stream.forms[code // len(Tag)], _TAGS[code % len(Tag)]
        if word_tag in (Tag.ADJ, Tag.VERB, Tag.AUX):
            word = lemma(word, stream.language, word_tag)
        table[code] = ids[word_key(word, stream.language)]
    return list(ids), table[pair]
