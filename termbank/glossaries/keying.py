"""Work out the search keys of many terms. For a large glossary a second process does, while this one writes."""

import os
import pickle
import subprocess
import sys
from collections.abc import Generator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from termbank.memory import tune_for_batch_work

Batch = list[tuple[str, str]]  # each term's language and text
Keys = list[dict[str, str]]

WORTH_A_PROCESS = 20_000  # terms


def keys_of(batch: Batch) -> Keys:
    from termbank.banks.keys import set_keys

    terms: list[Any] = [SimpleNamespace(language=language, text=text) for language, text in batch]
    for term in terms:
        set_keys(term)
    return [vars(term) for term in terms]


def keyed(batches: list[Batch]) -> Generator[Keys, None, None]:
    if sum(map(len, batches)) < WORTH_A_PROCESS:
        yield from map(keys_of, batches)
        return
    # If this process is killed, the pipe breaks and the other ends too.
    with subprocess.Popen(
        [sys.executable, "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"DJANGO_SETTINGS_MODULE": "termbank.settings"},
    ) as other:
        assert other.stdin and other.stdout
        try:
            pickle.dump(batches, other.stdin)
            other.stdin.close()
            for _ in batches:
                yield pickle.load(other.stdout)
        finally:
            other.kill()


if __name__ == "__main__":
    import django

    django.setup()
    tune_for_batch_work()
    for asked in pickle.load(sys.stdin.buffer):
        pickle.dump(keys_of(asked), sys.stdout.buffer)
        sys.stdout.buffer.flush()
