from uuid import uuid4

import numpy as np
import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from termbank import database
from termbank.banks.models import Change, Concept
from termbank.review.models import Card

AWKWARD = ["", "\\N", "\\.", "a\tb\r\nc\\", "\n\\.\n", "50% 'l’eau' \"%s\"", "ماء\u2028"]
FIELDS = ["text", "variants", "vector", "frequency", "corpus_idf"]
ROWS = [
    (text, {text: [text, None]}, text.encode() + b"\0\xff", np.int64(number), np.float64(number / 3) or None)
    for number, text in enumerate(AWKWARD)
]


def stored():
    return [(*row[:2], bytes(row[2]), *row[3:]) for row in Card.objects.order_by("pk").values_list(*FIELDS)]


def test_values_come_back_as_they_were_created(bank):
    cards = [Card(bank=bank, **dict(zip(FIELDS, row, strict=True))) for row in ROWS * 200]
    database.create(Card, cards)
    assert stored() == ROWS * 200
    assert [card.pk for card in cards] == list(Card.objects.order_by("pk").values_list("pk", flat=True))


def test_an_update_sets_each_row_and_no_other(bank):
    ids = [Card.objects.create(bank=bank, text="old", corpus_idf=1).pk for _ in range(len(ROWS) + 1)]
    database.update(Card, FIELDS, [(*row, pk) for row, pk in zip(ROWS, ids, strict=False)])
    assert stored() == [*ROWS, ("old", {}, b"", 0, 1)]
    database.update(Card, ["corpus_idf"], [(None, ids[-1])])
    assert stored()[-1][-1] is None


def test_the_id_of_a_deleted_row_is_not_given_again(bank):
    last = Concept.objects.create(bank=bank).pk
    Concept.objects.all().delete()
    database.create(Concept, [concept := Concept(bank=bank)])
    assert last < concept.pk < Concept.objects.create(bank=bank).pk


def test_times_ids_and_empty_json_can_be_looked_up(bank):
    now, batch, concept = timezone.now(), uuid4(), Concept.objects.create(bank=bank)
    database.create(Change, [Change(bank=bank, concept=concept, batch=batch, version=1, created_at=now, after={})])
    assert Change.objects.filter(batch=batch, created_at=now, before__isnull=True, after={}).count() == 1


def test_a_refusal_is_djangos_own_error(bank):
    with pytest.raises(IntegrityError), transaction.atomic():
        database.create(Concept, [Concept(bank=bank, uid="same"), Concept(bank=bank, uid="same")])
