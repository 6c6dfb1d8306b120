"""`termbank inspect`: say what a file holds."""

import argparse
import json
from pathlib import Path
from typing import Any

from termbank.cli.output import say_notes


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a corpus, document, glossary or ZIP archive")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> None:
    from termbank.formats.files import as_file
    from termbank.formats.inspection import inspect_file

    found = inspect_file(file := as_file(args.file))
    say_notes(file)
    print(json.dumps(found, ensure_ascii=False) if args.json else "\n".join(_lines(found)))


def _lines(found: dict[str, Any], indent: str = "") -> list[str]:
    lines = []
    for name, value in found.items():
        if isinstance(value, dict):
            lines += [f"{indent}{name}:", *_lines(value, indent + "  ")]
        elif isinstance(value, list):
            lines.append(f"{indent}{name}: {', '.join(value) or 'not declared'}")
        else:
            lines.append(f"{indent}{name}: {value}")
    return lines
