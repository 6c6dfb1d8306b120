"""The source terms of a text: found in it, or given and looked up."""

from dataclasses import dataclass, replace

import numpy as np

from aligner.encoder import Encoder
from aligner.monitor import Monitor
from aligner.records import Card, Kind, Request, Side, Term
from aligner.terms import best_texts, describe, describe_terms, extract_terms, is_plural, locate
from aligner.text.corpus import AnalyzedText, analyze
from aligner.text.normalize import fold
from aligner.text.stream import offsets

EXAMPLES = 30


@dataclass
class Located:
    """Terms with their occurrences in one text."""

    terms: list[Term]
    spans: list[np.ndarray]
    plural: list[bool]

    def __len__(self) -> int:
        return len(self.terms)

    def flat(self) -> tuple[np.ndarray, np.ndarray]:
        """All spans in one array, and where each term's start."""
        spans = np.concatenate([np.zeros((0, 2), np.int64), *self.spans]).astype(np.int64)
        return spans, offsets(np.array([len(each) for each in self.spans], np.int64))

    def outside(self, tokens: np.ndarray) -> "Located":
        """Without the occurrences that start on these tokens, unless a term has no others."""
        kept = (each[~tokens[each[:, 0]]] for each in self.spans)
        return replace(self, spans=[some if len(some) else each for some, each in zip(kept, self.spans, strict=True)])

    def with_examples(self, cards: list[Card], text: AnalyzedText, request: Request) -> list[Card]:
        return [
            replace(card, segments=examples(text, spans, request))
            for card, spans in zip(cards, self.spans, strict=False)
        ]


def examples(text: AnalyzedText, spans: np.ndarray, request: Request) -> list[int]:
    return best_texts(text, spans)[:EXAMPLES] if request.for_review and len(spans) else []


def analyzed(name: str, side: Side, encoder: Encoder, monitor: Monitor, sparing: bool = False) -> AnalyzedText:
    return monitor.stage(f"{name} text", lambda: analyze(side, encoder, monitor, sparing=sparing))


def source_terms(request: Request, text: AnalyzedText, encoder: Encoder, monitor: Monitor, limit: int) -> Located:
    if request.terms is not None:
        return given(request.terms, text)
    return monitor.stage("source terms", lambda: found(text, request, encoder, monitor, limit))


def found(text: AnalyzedText, request: Request, encoder: Encoder, monitor: Monitor, limit: int) -> Located:
    sparing = request.kind == Kind.PARALLEL  # word links make up for what the encoder does not read
    results = extract_terms(
        text, encoder, request.decisions, monitor, limit=limit, learnable=request.for_review, sparing=sparing
    )
    # An acronym has a translation of its own, so it gets a card beside its full form.
    results += [result.acronym for result in results if result.acronym]
    terms = [result.term for result in results]
    return Located(terms, [result.spans for result in results], is_plural([term.text for term in terms], text.language))


def given(texts: list[str], text: AnalyzedText) -> Located:
    texts = list(dict.fromkeys(texts))
    terms, spans = describe_terms(texts, text.language), locate(text, texts)
    # "la période d'incubation" may stand in the text only in its bare form.
    missing = [n for n, each in enumerate(spans) if not len(each)]
    for n, each in zip(missing, locate(text, [terms[n].lemma for n in missing]), strict=True):
        spans[n] = each if len(each) else _within_a_token(texts[n], text)
    plural = is_plural(texts, text.language)
    for n, each in enumerate(spans):
        if len(each):
            terms[n] = _as_given(terms[n], describe(text, each))
    return Located(terms, spans, plural)


def _as_given(bare: Term, in_text: Term) -> Term:
    """The text takes `translated` for a form of the verb, but whoever lists it means the adjective."""
    if in_text.pos == "verb" and bare.pos == "adjective":
        return replace(in_text, text=bare.text, pos=bare.pos, lemma=bare.lemma)
    return replace(in_text, text=bare.text)


def _within_a_token(term: str, text: AnalyzedText) -> np.ndarray:
    """`covid19` stands in the text as `COVID-19`, and `nCoV` as part of `2019-nCoV`."""
    wanted = "".join(filter(str.isalnum, fold(term)))
    hyphenated = ((n, fold(form).split("-")) for n, form in enumerate(text.forms) if "-" in form)
    forms = [n for n, parts in hyphenated if wanted and wanted in (*parts, "".join(parts))]
    tokens = np.flatnonzero(np.isin(text.form, forms)) if forms else np.zeros(0, np.int64)
    return np.column_stack([tokens, tokens + 1])
