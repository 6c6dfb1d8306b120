"""`termbank mcp`: a Model Context Protocol server on standard input and output, which calls a Termbank's REST API."""

import argparse
import os

from aligner.errors import UserError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--url",
        default=os.environ.get("TERMBANK_URL") or "http://127.0.0.1:8000",
        help="the server (default: TERMBANK_URL, or else http://127.0.0.1:8000)",
    )
    parser.epilog = "TERMBANK_TOKEN holds an API token. It is no option, since other users can see a command's options."


def run(args: argparse.Namespace) -> None:
    token = os.environ.get("TERMBANK_TOKEN", "").strip()
    if not (token.isascii() and token.replace("_", "").isalnum()):
        raise UserError("Set TERMBANK_TOKEN to an API token; make one under your name › API tokens.")
    if not args.url.startswith(("http://", "https://")):
        raise UserError("The server's address must start with https:// or http://.")
    from termbank.assistant import make_server

    make_server(args.url, token).run()
