"""termbank extract: find the terms in a text."""

import argparse
from pathlib import Path

from aligner.encoder import Encoder
from aligner.encoder.apart import encoder_apart
from aligner.errors import UserError
from aligner.records import Term
from termbank.cli.output import say_notes, write_table
from termbank.cli.progress import ConsoleMonitor
from termbank.formats.proposals import Share

COLUMNS = (
    *("source", "confidence", "variants", "variant_counts", "lemma", "pos", "gender"),
    *("frequency", "corpus_idf", "general_idf", "example"),
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="documents, folders or zip files")
    parser.add_argument("--from", dest="language", required=True, metavar="LANGUAGE", help="a code or a name")
    parser.add_argument("--decisions", type=Path, metavar="FILE", help="learn from a table of source, target, verdict")
    parser.add_argument("--method", choices=["auto", "coals"], default="auto", help="auto, or the published COALS")
    parser.add_argument("--encoder", metavar="NAME_OR_FOLDER", help="default: $TERMBANK_ENCODER, or LaBSE")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help="tab-separated, or .csv or .xlsx"
    )


def run(args: argparse.Namespace) -> None:
    if args.method == "coals" and args.decisions:
        raise UserError("The method coals does not learn from decisions; leave out --decisions.")
    with encoder_apart(args.encoder) as encoder:
        terms = _terms(args, encoder)
    if not terms:
        raise UserError("The text holds no words that could be terms.")
    write_table([COLUMNS, *map(_row, terms)], args.output, exact=True)


def _terms(args: argparse.Namespace, encoder: Encoder) -> list[Term]:
    from aligner.terms import extract_terms
    from aligner.text.corpus import analyze
    from termbank.formats.files import as_file
    from termbank.formats.readers import read_decisions
    from termbank.formats.sides import text_side
    from termbank.glossary.languages import parse_language

    side = text_side(args.paths, parse_language(args.language))
    file = as_file(args.decisions) if args.decisions else None
    decisions = read_decisions(file) if file else []
    say_notes(file)
    monitor = ConsoleMonitor()
    text = analyze(side, encoder, monitor)
    if args.method == "coals":
        from aligner.methods import coals

        return coals.extract(text, monitor)
    return [found.term for found in extract_terms(text, encoder, decisions, monitor, learnable=False)]


def _row(term: Term) -> tuple[object, ...]:
    return (
        *(term.text, Share(term.termhood), "|".join(term.variants), "|".join(map(str, term.variants.values()))),
        *(term.lemma, term.pos, term.gender, term.frequency, term.corpus_idf, term.general_idf, term.example),
    )
