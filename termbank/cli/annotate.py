"""`termbank annotate`: mark a glossary's terms in a text, or make annotated training data."""

import argparse
from pathlib import Path

from aligner.errors import UserError
from termbank.cli.output import SHEETS, output, protect_inputs, say, say_notes, suffix_of
from termbank.usage.layouts import LAYOUTS, write_sentences


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("glossary", type=Path, metavar="GLOSSARY")
    parser.add_argument(
        "text", type=Path, nargs="+", metavar="TEXT", help="one sentence a line, a document, or parallel text"
    )
    parser.add_argument("--from", dest="source", required=True, metavar="LANGUAGE", help="the source language")
    parser.add_argument("--to", dest="target", required=True, metavar="LANGUAGE", help="the target language")
    parser.add_argument(
        "--format", default="tla", type=str.lower, choices=LAYOUTS, metavar="NAME", help="%(choices)s; default: tla"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="default: standard output")
    parser.add_argument("--match", default="lemma", choices=["lemma", "stem"], help="how to find terms; default: lemma")
    parser.add_argument("--drafts", action="store_true", help="use draft terms too, as if they were approved")
    parser.add_argument("--mt-ready", action="store_true", help="skip the terms that an MT export would hold back")
    parser.add_argument(
        "--training",
        action="store_true",
        help="TEXT is parallel: mark words and phrases with their own translations, beside the target sentence",
    )


def run(args: argparse.Namespace) -> None:
    from termbank.cli.progress import ConsoleMonitor
    from termbank.formats.files import as_file
    from termbank.usage.inputs import read_direction, read_lines, read_translations

    protect_inputs([args.output], [args.glossary, *args.text])
    if suffix_of(args.output) in SHEETS:
        raise UserError(f"Annotated text is no spreadsheet, so {args.output} needs another ending, such as .txt.")
    direction = read_direction(glossary := as_file(args.glossary), args.source, args.target, drafts=args.drafts)
    languages = direction.source_language, direction.target_language
    files = [as_file(path) for path in args.text]
    if args.training:
        from termbank.readiness.annotation import unmarkable
        from termbank.usage.training import training_data

        segments = read_translations(files, *languages).segments
        left_out = unmarkable(direction, mt_ready=True) if args.mt_ready else []
        sentences = training_data(direction, segments, ConsoleMonitor(), left_out=left_out)
    elif len(files) > 1:
        raise UserError("Give one text, or add --training if these are a text and its translation.")
    else:
        from termbank.readiness.annotation import annotate

        lines = read_lines(files[0], *languages)
        sentences = annotate(direction, lines, by=args.match, mt_ready=args.mt_ready, monitor=ConsoleMonitor())
    with output(args.output) as out:
        write_sentences(sentences, args.format, languages, out)
    say_notes(glossary, *files)
    marked = [len(sentence.marks) for sentence in sentences if sentence.marks]
    say(f"Terms marked: {sum(marked):,}, in {len(marked):,} of {len(sentences):,} lines.")
