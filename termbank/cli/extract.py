"""termbank extract: find the terms in a text."""

import argparse
from collections.abc import Callable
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
    parser.add_argument("--to", dest="target", metavar="LANGUAGE", help="translate the terms from the glossary --seeds")
    parser.add_argument("--seeds", type=Path, metavar="FILE", help="a glossary, for whole terms and for their parts")
    parser.add_argument("--decisions", type=Path, metavar="FILE", help="learn from a table of source, target, verdict")
    parser.add_argument("--method", choices=["auto", "coals"], default="auto", help="auto, or the published COALS")
    parser.add_argument("--encoder", metavar="NAME_OR_FOLDER", help="default: $TERMBANK_ENCODER, or LaBSE")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help="tab-separated, or .csv or .xlsx"
    )


def run(args: argparse.Namespace) -> None:
    if args.method == "coals" and args.decisions:
        raise UserError("The method coals does not learn from decisions; leave out --decisions.")
    if bool(args.target) != bool(args.seeds):
        raise UserError("--to and --seeds go together.")
    translate = _translator(args) if args.seeds else None
    with encoder_apart(args.encoder) as encoder:
        terms = _terms(args, encoder)
    if not terms:
        raise UserError("The text holds no words that could be terms.")
    rows = [COLUMNS, *map(_row, terms)]
    if translate:
        more = [("target", "evidence"), *(translate(term.text) for term in terms)]
        rows = [(*row, *added) for row, added in zip(rows, more, strict=True)]
    write_table(rows, args.output, exact=True)


def _translator(args: argparse.Namespace) -> Callable[[str], tuple[str, str]]:
    from aligner.assembly import Phrasebook
    from termbank.formats.files import as_file
    from termbank.formats.proposals import seed_pairs
    from termbank.formats.readers import read_glossary
    from termbank.glossary.languages import parse_language

    if args.output.exists() and args.seeds.exists() and args.output.samefile(args.seeds):
        raise UserError(f"{args.output} is one of the inputs; choose another name for the output.")
    source, target, file = parse_language(args.language), parse_language(args.target), as_file(args.seeds)
    book = Phrasebook(seed_pairs(read_glossary(file, source, target), source, target), source, target)
    say_notes(file)

    def translate(term: str) -> tuple[str, str]:
        if whole := book.whole(term):
            return "|".join(dict.fromkeys(whole)), "in the glossary"
        made = book.pieced_together(term)
        return "|".join(made), "pieced together" * bool(made)

    return translate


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
