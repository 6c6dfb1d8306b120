"""Single sign-on, against a provider on loopback."""

import html
import re
import threading

import pytest
from django.contrib.auth.models import User
from django.test import Client
from joserfc.jwk import RSAKey

from aligner.errors import UserError
from termbank import environment
from termbank.accounts import locking_out
from termbank.accounts.services import invitation_path
from tests.accounts.provider import CLIENT, SECRET, Provider
from tests.processes import free_port

pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module")
def provider():
    with Provider() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def visit(provider, settings):
    """Go to the provider as one of its people. Gives the address that it sends the browser back to."""
    settings.SIGN_ON = provider.url, CLIENT, SECRET

    def visit(client, subject, start="/sign-on/", **claims):
        return provider.sign_in(client.get(start)["Location"], sub=subject, **claims)

    return visit


def who(client):
    return User.objects.filter(pk=client.session.get("_auth_user_id")).first()


def link(page, text):
    return html.unescape(re.search(rf'href="([^"]*)"[^>]*>{text}<', page.text)[1])


def test_a_newcomer_takes_over_no_account_and_gets_no_bank(visit, client, admin):
    page = client.get(visit(client, "1", preferred_username="Admin"), follow=True)
    newcomer = who(client)
    assert (newcomer.username, newcomer.has_usable_password(), newcomer.is_superuser) == ("Admin-2", False, False)
    assert "No banks yet" in page.text
    assert client.get("/banks/heritage/").status_code == 404

    again = Client()
    again.get(visit(again, "1", preferred_username="renamed"))
    assert who(again) == newcomer
    locking_out.block(newcomer)
    assert "blocked" in again.get(visit(again, "1"), follow=True).text
    assert who(again) is None


def test_an_invitation_is_taken_up_through_the_provider(visit, client, bank, admin):
    path = invitation_path(bank=bank, role="translator", label="", created_by=admin)
    start = link(client.get(path), "Use single sign-on")
    assert client.get(visit(client, "2", start, email="amel@example.org"))["Location"] == path
    client.post(path)
    assert bank.memberships.get(role="translator").user.username == "amel@example.org"


def test_an_account_is_connected_only_by_its_own_login(visit, client, admin, translator):
    early = Client()
    early.get(visit(early, "3", name="Amel B."))
    assert who(early).username == "Amel-B."
    client.force_login(admin)
    assert client.get("/sign-on/?connect=guess")["Location"] == "/"
    client.get(visit(client, "3", link(client.get("/"), "Connect single sign-on")))
    later = Client()
    later.get(visit(later, "3"))
    assert who(later) == admin

    client.force_login(translator)
    back = visit(client, "3", link(client.get("/"), "Connect single sign-on"))
    assert "already belongs" in client.get(back, follow=True).text
    locking_out.end_access(admin)
    assert not admin.identities.exists()


def test_an_answer_works_once_in_the_browser_that_asked_and_leads_nowhere_else(visit, client):
    back, other = visit(client, "4", "/sign-on/?next=//example.org/"), Client()
    assert "refused" in other.get(back, follow=True).text
    assert client.get(back)["Location"] == "/"
    client.logout()
    assert "refused" in client.get(back, follow=True).text
    assert who(client) is who(other) is None


@pytest.mark.parametrize("wrong", ["nonce", "iss", "aud", "exp", "key"])
def test_a_token_that_is_not_right_is_refused(visit, client, wrong):
    value = RSAKey.generate_key(2048) if wrong == "key" else 1 if wrong == "exp" else "another"
    back = visit(client, "5", **{wrong: value})
    assert "refused" in client.get(back, follow=True).text
    assert not User.objects.exists()


def test_a_provider_that_is_away_leaves_the_password(client, settings):
    assert "single sign-on" not in client.get("/login/").text
    settings.SIGN_ON = f"http://127.0.0.1:{free_port()}", "termbank", "secret"
    page = client.get("/sign-on/", follow=True).text
    assert "cannot be reached" in page
    assert 'type="password"' in page


@pytest.mark.parametrize(("issuer", "problem"), [("", "needs all"), ("http://login.example.org", "https://")])
def test_wrong_settings_are_refused(monkeypatch, issuer, problem):
    monkeypatch.setenv("ISSUER", issuer)
    monkeypatch.setenv("SECRET", "secret")
    with pytest.raises(UserError, match=problem):
        environment.sign_on("ISSUER", "SECRET")
