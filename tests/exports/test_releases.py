import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from aligner.errors import UserError
from termbank.banks.editing import edit_entry
from termbank.exports import exporting, files, outputs
from termbank.exports.differences import differences
from termbank.exports.scope import Scope
from termbank.jobs.services import retry
from tests.exports.helpers import url


@pytest.fixture
def start(bank, admin):
    def make(name, format="csv", languages=("fr", "ar"), **scope):
        return exporting.start_release(scope=Scope(bank, *languages, **scope), user=admin, format=format, name=name)

    return make


@pytest.mark.parametrize(("format", "field"), [("llm", "definition"), ("omegat", "comment")])
def test_a_changed_definition_is_a_difference_between_files_that_hold_it(admin, add, start, finished, format, field):
    entry = add("minaret", "مئذنة", definition="Tour.")
    add("zellige", "زليج", definition="Mosaïque.")
    bare, first = finished(start("0", "deepl")), finished(start("1", format))
    edit_entry(entry, user=admin, version=1, fields={"definition": "Tour d'une mosquée."})
    second = finished(start("2", format))
    assert [(found.source, found.fields) for found in differences(second, first)] == [
        ("minaret", [(field, "Tour.", "Tour d'une mosquée.")])
    ]
    assert differences(second, bare) == []


def test_a_definition_in_one_language_is_a_difference(bank, add, start, finished):
    add("minaret", "مئذنة")
    first = finished(start("1"))
    bank.concepts.update(sections={"ar": {"definition": "برج المسجد"}})
    (found,) = differences(finished(start("2")), first)
    assert found.fields == [("ar: definition", "", "برج المسجد")]


def test_fields_that_earlier_releases_lack_are_no_difference(bank, add, start, finished):
    uid = add("minaret", {"text": "مئذنة", "pos": "noun"}).uid
    bank.terms.update(general_idf=None)
    first, second = finished(start("1")), finished(start("2"))
    fields = {"id": uid, "fr": "minaret", "minaret (fr): status": "preferred", "ar": "مئذنة"}
    fields |= {"مئذنة (ar): status": "preferred", "مئذنة (ar): part of speech": "noun"}
    with files.writing(first, files.CONTENTS) as file:
        file.write(json.dumps([uid, fields]).encode())
    assert differences(second, first) == []


def test_a_release_is_compared_with_one_of_the_same_part_and_says_when_it_is_not(
    client, viewer, heritage, start, finished
):
    finished(start("whole", "tbx2"))
    part, latest = finished(start("part", search="minaret")), finished(start("latest"))
    client.force_login(viewer)
    page = client.get(url("differences", latest.pk)).text
    assert "No differences" in page and "holds only" not in page
    page = client.get(url("differences", latest.pk), {"earlier": part.pk}).text
    assert "5 added" in page and "only what the search “<bdi>minaret</bdi>” found" in page


def test_a_failed_release_gives_up_its_name(bank, add, start, finished, run_jobs):
    failed = start("1.0")
    assert [job.state for job in run_jobs()] == ["failed"]
    add("minaret", "مئذنة")
    release = start("1.0")
    retry(failed.job)
    assert [finished(release)] == list(bank.outputs.all())
    with pytest.raises(UserError, match="already a release"):
        start("1.0", languages=("ar", "fr"))


def test_simultaneous_requests_make_one_release(transactional_db, bank, start, monkeypatch):
    together, begin = Barrier(2), outputs.start

    def meet_and_begin(*arguments, **options):
        # Both get here only if both have found the name free.
        with pytest.raises(RuntimeError):
            together.wait(timeout=0.5)
        return begin(*arguments, **options)

    def request(_):
        try:
            return start("1.0").name
        except UserError:
            return "refused"
        finally:
            connection.close()

    monkeypatch.setattr(outputs, "start", meet_and_begin)
    monkeypatch.setattr("termbank.jobs.services.send", lambda job: None)
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(request, range(2))) == ["1.0", "refused"]
    assert bank.outputs.count() == 1
