"""What a bank's corpora show about its terms. They are read once, and then only where a changed term stands."""

import json
from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import IO, TYPE_CHECKING

import numpy as np

from aligner.errors import UserError
from aligner.monitor import Monitor
from termbank.corpora.texts import load_sides, pairs_by_id
from termbank.exports.keeping import KEEPERS, file_name, keeping, kept
from termbank.exports.models import Output
from termbank.exports.scope import Scope, corpus_stamp, parallel_corpora
from termbank.glossary.entries import Entry
from termbank.glossary.status import with_drafts
from termbank.readiness.evidence import Evidence
from termbank.usage.direction import one_direction
from termbank.wording import gettext as _

if TYPE_CHECKING:  # they load the tagger, which pages do without
    from termbank.readiness.revising import Corpus, Study


def corpus_evidence(
    scope: Scope, entries: Iterable[Entry], monitor: Monitor, output: Output | None = None
) -> tuple[dict[str, Evidence], int]:
    """With the number of segments behind it. `entries` are the scope's."""
    from termbank.readiness.revising import Study, first_study, revise

    if not parallel_corpora(scope.bank).exists():
        return {}, 0
    stamp = corpus_stamp(scope.bank)
    corpus_name = file_name("corpus", stamp, scope.languages)
    study_name = file_name(
        "study", stamp, scope.languages, scope.domain, scope.search, repr(scope.selection), scope.drafts
    )
    direction = one_direction(with_drafts(entries) if scope.drafts else entries, *scope.languages)
    if read_before := kept(scope.bank, corpus_name, partial(_load_corpus, scope)):
        corpus, ids = read_before
        study = revise(kept(scope.bank, study_name, _load_study) or Study(), direction, corpus, monitor)
    else:
        source, target = load_sides(parallel_corpora(scope.bank), *scope.languages)
        corpus, study = first_study(direction, list(zip(source.texts, target.texts, strict=True)), monitor)
        ids = np.array(source.segment_ids, np.int64)
    if output and output.kind in KEEPERS and corpus_stamp(scope.bank) == stamp:
        with keeping(output, corpus_name) as file:
            frequency = np.frombuffer(json.dumps(corpus.frequency).encode(), np.uint8)
            np.savez(file, ids=ids, frequency=frequency, **corpus.sources._asdict())
        evidence = {text: vars(found) for text, found in study.evidence.items()}
        with keeping(output, study_name) as file:
            file.write(json.dumps([study.traits, evidence, study.headroom]).encode())
    return study.evidence, len(ids)


def _load_corpus(scope: Scope, file: IO[bytes]) -> tuple["Corpus", np.ndarray]:
    from aligner.text.scanning import KeyedText
    from termbank.readiness.revising import Corpus
    from termbank.usage.rivals import ContentWords

    def read(numbers: list[int]) -> list[tuple[str, str]]:
        pairs = pairs_by_id(parallel_corpora(scope.bank), ids[numbers].tolist(), *scope.languages)
        if len(pairs) < len(numbers):
            raise UserError(_("A corpus was changed meanwhile. Try again."))
        return pairs

    with np.load(file) as saved:
        ids, frequency = saved["ids"], Counter(json.loads(saved["frequency"].tobytes()))
        sources = KeyedText(*(saved[name] for name in KeyedText._fields))
    return Corpus(sources, ContentWords(scope.target_language), frequency, read), ids


def _load_study(file: IO[bytes]) -> "Study":
    from termbank.readiness.revising import Study

    traits, rows, headroom = json.load(file)
    return Study(
        traits, {text: Evidence(**row | {"targets": Counter(row["targets"])}) for text, row in rows.items()}, headroom
    )
