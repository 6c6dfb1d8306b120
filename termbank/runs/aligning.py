"""What a worker does for a run."""

from collections.abc import Callable
from dataclasses import asdict
from io import StringIO
from typing import TypeVar, cast

from django.core.files.base import ContentFile
from django.db import transaction

from aligner.encoder.device import hardware_used
from aligner.errors import UserError
from aligner.messages import language_name
from aligner.monitor import Monitor
from aligner.pipeline import align
from aligner.records import Card, Gain, Kind, Request, Side
from termbank.corpora.models import CorpusQuerySet
from termbank.corpora.texts import load_sides
from termbank.formats.proposals import write_proposals
from termbank.jobs.monitor import JobMonitor
from termbank.review.learning import decisions_for, request_rerank
from termbank.runs.cards import as_rows, offered_definitions, save_rows
from termbank.runs.lessons import BankShelf
from termbank.runs.models import Run
from termbank.runs.publishing import publish
from termbank.runs.seeds import Seeds, seeds_for
from termbank.runs.services import discard_hidden
from termbank.runs.sharing import SharedEncoder
from termbank.wording import gettext as _

T = TypeVar("T")

EARLY_CARDS = 300
CARDS_IN_BATCH = 100  # small, so that translators never wait long for SQLite's one write lock


class Alignment(Monitor):
    """One attempt at a run. It is also the aligner's monitor, so that it can show cards early."""

    def __init__(self, run: Run, monitor: JobMonitor) -> None:
        self.run, self.monitor = run, monitor
        if not run.corpora.visible().exists():
            raise UserError(_("The run's corpora have been deleted."))
        self.progress(_("Reading the corpora"))
        # Saved, because the later stages only fit the very text and decisions that they were computed from.
        self.request, self.source_ids, self.target_ids = self.stage("run inputs", lambda: gather(run))

    def progress(self, stage: str, fraction: float = 0.0) -> None:
        self.monitor.progress(stage, fraction)

    def stage(self, name: str, compute: Callable[[], T]) -> T:
        return self.monitor.stage(name, compute)

    def preview(self, cards: Callable[[], list[Card]]) -> None:
        self.stage("run early cards", lambda: self.show(cards()[:EARLY_CARDS], _("Saving the first cards")))

    def learned(self, gain: Gain) -> None:
        shelf = cast(BankShelf, self.request.shelf)
        Run.objects.filter(pk=self.run.pk).update(gain=asdict(gain) | {"teachers": shelf.teachers})

    def finish(self) -> dict[str, int]:
        run = self.run
        run.job.shares.all().delete()
        encoder = SharedEncoder(self.monitor.job)
        cards = self.stage("run cards", lambda: align(self.request, encoder, self))
        self.show(cards, _("Saving the cards"))
        earlier = run.results.name
        write_proposals(cards, table := StringIO())
        run.results.save(f"runs/{run.pk}.tsv", ContentFile(table.getvalue().encode()), save=False)
        self.progress(_("Finishing"))
        run.found, run.encoder = len(cards), encoder.name
        run.hardware = used._asdict() if (used := hardware_used()) else {}
        run.timings = [[stage, round(seconds, 1)] for stage, seconds in self.monitor.timings.items()]
        run.save(update_fields=["results", "found", "encoder", "hardware", "timings"])
        if earlier:
            run.results.storage.delete(earlier)
        if decisions_for(run.bank, run.source_language, run.target_language) != self.request.decisions:
            request_rerank(run.bank, run.source_language, run.target_language)
        return {"parts_shared": encoder.parts_shared}

    def show(self, cards: list[Card], stage: str) -> None:
        """Write the cards while hidden, then let them into the review queue."""
        discard_hidden(self.run)
        has_text = self.request.kind != Kind.LISTS
        definitions = offered_definitions(cards, self.request.source, self.source_ids) if has_text else {}
        for start in range(0, len(cards), CARDS_IN_BATCH):
            self.progress(stage, start / len(cards))
            batch = cards[start : start + CARDS_IN_BATCH]
            rows = [as_rows(card, self.run, self.source_ids, self.target_ids) for card in batch]
            for row, _proposals in rows:
                row.definition, row.definition_source = definitions.get(row.key, ("", ""))
            with transaction.atomic():
                self.monitor.confirm()
                save_rows(rows)
        self.monitor.confirm()
        publish(self.run)
        Run.objects.filter(pk=self.run.pk).update(queued=self.run.cards.shown().count())


def gather(run: Run) -> tuple[Request, list[int], list[int]]:
    languages = run.source_language, run.target_language
    source, target = load_sides(run.corpora.visible(), *languages)
    for side in (source,) if run.kind == Kind.SOURCE else (source, target):
        if not side.texts and not (side is source and run.terms and run.kind == Kind.LISTS):
            raise UserError(
                _("The run's corpora hold no %(language)s text.") % {"language": language_name(side.language)}
            )

    def optional(chosen: CorpusQuerySet) -> tuple[Side, Side] | None:
        return load_sides(chosen, *languages) if chosen else None

    seeds = Seeds([], []) if run.kind == Kind.SOURCE else seeds_for(run.bank, run.job.user, *languages)
    request = Request(
        Kind(run.kind),
        source,
        target,
        terms=run.terms or None,
        seeds=seeds.all,
        own_seeds=seeds.own,
        shelf=seeds.shelf,
        decisions=decisions_for(run.bank, *languages),
        top=run.top,
        method=run.method,
        general=optional(run.general_corpora.visible()),
        corpus=optional(run.training_corpora.visible()),
    )
    return request, source.segment_ids, target.segment_ids
