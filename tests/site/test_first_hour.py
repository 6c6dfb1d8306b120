"""What a new admin and a new translator are shown first."""

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from lxml import html

from termbank.accounts.services import first_start_path
from termbank.approval import notes
from termbank.approval.policy import name_approver, require_sign_off
from termbank.approval.reviewers import Reviewer
from termbank.banks.editing import add_entry
from termbank.banks.services import create_bank
from termbank.review.models import Card


def opened(client, user, path):
    client.force_login(user)
    return html.fromstring(client.get(path).text)


def tasks(client, user, path="/"):
    links = opened(client, user, path).xpath("//ul[contains(@class, 'tasks')]/li[not(@class)]/a")
    return {link.get("href"): int(link[0].text) for link in links}


def add_cards(bank, state, count):
    queue = {"bank": bank, "source_language": "fr", "target_language": "ar", "state": state}
    Card.objects.bulk_create(Card(**queue, text=f"{state} {n}", key=f"{state} {n}") for n in range(count))


def test_the_first_admin_is_asked_for_a_bank_at_once(db, client):
    account = {"username": "amel", "password1": "a long passphrase", "password2": "a long passphrase"}
    assert client.post(first_start_path(), account)["Location"] == reverse("home:create")


def test_the_home_page_is_the_work_that_waits_for_that_person(client, bank, admin, translator, viewer, outsider):
    assert tasks(client, translator) == {}
    for state, count in {"pending": 3, "flagged": 2, "hidden": 4, "accepted": 5}.items():
        add_cards(bank, state, count)
    add_cards(create_bank(name="Secret", languages=["fr", "ar"], user=outsider), "pending", 9)
    require_sign_off(bank, True)
    name_approver(bank.memberships.get(user=viewer), add=["ar"])
    terms = [{"language": "fr", "text": "musée"}, {"language": "ar", "text": "متحف"}]
    add_entry(bank=bank, user=translator, fields={}, terms=terms)
    notes.request_term(Reviewer.member(bank, viewer), language="fr", wording="tapis")

    at = "/banks/heritage/"
    shared = {f"{at}review/?pair=fr%3Aar": 3, f"{at}approval/": 1}
    expected = {
        translator: shared,
        admin: shared | {f"{at}review/flagged/?pair=fr%3Aar": 2, f"{at}approval/queue/?language=fr": 1},
        viewer: {f"{at}approval/queue/?language=ar": 1},
    }
    for user, waiting in expected.items():
        assert tasks(client, user) == tasks(client, user, at) == waiting
        assert {client.get(path).status_code for path in waiting} == {200}


def test_the_home_page_costs_no_query_for_a_bank_that_has_only_cards(client, bank):
    owner = User.objects.create_superuser("owner")
    client.force_login(owner)

    def queries():
        with CaptureQueriesContext(connection) as made:
            client.get("/")
        return len(made)

    before = queries()
    for number in range(5):
        add_cards(create_bank(name=f"Bank {number}", languages=["fr", "ar"], user=owner), "pending", 1)
    assert queries() == before


def test_the_navigation_holds_each_roles_daily_work(client, bank, admin, translator):
    def tabs(user):
        return opened(client, user, bank.get_absolute_url()).xpath("//header//nav/a/text()")

    assert tabs(translator) == ["Overview", "Corpora", "Review", "Terms", "Approval", "Export", "Tools"]
    assert set(tabs(admin)) - set(tabs(translator)) == {"Runs", "Team"}


@pytest.mark.parametrize("role", ["admin", "translator", "viewer"])
def test_every_empty_page_of_a_new_bank_says_what_to_do_next(client, bank, request, role):
    user, start = request.getfixturevalue(role), bank.get_absolute_url()
    paths, empty, dead_ends = [start], 0, []
    for path in paths:
        page = opened(client, user, path)
        assert not page.xpath("//h1[text()='Not allowed']"), path
        links = [link.split("?")[0].split("#")[0] for link in page.xpath("//a/@href")]
        paths += [link for link in dict.fromkeys(links) if link.startswith(start) and link not in paths]
        for block in page.xpath("//*[contains(concat(' ', @class, ' '), ' empty ')][not(@id='queue-wait')]"):
            empty += 1
            form_beside = block.xpath("ancestor::*[contains(@class, 'split')]//form[@method='post']")
            if not (block.xpath(".//a | .//button") or form_beside or "Ask an admin" in block.text_content()):
                dead_ends.append(path)
    assert dead_ends == []
    assert empty > 8
