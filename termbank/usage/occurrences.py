"""Where a glossary's source terms stand in a text."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import Protocol

import numpy as np

from aligner.monitor import SILENT, Monitor
from aligner.text.grammar import grammar
from aligner.text.matcher import By, Match, Matcher
from aligner.text.scanning import find_all
from aligner.text.stream import token_stream
from aligner.text.tagging.lexical import LexicalTagger, neighbours
from aligner.text.tagging.outputs import probabilities
from aligner.text.tags import NOMINAL, Tag
from termbank.glossary.entries import Term
from termbank.usage.words import acronyms

TAGS = {"noun": list(NOMINAL), "verb": [Tag.VERB, Tag.AUX], "adjective": [Tag.ADJ], "adverb": [Tag.ADV]}
IMPLAUSIBLE = 0.03
WORDS_AT_ONCE = 8192

Place = tuple[int, Match]  # a match, with the number of its text


class Word(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def pos(self) -> str: ...


def find_terms(
    terms: Sequence[Term], language: str, texts: Sequence[str], by: By = "lemma", monitor: Monitor = SILENT
) -> tuple[list[list[Match]], list[Place]]:
    """Each text's terms, longest first; and apart from them, the words that are another part of speech.

    `WHO` is not `who`, and the noun `control` is not the verb.
    """
    cased = [term.case_sensitive or acronym for term, acronym in zip(terms, acronyms(terms), strict=True)]
    matcher = Matcher([term.text for term in terms], language, by=by, case_sensitive=cased)
    matches = find_all(matcher, texts, monitor)
    return matches, drop_strays(terms, language, texts, matches) if by == "lemma" else []


def drop_strays(terms: Sequence[Word], language: str, texts: Sequence[str], matches: list[list[Match]]) -> list[Place]:
    """Take out of `matches`, and give, the words that are another part of speech."""
    words = [
        (number, match) for number, found in enumerate(matches) for match in found if terms[match.term].text.isalpha()
    ]
    strays = _other_parts_of_speech(terms, language, texts, words)
    for number, stray in groupby(sorted(strays), itemgetter(0)):
        dropped = {match for _, match in stray}
        matches[number] = [match for match in matches[number] if match not in dropped]
    return strays


def _other_parts_of_speech(
    terms: Sequence[Word], language: str, texts: Sequence[str], words: list[Place]
) -> list[Place]:
    # A heading or a label of one word gives the tagger nothing to go by.
    stated = [(n, match) for n, match in words if terms[match.term].pos in TAGS and " " in texts[n]]
    shares = parts_of_speech(texts, language, [(number, match.start) for number, match in stated])
    columns = {pos: column for column, pos in enumerate(TAGS)}
    strays = [
        place for place, row in zip(stated, shares, strict=True) if row[columns[terms[place[1].term].pos]] < IMPLAUSIBLE
    ]
    unstated = {match.term for _, match in words if not terms[match.term].pos}
    forms = {term: grammar(language).verb_forms(terms[term].text) for term in unstated}
    for number, match in words:
        inflected, share = forms.get(match.term, ([], 0))
        if share < 1 and texts[number][match.start : match.end].lower() in inflected:
            strays.append((number, match))
    return strays


def parts_of_speech(texts: Sequence[str], language: str, places: Sequence[tuple[int, int]]) -> np.ndarray:
    """For each text number and character offset, the probability of each of `TAGS` for the word there."""
    if not places:
        return np.zeros((0, len(TAGS)))
    numbers, offsets = np.array(places).T
    needed, rows = np.unique(numbers, return_inverse=True)
    stream = token_stream([texts[number] for number in needed], language)
    positions = (stream.text_number.astype(np.int64) << 32) + stream.start
    tokens = np.searchsorted(positions, (rows.astype(np.int64) << 32) + offsets, side="right") - 1
    # The tagger's cost is in reading each distinct word, and it looks only at the neighbours.
    near = np.unique(neighbours(stream, tokens).clip(min=0))
    renumbered = np.zeros(len(stream.forms), np.int32)
    renumbered[near] = np.arange(len(near))
    tagger = LexicalTagger(replace(stream, forms=[stream.forms[n] for n in near], form=renumbered[stream.form]))
    batches = np.array_split(tokens, len(tokens) // WORDS_AT_ONCE + 1)
    tags = np.concatenate([probabilities(tagger.scores(batch)) for batch in batches])
    return np.column_stack([tags[:, group].sum(1) for group in TAGS.values()])
