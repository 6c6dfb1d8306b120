"""A review link grants what it says, for as long as it should, and nothing else."""

import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from aligner.errors import UserError
from termbank.approval import links, notes, policy
from termbank.approval.models import ReviewLink
from termbank.approval.reviewers import Reviewer
from termbank.banks import editing
from tests.banks.team import state
from tests.forms import browser_client, form_in

PAGE = "/banks/heritage/approval/links/"


class Guest:
    def __init__(self, path, name="د. حداد"):
        self.client, self.path = Client(), path
        self.client.post(path, {"name": name})

    def do(self, action, *terms, **more):
        seen = [f"{term.pk}:{term.concept.version}" for term in terms]
        return self.client.post(self.path, {"do": action, "term": seen, **more}, headers={"HX-Request": "true"})


@pytest.fixture
def path(bank, drafts, admin):
    return links.make_link(bank, user=admin, title="Textiles", languages=["ar"], among=[one.pk for one in drafts[:2]])[
        1
    ]


def test_a_guest_corrects_under_a_marked_name_and_undoes_a_slip(bank, path):
    guest, before, term = Guest(path), state(bank), bank.terms.get(text="صوف")
    guest.do("approve", term, **{f"text-{term.pk}": "وبر"})
    assert bank.terms.values_list("text", "waits", "approved_by").get(pk=term.pk) == (
        "وبر",
        False,
        "د. حداد (review link)",
    )
    assert Guest(path, "Someone else").do("undo", verdict=bank.verdicts.get().pk).status_code == 422
    guest.do("undo", verdict=bank.verdicts.get().pk)
    assert state(bank) == before


def test_it_shows_nothing_else_of_the_bank(bank, drafts, amel, admin):
    bank.languages = ["fr", "ar", "en"]
    bank.save()
    amel.bank.refresh_from_db()
    amel.edit(drafts[0], {}, {"language": "en", "text": "wool"}, note="Internal")
    notes.comment(Reviewer.member(bank, amel.user), drafts[0].pk, "Between us")
    _, path = links.make_link(bank, user=admin, title="Textiles", languages=["ar"], among=[drafts[0].pk])
    guest = Guest(path)
    page = guest.client.get(f"{path}&all")
    assert ("laine" in page.text, page["Referrer-Policy"], "no-store" in page["Cache-Control"]) == (
        True,
        "strict-origin",
        True,
    )
    seen = page.text + guest.do("approve", *bank.terms.exclude(text="laine"), entry=[one.pk for one in drafts]).text
    assert not re.search("soie|tapis|wool|Internal|Between us|translator|admin|(?i:heritage)|/banks/", seen)
    assert list(bank.terms.filter(approved_by__endswith="link)").values_list("text", flat=True)) == ["صوف"]
    assert path.partition("=")[2] not in str(list(ReviewLink.objects.values()))


def test_a_guest_does_no_more_than_the_link_says(bank, drafts, path, chief):
    guest, before = Guest(path), state(bank)
    refused = [
        guest.do("approve", bank.terms.get(text="laine")),
        guest.do("reject", bank.terms.get(text="صوف"), reason="Non"),
        guest.do("comment", entry=drafts[2].pk, text="Hors lien"),
        guest.do("comment", entry=drafts[0].pk, text="x" * 4001),
        guest.do("comment", entry=drafts[0].pk, text="a\0b"),
    ]
    assert ([answer.status_code for answer in refused], state(bank)) == ([422] * 5, before)
    editing.merge_entries(drafts[2], drafts[0], user=chief.user)
    assert guest.do("comment", entry=drafts[0].pk, text="Suivi").status_code == 422
    assert ("métier" in guest.client.get(f"{path}&all").text, bank.notes.count()) == (False, 0)


ENDINGS = {
    "revoked": lambda bank, user: form_in((client := browser_client(user)).get(PAGE), "Revoke").send(client),
    "expired": lambda bank, user: bank.review_links.update(expires_at=timezone.now() - timedelta(seconds=1)),
    "no longer named": lambda bank, user: user.memberships.update(approves=[]),
    "made a viewer": lambda bank, user: user.memberships.update(role="viewer"),
    "removed": lambda bank, user: user.memberships.all().delete(),
    "blocked": lambda bank, user: User.objects.filter(pk=user.pk).update(is_active=False),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_it_dies_with_its_makers_right_to_make_it(bank, drafts, translator, ending):
    policy.name_approver(translator.memberships.get(), add=["ar"])
    with pytest.raises(UserError, match="do not approve French"):
        links.make_link(bank, user=translator, title="Both", languages=["fr", "ar"])
    guest = Guest(links.make_link(bank, user=translator, title="Textiles", languages=["ar"])[1])
    assert guest.client.get(guest.path).status_code == 200
    ENDINGS[ending](bank, translator)
    assert (
        guest.client.get(guest.path).status_code == guest.do("approve", bank.terms.get(text="صوف")).status_code == 404
    )
    assert bank.terms.get(text="صوف").waits


def test_it_is_limited_in_rate_and_size(bank, drafts, admin, path, monkeypatch):
    guest = Guest(path)
    monkeypatch.setattr(notes, "MAX_THROUGH_A_LINK", 1)
    assert [guest.do("comment", entry=drafts[0].pk, text=text).status_code for text in "ab"] == [200, 422]
    monkeypatch.setattr(links, "REQUESTS_A_MINUTE", 1)
    assert 429 in [guest.client.get(path).status_code for _ in range(3)]
    monkeypatch.setattr(links, "MAX_ENTRIES", 2)
    with pytest.raises(UserError, match="at most 2"):
        links.make_link(bank, user=admin, title="All", languages=["ar"])


@pytest.mark.parametrize(("query", "size"), [("", 3), ("?q=laine", 1), ("?entry={0},{1}", 2)])
def test_its_entries_are_all_that_wait_a_filters_or_given_ones(bank, carpet, drafts, admin, query, size):
    client = browser_client(admin)
    form = form_in(client.get(PAGE + query.format(carpet.pk, drafts[0].pk)), "Make the link")
    address = form.typed({"link-title": "Textiles"}).send(client, follow=True).context["address"]
    assert links.find_link(address.partition("=")[2]).entries.count() == size


def test_a_guest_is_not_told_that_a_merged_entry_was_deleted(bank, drafts, admin, path):
    guest, term = Guest(path), bank.terms.select_related("concept").get(text="صوف")
    editing.merge_entries(drafts[2], drafts[0], user=admin)
    assert "merged into one that" in guest.do("comment", entry=drafts[0].pk, text="Bien").text
    answer = guest.do("approve", term, entry=drafts[0].pk).text
    assert ("merged into another" in answer, "نول" in answer, bank.notes.count()) == (True, False, 0)


def test_deleting_a_bank_warns_of_its_comments_and_links(bank, drafts, admin, path):
    Guest(path).do("comment", entry=drafts[0].pk, text="Bien")
    losses = dict(browser_client(admin).get("/banks/heritage/settings/delete/").context["losses"])
    assert losses["Comments, requests and suggestions, which no export holds"] == losses["Review links"] == 1
