"""Comparable text: match the two texts' vocabularies as lists, then weigh how each pair's terms are used."""

import numpy as np
from scipy import sparse

from aligner.encoder import Encoder
from aligner.errors import UserError
from aligner.evidence.contexts import context_evidence, word_contexts
from aligner.evidence.pairs import Evidence, group_ranks
from aligner.evidence.phrases import Phrases
from aligner.monitor import Monitor
from aligner.proposers import verdicts
from aligner.proposers.sources import EXAMPLES, Located, analyzed, source_terms
from aligner.ranking.cards import SPARE, Shortlist
from aligner.ranking.model import choice_odds, shipped
from aligner.ranking.pool import Pool
from aligner.records import Card, Request, Side
from aligner.terms import best_texts, candidates, describe, locate
from aligner.text.corpus import AnalyzedText, analyze
from aligner.text.lemmas import term_key

MOST_TERMS = 3000
# Words and longer phrases. The source's own take up the targets that are theirs, and teach the lexicon.
SOURCE_VOCABULARY = 2500, 1500
TARGET_VOCABULARY = 4500, 5000
CONTENDERS = 15


def propose(request: Request, encoder: Encoder, monitor: Monitor) -> list[Card]:
    source = analyzed("source", request.source, encoder, monitor)
    target = analyzed("target", request.target, encoder, monitor)
    terms = source_terms(request, source, encoder, monitor, MOST_TERMS)
    if not len(terms):
        return []
    shortlist, spans = gather(request, terms, source, target, encoder, monitor)
    odds = choice_odds(shortlist.pairs.source, shipped("comparable")(shortlist.evidence))
    places = shortlist.pairs.target
    cards = shortlist.cards(odds, request.top + SPARE, lambda pair: best_texts(target, spans[places[pair]])[:EXAMPLES])
    return terms.with_examples(cards, source)


def vocabulary(text: AnalyzedText, sizes: tuple[int, int], first: Located) -> Located:
    """The terms in `first`, then the text's commonest other words and phrases."""
    found = candidates(text)
    lengths = (found.last - found.first)[found.bounds[:-1]]
    order = np.lexsort((lengths, -found.frequency))
    groups = [*order[lengths[order] == 1][: sizes[0]], *order[lengths[order] > 1][: sizes[1]]]
    terms, spans = list(first.terms), list(first.spans)
    taken = {term_key(term.text, text.language) for term in terms}
    for group in groups:
        term = describe(text, found.spans(group))
        if (key := term_key(term.text, text.language)) not in taken:
            taken.add(key)
            terms.append(term)
            spans.append(found.spans(group))
    return Located(terms, spans, [])


def gather(
    request: Request, terms: Located, source: AnalyzedText, target: AnalyzedText, encoder: Encoder, monitor: Monitor
) -> tuple[Shortlist, list[np.ndarray]]:
    """The shortlist with its evidence, and each target's spans."""
    monitor.progress("Listing each text's vocabulary")
    sources = vocabulary(source, SOURCE_VOCABULARY, terms)
    targets = vocabulary(target, TARGET_VOCABULARY, Located([], [], []))
    if not len(targets):
        raise UserError("The target text holds no words that could be terms.")
    known, refused = verdicts.seeds(request), verdicts.refused(request)
    pool = Pool(sources.terms, targets.terms, verdicts.languages(request), encoder, monitor, known, refused)
    standing, odds = pool.match(monitor)
    kept = (pool.pairs.source < len(terms)) & (group_ranks(pool.pairs.source, odds + standing["score"]) < CONTENDERS)
    pairs = pool.pairs[kept]
    evidence = pool.evidence | standing | {"as_lists": odds, "known": pool.pairs.among(pool.known)}
    evidence = {name: values[kept] for name, values in evidence.items()}
    monitor.progress("Comparing contexts")
    general = request.general or (None, None)
    contexts = _contexts(source, sources, pool.source, general[0]), _contexts(target, targets, pool.target, general[1])
    evidence |= context_evidence(*contexts, pool.comparison.word_translations(pool.look_alikes), pairs)
    own, other = _usage(source, sources), _usage(target, targets)
    evidence |= {
        "target_frequency": other["frequency"][pairs.target],
        "frequency_gap": np.abs(own["share"][pairs.source] - other["share"][pairs.target]),
        "target_rarer": (own["share"][pairs.source] - other["share"][pairs.target]).clip(0),
    }
    return Shortlist(terms.terms, targets.terms, pairs, evidence), targets.spans


def _contexts(text: AnalyzedText, terms: Located, phrases: Phrases, general: Side | None) -> sparse.csr_array:
    counts = word_contexts(text, terms.spans, phrases)
    if general is None:
        return counts
    # General text adds to the counts of the corpus's own words, but may not drown a term's special sense.
    other = analyze(general, None)
    more = word_contexts(other, locate(other, [term.text for term in terms.terms]), phrases)
    room = ((counts.sum(axis=1) + 100) / (more.sum(axis=1) + 1)).clip(0, 1)
    return counts + sparse.diags_array(room) @ more


def _usage(text: AnalyzedText, terms: Located) -> Evidence:
    frequency = np.log([len(spans) + 1 for spans in terms.spans])
    return {"frequency": frequency, "share": frequency - np.log(len(text.form) + 1)}
