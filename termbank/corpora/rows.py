"""Take and remove a corpus's rows in short batches, so that reviewers never wait behind an import."""

from typing import Any

from django.db import models

from termbank.corpora.models import Posting, Segment
from termbank.database import give_way

BATCH = 5_000


def remove_postings(document_id: int) -> None:
    _remove(Posting.objects.filter(document=document_id))


def remove_segments(document_id: int) -> None:
    remove_postings(document_id)
    _remove(Segment.objects.filter(document=document_id))


def _remove(rows: models.QuerySet[Any]) -> None:
    while rows.model.objects.filter(pk__in=rows.values("pk")[:BATCH]).delete()[0]:
        give_way()
