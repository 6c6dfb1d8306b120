"""`termbank save-model`: copy the encoder to a folder, for a site that cannot reach the model hub."""

import argparse
from pathlib import Path

from termbank.cli.output import say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="a new folder")
    parser.add_argument("--encoder", help="the model's name (default: TERMBANK_ENCODER, or LaBSE)")


def run(args: argparse.Namespace) -> None:
    from aligner.encoder import Encoder
    from aligner.encoder.download import save_model
    from termbank.cli.progress import ConsoleMonitor

    name = Encoder(args.encoder).name
    save_model(name, args.folder, ConsoleMonitor())
    say(f"Saved {name}. Copy {args.folder} to each gpu worker, and name it there in TERMBANK_ENCODER.")
