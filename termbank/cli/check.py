"""`termbank check`: hold a text or its translation against a glossary."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from aligner.errors import UserError
from termbank.cli.output import protect_inputs, say, say_notes, write_table

if TYPE_CHECKING:
    from termbank.formats.files import InputFile


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("glossary", type=Path, metavar="GLOSSARY")
    parser.add_argument(
        "corpus",
        type=Path,
        nargs="+",
        metavar="CORPUS",
        help="a text or document, with or without its translation, or a translation memory",
    )
    parser.add_argument("--from", dest="source", required=True, metavar="LANGUAGE", help="the source language")
    parser.add_argument("--to", dest="target", metavar="LANGUAGE", help="the target language; a text alone needs none")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="the table of terms; default: standard output")
    parser.add_argument(
        "--alarms", type=Path, metavar="FILE", help="write each miss, with its sentences, to this CSV file"
    )
    parser.add_argument("--drafts", action="store_true", help="use draft terms too, as if they were approved")
    parser.add_argument("--strict", action="store_true", help="exit with status 3 on any miss or forbidden term")


def run(args: argparse.Namespace) -> int:
    from termbank.cli.progress import ConsoleMonitor
    from termbank.formats.files import as_file
    from termbank.glossary.languages import parse_language
    from termbank.usage.check import check
    from termbank.usage.inputs import is_lone_text, read_direction, read_translations
    from termbank.usage.tables import alarm_rows, term_rows, totals

    protect_inputs([args.output, args.alarms], [args.glossary, *args.corpus])
    glossary, files = as_file(args.glossary), [as_file(path) for path in args.corpus]
    source, target = parse_language(args.source), args.target and parse_language(args.target)
    if len(files) == 1 and (not target or is_lone_text(files[0], source, target)):
        return _check_alone(args, glossary, files[0], source, target)
    if not target:
        raise UserError("Name the translation's language with --to.")
    direction = read_direction(glossary, source, target, drafts=args.drafts)
    translations = read_translations(files, direction.source_language, direction.target_language)
    uses = check(direction, translations.segments, ConsoleMonitor())
    write_table(term_rows(uses), args.output)
    if args.alarms:
        write_table(alarm_rows(uses, translations), args.alarms, ".csv")
    say_notes(glossary, *files)
    count = totals(uses, translations)
    say(
        f"{count['terms_found']:,} of {count['terms']:,} terms occur, {count['occurrences']:,} times in "
        f"{count['segments']:,} segments: {count['used']:,} used, {count['missed']:,} missed, "
        f"{count['forbidden']:,} forbidden or deprecated."
    )
    if translations.skipped:
        say(f"Segments not checked, for lack of a translation: {translations.skipped:,}.")
    return 3 if args.strict and count["used"] < count["occurrences"] else 0


def _check_alone(
    args: argparse.Namespace, glossary: "InputFile", file: "InputFile", source: str, target: str | None
) -> int:
    from aligner.messages import language_name
    from termbank.usage.inputs import read_lone_text, read_terms
    from termbank.usage.proofing import terms_used
    from termbank.usage.tables import lone_alarm_rows, lone_term_rows

    lines, language = read_lone_text(file, [source, target] if target else [source])
    entries = read_terms(glossary, source, target, language, drafts=args.drafts)
    uses = list(terms_used(entries, language, lines))
    write_table(lone_term_rows(uses, language, target if language == source else source), args.output)
    if args.alarms:
        write_table(lone_alarm_rows(uses, language, lines), args.alarms, ".csv")
    say_notes(glossary, file)
    wrong = sum(bool(use.wrong) for use in uses)
    say(
        f"Checked as {language_name(language)} without a translation. "
        f"Uses of terms: {len(uses):,}; forbidden or deprecated: {wrong:,}."
    )
    return 3 if args.strict and wrong else 0
