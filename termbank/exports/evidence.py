"""What a bank's corpora show about its terms. Reading them is slow, so an output keeps the result for the next."""

import json
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256

from aligner.monitor import Monitor
from termbank.banks.models import Bank
from termbank.exports import files
from termbank.exports.models import Output
from termbank.exports.scope import Scope, evidence_stamp, parallel_corpora
from termbank.glossary.entries import Entry
from termbank.glossary.status import with_drafts
from termbank.readiness.evidence import Evidence, gather_evidence
from termbank.usage.direction import one_direction

_KEEPERS = (Output.Kind.READINESS, Output.Kind.EXPORT)  # old ones are cleared away, and releases are not


def corpus_evidence(
    scope: Scope, entries: Iterable[Entry], monitor: Monitor, output: Output | None = None
) -> tuple[dict[str, Evidence], int]:
    """With the number of segments behind it. `entries` are the scope's, read since its bank was loaded."""
    if not parallel_corpora(scope.bank).exists():
        return {}, 0
    name, current = _file_name(scope, scope.bank), _file_name(scope, Bank.objects.get(pk=scope.bank.pk))
    for earlier in scope.bank.outputs.filter(kind__in=_KEEPERS).exclude(finished_at=None):
        with suppress(FileNotFoundError):
            kept, size = files.load_json(earlier, current)
            return {key: Evidence(**row | {"targets": Counter(row["targets"])}) for key, row in kept.items()}, size
    segments = scope.segments()
    evidence = gather_evidence(
        one_direction(with_drafts(entries) if scope.drafts else entries, *scope.languages), segments, monitor
    )
    if output and output.kind in _KEEPERS:
        files.save_json(output, name, [{key: vars(found) for key, found in evidence.items()}, len(segments)])
    return evidence, len(segments)


def _file_name(scope: Scope, bank: Bank) -> str:
    grounds = json.dumps(
        [evidence_stamp(bank), scope.languages, scope.domain, scope.search, repr(scope.selection), scope.drafts]
    )
    return f"evidence-{sha256(grounds.encode()).hexdigest()}.json"
