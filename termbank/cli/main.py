"""The `termbank` command. Each subcommand is a module here with `configure(parser)` and `run(args)`."""

import argparse
import sys
from importlib import import_module

from aligner.errors import UserError
from termbank.memory import tune_for_batch_work

COMMANDS = {
    "serve": "run the web app and its workers",
    "demo": "the same, with a sample bank",
    "worker": "run a worker",
    "backup": "write all data to one archive",
    "restore": "bring back an archive",
    "reset-password": "print a link that sets a new password",
    "save-model": "copy the model to a folder, for a site with no internet",
    "align": "propose translations from parallel text, comparable text or two term lists",
    "extract": "find the terms in a text",
    "inspect": "say what a file holds",
    "convert": "write a glossary in another format",
    "check": "hold a text or its translation against a glossary",
    "annotate": "mark a glossary's terms in a text for machine translation",
    "mcp": "let an assistant use a server's term banks",
    "evaluate": "score proposals against a reference",
}
SERVERS = ("serve", "demo", "worker", "mcp")


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="termbank", description="Bilingual terminology, from corpus to glossary.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        # Only the chosen command is imported, so that none pays for another's libraries.
        if argv[:1] == [name]:
            module = import_module(f"termbank.cli.{name.replace('-', '_')}")
            module.configure(command)
    args = parser.parse_args(argv)
    if args.command not in SERVERS:
        tune_for_batch_work()
    try:
        return module.run(args) or 0
    except UserError as error:
        print(f"termbank: {error}", file=sys.stderr)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"termbank: {place}{error.strerror or error}.", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1
