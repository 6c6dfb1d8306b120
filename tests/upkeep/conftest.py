import pytest

from termbank.banks.entries import bank_entries
from termbank.banks.selection import Selection
from termbank.upkeep import bulk
from termbank.upkeep.operations import Operation
from tests.banks.conftest import add, contents  # noqa: F401


@pytest.fixture
def entries(bank):
    return lambda: list(bank_entries(bank))


@pytest.fixture
def own_fields(bank):
    bank.fields = [
        {"name": "Client", "level": "entry", "choices": ["Renault", "Renault Trucks"]},
        {"name": "Source: page", "level": "term", "choices": []},
        {"name": "Register", "level": "language", "choices": []},
        {"name": "Register", "level": "term", "choices": ["familier"]},
    ]
    bank.save()


@pytest.fixture
def preview(bank, translator):
    def make(*operation, of=None, user=translator, **more):
        return bulk.start_preview(
            bank=bank, user=user, operation=Operation(*operation, **more), selection=of or Selection()
        )

    return make


@pytest.fixture
def finish(run_jobs):
    """finish(bulk.start_change, change) runs its job, and gives the change as it then is."""

    def run(start, change, user=None):
        start(change, user=user or change.user)
        assert [job.error for job in run_jobs() if job.error] == []
        change.refresh_from_db()
        return change

    return run
