"""Termhood corrected by a team's decisions, from what the terms carry. No encoder runs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aligner.arithmetic import sigmoid
from aligner.decided import Verdicts
from aligner.records import Decision, Term, Verdict
from aligner.terms.profile import read_profiles
from aligner.terms.termhood import log_odds, weights
from aligner.text.lemmas import term_key

LATEST = 2000  # decisions heard; the work grows with the cube of their number
ACCEPTED, REJECTED = 0.999, 0.001
# How far the odds of two terms move together, for each kind of likeness.
OVERALL, SIGNALS, SPELLING, MEANING, SETTING = 0.1, 0.15, 1.0, 4.0, 0.8
# A shared meaning or setting counts for more between terms with like signals, such as two rare phrases.
MEANING_IN_KIND, SETTING_IN_KIND = 2.0, 0.6


def relearn(terms: Sequence[Term], decisions: Sequence[Decision], language: str) -> list[Term]:
    """The same terms in the same order, with new termhood. It starts from their signals, so it is safe to repeat.

    A Gaussian process shifts each term's odds toward the verdicts on terms like it. Terms that the user gave have no
    signals, and change only by a verdict of their own. Rejecting `good` or `can` costs `goods` and `CAN` nothing.
    """
    verdicts: dict[str, bool] = {}
    for decision in decisions:
        key = term_key(decision.source, language)
        verdicts.pop(key, None)
        verdicts[key] = decision.verdict != Verdict.NOT_A_TERM
    keys = [term_key(term.text, language) for term in terms]
    termhood = np.array([term.termhood for term in terms])
    if found := [n for n, term in enumerate(terms) if term.signals]:
        termhood[found] = _corrected([terms[n] for n in found], [keys[n] for n in found], verdicts)
    own, decided = Verdicts(decisions), {True: ACCEPTED, False: REJECTED}
    return [
        replace(term, termhood=value if (is_term := own.is_term(term.text)) is None else decided[is_term])
        for term, value in zip(terms, termhood.tolist(), strict=True)
    ]


def _corrected(terms: list[Term], keys: list[str], verdicts: dict[str, bool]) -> np.ndarray:
    signals = {name: np.array([term.signals.get(name, 0.0) for term in terms]) for name in weights()["signals"]}
    prior = log_odds(signals)
    place = {key: n for n, key in reversed(list(enumerate(keys)))}
    heard = [key for key in verdicts if key in place][-LATEST:]
    if not heard:
        return sigmoid(prior)
    rows = np.array([place[key] for key in heard])
    likeness = _likeness(terms, keys, signals, rows)
    pull = _pull(likeness[rows], prior[rows], np.array([verdicts[key] for key in heard]))
    # The forms of a rejected term are the likest to it of all, and may yet be terms: a person must say.
    shift = np.where([verdicts.get(key, True) for key in keys], likeness @ pull, 0)
    return sigmoid(prior + shift)


def _likeness(terms: list[Term], keys: list[str], signals: dict[str, np.ndarray], rows: np.ndarray) -> np.ndarray:
    """The covariance of each term with each decided one."""
    from sklearn.feature_extraction.text import TfidfVectorizer  # a second to import, and most callers never learn

    def products(vectors: np.ndarray) -> np.ndarray:
        return vectors @ vectors[rows].T

    measured = np.column_stack([values / weights()["signals"][name]["spread"] for name, values in signals.items()])
    measured = ((measured - measured[rows].mean(0)) / measured.shape[1] ** 0.5).astype(np.float32)
    by_signals, squares = products(measured), (measured**2).sum(1)
    same_kind = np.exp(0.7 * (2 * by_signals - squares[:, None] - squares[rows]))
    by_meaning, by_setting = map(products, read_profiles([term.vector for term in terms]))
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4), dtype=np.float32).fit_transform(keys)
    by_spelling = (letters @ letters[rows].T).toarray()
    return (
        OVERALL
        + SIGNALS * by_signals
        + (MEANING * by_meaning + MEANING_IN_KIND * same_kind) * by_meaning
        + (SETTING + SETTING_IN_KIND * same_kind) * by_setting
        + SPELLING * by_spelling
    )


def _pull(likeness: np.ndarray, prior: np.ndarray, is_term: np.ndarray) -> np.ndarray:
    """How hard each decision pulls at the mode of the posterior, by damped Newton steps."""
    pull = np.zeros(len(prior))
    for _ in range(30):
        shift = likeness @ pull
        expected = sigmoid(prior + shift)
        slope = np.maximum(expected * (1 - expected), 0.1)
        step = np.linalg.solve(slope[:, None] * likeness + np.eye(len(prior)), is_term - expected - pull)
        pull += step
        if np.abs(step).max() < 0.01:
            break
    return pull
