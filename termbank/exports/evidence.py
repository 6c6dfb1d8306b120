"""What a bank's corpora show about its terms. Reading them is slow, so an output keeps what it learned for the next."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from typing import IO, TYPE_CHECKING, TypeVar
from zipfile import BadZipFile

import numpy as np
from django.utils.translation import gettext as _

from aligner.errors import UserError
from aligner.monitor import Monitor
from termbank.corpora.texts import load_sides, pairs_by_id
from termbank.exports import files
from termbank.exports.models import Output
from termbank.exports.scope import Scope, corpus_stamp, parallel_corpora
from termbank.glossary.entries import Entry
from termbank.glossary.status import with_drafts
from termbank.jobs import storage
from termbank.readiness.evidence import Evidence
from termbank.usage.direction import one_direction

if TYPE_CHECKING:  # they load the tagger, which pages do without
    from termbank.readiness.revising import Corpus, Study

T = TypeVar("T")

_KEEPERS = (Output.Kind.READINESS, Output.Kind.EXPORT)  # old ones are cleared away, and releases are not


def corpus_evidence(
    scope: Scope, entries: Iterable[Entry], monitor: Monitor, output: Output | None = None
) -> tuple[dict[str, Evidence], int]:
    """With the number of segments behind it. `entries` are the scope's."""
    from termbank.readiness.revising import Study, revise

    if not parallel_corpora(scope.bank).exists():
        return {}, 0
    stamp = corpus_stamp(scope.bank)
    corpus_name = _file_name("corpus", stamp, scope.languages)
    study_name = _file_name(
        "study", stamp, scope.languages, scope.domain, scope.search, repr(scope.selection), scope.drafts
    )
    corpus, ids = _kept(scope, corpus_name, partial(_load_corpus, scope)) or _read_corpus(scope, monitor)
    direction = one_direction(with_drafts(entries) if scope.drafts else entries, *scope.languages)
    study = revise(_kept(scope, study_name, _load_study) or Study(), direction, corpus, monitor)
    if output and output.kind in _KEEPERS and corpus_stamp(scope.bank) == stamp:
        with files.writing(output, corpus_name) as file:
            frequency = np.frombuffer(json.dumps(corpus.frequency).encode(), np.uint8)
            np.savez(file, ids=ids, frequency=frequency, **corpus.sources._asdict())
        evidence = {text: vars(found) for text, found in study.evidence.items()}
        files.save_json(output, study_name, [study.traits, evidence, study.headroom])
        for earlier in _keepers(scope):  # one copy is enough
            if earlier.pk < output.pk:
                storage.delete(f"{earlier.folder}/{corpus_name}", f"{earlier.folder}/{study_name}")
    return study.evidence, len(ids)


def _file_name(kind: str, *grounds: object) -> str:
    return f"{kind}-{sha256(json.dumps(grounds).encode()).hexdigest()}"


def _keepers(scope: Scope) -> Iterable[Output]:
    return scope.bank.outputs.filter(kind__in=_KEEPERS).only("token", "bank")


def _kept(scope: Scope, name: str, load: Callable[[IO[bytes]], T]) -> T | None:
    for earlier in _keepers(scope):
        # A file may be half written.
        with suppress(FileNotFoundError, BadZipFile, EOFError, ValueError), files.read(earlier, name) as file:
            return load(file)
    return None


def _read_corpus(scope: Scope, monitor: Monitor) -> tuple["Corpus", np.ndarray]:
    from termbank.readiness.revising import Corpus

    source, target = load_sides(parallel_corpora(scope.bank), *scope.languages)
    segments = list(zip(source.texts, target.texts, strict=True))
    return Corpus.of(segments, scope.languages, monitor), np.array(source.segment_ids, np.int64)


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
