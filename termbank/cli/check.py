"""`termbank check`: hold translations against a glossary."""

import argparse
from pathlib import Path

from termbank.cli.output import protect_inputs, say, say_notes, write_table


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("glossary", type=Path, metavar="GLOSSARY")
    parser.add_argument(
        "corpus",
        type=Path,
        nargs="+",
        metavar="CORPUS",
        help="a translation memory, or a source text and its translation, line by line",
    )
    parser.add_argument("--from", dest="source", required=True, metavar="LANGUAGE", help="the source language")
    parser.add_argument("--to", dest="target", required=True, metavar="LANGUAGE", help="the target language")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="the table of terms; default: standard output")
    parser.add_argument(
        "--alarms", type=Path, metavar="FILE", help="write each miss, with its sentences, to this CSV file"
    )
    parser.add_argument("--drafts", action="store_true", help="use draft terms too, as if they were approved")
    parser.add_argument("--strict", action="store_true", help="exit with status 3 on any miss or forbidden term")


def run(args: argparse.Namespace) -> int:
    from termbank.cli.progress import ConsoleMonitor
    from termbank.formats.files import as_file
    from termbank.usage.check import check
    from termbank.usage.inputs import read_direction, read_translations
    from termbank.usage.tables import alarm_rows, term_rows, totals

    protect_inputs([args.output, args.alarms], [args.glossary, *args.corpus])
    direction = read_direction(glossary := as_file(args.glossary), args.source, args.target, drafts=args.drafts)
    files = [as_file(path) for path in args.corpus]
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
