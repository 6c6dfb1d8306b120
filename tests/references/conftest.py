import json

import pytest
from django.test import Client

from termbank.banks.editing import add_entry
from termbank.banks.references import name_reference
from termbank.banks.services import create_bank
from tests.review.conftest import amel, chief, entries, finish_run, open_review, state  # noqa: F401
from tests.runs.conftest import add_corpus, add_lists, lists  # noqa: F401


def enter(bank, user, **terms):
    rows = [{"language": code, "text": text} for code, texts in terms.items() for text in texts.split("|")]
    return add_entry(bank=bank, user=user, fields={}, terms=rows)


@pytest.fixture
def reference(bank, admin):
    """Named by the bank. Its admin may read it, and its translator may not."""
    other = create_bank(name="Earlier client", languages=["fr", "ar", "en"], user=admin)
    enter(other, admin, fr="musée", ar="متحف", en="museum")
    enter(other, admin, fr="pompe", ar="مضخة", en="pump")
    enter(other, admin, fr="eau", ar="ماء", en="water")
    enter(other, admin, fr="minaret", ar="صومعة")
    name_reference(bank, other.slug, user=admin)
    return other


@pytest.fixture
def api(bank):
    def send(user, method, path, body=None, status=200):
        client = Client()
        client.force_login(user)
        data = json.dumps(body) if body is not None else ""
        response = client.generic(method, f"/api/banks/{bank.slug}/{path}", data, "application/json")
        assert response.status_code == status, response.text
        return response.json() if response.content else None

    return send


def offered(reviewer, term, pair="fr:ar"):
    """A card's targets as this person sees them, each with its origin."""
    pk = reviewer.bank.cards.shown().filter(text=term).latest("pk").pk
    card = reviewer.get("card", card=pk, pair=pair).context["cards"][0]
    return [(target.text, target.offer.origin) for target in card.targets]
