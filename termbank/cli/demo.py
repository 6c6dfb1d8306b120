import argparse

from termbank.cli import serve
from termbank.cli.serve import configure

__all__ = ["configure", "run"]


def run(args: argparse.Namespace) -> None:
    serve.run(args, prepare=add_sample)


def add_sample() -> None:
    from termbank.home.sample import add_sample_bank  # models load only once Django is set up

    add_sample_bank()
