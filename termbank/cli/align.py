"""termbank align: propose translations without a database."""

import argparse
from contextlib import nullcontext
from pathlib import Path

from aligner.encoder import Encoder
from aligner.encoder.apart import encoder_apart
from aligner.errors import UserError
from aligner.lessons.shelf import FileShelf
from aligner.monitor import Monitor
from aligner.records import Kind, Request, Side
from termbank.cli.output import say_notes, write_table
from termbank.cli.progress import ConsoleMonitor

MOST_TARGETS = 50
BOTH = ("SOURCE", "TARGET")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=[str(kind) for kind in Kind if kind != Kind.SOURCE], help="what the files hold")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="parallel files, or SOURCE and TARGET")
    parser.add_argument("--from", dest="source", required=True, metavar="LANGUAGE", help="a code or a name")
    parser.add_argument("--to", dest="target", required=True, metavar="LANGUAGE")
    parser.add_argument("--top", type=int, default=5, metavar="K", help="targets for each term (default: 5)")
    parser.add_argument("--terms", type=Path, metavar="FILE", help="translate these terms instead of finding terms")
    parser.add_argument("--seeds", type=Path, metavar="FILE", help="a glossary of known pairs")
    parser.add_argument("--decisions", type=Path, metavar="FILE", help="learn from a table of source, target, verdict")
    parser.add_argument("--method", default="auto", metavar="NAME", help="auto, or a published method")
    parser.add_argument("--encoder", metavar="NAME_OR_FOLDER", help="default: $TERMBANK_ENCODER, or LaBSE")
    parser.add_argument("--general", nargs=2, type=Path, metavar=BOTH, help="general-language text")
    parser.add_argument("--corpus", nargs=2, type=Path, metavar=BOTH, help="text for a published method to train on")
    parser.add_argument("--vectors", nargs=2, type=Path, metavar=BOTH, help="word vectors for a published method")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help="tab-separated, or .csv or .xlsx"
    )


def run(args: argparse.Namespace) -> None:
    from termbank.formats.proposals import proposal_rows

    if not 1 <= args.top <= MOST_TARGETS:
        raise UserError(f"--top takes a number from 1 to {MOST_TARGETS}.")
    if args.kind != Kind.PARALLEL and len(args.files) != 2:
        raise UserError(f"`align {args.kind}` takes a source and a target, not {len(args.files)} files.")
    if args.output.is_dir() or not args.output.parent.is_dir():
        raise UserError(f"{args.output} cannot be written: give a file in a folder that exists.")
    if args.output.exists() and any(path.exists() and args.output.samefile(path) for path in _inputs(args)):
        raise UserError(f"{args.output} is one of the inputs; choose another name for the output.")
    monitor = ConsoleMonitor()
    with encoder_apart(args.encoder) if args.method == "auto" else nullcontext(Encoder(args.encoder)) as encoder:
        from aligner.methods import check
        from aligner.pipeline import align

        request = _request(args, encoder, monitor)
        check(request, name_options=True)
        cards = align(request, encoder, monitor)
    if not any(card.proposals for card in cards):
        raise UserError("No translations were found in this text.")
    write_table(proposal_rows(cards), args.output, exact=True)


def _inputs(args: argparse.Namespace) -> list[Path]:
    return [path for path in (*args.files, args.terms, args.seeds, args.decisions) if path]


def _request(args: argparse.Namespace, encoder: Encoder, monitor: Monitor) -> Request:
    from termbank.formats.files import as_file
    from termbank.formats.proposals import seed_pairs
    from termbank.formats.readers import read_decisions, read_glossary, read_term_list
    from termbank.formats.sides import parallel_sides, text_side
    from termbank.glossary.languages import parse_language

    source, target = parse_language(args.source), parse_language(args.target)
    if source == target:
        raise UserError("--from and --to name the same language.")

    def text_sides(paths: list[Path]) -> tuple[Side, Side]:
        return text_side(paths[:1], source), text_side(paths[1:], target)

    monitor.progress("Reading the files")
    terms, seeds, decisions = (as_file(path) if path else None for path in (args.terms, args.seeds, args.decisions))
    lists = list(map(as_file, args.files)) if args.kind == Kind.LISTS else []
    if args.kind == Kind.PARALLEL:
        sides = parallel_sides(args.files, source, target, encoder=encoder, monitor=monitor)
    elif args.kind == Kind.COMPARABLE:
        sides = text_sides(args.files)
    else:
        sides = Side(source, read_term_list(lists[0], source)), Side(target, read_term_list(lists[1], target))
    request = Request(
        Kind(args.kind),
        *sides,
        terms=read_term_list(terms, source) if terms else None,
        seeds=seed_pairs(read_glossary(seeds, source, target), source, target) if seeds else [],
        decisions=read_decisions(decisions) if decisions else [],
        shelf=FileShelf(args.seeds, source, target) if args.seeds else None,
        top=args.top,
        method=args.method,
        for_review=False,
        general=text_sides(args.general) if args.general else None,
        corpus=text_sides(args.corpus) if args.corpus else None,
        vectors=tuple(args.vectors) if args.vectors else None,
    )
    say_notes(*lists, terms, seeds, decisions)
    return request
