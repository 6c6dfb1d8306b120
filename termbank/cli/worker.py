import argparse
import socket
import time

from aligner.errors import UserError
from termbank.cli.installation import connect, connect_to_existing, until_stopped
from termbank.jobs.registry import SLOTS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--queue",
        choices=SLOTS,
        help="gpu takes model work, on the CPU if need be; short takes the rest (default: both)",
    )
    parser.add_argument(
        "--check", action="store_true", help="start nothing; fail unless a worker is alive on this host"
    )


def run(args: argparse.Namespace) -> None:
    queues = [args.queue] if args.queue else list(SLOTS)
    (check if args.check else work)(queues)


def check(queues: list[str]) -> None:
    connect_to_existing()
    from termbank.jobs.models import Worker

    if not Worker.objects.alive().filter(queue__in=queues, name__endswith=f"@{socket.gethostname()}").exists():
        raise UserError("No worker is alive on this host.")


def work(queues: list[str]) -> None:
    connect()
    from termbank.jobs.supervisor import workers

    with until_stopped(), workers(queues):
        while True:
            time.sleep(3600)  # which Ctrl+C ends on Windows too
