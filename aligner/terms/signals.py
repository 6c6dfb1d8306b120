"""What counting tells of each candidate: frequency, contrast with general language, collocation, nesting, spread."""

import re
from dataclasses import dataclass

import numpy as np

from aligner.terms.spans import LONGEST, Candidates
from aligner.text.corpus import AnalyzedText
from aligner.text.grammar import grammar
from aligner.text.grammar.base import is_symbol
from aligner.text.lemmas import hyphen_parts
from aligner.text.lexicon import frequencies, zipf
from aligner.text.normalize import unvowelled
from aligner.text.stream import offsets
from aligner.text.tags import NOMINAL, Tag

Signals = dict[str, np.ndarray]

RAREST = 1.5  # the Zipf frequency given to a word that general language does not list
PARTS = 40
USUAL_SIZE = 60_000  # tokens in the corpora that the weights were fitted on


@dataclass
class Words:
    """The content words of each candidate, and what is known of each lemma."""

    lemma: np.ndarray  # a row a candidate, padded with -1
    head: np.ndarray
    frequency: np.ndarray
    count: np.ndarray  # for each lemma
    general: np.ndarray  # its Zipf frequency in general language
    keyness: np.ndarray  # log10 of how much commoner it is here

    def mean(self, values: np.ndarray) -> np.ndarray:
        return np.where(self.lemma >= 0, values[self.lemma], 0).sum(1) / (self.lemma >= 0).sum(1)

    def least(self, values: np.ndarray) -> np.ndarray:
        return np.where(self.lemma >= 0, values[self.lemma], np.inf).min(1)

    def most(self, values: np.ndarray) -> np.ndarray:
        return -self.least(-values)


def count_signals(text: AnalyzedText, found: Candidates) -> tuple[Signals, Words]:
    novel = _first_of_their_kind(text)[text.text_number]
    typical = _typical_spans(found)
    first, last = found.first[typical, None], found.last[typical, None]
    tokens = np.minimum(first + np.arange(LONGEST), last - 1)
    letters = np.where(first + np.arange(LONGEST) < last, found.letters[tokens], 0)
    content = ~np.isin(letters, [0, *b"PD"])
    words = _words(
        text,
        novel,
        np.where(content, text.lemma[tokens], -1),
        text.lemma[_heads(text, tokens, letters)],
        found.frequency,
    )
    lone = content.sum(1) == 1

    def share(flags: np.ndarray) -> np.ndarray:
        return np.bincount(found.group, flags) / found.frequency

    def count(flags: np.ndarray | bool) -> np.ndarray:
        return np.bincount(found.group, flags & novel[found.first])

    # Five uses say more in a leaflet than in a library.
    scale = min((USUAL_SIZE / novel.sum()) ** 0.5, 3)
    frequency = count(True).clip(1)
    headless, tailless, fragment = _nesting(text, found)
    keyness = words.keyness.clip(0, 2.5)
    information, likelihood = _collocation(frequency, words, novel.sum())
    foreign = words.most(_lemma_share(text, text.per_token(lambda form: _is_foreign(form, text.language))))
    before, after = text.tag[found.first - 1], text.tag.take(found.last, mode="clip")
    signals = {
        "frequency": np.sqrt(np.log1p((frequency - 1) * scale)),
        "lone word frequency": lone * np.log1p((frequency - 1) * scale),
        "keyness by frequency": words.mean(keyness) * np.log1p(count(~headless) * scale),
        "least keyness": words.least(keyness),
        "lone word commonness": lone * words.general[words.head],
        "head frequency": np.log1p(words.count[words.head] * scale),
        "mutual information": information,
        "log-likelihood": np.log1p(likelihood * scale),
        "spread": _spread(text, found),
        "headless": ~lone * share(headless) ** 4,
        "tailless": ~lone * (frequency > 3) * share(tailless) ** 8,
        "fragment": fragment,
        "rarity": -np.log(frequency * scale).clip(max=0),
        "boilerplate": np.log(found.frequency / frequency),
        "lone word": lone,
        "links": (letters == ord("P")).sum(1) * (1 if grammar(text.language).links_nouns else 2)
        + (letters == ord("D")).sum(1),
        "capitals": _capitals(text, found),
        "debris": np.maximum(foreign, lone & (np.array([len(key) for key in text.lemmas])[words.head] < 2)),
        "loose": _is_loose(text, letters),
        "verb": lone * share(np.isin(text.tag[found.first], (Tag.VERB, Tag.ADV))),
        "adjective": lone * share(headless & (text.tag[found.first] == Tag.ADJ)),
        "determined": share(before == Tag.DET),
        "set off": share((before == Tag.PUNCT) & (after == Tag.PUNCT)),
        "name": words.mean(_lemma_share(text, text.tag == Tag.PROPN)),
        "unlisted": words.most(_lemma_share(text, text.per_token(lambda form: _is_unlisted(form, text.language)))),
    }
    return {name: np.asarray(values, np.float32) for name, values in signals.items()}, words


def _typical_spans(found: Candidates) -> np.ndarray:
    """For each group, a span of its commonest size: `wind turbine` rather than `windturbine`."""
    size = found.last - found.first
    usual = np.bincount(found.group * (LONGEST + 1) + size, minlength=len(found) * (LONGEST + 1))
    spans = np.flatnonzero(size == usual.reshape(len(found), -1).argmax(1)[found.group])
    return spans[np.searchsorted(found.group[spans], np.arange(len(found)))]


