import pytest
from django.contrib.auth.models import User
from django.core.cache import cache

from tests.banks.team import Person


@pytest.fixture
def amel(bank, translator):
    return Person(bank, translator)


@pytest.fixture
def chief(bank, admin):
    return Person(bank, admin)


@pytest.fixture
def expert(bank):
    """A viewer who signs off Arabic. The admin signs off French, since nobody is named for it."""
    user = User.objects.create(username="expert")
    bank.memberships.create(user=user, role="viewer", approves=["ar"])
    return user


@pytest.fixture
def carpet(bank, amel, admin, expert):
    """Approved before the bank began to require sign-off."""
    cache.clear()
    concept = amel.add(("fr", "tapis"), ("ar", "زربية"), definition="Ouvrage noué.")
    bank.sign_off = True
    bank.save()
    return concept


@pytest.fixture
def drafts(carpet, amel):
    return [amel.add(("fr", fr), ("ar", ar)) for fr, ar in [("laine", "صوف"), ("soie", "حرير"), ("métier", "نول")]]
