"""Comparable text: match the two texts' vocabularies as lists, then weigh how each pair's terms are used."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from aligner.arithmetic import unit
from aligner.encoder import Encoder
from aligner.errors import UserError
from aligner.evidence.composition import Cells
from aligner.evidence.contexts import context_evidence, neighbour_counts, token_words
from aligner.evidence.meaning import Meaning
from aligner.evidence.pairs import group_ranks
from aligner.evidence.phrases import Phrases
from aligner.evidence.search import products
from aligner.evidence.senses import sense_vectors
from aligner.evidence.usage import Usage, usage_evidence
from aligner.messages import say
from aligner.monitor import Monitor
from aligner.proposers import verdicts
from aligner.proposers.sources import Located, analyzed, examples, source_terms
from aligner.proposers.vocabulary import commonest, composed, in_own_language, vocabulary
from aligner.ranking.cards import SPARE, Shortlist
from aligner.ranking.copies import copy_evidence, in_code
from aligner.ranking.importance import with_importance
from aligner.ranking.model import choice_odds, shipped
from aligner.ranking.pool import Pool
from aligner.records import Card, Request, Side, Term
from aligner.terms import Counterpart, candidates, describe, locate
from aligner.text.corpus import AnalyzedText, analyze
from aligner.text.normalize import plain

MOST_TERMS = 3000
# Words and longer phrases. The source's own take up the targets that are theirs, and teach the lexicon.
SOURCE_VOCABULARY = 2500, 1000
TARGET_VOCABULARY = 4000, 2500
CONTENDERS = 20
BY_SENSE = 10
VIEWS = 2
UNTRANSLATED = 2.0  # log odds
BESIDE_DOUBT = 1 / 3  # the power of importance: many pairs are doubtful here, and would crowd out the sure ones


def propose(request: Request, encoder: Encoder, monitor: Monitor) -> list[Card]:
    source = analyzed("source", in_own_language(request.source, request.target.language), encoder, monitor)
    target = analyzed("target", in_own_language(request.target, request.source.language), encoder, monitor)
    terms = source_terms(request, source, encoder, monitor, MOST_TERMS)
    if not len(terms):
        return []
    shortlist, spans = gather(request, terms, source, target, encoder, monitor)
    odds = choice_odds(shortlist.pairs.source, shipped("comparable")(shortlist.evidence))
    if request.terms is None:
        # A string that both texts hold, and that is no word of the target language, is often a code or a quotation.
        shortlist.evidence |= copy_evidence(
            terms.terms, shortlist.targets, shortlist.pairs, verdicts.languages(request)
        )
        odds -= UNTRANSLATED * shortlist.evidence["untranslated"]
    places, place_of = shortlist.pairs.target, {term.text: n for n, term in enumerate(shortlist.targets)}
    cards = shortlist.cards(odds, request.top + SPARE, lambda pair: examples(target, spans[places[pair]], request))
    if request.terms is None:
        cards = with_importance(cards, shortlist, terms.spans, source, in_code(source))
        cards = [replace(card, importance=card.importance**BESIDE_DOUBT) for card in cards]
    for card, plural in zip(cards, terms.plural, strict=True):
        for proposal in card.proposals if plural else ():
            proposal.target = describe(target, spans[place_of[proposal.target.text]], Counterpart(plural=True))
    return terms.with_examples(cards, source, request)


def gather(
    request: Request, terms: Located, source: AnalyzedText, target: AnalyzedText, encoder: Encoder, monitor: Monitor
) -> tuple[Shortlist, list[np.ndarray]]:
    """The shortlist with its evidence, and each target's spans."""
    monitor.progress(say("Listing each text's vocabulary"))
    if not len(target_candidates := candidates(target)):
        raise UserError(say("The target text holds no words that could be terms."))
    source_candidates = candidates(source)
    sources = vocabulary(source, source_candidates, commonest(source_candidates, *SOURCE_VOCABULARY), terms)
    groups = commonest(target_candidates, *TARGET_VOCABULARY)
    groups += composed(terms, source.language, target, target_candidates, TARGET_VOCABULARY[0], encoder, monitor)
    targets = vocabulary(target, target_candidates, groups)

    known, refused = verdicts.studied(request, encoder, monitor), verdicts.refused(request)
    compared = [_as_in_text(term) for term in sources.terms]
    pool = Pool(
        compared,
        [_as_mostly_seen(term) for term in targets.terms],
        verdicts.languages(request),
        encoder,
        monitor,
        known,
        refused,
    )
    words = token_words(source, pool.source), token_words(target, pool.target)

    def read_senses() -> tuple[np.ndarray, np.ndarray]:
        asked = np.isin(np.arange(len(pool.source.words)), pool.source.members[: pool.source.starts[len(terms)]])
        return (
            sense_vectors(source, words[0], asked * VIEWS * (3 if request.terms else 1), encoder, monitor),
            sense_vectors(target, words[1], np.full(len(pool.target.words), VIEWS), encoder, monitor),
        )

    senses = monitor.stage("senses", read_senses)
    vectors = unit(pool.source.bags @ senses[0]), unit(pool.target.bags @ senses[1])
    in_context = Meaning(*vectors, (len(terms), len(targets)), BY_SENSE)
    pool.hints = in_context.nearest
    standing, odds = pool.match(monitor, rounds=2)
    contending = group_ranks(pool.pairs.source, odds + standing["score"]) < CONTENDERS
    kept = (pool.pairs.source < len(terms)) & (contending | pool.pairs.among(pool.hints))
    pairs = pool.pairs[kept]
    evidence = pool.evidence | standing | {"as_lists": odds, "known": pool.pairs.among(pool.known)}
    evidence = {name: values[kept] for name, values in evidence.items()}

    monitor.progress(say("Comparing contexts"))
    sense, cells = in_context.evidence(pairs), Cells(pool.source, pool.target, pairs)
    evidence |= {"sense": sense["meaning"] - sense["target_hub"] / 2, "sense_source_hub": sense["source_hub"]}
    evidence |= cells.coverage("sense", products(*senses, cells.distinct)[cells.place])
    general = request.general or (None, None)
    evidence |= context_evidence(
        _contexts(source, words[0], sources, pool.source, general[0]),
        _contexts(target, words[1], targets, pool.target, general[1]),
        pool.comparison.word_translations(pool.look_alikes),
        pairs,
    )
    evidence |= usage_evidence(
        Usage(source, sources.spans, pool.source, target.language),
        Usage(target, targets.spans, pool.target, source.language),
        pairs,
    )
    return Shortlist(terms.terms, targets.terms, pairs, evidence, pool.comparison.vectors), targets.spans


