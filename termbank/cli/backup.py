import argparse
import sys
from pathlib import Path

from termbank.cli.installation import connect


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="the zip archive to write")


def run(args: argparse.Namespace) -> None:
    connect()
    from termbank.backups.writing import back_up

    manifest = back_up(args.output)
    print(f"Saved {manifest.summary()} in {args.output}.", file=sys.stderr)
    if manifest.lost:
        print(f"These files were already missing from the storage: {', '.join(manifest.lost)}.", file=sys.stderr)
