"""Check translations against a bank, and annotate text with it."""

from collections.abc import Collection, Sequence
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from django.contrib.auth.models import User
from django.core.files import File

from aligner.errors import UserError
from aligner.messages import say
from aligner.monitor import Monitor
from termbank.banks.locking import locked
from termbank.exports import files, outputs
from termbank.exports.models import Output
from termbank.exports.scope import Scope, parallel_corpora
from termbank.formats.writers.delimited import write_sheet
from termbank.review.adding import Item, send_to_review
from termbank.usage.direction import Direction
from termbank.usage.inputs import Translations, read_lines, read_translations
from termbank.usage.layouts import LAYOUTS, write_sentences
from termbank.wording import gettext as _

if TYPE_CHECKING:
    from termbank.usage.check import Use

EXAMPLES = 5
PREVIEW = 20


def start_check(*, scope: Scope, user: User, uploads: Sequence[File] = (), corpora: Collection[int] = ()) -> Output:
    """Check one parallel file, two line-aligned files, or some of the bank's parallel corpora."""
    name = _input_name(scope, uploads, corpora)
    return outputs.start(Output.Kind.CHECK, scope, user, name=name, options={"corpora": list(corpora)}, uploads=uploads)


def start_annotation(
    *,
    scope: Scope,
    user: User,
    format: str = "tla",
    uploads: Sequence[File] = (),
    corpora: Collection[int] = (),
    by: str = "lemma",
    mt_ready: bool = False,
    training: bool = False,
) -> Output:
    if format not in LAYOUTS or by not in ("lemma", "stem"):
        raise UserError(
            _("Match by lemma or stem, and choose a format among %(names)s.") % {"names": ", ".join(LAYOUTS)}
        )
    if len(uploads) > 1 and not training:
        raise UserError(_("Annotate one file at a time. Two files are a text and its translation, for training data."))
    options = {"corpora": list(corpora), "by": by, "mt_ready": mt_ready, "training": training}
    name = _input_name(scope, uploads, corpora)
    return outputs.start(
        Output.Kind.ANNOTATION, scope, user, name=name, format=format, options=options, uploads=uploads
    )


def _input_name(scope: Scope, uploads: Sequence[File], corpora: Collection[int]) -> str:
    if bool(uploads) == bool(corpora):
        raise UserError(_("Give either a text of your own or a corpus of the bank."))
    names = [upload.name or "" for upload in uploads]
    names += parallel_corpora(scope.bank).filter(pk__in=corpora).values_list("name", flat=True)
    if not names:
        raise UserError(_("The bank has no such parallel corpus."))
    return ", ".join(names)


def _glossary(scope: Scope) -> Direction:
    direction = scope.direction()
    if not any(source.pairs or source.banned for source in direction.sources):
        if any(notice.rule == "draft" for notice in direction.notices):
            raise UserError(_("The bank has only drafts in this direction. Sign them off, or include drafts."))
        raise UserError(_("The bank has no pairs in this direction yet."))
    return direction


def _translations(output: Output, scope: Scope) -> Translations:
    if output.uploads:
        return read_translations(files.uploads(output), *scope.languages)
    if not (segments := scope.segments(output.options["corpora"])):
        raise UserError(_("That corpus has no segments in these two languages."))
    return Translations(segments, [str(number) for number in range(1, len(segments) + 1)])


def build_check(output: Output, monitor: Monitor) -> None:
    # NumPy and the tagger, which pages do without.
    from termbank.usage.check import check
    from termbank.usage.tables import alarm_rows, term_rows, totals, worst_first

    scope = Scope.of(output)
    monitor.progress(say("Reading the text"))
    direction, translations = _glossary(scope), _translations(output, scope)
    uses = check(direction, translations.segments, monitor)
    with files.writing(output, files.RESULT) as file:
        write_sheet(term_rows(uses), file)
    with files.writing(output, files.ALARMS) as file:
        write_sheet(alarm_rows(uses, translations), file)
    rows = [_use_row(use, translations) for use in worst_first(uses) if use.places]
    files.save_json(output, files.DETAILS, rows)
    summary = {"file_name": f"{scope.bank.slug}-check.csv", "media_type": "text/csv; charset=utf-8"}
    with_rivals = sum(bool(use.rivals) for use in uses)
    outputs.finish(output, {**totals(uses, translations), "with_rivals": with_rivals, **summary})


