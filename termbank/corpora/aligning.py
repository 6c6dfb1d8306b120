"""The worker's side of translated documents: propose pairs, and align the sentences of the pairs."""

from functools import partial

from django.db import transaction

from aligner.encoder import Encoder
from aligner.errors import UserError
from aligner.monitor import Monitor
from aligner.sentence_alignment import align_sentences, excerpt, pair_documents
from termbank.corpora import uploads
from termbank.corpora.models import Corpus, Document
from termbank.corpora.storing import Store
from termbank.formats import identify
from termbank.formats.sides import aligned_pairs
from termbank.jobs.monitor import JobMonitor
from termbank.wording import gettext as _


def propose_pairs(corpus: Corpus, monitor: JobMonitor) -> None:
    free = corpus.documents.unaligned().filter(translation=None, original=None)
    ids: list[list[int]] = [[], []]
    sides: list[list[tuple[str, list[str]]]] = [[], []]
    for pk, name, language, sentences in free.values_list("pk", "name", "language", "sentences").iterator(20):
        side = corpus.languages.index(language)
        ids[side].append(pk)
        sides[side].append((identify.without_language(name, corpus.languages), excerpt(sentences)))
    proposed = pair_documents(sides[0], sides[1], Encoder(), monitor)
    with transaction.atomic():
        monitor.confirm()
        for first, second, similarity in proposed:
            Document.objects.filter(pk=ids[0][first]).update(translation=ids[1][second], similarity=similarity)


class _Share(Monitor):
    """One pair's progress as a part of the whole job's."""

    def __init__(self, monitor: Monitor, number: int, count: int) -> None:
        self.monitor, self.number, self.count = monitor, number, count

    def progress(self, stage: str, fraction: float = 0.0) -> None:
        self.monitor.progress(_("Aligning sentences"), (self.number + fraction) / self.count)


def align_pairs(corpus: Corpus, monitor: JobMonitor) -> None:
    store, encoder = Store(corpus, monitor), Encoder()
    encoder.load(monitor)
    ids = list(corpus.documents.unaligned().exclude(translation=None).values_list("pk", flat=True))
    for number, pk in enumerate(ids):
        original = Document.objects.get(pk=pk)
        translation = Document.objects.get(original=original)
        share = _Share(monitor, number, len(ids))
        links = align_sentences(original.sentences, translation.sentences, encoder, share)
        try:
            pairs = aligned_pairs(links, original.sentences, translation.sentences)
            store.add_pairs(original, uploads.stored_file(original), pairs, partial(share.progress, "", 1.0))
        except UserError:
            message = _("None of its sentences matches one in “%(name)s”.") % {"name": translation.name}
            Document.objects.filter(pk=pk).update(translation=None, similarity=None, message=message)
