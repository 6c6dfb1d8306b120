from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from termbank.banks.editing import ConflictError, edit_entry
from termbank.glossary.entries import Term
from tests.writing import accept_pair

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(work):
    def one(number):
        try:
            return work(number)
        except ConflictError:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        return [result for result in pool.map(one, range(6)) if result]


def test_pairs_with_one_source_make_one_entry(bank, translator, contents):
    at_once(
        lambda n: accept_pair(bank=bank, user=translator, source=Term("fr", "ksar"), targets=[Term("ar", f"قصر {n}")])
    )
    (entry,) = contents()
    assert (len(entry), sum("*" in term for term in entry)) == (7, 2)


def test_of_several_edits_of_one_field_one_wins_and_the_others_are_told(add, translator):
    concept = add(fr="ksar")
    (winner,) = at_once(lambda n: edit_entry(concept, user=translator, version=1, fields={"note": str(n)}))
    concept.refresh_from_db()
    assert (concept.note, concept.version) == (winner.note, 2)
