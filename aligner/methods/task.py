"""What every published method starts from, and how its scores become cards."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from aligner.decided import Verdicts
from aligner.encoder import Encoder
from aligner.errors import UserError
from aligner.evidence.pairs import Pairs
from aligner.evidence.phrases import readable
from aligner.evidence.search import nearest, row_pairs, sparse_nearest
from aligner.messages import say
from aligner.methods import METHODS
from aligner.methods.units import words_and_collocations, words_and_phrases
from aligner.monitor import Monitor
from aligner.proposers import verdicts
from aligner.proposers.sources import Located, analyzed, examples, source_terms
from aligner.records import Card, Kind, Proposal, Request, Side
from aligner.terms import Counterpart, describe, describe_terms, locate
from aligner.text.corpus import AnalyzedText, analyze

SIDES = ("source", "target")
MOST_TERMS = 3000
TARGET_VOCABULARY = 8000, 4000  # the commonest words and phrases
LOWEST = 1e-4  # the last digit that is written; zero means rejected
SPARE = 5


@dataclass
class Scores:
    pairs: Pairs
    values: np.ndarray
    measure: str = say("cosine")
    floor: float = 0.0  # the score that is shown as no confidence
    remarks: Mapping[int, str] = field(default_factory=dict)  # by source


class Task:
    """Whatever comes in twos here is the source's and then the target's. Each part is computed when first asked for."""

    def __init__(self, request: Request, encoder: Encoder, monitor: Monitor) -> None:
        self.request, self.encoder, self.monitor = request, encoder, monitor
        self.languages = verdicts.languages(request)
        self.count = request.top + SPARE * bool(request.decisions)
        if request.kind == Kind.PARALLEL and len(request.source.texts) != len(request.target.texts):
            raise UserError(say("Parallel text needs as many source segments as target segments."))

    @cached_property
    def texts(self) -> list[AnalyzedText]:
        """The running text: the input itself, or the corpus that came with lists."""
        sides = self.request.corpus or (self.request.source, self.request.target)
        return [analyzed(name, side, self.encoder, self.monitor) for name, side in zip(SIDES, sides, strict=True)]

    @cached_property
    def general(self) -> list[AnalyzedText]:
        sides = self.request.general or ()
        return self.monitor.stage("general text", lambda: [analyze(side, None, self.monitor) for side in sides])

    @cached_property
    def terms(self) -> list[Located]:
        """The terms to translate, and those to choose from. A list's have no spans."""
        request = self.request
        if request.kind == Kind.LISTS:
            self.monitor.progress(say("Reading the lists"))
            return [_listed(request.source), _listed(request.target)]
        source, target = self.texts
        by_regions = METHODS[request.method].parallel
        if by_regions and request.terms is None:
            sources = words_and_collocations(source)
        else:
            sources = source_terms(request, source, self.encoder, self.monitor, MOST_TERMS)
        self.monitor.progress(say("Listing the target text's vocabulary"))
        if by_regions:
            return [sources, self.monitor.stage("target collocations", lambda: words_and_collocations(target))]
        return [sources, self.monitor.stage("target terms", lambda: words_and_phrases(target, *TARGET_VOCABULARY))]

    def has_terms(self) -> bool:
        return all(self.terms)

    def spellings(self, side: int) -> list[str]:
        return [readable(term.text, self.languages[side]) for term in self.terms[side].terms]

    def spans(self, side: int) -> list[np.ndarray]:
        """Where the terms stand in the running text."""
        return self.terms[side].spans or locate(self.texts[side], self.spellings(side))

    @cached_property
    def seeds(self) -> list[tuple[str, str]]:
        return verdicts.seeds(self.request)

    def nearest(
        self,
        sources: np.ndarray | sparse.csr_array,
        targets: np.ndarray | sparse.csr_array,
        penalty: np.ndarray | None = None,
    ) -> Scores:
        """Each source's best targets by product. Rows of zeros stand for terms that the method cannot represent.

        The papers translate words by words, so in running text only a phrase is also offered phrases.
        """
        self.monitor.progress(say("Comparing the terms"))
        known = [abs(rows).sum(axis=1) > 0 for rows in (sources, targets)]
        single = [np.array([" " not in term.text for term in side.terms]) for side in self.terms]
        groups = [(known[0] & single[0], known[1] & single[1]), (known[0] & ~single[0], known[1])]
        found, values = [Pairs.of([])], [np.zeros(0, np.float32)]
        for asked, offered in [(known[0], known[1])] if self.request.kind == Kind.LISTS else groups:
            rows, columns = np.flatnonzero(asked), np.flatnonzero(offered)
            if not len(rows) or not len(columns):
                continue
            if isinstance(sources, np.ndarray):
                less = None if penalty is None else penalty[columns]
                products, places = nearest(sources[rows], targets[columns], self.count, less)
                pairs = row_pairs(places)
            else:
                pairs, products = sparse_nearest(sources[rows], targets[columns], self.count)
            found.append(Pairs(rows[pairs.source], columns[pairs.target]))
            values.append(products.ravel())
        return Scores(Pairs.joined(*found), np.concatenate(values))

    def cards(self, scores: Scores) -> list[Card]:
        """Decisions only take rejected pairs and terms away. A card with no odds in its evidence is not reweighed."""
        self.monitor.progress(say("Making the cards"))
        (sources, targets), decided = self.terms, Verdicts(self.request.decisions)
        ranked: dict[int, list[Proposal]] = defaultdict(list)
        order = np.argsort(-scores.values, kind="stable")
        pairs = scores.pairs[order]
        for source, target, score in zip(
            *(a.tolist() for a in (pairs.source, pairs.target, scores.values[order])), strict=True
        ):
            texts = sources.terms[source].text, targets.terms[target].text
            if len(ranked[source]) == self.request.top or decided.rule_out(*texts):
                continue
            confidence = min(max((score - scores.floor) / (1 - scores.floor), LOWEST), 1.0)
            reasons: list[str] = [
                say(
                    "%(method)s: %(measure)s %(score)s",
                    method=self.request.method,
                    measure=scores.measure,
                    score=f"{score:.3f}",
                )
            ]
            reasons += [scores.remarks[source]] if source in scores.remarks and not ranked[source] else []
            proposal = Proposal(targets.terms[target], confidence, reasons, {"score": score})
            ranked[source].append(self._shown(proposal, source, target) if targets.spans else proposal)
        cards = [Card(term, ranked.get(place, [])) for place, term in enumerate(sources.terms)]
        if sources.spans:
            cards = sources.with_examples(cards, self.texts[0], self.request)
        was_given = self.request.kind == Kind.LISTS or self.request.terms
        return sorted((card for card in cards if card.proposals or was_given), key=lambda card: -card.confidence)

    def _shown(self, proposal: Proposal, source: int, target: int) -> Proposal:
        """With its examples, and in the plural if its source is."""
        (sources, targets), texts = self.terms, self.texts
        spans = targets.spans[target]
        if sources.plural[source]:
            proposal.target = describe(texts[1], spans, Counterpart(plural=True))
        if self.request.kind == Kind.PARALLEL:
            shared = np.isin(texts[1].text_number[spans[:, 0]], texts[0].text_number[sources.spans[source][:, 0]])
            spans = spans[shared]
        proposal.segments = examples(texts[1], spans, self.request)
        return proposal


def _listed(side: Side) -> Located:
    return Located(describe_terms(list(dict.fromkeys(side.texts)), side.language), [], [])
