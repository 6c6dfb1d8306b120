"""From an analysed text to its terms, best first."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aligner.arithmetic import sigmoid, unit
from aligner.encoder import Encoder
from aligner.messages import say
from aligner.monitor import SILENT, Monitor
from aligner.records import Decision, Term
from aligner.terms.acronyms import full_forms
from aligner.terms.description import describe
from aligner.terms.domain import TO_ENCODE, composed, domain_signals
from aligner.terms.learning import relearn
from aligner.terms.profile import profiles
from aligner.terms.signals import Signals, count_signals
from aligner.terms.spans import Candidates, candidates
from aligner.terms.termhood import log_odds
from aligner.text.corpus import AnalyzedText
from aligner.text.lemmas import term_key
from aligner.text.normalize import unvowelled

MOST_TERMS = 10_000
FEWEST_TERMS = 200
FLOOR = 0.03
SPARINGLY = 1200  # words, and as many phrases
STAGE = say("Finding terms")


@dataclass
class Found:
    term: Term
    spans: np.ndarray  # a row for each occurrence: its first token and the one after its last
    group: int  # among the text's candidates
    acronym: "Found | None" = None  # its forms are among the term's variants, but its spans are its own


def extract_terms(
    text: AnalyzedText,
    encoder: Encoder,
    decisions: Sequence[Decision] = (),
    monitor: Monitor = SILENT,
    *,
    found: Candidates | None = None,
    limit: int = MOST_TERMS,
    learnable: bool = True,
    sparing: bool = False,
) -> list[Found]:
    """`found` saves finding the candidates again. Terms that are not `learnable` carry no vector, and come sooner."""
    monitor.progress(STAGE)
    found = candidates(text) if found is None else found
    if not len(found):
        return []
    signals, words = count_signals(text, found)
    most = SPARINGLY if sparing else TO_ENCODE
    closeness, word_vectors = domain_signals(text, words, encoder, monitor, most)
    results = _best(text, found, signals | closeness, limit, monitor)
    if results and (learnable or decisions):
        groups = [result.group for result in results]
        meanings = composed(words.lemma[groups], word_vectors)
        phrases = [unvowelled(r.term.text).replace("’", "'").lower() for r in results[:most]]
        encoded = encoder.encode(phrases, monitor)
        meanings[: len(phrases)] = unit(encoded - encoded.mean(0))
        kept = profiles(text, [result.spans for result in results], meanings, words.head[groups], word_vectors)
        for result, profile in zip(results, kept, strict=True):
            result.term.vector = profile
    if decisions:
        for result, term in zip(results, relearn([r.term for r in results], decisions, text.language), strict=True):
            result.term = term
    return sorted(results, key=lambda result: -result.term.termhood)


def _best(text: AnalyzedText, found: Candidates, signals: Signals, limit: int, monitor: Monitor) -> list[Found]:
    termhood, table = sigmoid(log_odds(signals)), np.column_stack(list(signals.values()))

    def described(group: int, scored_as: int) -> Found:
        term = describe(text, found.spans(group))
        term.termhood = float(termhood[scored_as])
        term.signals = dict(zip(signals, table[scored_as].astype(float).round(3).tolist(), strict=True))
        return Found(term, found.spans(group), group)

    full_form = full_forms(text, found)
    acronym_of = {full: short for short, full in full_form.items()}
    order = np.argsort(-termhood, kind="stable")[
        : min(limit, max(FEWEST_TERMS, np.count_nonzero(termhood >= FLOOR)))
    ].tolist()
    by_key: dict[str, Found] = {}
    done: set[int] = set()
    for rank, scored in enumerate(order):
        if not rank % 200:
            monitor.progress(STAGE, rank / len(order))
        group = full_form[scored] if acronym_of.get(full_form.get(scored, -1)) == scored else scored
        if group in done:
            continue
        done.add(group)
        result = described(group, scored)
        if group in acronym_of:
            result.acronym = described(acronym_of[group], scored)
            result.term.acronym, result.acronym.term.full_form = result.acronym.term.text, result.term.text
            _add_forms(result.term, result.acronym.term)
        # Two groups can come to one citation form, as when the tagger took a noun for a verb here and there.
        earlier = by_key.setdefault(term_key(result.term.text, text.language), result)
        if earlier is not result:
            _add_forms(earlier.term, result.term)
            earlier.spans = np.concatenate([earlier.spans, result.spans])
    return list(by_key.values())


def _add_forms(term: Term, other: Term) -> None:
    term.variants = dict((Counter(term.variants) + Counter(other.variants)).most_common())
    term.frequency += other.frequency
