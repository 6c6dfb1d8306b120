import argparse
import socket
import threading

from aligner.errors import UserError
from termbank.cli.installation import connect, until_stopped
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
    connect()
    from termbank.jobs.models import Worker
    from termbank.jobs.supervisor import workers

    queues = [args.queue] if args.queue else list(SLOTS)
    if args.check:
        if not Worker.objects.alive().filter(queue__in=queues, name__endswith=f"@{socket.gethostname()}").exists():
            raise UserError("No worker is alive on this host.")
        return
    with until_stopped(), workers(queues):
        threading.Event().wait()
