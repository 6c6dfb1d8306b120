"""Take and remove a corpus's rows in short batches, so that reviewers never wait behind an import."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from django.db import models

from termbank.corpora.models import Posting, Segment
from termbank.database import give_way

T = TypeVar("T")

BATCH = 5_000


def batches(items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def remove_postings(document_id: int) -> None:
    _remove(Posting.objects.filter(document=document_id))


def remove_segments(document_id: int) -> None:
    remove_postings(document_id)
    _remove(Segment.objects.filter(document=document_id))


def _remove(rows: models.QuerySet[Any]) -> None:
    while rows.model.objects.filter(pk__in=rows.values("pk")[:BATCH]).delete()[0]:
        give_way()
