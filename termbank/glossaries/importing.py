"""A glossary's way into a bank: upload, preview, import and undo."""

import time
from functools import partial
from typing import Any
from uuid import uuid4

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from aligner.errors import UserError
from termbank import database
from termbank.banks.keys import keys_of_each
from termbank.banks.locking import locked
from termbank.banks.models import Action, Bank, Term
from termbank.banks.store import TERMS_AT_ONCE, save
from termbank.banks.undo import Left, undo_batch
from termbank.corpora import uploads
from termbank.formats.bundles import termbase_in
from termbank.formats.files import InputFile
from termbank.formats.limits import TERMS_OF_AN_ENTRY
from termbank.formats.readers.detect import detect_format
from termbank.formats.readers.glossary import TABULAR, read_entries
from termbank.formats.readers.layout import Layout, guess_layout, recall_layout
from termbank.formats.readers.tables import first_rows, sheet_samples
from termbank.glossaries.circles import Circles
from termbank.glossaries.consolidating import consolidate
from termbank.glossaries.illustrating import take_pictures
from termbank.glossaries.matching import Matcher
from termbank.glossaries.models import GlossaryImport
from termbank.glossary.entries import Entry
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.jobs.services import enqueue
from termbank.meanwhile import meanwhile
from termbank.wording import gettext as _

State = GlossaryImport.State
_CHUNK = 500  # entries to a transaction
_GROWN = (4, 32, 256)  # the chunks after which the bank may be many times larger than before
_SHOWN_ROWS = 8
_RECALLED = 100  # layouts made by hand
_SHOWN_LEFT = 200


def upload_glossary(
    *, bank: Bank, user: User | None, file: File, apply: bool = False, conflicts: str = ""
) -> GlossaryImport:
    """Keep the file and queue its preview or, with `apply`, its import as guessed."""
    uploads.check_size(file)
    glossary = GlossaryImport(bank=bank, name=uploads.shown_name(file.name), size=file.size, created_by=user)
    glossary.conflicts = conflicts or glossary.conflicts
    glossary.file = uploads.store(file)
    with transaction.atomic():
        glossary.save()
        _queue(
            glossary, "import-glossary" if apply else "preview-glossary", user, State.PREVIEW, {"conflicts": conflicts}
        )
    return glossary


def preview_again(glossary: GlossaryImport, *, user: User | None, layout: Layout | None, **given: Any) -> Job:
    """With the admin's `layout`, or guessed afresh from a `sheet`, `delimiter` or `header` line that they chose."""
    stored = layout.as_json() if layout else {}
    return _queue(glossary, "preview-glossary", user, State.PREVIEW, {"given": given}, layout=stored)


def start_import(glossary: GlossaryImport, *, user: User | None, conflicts: str = "") -> Job:
    """Without `conflicts`, they go as the preview proposed."""
    conflicts = conflicts or glossary.conflicts
    if conflicts not in GlossaryImport.Conflicts.values:
        raise UserError(
            _("Conflicts must be one of %(choices)s.") % {"choices": ", ".join(GlossaryImport.Conflicts.values)}
        )
    return _queue(glossary, "import-glossary", user, State.PREVIEW, conflicts=conflicts, batch=uuid4())


def start_undo(glossary: GlossaryImport, *, user: User | None) -> Job:
    return _queue(glossary, "undo-glossary", user, State.IMPORTED)


def discard_glossary(glossary: GlossaryImport) -> None:
    with transaction.atomic():
        _require(glossary, State.PREVIEW, State.UNDONE)
        uploads.discard(glossary.file.name)
        glossary.delete()


def untranslated_terms(bank: Bank, source: str, target: str) -> list[str]:
    usable = bank.terms.usable()
    lacking = usable.in_language(source).exclude(concept__in=usable.in_language(target).values("concept"))
    return list(lacking.filter(concept__do_not_translate=False).order_by("pk").values_list("text", flat=True))


def _require(glossary: GlossaryImport, *states: str) -> None:
    current = GlossaryImport.objects.select_for_update().filter(pk=glossary.pk, state__in=states).first()
    if current is None or (current.job and current.job.active):
        raise UserError(_("This import has moved on since the page was loaded."))


def _queue(
    glossary: GlossaryImport,
    kind: str,
    user: User | None,
    state: str,
    payload: dict[str, Any] | None = None,
    **fields: Any,
) -> Job:
    with transaction.atomic():
        _require(glossary, state)
        job = enqueue(kind, glossary.bank, user, {"glossary": glossary.pk, **(payload or {})})
        GlossaryImport.objects.filter(pk=glossary.pk).update(job=job, **fields)
    glossary.refresh_from_db()
    return job


@database.in_bulk()
def preview(glossary: GlossaryImport, given: dict[str, Any], monitor: JobMonitor) -> None:
    read = _read(glossary, given, monitor)
    matcher = Matcher(glossary.bank, GlossaryImport.Conflicts.KEEP)
    for number, chunk in enumerate(database.batches(read, _CHUNK)):
        monitor.progress(_("Comparing with the bank"), number * _CHUNK / len(read))
        matcher.revisions(chunk)
    glossary.report |= matcher.report()
    # A file that comes back by our ids was sent out to be corrected.
    proposed = GlossaryImport.Conflicts.REPLACE if matcher.counts["by id"] else GlossaryImport.Conflicts.KEEP
    glossary.conflicts = (monitor.job.payload.get("conflicts")) or proposed
    glossary.save(update_fields=["report", "conflicts"])


