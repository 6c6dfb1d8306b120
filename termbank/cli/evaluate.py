"""termbank evaluate: score proposals against a reference."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aligner.errors import UserError
from termbank.cli.output import protect_inputs, say, say_notes, write_table

if TYPE_CHECKING:
    from aligner.evaluation import Ranking, Report


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("predictions", type=Path, metavar="PREDICTIONS", help="what `align` or `extract` wrote")
    parser.add_argument("gold", type=Path, metavar="GOLD", help="a glossary; a further column may say sure or possible")
    parser.add_argument("--from", dest="source", metavar="LANGUAGE", help="match inflected forms of a term too")
    parser.add_argument("--to", dest="target", metavar="LANGUAGE")
    parser.add_argument("--cut", type=float, default=0.5, help="the least confidence that counts (default: 0.5)")
    parser.add_argument("--partial", action="store_true", help="leave out the source terms that GOLD lacks")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    parser.add_argument("--errors", type=Path, metavar="FILE", help="write the errors as a tab-separated table")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="write the precision–recall plot as SVG")


def run(args: argparse.Namespace) -> None:
    from aligner.evaluation import evaluate
    from termbank.evaluation.files import read_links, read_rows
    from termbank.evaluation.plot import precision_recall
    from termbank.formats.files import as_file
    from termbank.glossary.languages import parse_language

    if not 0 <= args.cut <= 1:
        raise UserError("--cut takes a number from 0 to 1.")
    protect_inputs([args.errors, args.plot], [args.predictions, args.gold])
    languages = [parse_language(name) for name in (args.source, args.target) if name]
    rows = read_rows(predictions := as_file(args.predictions))
    if not rows:
        raise UserError(f"{args.predictions} holds no proposals.")
    pairs = any(row.target for row in rows)
    if languages and not (args.source and (args.target or not pairs)):
        raise UserError("Give both --from and --to, or neither.")
    links = read_links(gold := as_file(args.gold), languages, pairs)
    say_notes(predictions, gold)
    report = evaluate(rows, links, (languages[0], languages[-1]) if languages else None, not args.partial)
    if not any(outcome.expected and outcome.proposed is not None for outcome in report.outcomes.values()):
        raise UserError(
            f"No source term of {args.predictions} is in {args.gold}; check the order of its columns, "
            "or give --from and --to."
        )
    if args.errors:
        _write_errors(report, args.cut, args.errors)
    if args.plot:
        curve = args.predictions.name, report.curve, report.at(args.cut)
        args.plot.write_text(precision_recall([curve], "Precision", "Recall"), "utf-8")
    figures = _figures(report, args.cut)
    print(json.dumps(figures) if args.json else _table(figures))
    if not pairs:
        say("The predictions have no targets, so only their terms were scored.")
    if report.outside and not args.partial:
        say(f"{report.outside:,} source terms are not in the reference and count as wrong; --partial leaves them out.")


def _figures(report: "Report", cut: float) -> dict[str, Any]:
    from aligner.evaluation import frequency_bands

    def ranks(ranking: "Ranking") -> dict[str, float]:
        return {name: value if name == "terms" else round(100 * value, 1) for name, value in asdict(ranking).items()}

    point, best = report.at(cut), report.best
    shares = {"precision": point.precision, "recall": point.recall, "f1": point.f1, "best_f1": best.f1}
    return {
        **{name: round(100 * share, 1) for name, share in shares.items()},
        **{"cut": cut, "best_cut": best.cut, **ranks(report.ranking), "outside": report.outside},
        "bands": {name: ranks(ranking) for name, ranking in report.by_band(frequency_bands([report])).items()},
    }


def _table(figures: dict[str, Any]) -> str:
    groups = {"all": figures, **{f"{name} frequency": band for name, band in figures["bands"].items()}}
    return "\n".join(
        [
            "Precision {precision}, recall {recall} and F1 {f1} at a confidence of {cut} or more".format(**figures),
            "The best F1 is {best_f1}, at {best_cut}\n".format(**figures),
            f"{'':17}{'terms':>7}{'at 1':>7}{'at 5':>7}{'at 10':>7}{'MAP':>7}",
            *("{:17}{terms:7,}{at_1:7}{at_5:7}{at_10:7}{map:7}".format(name, **row) for name, row in groups.items()),
        ]
    )


def _write_errors(report: "Report", cut: float, path: Path) -> None:
    rows: list[list[object]] = [["source", "proposed", "expected", "error", "confidence", "rank"]]
    for fault, outcome in report.errors(cut):
        texts = outcome.source, outcome.proposed or "", "|".join(outcome.expected)
        rows.append([*texts, fault, outcome.confidence, outcome.rank])
    write_table(rows, path)
