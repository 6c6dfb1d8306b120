"""Work out the search keys of many terms. For a large glossary a second process does, while this one writes."""

import pickle
import subprocess
import sys
from collections.abc import Generator
from pathlib import Path

from termbank.banks.keys import Keys, keys_of
from termbank.memory import tune_for_batch_work

Batch = list[tuple[str, str]]  # each term's language and text

WORTH_A_PROCESS = 20_000  # terms


def _keys(batch: Batch) -> list[Keys]:
    return [keys_of(*spelling) for spelling in batch]


def keyed(batches: list[Batch]) -> Generator[list[Keys], None, None]:
    if sum(map(len, batches)) < WORTH_A_PROCESS:
        yield from map(_keys, batches)
        return
    # If this process is killed, the pipe breaks and the other ends too.
    with subprocess.Popen(
        [sys.executable, "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=Path(__file__).parents[2],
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
    tune_for_batch_work()
    for asked in pickle.load(sys.stdin.buffer):
        pickle.dump(_keys(asked), sys.stdout.buffer)
        sys.stdout.buffer.flush()
