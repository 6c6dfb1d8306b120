"""Have a second process make some long calls, while this one does other work."""

import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import TypeVar

from termbank.memory import tune_for_batch_work

T = TypeVar("T")

WORTH_A_PROCESS = 20_000  # terms or segments


@contextmanager
def meanwhile(calls: Sequence[Callable[[], T]], size: int) -> Iterator[Iterator[T]]:
    """Their results, in order. The calls must pickle and need no Django.

    For work of a small `size`, each is made here when its result is asked for.
    """
    if size < WORTH_A_PROCESS:
        yield (call() for call in calls)
        return
    command, root = [sys.executable, "-m", __name__], Path(__file__).parents[1]
    with TemporaryFile() as asked:
        pickle.dump(calls, asked)
        asked.seek(0)
        # If this process is killed, the pipe breaks and the other ends too.
        with subprocess.Popen(command, stdin=asked, stdout=subprocess.PIPE, cwd=root) as other:
            answers = other.stdout
            assert answers
            with ThreadPoolExecutor(1) as reader:
                try:
                    yield reader.map(lambda _call: pickle.load(answers), calls)
                finally:
                    other.kill()


if __name__ == "__main__":
    tune_for_batch_work()
    for one in pickle.load(sys.stdin.buffer):
        pickle.dump(one(), sys.stdout.buffer)
        sys.stdout.buffer.flush()
