import argparse
import socket
import sys
import threading
from collections.abc import Callable
from io import StringIO

from aligner.errors import UserError
from termbank.cli.installation import connect, until_stopped
from termbank.jobs.registry import SLOTS
from termbank.memory import tune_for_requests

PREPARED_TERMS = 200_000
LOCAL_NAMES = {"127.0.0.1": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::1": "[::1]", "::": "[::1]"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--no-workers", action="store_true", help="leave the jobs to `termbank worker`")


def run(args: argparse.Namespace, prepare: Callable[[], None] = lambda: None) -> None:
    listener = listen(args.host, args.port)
    connect()
    from django.conf import settings
    from django.core.management import call_command

    from termbank.backups.schema import migrate
    from termbank.jobs.supervisor import workers
    from termbank.server import create_server

    url = settings.PUBLIC_URL or local_url(listener)
    migrate()
    with until_stopped(), workers([] if args.no_workers else SLOTS):
        call_command("check", stdout=StringIO())  # also loads the views, ahead of the first visitor
        prepare()
        server = create_server(listener)
        announce(url)
        threading.Thread(target=load_dictionaries, args=(usual_languages(),), daemon=True).start()
        server.run()


def usual_languages() -> set[str]:
    from termbank.banks.models import Bank

    return {code for languages in Bank.objects.values_list("languages", flat=True) for code in languages[:2]}


def load_dictionaries(languages: set[str]) -> None:
    """Spares the first translator a wait of seconds."""
    from aligner.terms import describe_terms
    from aligner.text.matcher import Matcher

    for language in languages:
        Matcher(["a"], language).find("a")
        describe_terms(["a"], language)
    prepare_searches()
    tune_for_requests()


def prepare_searches() -> None:
    """For the banks that were changed last."""
    from django.db import connection
    from django.db.models import OuterRef, Subquery

    from termbank.banks.index import prepare_index
    from termbank.banks.models import Bank, Change
    from termbank.banks.recognition import vocabulary_of

    latest = Change.objects.filter(bank=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    banks = list(Bank.objects.annotate(latest=Subquery(latest)).exclude(latest=None).order_by("-latest")[:10])
    for bank in banks:
        prepare_index(bank)
    terms = 0
    for bank in banks:
        if terms < PREPARED_TERMS:
            terms += sum(len(vocabulary_of(bank, language)) for language in bank.languages[:2])
    connection.close()


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0].rstrip(".").lower()
        raise UserError(f"Cannot listen on {host}:{port} ({cause}); choose another --port or --host.") from error


def local_url(listener: socket.socket) -> str:
    address, port = listener.getsockname()[:2]
    if address not in LOCAL_NAMES:
        raise UserError(f"To serve on {address}, set TERMBANK_URL to the address that people will open.")
    return f"http://{LOCAL_NAMES[address]}:{port}"


def announce(url: str) -> None:
    from termbank.accounts.services import first_start_path

    text = f"Termbank is running at {url}/ (Ctrl+C stops it)"
    if path := first_start_path():
        text += f"\n\nOpen this link to create the admin account. It works once:\n\n    {url}{path}\n"
    print(text, file=sys.stderr)