def _use_row(use: "Use", translations: Translations) -> dict[str, Any]:
    examples = []
    for alarm in sorted(use.alarms, key=lambda alarm: alarm.kind in ("missing", "fewer"))[:EXAMPLES]:
        spans = [alarm.target_span, *(rival.spans.get(alarm.segment) for rival in use.rivals)]
        source, target = translations.segments[alarm.segment]
        examples.append(
            {
                "kind": alarm.kind,
                "place": translations.places[alarm.segment],
                "source": source,
                "source_spans": [alarm.source_span],
                "target": target,
                "target_spans": [span for span in spans if span],
            }
        )
    return {
        "source": use.source.text,
        "targets": [pair.target.text for pair in use.source.pairs],
        "segments": use.segments,
        "used": use.followed,
        "missed": use.missed,
        "forbidden": use.banned,
        "rivals": [[rival.text, len(rival.segments)] for rival in use.rivals],
        "examples": examples,
    }


def check_rows(output: Output) -> list[dict[str, Any]]:
    """Each term that the check met, worst first."""
    sent = set(output.options.get("sent", ()))
    return [row | {"sent": row["source"] in sent} for row in files.load_json(output, files.DETAILS)]


def send_rivals(output: Output, sources: Collection[str] | None = None) -> int:
    """Queue the rival translations of these source terms, or of all, once, and give the number of cards."""
    note = _("“%(name)s” translates it another way in %(missed)s of %(count)s segments.")
    items = [
        Item(
            row["source"],
            [text for text, _count in row["rivals"]],
            note % (row | {"name": output.name, "count": row["segments"]}),
            row["segments"],
        )
        for row in check_rows(output)
        if row["rivals"] and not row["sent"] and (sources is None or row["source"] in sources)
    ]
    count = send_to_review(bank=output.bank, **Scope.of(output).pair, items=items)
    with locked(output.bank):
        output.refresh_from_db(fields=["options"])
        output.options["sent"] = sorted({*output.options.get("sent", ()), *(item.source for item in items)})
        output.save(update_fields=["options"])
    return count


def build_annotation(output: Output, monitor: Monitor) -> None:
    from termbank.readiness.annotation import annotate, unmarkable

    scope, options = Scope.of(output), output.options
    monitor.progress(say("Reading the text"))
    choosing = {
        "mt_ready": options["mt_ready"],
        "segments": scope.segments() if options["mt_ready"] else [],
        "rulings": scope.rulings(),
        "monitor": monitor,
    }
    if options["training"]:
        from termbank.usage.training import training_data

        direction, segments = scope.direction(), _translations(output, scope).segments
        sentences = training_data(direction, segments, monitor, left_out=unmarkable(direction, **choosing))
    else:
        if output.uploads:
            lines = read_lines(files.uploads(output)[0], *scope.languages)
        else:
            lines = [source for source, _target in _translations(output, scope).segments]
        sentences = annotate(_glossary(scope), lines, by=options["by"], **choosing)
    layout = LAYOUTS[output.format]
    with files.writing(output, files.RESULT) as file:
        write_sentences(sentences, layout.name, scope.languages, file)
    marked = [sentence for sentence in sentences if sentence.marks]
    preview = [
        {
            "text": sentence.text,
            "spans": [mark[:2] for mark in sentence.marks],
            "line": layout.render(sentence, scope.languages),
        }
        for sentence in marked[:PREVIEW]
    ]
    files.save_json(output, files.DETAILS, preview)
    counts = {"lines": len(sentences), "marked_lines": len(marked), "marks": sum(len(one.marks) for one in marked)}
    name = f"{PurePosixPath(output.name).stem[:100]}.{layout.name}{layout.suffix}"
    outputs.finish(output, {**counts, "file_name": name, "media_type": "text/plain; charset=utf-8"})
