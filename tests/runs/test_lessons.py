import pytest
from django.core.files.storage import default_storage

from termbank.backups.writing import stored_files
from termbank.banks.references import name_reference, share
from termbank.banks.services import create_bank
from termbank.home.deleting import delete_bank
from termbank.jobs.storage import LESSONS, delete_folder
from termbank.runs.models import Run
from termbank.runs.seeds import seeds_for
from termbank.runs.services import start_run
from tests.references.conftest import enter


@pytest.fixture(autouse=True)
def nothing_kept():
    delete_folder(LESSONS)


@pytest.fixture
def reference(bank, admin):
    other = create_bank(name="Earlier client", languages=["fr", "ar"], user=admin)
    enter(other, admin, fr="pompe", ar="مضخة")
    name_reference(bank, other.slug, user=admin)
    return other


def shelf(bank, user):
    return seeds_for(bank, user, "fr", "ar").shelf


def test_a_run_keeps_its_lesson_and_tells_only_admins_who_may_read_its_teachers(
    client, bank, admin, translator, reference, lists, run_jobs
):
    run = start_run(bank=bank, user=admin, corpora=[lists])
    run_jobs()
    assert shelf(bank, admin).read()
    assert not any(name.startswith(LESSONS) for name in stored_files())
    client.force_login(admin)
    assert "Learned from 1 known pair" in client.get(run.get_absolute_url()).text
    reference.memberships.all().delete()
    assert "Learned from" not in client.get(run.get_absolute_url()).text
    share(reference, True)
    assert "Learned from" in client.get(run.get_absolute_url()).text
    Run.objects.update(gain={"seeds": 9000, "held_back": 1400, "before": 0.61, "after": 0.78, "weight": 0.8})
    assert (
        "matched 61% rightly. After learning from the others, it matched <strong>78%"
        in client.get(run.get_absolute_url()).text
    )
    client.force_login(translator)
    assert "Learned from" not in client.get(run.get_absolute_url()).text


def test_a_lesson_serves_no_other_bank_and_nobody_who_may_not_read_its_teachers(bank, admin, translator, reference):
    shelf(bank, admin).write(b"both")
    assert shelf(reference, admin).read() == shelf(bank, translator).read() == b""


def test_people_who_read_other_references_each_keep_a_lesson_while_the_bank_names_them(
    bank, admin, translator, reference
):
    both = shelf(bank, admin)
    both.write(b"both")
    shelf(bank, translator).write(b"own")
    assert both.read() == b"both"
    bank.consultations.all().delete()
    shelf(bank, admin).write(b"newer")
    assert (both.read(), shelf(bank, translator).read()) == (b"", b"newer")


def test_a_reference_in_other_languages_leaves_the_lesson_as_it_is(bank, admin):
    shelf(bank, admin).write(b"own")
    name_reference(bank, create_bank(name="German", languages=["fr", "de"], user=admin).slug, user=admin)
    assert shelf(bank, admin).read() == b"own"


def test_deleting_a_bank_removes_every_lesson_that_it_taught(bank, admin, reference, run_jobs):
    apart = create_bank(name="Apart", languages=["fr", "ar"], user=admin)
    taught = shelf(bank, admin)
    for each in (taught, shelf(reference, admin), shelf(apart, admin)):
        each.write(b"lesson")
    delete_bank(reference, admin)
    run_jobs()
    taught.write(b"from a run that was under way")
    assert default_storage.listdir(LESSONS)[1] == [f"fr_ar_{apart.pk}"]
