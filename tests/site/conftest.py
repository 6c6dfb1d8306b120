import pytest

from tests.site.world import build


@pytest.fixture
def world(bank, admin, translator, run_jobs):
    return build(bank, admin, translator, run_jobs)
