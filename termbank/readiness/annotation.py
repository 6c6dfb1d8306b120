"""Mark a glossary's terms in source text."""

from collections.abc import Sequence
from typing import Any

from aligner.monitor import SILENT, Monitor
from aligner.text.matcher import By
from aligner.text.normalize import clean
from termbank.formats.writers.profile import Pair
from termbank.readiness.evidence import gather_evidence
from termbank.readiness.findings import BLOCKING
from termbank.readiness.forms import target_lemmas
from termbank.readiness.rulings import NO_RULINGS, Rulings
from termbank.readiness.selection import select
from termbank.usage.direction import Direction, Source
from termbank.usage.layouts import Mark, Sentence
from termbank.usage.occurrences import find_terms


def markable(
    direction: Direction,
    *,
    mt_ready: bool = False,
    segments: Sequence[tuple[str, str]] = (),
    rulings: Rulings = NO_RULINGS,
    monitor: Monitor = SILENT,
) -> list[Pair]:
    """All but the terms that the team has left out. `mt_ready` skips all that an MT export would hold back."""
    evidence = gather_evidence(direction, segments, monitor)
    return select(direction, evidence=evidence, rulings=rulings, keep=() if mt_ready else BLOCKING).pairs


def unmarkable(direction: Direction, **options: Any) -> list[Source]:
    """The source terms that `markable` skips."""
    kept = set(markable(direction, **options))
    return [source for source in direction.sources if source.pairs and kept.isdisjoint(source.pairs)]


def annotate(
    direction: Direction,
    lines: Sequence[str],
    *,
    by: By = "lemma",
    mt_ready: bool = False,
    segments: Sequence[tuple[str, str]] = (),
    rulings: Rulings = NO_RULINGS,
    monitor: Monitor = SILENT,
) -> list[Sentence]:
    """Each term takes its one best target."""
    pairs = markable(direction, mt_ready=mt_ready, segments=segments, rulings=rulings, monitor=monitor)
    matches, _ = find_terms([pair.source for pair in pairs], direction.source_language, lines, by, monitor)
    met = {match.term: pairs[match.term] for found in matches for match in found}
    banned = {pair: source.banned for source in direction.sources for pair in source.pairs}
    lemmas = target_lemmas(list(met.values()), direction.source_language, direction.target_language)
    targets = {
        term: (clean(lemma), clean(pair.target.text), tuple(other.text for other in banned[pair]))
        for (term, pair), lemma in zip(met.items(), lemmas, strict=True)
    }
    return [
        Sentence(line, [Mark(start, end, *targets[term]) for term, start, end in found])
        for line, found in zip(lines, matches, strict=True)
    ]
