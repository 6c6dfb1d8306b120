import argparse
import sys
from pathlib import Path

from termbank.cli.installation import connect


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("archive", type=Path, metavar="FILE", help="an archive from `termbank backup`")
    parser.add_argument("--replace", action="store_true", help="replace the data that is there, after backing it up")


def run(args: argparse.Namespace) -> None:
    connect()
    from termbank.backups.restoring import restore

    print(*restore(args.archive, replace=args.replace), sep="\n", file=sys.stderr)