@database.in_bulk()
def import_entries(glossary: GlossaryImport, user: User | None, monitor: JobMonitor) -> None:
    """The whole file is read before anything is written, so a fault in it leaves the bank untouched."""
    bank = glossary.bank
    take_back(glossary, user)  # what an attempt that was killed wrote
    read = _read(glossary, {}, monitor, keep=True)
    chunks = list(database.portions(read, _CHUNK, lambda entry: len(entry.terms), TERMS_AT_ONCE))
    matcher = Matcher(bank, glossary.conflicts)
    circles = Circles(bank)
    write = partial(save, bank, user=user, action=Action.IMPORT, batch=glossary.batch)
    texts = [[(term.language, term.text) for entry in chunk for term in entry.terms] for chunk in chunks]
    written = time.monotonic()
    with meanwhile([partial(keys_of_each, some) for some in texts], sum(map(len, texts))) as all_keys:
        for number, (chunk, keys) in enumerate(zip(chunks, all_keys, strict=True)):
            monitor.progress(_("Writing entries"), number / len(chunks))
            database.give_way(since=written)
            with locked(bank):
                monitor.confirm()
                revisions = matcher.revisions(chunk)
                write(circles.opened(revisions.values()), keys=keys)
            written = time.monotonic()
            matcher.saved(chunk, revisions)
            if number in _GROWN:
                database.refresh_statistics(Term)
    for ids in database.batches(matcher.linking, _CHUNK):
        database.give_way()
        with locked(bank):
            monitor.confirm()
            write(circles.opened(matcher.linked(ids)))
    glossary.report["notes"] += circles.notes()
    glossary.report |= matcher.report()
    glossary.state = State.IMPORTED
    glossary.save(update_fields=["report", "state"])


def take_back(glossary: GlossaryImport, user: User | None) -> list[Left]:
    return undo_batch(bank=glossary.bank, user=user, batch=glossary.batch)


@database.in_bulk()
def undo(glossary: GlossaryImport, user: User | None) -> None:
    left = {one.entry: one for one in reversed(take_back(glossary, user))}
    glossary.report |= {"left_alone": len(left), "left": [one[:3] for one in sorted(left.values())[:_SHOWN_LEFT]]}
    glossary.state = State.UNDONE
    glossary.save(update_fields=["report", "state"])


def _read(glossary: GlossaryImport, given: dict[str, Any], monitor: JobMonitor, *, keep: bool = False) -> list[Entry]:
    monitor.progress(_("Reading the file"))
    upload, languages = uploads.stored_file(glossary), glossary.bank.languages
    file = termbase_in(upload)
    glossary.format, glossary.report, layout = detect_format(file), {}, None
    if glossary.format in TABULAR:
        layout = _layout(glossary, file, given)
        data = (row for row in layout.rows(file) if row.line >= layout.start)
        shown = [[cell.replace("\0", "")[:80] for cell in row.cells] for row in first_rows(data, _SHOWN_ROWS)]
        glossary.layout = layout.as_json()
        glossary.report = {"rows": shown, "sheets": list(sheet_samples(file, 0)) if layout.sheet else []}
    # Saved first, so that the admin can correct a layout that turns out not to work.
    glossary.save(update_fields=["format", "layout", "report"])
    read: list[Entry] = []
    for batch in database.batches(read_entries(file, languages, layout), 1000):
        monitor.progress(_("Reading the file"), file.fraction_read)
        read += batch
    glossary.report["notes"] = file.notes
    if file is not upload:
        glossary.report["notes"] += take_pictures(glossary.bank, upload, read, monitor, keep=keep)
    entries = consolidate(read, languages, are_rows=glossary.format not in ("tbx", "multiterm", "turtle", "rdf"))
    if huge := next((entry for entry in entries if len(entry.terms) > TERMS_OF_AN_ENTRY), None):
        raise UserError(
            _("The entry “%(term)s” has more than the limit of %(count)s terms.")
            % {"term": huge.terms[0].text[:40], "count": TERMS_OF_AN_ENTRY}
        )
    return entries


def _layout(glossary: GlossaryImport, file: InputFile, given: dict[str, Any]) -> Layout:
    bank = glossary.bank
    if glossary.layout:
        return Layout.from_json(glossary.layout)
    if not given:
        mapped = bank.glossary_imports.filter(layout__by_hand=True).exclude(state=State.UNDONE).order_by("-pk")
        earlier = [Layout.from_json(layout) for layout in mapped.values_list("layout", flat=True)[:_RECALLED]]
        return recall_layout(file, glossary.format, bank.languages, earlier)
    options = {name: value for name, value in given.items() if name != "kept"}
    layout = guess_layout(file, glossary.format, bank.languages, **options)
    if is_past_the_end := bool(given.get("header") and not layout.columns):
        del options["header"]
        layout = guess_layout(file, glossary.format, bank.languages, **options)
    if "kept" in given:
        layout.keep(**given["kept"])
    if is_past_the_end:
        layout.notes.append(
            _("No header was found on line %(line)s, so the header row is guessed.") % {"line": str(given["header"])}
        )
    return layout
