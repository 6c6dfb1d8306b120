import argparse

from aligner.errors import UserError
from termbank.cli.installation import connect_to_existing


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", help="the account's username")
    parser.add_argument("--port", type=int, default=8000, help="where the server listens, unless TERMBANK_URL is set")


def run(args: argparse.Namespace) -> None:
    connect_to_existing()
    from django.conf import settings

    from termbank.accounts.services import find_user, reset_path

    user = find_user(args.name)
    if user is None:
        raise UserError(f"There is no account named “{args.name}”.")
    print((settings.PUBLIC_URL or f"http://127.0.0.1:{args.port}") + reset_path(user))
