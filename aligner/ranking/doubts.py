"""Counts settle most pairs of parallel text, so the encoder, which is slow, reads only those in doubt."""

import numpy as np

from aligner.arithmetic import sigmoid
from aligner.encoder import Encoder
from aligner.evidence.meaning import meanings
from aligner.evidence.pairs import Pairs, group_max
from aligner.evidence.phrases import readable
from aligner.lessons.lesson import NO_SEEDS, Seeds, cosines
from aligner.monitor import Monitor
from aligner.ranking.cards import Shortlist
from aligner.ranking.model import choice_odds, shipped
from aligner.ranking.rivals import derived

PAIRS_TO_ENCODE = 1000
IN_CONTENTION = 0.02  # of the first target's chance


def scored(
    shortlist: Shortlist, languages: tuple[str, str], encoder: Encoder, monitor: Monitor, seeds: Seeds
) -> np.ndarray:
    """The ranker's score for each pair."""
    rough = shipped("parallel-rough")(shortlist.evidence)
    doubtful = _doubtful(shortlist, rough)
    add_meaning(shortlist, doubtful, languages, encoder, monitor, seeds)
    return np.where(doubtful, shipped("parallel")(shortlist.evidence), rough)


def _doubtful(shortlist: Shortlist, scores: np.ndarray) -> np.ndarray:
    """The pairs that are worth the encoder's time: the contenders for the best terms whose target is not yet sure."""
    sources = shortlist.pairs.source
    chances = sigmoid(choice_odds(sources, scores))
    best = group_max(sources, chances)[sources]
    worth = np.array([term.termhood * np.sqrt(1 + term.frequency) for term in shortlist.sources])[sources]
    contenders = np.flatnonzero(chances > IN_CONTENTION * best)
    contenders = contenders[np.argsort(-(worth * best * (1 - best))[contenders], kind="stable")]
    doubtful = np.zeros(len(sources), bool)
    doubtful[contenders] = np.isin(sources[contenders], sources[contenders[:PAIRS_TO_ENCODE]])
    doubtful[np.array(derived(shortlist, scores), int)] = True  # only meaning tells a derived word from a longer name
    return doubtful


def add_meaning(
    shortlist: Shortlist,
    wanted: np.ndarray,
    languages: tuple[str, str],
    encoder: Encoder,
    monitor: Monitor,
    seeds: Seeds = NO_SEEDS,
) -> None:
    """Encode the wanted pairs. The others have a meaning of zero."""
    pairs, evidence, texts, places = shortlist.pairs[wanted], shortlist.evidence, [], []
    sides = zip((shortlist.sources, shortlist.targets), (pairs.source, pairs.target), languages, strict=True)
    for terms, numbers, language in sides:
        distinct, place = np.unique(numbers, return_inverse=True)
        texts.append([readable(terms[n].text, language) for n in distinct.tolist()])
        places.append(place)
    vectors = meanings(list(zip(texts, languages, strict=True)), encoder, monitor)
    evidence["meaning"] = np.zeros(len(wanted))
    evidence["meaning"][wanted] = cosines(seeds.lesson, texts, vectors, Pairs(*places))
    # Meaning says most of a term that is seldom seen, and counts say most of the others.
    evidence["rare_meaning"] = evidence["meaning"] / np.sqrt(evidence["sentences"])
