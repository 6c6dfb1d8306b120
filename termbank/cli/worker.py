import argparse
import threading

from termbank.cli.installation import connect, until_stopped
from termbank.jobs.registry import SLOTS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--queue",
        choices=SLOTS,
        help="gpu takes model work, on the CPU if need be; short takes the rest (default: both)",
    )


def run(args: argparse.Namespace) -> None:
    connect()
    from termbank.jobs.supervisor import workers

    with until_stopped(), workers([args.queue] if args.queue else SLOTS):
        threading.Event().wait()