def _as_in_text(term: Term) -> Term:
    """A given `adn` is compared as the text's `ADN`."""
    return replace(term, text=term.lemma) if term.lemma.lower() == term.text.lower() else term


def _as_mostly_seen(term: Term) -> Term:
    """A word that the text hardly shows in citation form may mean something else in it: `عرض`, but `الأعراض`."""
    cited = sum(times for form, times in term.variants.items() if plain(form).endswith(plain(term.text)))
    if " " in term.text or cited > term.frequency / 5:
        return term
    seen = max(term.variants, key=term.variants.__getitem__)
    return term if plain(seen).startswith(plain(term.text)[:-1]) else replace(term, text=seen, lemma=seen)


def _contexts(
    text: AnalyzedText, words: np.ndarray, terms: Located, phrases: Phrases, general: Side | None
) -> sparse.csr_array:
    counts = neighbour_counts(text, terms.spans, words, len(phrases.words))
    if general is None:
        return counts
    # General text adds to the counts of the corpus's own words, but may not drown a term's special sense.
    other = analyze(general, None)
    spans = locate(other, [term.text for term in terms.terms])
    more = neighbour_counts(other, spans, token_words(other, phrases), len(phrases.words))
    room = ((counts.sum(axis=1) + 100) / (more.sum(axis=1) + 1)).clip(0, 1)
    return counts + sparse.diags_array(room) @ more
