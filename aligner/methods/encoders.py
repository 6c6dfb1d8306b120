"""Setha and Aliane's baselines: the cosine of two terms, in lower case, in one encoder's space."""

from pathlib import Path

from aligner.encoder import LABSE, Encoder
from aligner.encoder.known import known_as
from aligner.evidence.search import nearest, row_pairs
from aligner.methods.task import Scores, Task

MBERT = "google-bert/bert-base-multilingual-cased"
ENGLISH_MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def labse(task: Task) -> Scores:
    return _cosines(task, LABSE)


def mbert(task: Task) -> Scores:
    return _cosines(task, MBERT)


def minilm(task: Task) -> Scores:
    return _cosines(task, ENGLISH_MINILM)


def _cosines(task: Task, model: str) -> Scores:
    encoder = task.encoder if model in (task.encoder.name, known_as(Path(task.encoder.name))) else Encoder(model)
    source, target = (encoder.encode([term.text.lower() for term in side.terms], task.monitor) for side in task.terms)
    cosines, places = nearest(source, target, task.count)
    return Scores(row_pairs(places), cosines.ravel())
