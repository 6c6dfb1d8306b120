"""The grammar and general IDF of bare terms. For very many a second process works them out, while this one counts."""

import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from aligner.terms import describe_terms
from termbank.glossary.derived import GRAMMAR
from termbank.memory import tune_for_batch_work

Asked = dict[str, list[str]]  # by language
Described = dict[tuple[str, str], dict[str, Any]]  # by language and term

TERMS_IN_PART = 10_000
WORTH_A_PROCESS = 40_000  # terms


def _describe(asked: Asked) -> Described:
    described = {}
    for language, texts in asked.items():
        for start in range(0, len(texts), TERMS_IN_PART):
            part = texts[start : start + TERMS_IN_PART]
            for text, term in zip(part, describe_terms(part, language), strict=True):
                described[language, text] = {name: getattr(term, name) for name in (*GRAMMAR, "general_idf")}
    return described


@contextmanager
def describing(asked: Asked) -> Iterator[Callable[[], Described]]:
    """Gives a function that waits for the result."""
    if sum(map(len, asked.values())) < WORTH_A_PROCESS:
        yield lambda: _describe(asked)
        return
    command, root = [sys.executable, "-m", __name__], Path(__file__).parents[2]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=root) as other:
        assert other.stdin and other.stdout
        try:
            pickle.dump(asked, other.stdin)
            other.stdin.close()
            answer = other.stdout
            yield lambda: pickle.load(answer)
        finally:
            other.kill()


if __name__ == "__main__":
    tune_for_batch_work()
    pickle.dump(_describe(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
