"""An encoder in a process of its own, which loads the model while this one reads and tags the text."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np

import aligner
from aligner.encoder import Encoder
from aligner.encoder.cache import Text
from aligner.errors import UserError
from aligner.messages import say
from aligner.monitor import Monitor
from aligner.processes import APART

_SERVE = "import sys; sys.path.insert(0, sys.argv[1]); from aligner.encoder.apart import serve; serve(sys.argv[2])"


@contextmanager
def encoder_apart(name: str | None) -> Iterator[Encoder]:
    """For a command that runs once. A worker keeps its model loaded instead."""
    encoder = Encoder(name)
    if encoder.is_loaded:
        yield encoder
        return
    command = [sys.executable, "-P", "-c", _SERVE, str(Path(aligner.__file__).parents[1]), encoder.name]
    # If this process dies, the pipes break and it ends too.
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **APART) as process:
        assert process.stdin and process.stdout
        try:
            yield _Client(encoder.name, process.stdin, process.stdout)
        finally:
            process.kill()
            with suppress(BrokenPipeError):
                process.stdin.close()


def _send(message: Any, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


class _Client(Encoder):
    def __init__(self, name: str, requests: IO[bytes], answers: IO[bytes]) -> None:
        super().__init__(name)
        self.requests, self.answers, self.ready = requests, answers, False

    def compute(self, texts: Sequence[Text], layer: int | None, monitor: Monitor, stage: str) -> Sequence[np.ndarray]:
        try:
            if not self.ready:
                self.ready = self._answer(monitor)
            _send((texts, layer, stage), self.requests)
            return self._answer(monitor)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise UserError(say("The model's process ended early; the machine may have run out of memory.")) from None

    def _answer(self, monitor: Monitor) -> Any:
        while isinstance(message := pickle.load(self.answers), tuple):
            monitor.progress(*message)
        if isinstance(message, UserError):
            raise message
        return message


class _Reporter(Monitor):
    def __init__(self, pipe: IO[bytes]) -> None:
        self.pipe = pipe

    def progress(self, stage: str, fraction: float = 0.0) -> None:
        _send((stage, fraction), self.pipe)


def serve(name: str) -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library's print must not land among the answers
    encoder, monitor = Encoder(name), _Reporter(answers)
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        try:
            encoder.load(monitor)
            _send(True, answers)
            while True:
                texts, layer, stage = pickle.load(sys.stdin.buffer)
                _send(list(encoder.compute(texts, layer, monitor, stage)), answers)
        except UserError as error:
            _send(error, answers)
    os._exit(0)  # nobody is left to read what an orderly exit would flush
