"""Hazem and Morin's word2vec methods, with their global and specific use of a general corpus."""

from aligner.methods.mapping import SharedSpace
from aligner.methods.task import Scores, Task
from aligner.methods.vectors import Spaces

OWN_SIZE, MERGED_SIZE = 100, 200


def align(task: Task) -> Scores:
    """Global: train on both corpora as one. Specific: join those vectors to the specialised corpus's own."""
    name = task.request.method.split("-")
    corpora = [(Spaces(task, with_general=True), MERGED_SIZE)] if task.request.general else []
    if not corpora or "specific" in name:
        corpora.append((Spaces(task), OWN_SIZE))
    models = [spaces.word2vec(model, size) for model in name if model != "specific" for spaces, size in corpora]
    return task.nearest(*SharedSpace(task, models, corpora[-1][0].dictionary).terms())
