"""Nothing of a reference reaches someone who may not read it."""

import uuid

import pytest

from termbank.approval import links, policy
from termbank.banks import index
from termbank.banks.editing import add_entry, delete_entry
from termbank.banks.mirrors import Mirrors
from termbank.banks.references import name_reference, share
from termbank.banks.services import create_bank
from termbank.home.deleting import delete_bank
from termbank.review.models import Lease
from tests.references.conftest import enter, offered

SECRETS = ["صومعة", "مضخة", "Earlier client", "earlier-client"]


@pytest.fixture
def cards(reference, finish_run):
    return finish_run({"minaret": {"قبة": 0.2}, "pompe à eau": {}, "pompes": {}})


def seen_by(reviewer, run):
    bank = f"banks/{reviewer.bank.slug}"
    paths = [
        *(f"/{bank}/{page}" for page in ("review/", "review/table/?state=all", "terms/?q=minaret", f"runs/{run.pk}/")),
        *(f"/{bank}/{page}" for page in ("", "settings/references/", "export/download/?format=csv", "terms/history/")),
        *(
            f"/api/{bank}/{name}"
            for name in ("proposals/", "decisions/", "references/", "references/search/?q=minaret")
        ),
        "/search/?q=minaret",
        "/api/search/?q=minaret",
    ]
    responses = [reviewer.client.get(path) for path in paths]
    Lease.objects.all().delete()
    text = " ".join(response.getvalue().decode() for response in responses)
    return [secret for secret in SECRETS if secret in text]


def test_a_reader_gets_the_whole_term_a_related_one_or_its_parts(cards, chief):
    assert offered(chief, "minaret") == [("صومعة", "Reference"), ("قبة", "")]
    assert offered(chief, "pompes") == [("مضخة", "Reference")]
    assert offered(chief, "pompe à eau") == [("مضخة الماء", "Pieced together")]
    assert seen_by(chief, cards) == SECRETS


def test_a_colleague_who_may_not_read_it_gets_nothing_even_from_a_readers_rejections(cards, chief, amel, admin, api):
    chief.decide("minaret", action="wrong-translation")
    pompes = chief.bank.cards.get(text="pompes").pk
    api(admin, "POST", "decisions/", {"proposal": pompes, "verdict": "wrong-translation"}, 201)
    assert seen_by(amel, cards) == []
    assert amel.get("table", q="صومعة", state="all").context["rows"] == []


def test_sharing_shows_it_to_all_until_it_is_withdrawn(cards, reference, amel):
    share(reference, True)
    assert seen_by(amel, cards) == SECRETS
    assert amel.client.get(f"/banks/{reference.slug}/terms/").status_code == 404
    assert f"/banks/{reference.slug}/" not in amel.get("card").text
    share(reference, False)
    assert seen_by(amel, cards) == []


@pytest.mark.parametrize("loss", [lambda bank: bank.memberships.all().delete(), delete_bank])
def test_nothing_is_left_once_access_or_the_reference_is_gone(cards, reference, chief, loss):
    chief.decide("pompes", action="untranslated")
    loss(reference)
    assert seen_by(chief, cards) == []


def test_a_guest_sees_nothing_even_of_a_shared_reference(bank, admin, reference, client):
    share(reference, True)
    enter(bank, admin, fr="minaret", ar="مئذنة")
    _link, path = links.make_link(bank, user=admin, title="Read", message="", languages=["ar"], waiting=False)
    text = client.post(path, {"name": "Guest"}, follow=True).text
    assert "مئذنة" in text
    assert not any(secret in text for secret in SECRETS)


def test_drafts_notes_deleted_entries_and_a_references_own_references_stay_out(bank, admin, reference, cards, amel):
    further = create_bank(name="Further", languages=["fr", "ar"], user=admin)
    enter(further, admin, fr="minaret", ar="منارة")
    name_reference(reference, further.slug, user=admin)
    delete_entry(enter(reference, admin, fr="minaret", ar="برج"), user=admin)
    terms = [{"language": "fr", "text": "tour"}, {"language": "ar", "text": "طابية"}]
    add_entry(bank=reference, user=admin, fields={"note": "minaret, dit le client"}, terms=terms)
    policy.require_sign_off(reference, True)
    reference.memberships.create(user=amel.user, role="translator")
    enter(reference, amel.user, fr="minaret", ar="مسودة")
    reference.memberships.filter(user=amel.user).delete()
    share(reference, True), share(further, True)
    assert offered(amel, "minaret") == [("صومعة", "Reference"), ("قبة", "")]
    found = amel.client.get(f"/api/banks/{bank.slug}/references/search/?q=minaret").json()["results"]
    assert [[term["text"] for term in entry["terms"]] for entry in found] == [["minaret", "صومعة"]]


def test_only_a_bank_that_the_admin_may_read_can_be_named(bank, admin, outsider, api):
    private = create_bank(name="Private", languages=["fr"], user=outsider)
    refusals = [api(admin, "POST", "references/", {"reference": slug}, 400) for slug in (private.slug, "x", bank.slug)]
    assert refusals[0] == refusals[1] == refusals[2]
    share(private, True)
    named = api(admin, "POST", "references/", {"reference": private.slug}, 201)
    assert api(admin, "POST", "references/", {"reference": private.slug}, 201) == named
    share(private, False)
    assert api(admin, "GET", "references/")["results"] == [{"id": named["id"], "reference": None, "name": None}]
    api(admin, "DELETE", f"references/{named['id']}/", status=204)
    assert not bank.consultations.exists()


def test_only_a_references_own_term_is_accepted_in_bulk_and_only_by_its_reader(bank, cards, chief, amel, entries):
    picks = " ".join(row.pick for row in chief.get("table").context["rows"])
    amel.post("apply", token=uuid.uuid4(), action="accept", picks=picks)
    assert entries() == []
    chief.post("apply", token=uuid.uuid4(), action="accept", picks=picks)
    assert entries() == [["minaret", "صومعة"]]


def test_a_huge_reference_is_not_read_again_at_each_search(bank, admin, reference, chief, monkeypatch):
    enter(bank, admin, fr="eau de pluie")
    monkeypatch.setattr(index, "_indexes", Mirrors(3))
    made, make = [], index.Index
    monkeypatch.setattr(index, "Index", lambda bank, fields: made.append(bank) or make(bank, fields))
    for _ in range(2):
        assert "ماء" in chief.client.get(f"/banks/{bank.slug}/terms/?q=eau").text
    assert made == [bank, reference]