def _capitals(text: AnalyzedText, found: Candidates) -> np.ndarray:
    """How often a candidate has a capital that it does not owe to its place. Acronyms do not count."""
    if grammar(text.language).capitalizes_nouns:
        return np.zeros(len(found))
    chosen, titled = offsets(text.case_is_chosen), offsets(text.case_is_chosen & text.per_token(str.istitle))
    with_capital, chances = (
        np.bincount(found.group, upto[found.last] > upto[found.first]) for upto in (titled, chosen)
    )
    return (with_capital / (chances + 0.5)) ** 2


def _is_foreign(form: str, language: str) -> bool:
    """A word of another script or an English one in another language, a unit, a variable or a cell's name."""
    if re.fullmatch(r"[A-Za-z]\d+|[a-z]{2}", form):
        return zipf(form, language) < 5
    if is_symbol(form):
        return len(form) > 3 and not form[0].isascii() and not form.isupper() and form[1:].isascii()
    return grammar(language).is_foreign(form)


def _lemma_share(text: AnalyzedText, flags: np.ndarray) -> np.ndarray:
    return np.bincount(text.lemma, flags) / np.bincount(text.lemma)


def _is_unlisted(form: str, language: str) -> bool:
    """As variables, typing errors and debris are."""
    return bool(frequencies(language)) and not all(zipf(unvowelled(part), language) for part in hyphen_parts(form))


def _is_loose(text: AnalyzedText, letters: np.ndarray) -> np.ndarray:
    """A participle, or nouns side by side where the language would link them, is more often chance than a term."""
    apposed = ((letters[:, 1:] == ord("N")) & (letters[:, :-1] == ord("N"))).any(1)
    participle = (letters == ord("G")).any(1) & (letters[:, 1] > 0)
    return participle | (apposed & grammar(text.language).links_nouns)


def _collocation(frequency: np.ndarray, words: Words, total: int) -> tuple[np.ndarray, np.ndarray]:
    """Mutual information for each join, and the log-likelihood ratio, against words that meet by chance."""
    size = (words.lemma >= 0).sum(1)
    expected = np.exp(words.mean(np.log(words.count / total)) * size) * total
    surprise = np.log(frequency / expected) * (size > 1)
    return surprise / np.maximum(size - 1, 1), (2 * (frequency * surprise - frequency + expected)).clip(0) * (size > 1)


def _first_of_their_kind(text: AnalyzedText) -> np.ndarray:
    """For each text, whether no earlier one has the same words. Boilerplate then counts once."""
    counted = ~np.isin(text.tag, (Tag.NUM, Tag.PUNCT))
    codes = np.random.default_rng(0).integers(0, 2**40, len(text.forms))
    sums = np.bincount(text.text_number[counted], codes[text.form[counted]], len(text.texts))
    novel = np.zeros(len(text.texts), bool)
    novel[np.unique(sums, return_index=True)[1]] = True
    return novel


def _heads(text: AnalyzedText, tokens: np.ndarray, letters: np.ndarray) -> np.ndarray:
    nouns = (letters > 0) & np.isin(text.tag[tokens], NOMINAL) & (np.cumsum(letters == ord("P"), 1) == 0)
    place = nouns.argmax(1) if grammar(text.language).head_first else LONGEST - 1 - nouns[:, ::-1].argmax(1)
    return tokens[np.arange(len(tokens)), place]


def _words(text: AnalyzedText, novel: np.ndarray, lemma: np.ndarray, head: np.ndarray, frequency: np.ndarray) -> Words:
    count = np.bincount(text.lemma, novel).clip(1)
    spelled = [unvowelled(form).lower() for form in text.forms]
    pairs = np.unique(text.lemma.astype(np.int64) * len(spelled) + text.form).tolist()
    shares = np.full(len(count), 10 ** (RAREST - 9))
    for key, form in {(pair // len(spelled), spelled[pair % len(spelled)]) for pair in pairs}:
        parts = hyphen_parts(form)
        shares[key] += 10 ** (min(zipf(part, text.language) for part in parts) - (len(parts) - 1) - 9) - 1e-9
    general = np.log10(shares) + 9
    if not frequencies(text.language):
        # With no list to go by, short words are the common ones.
        general = (6.5 - 0.35 * np.array([len(key) for key in text.lemmas])).clip(2.5)
    return Words(lemma, head, frequency, count, general.round(3), np.log10(count / novel.sum()) + 9 - general)


def _nesting(text: AnalyzedText, found: Candidates) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Which spans are cut off from a head or a modifier beside them, and each group's share inside one longer group."""
    size = found.last - found.first
    group_at = np.full((LONGEST + 4, len(found.letters) + 3), -1, np.int32)
    group_at[size, found.first] = found.group
    head_first = grammar(text.language).head_first
    headless, tailless = (group_at[size + 1, found.first - before] >= 0 for before in (head_first, not head_first))
    most = np.ones(len(found))
    for extra in (1, 2, 3):
        for first in (found.first, found.first - extra):
            longer = group_at[size + extra, first]
            pairs, times = np.unique((found.group * len(found) + longer)[longer >= 0], return_counts=True)
            np.maximum.at(most, pairs // len(found), times)
    return headless, tailless, (most - 1) / found.frequency


def _spread(text: AnalyzedText, found: Candidates) -> np.ndarray:
    """The documents that hold a candidate, against what chance would give. A long document counts as several."""
    turns = np.diff(text.documents, prepend=text.documents[0]) != 0
    part = np.cumsum(turns | (np.diff(text.bounds[:-1] * PARTS // len(text.form), prepend=0) > 0))
    parts = part[-1] + 1
    holding = np.bincount(np.unique(found.group * parts + part[text.text_number[found.first]]) // parts)
    return np.log(holding / (parts * -np.expm1(-found.frequency / parts)))
