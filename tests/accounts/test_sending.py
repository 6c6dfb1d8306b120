"""Forms that are sent twice, or after the login has ended."""

import threading
import time
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core import serializers
from django.db import connection
from django.utils import timezone

from termbank.accounts import repeats
from termbank.accounts.models import Link, SentForm
from termbank.accounts.services import invitation_path
from termbank.api.models import Token
from termbank.banks import services
from termbank.banks.models import Bank
from tests.conftest import PASSWORD
from tests.forms import browser_client, form_in

SETTINGS = "/banks/heritage/settings/"
TYPED = 'Deux lignes,\r\n"تراث" <b>'


@pytest.fixture
def owner(admin):
    User.objects.filter(pk=admin.pk).update(is_superuser=True)
    return browser_client(admin)


def new_bank(client, name="Law"):
    return form_in(client.get("/banks/new/"), "Create bank").typed({"name": name, "languages": "fr, ar"})


def sign_in(client, response, password=PASSWORD):
    return form_in(response, "Sign in").typed({"username": "admin", "password": password}).send(client)


def test_only_the_same_form_from_the_same_page_is_a_repeat(owner):
    form = new_bank(owner)
    assert [form.send(owner).url for _ in range(2)] == ["/banks/law/"] * 2
    assert form.typed({"name": "Music"}).send(owner).url == "/banks/music/"
    assert new_bank(owner).send(owner).url == "/banks/law-2/"


def test_changing_a_value_back_is_no_repeat(owner, translator):
    team = owner.get("/banks/heritage/team/")
    token = form_in(team, "Add to the team").fields["csrfmiddlewaretoken"]
    for role in ("viewer", "admin", "viewer"):
        address = f"/banks/heritage/team/members/{translator.memberships.get().pk}/"
        owner.post(address, {"csrfmiddlewaretoken": token, "role": role})
        assert translator.memberships.get().role == role


def test_a_late_repeat_does_not_claim_to_have_acted(owner):
    form = form_in(owner.get(SETTINGS), "Save").typed({"name": "New"})
    assert "settings are saved" in form.send(owner, follow=True).text
    SentForm.objects.update(at=timezone.now() - timedelta(minutes=1))
    again = form.send(owner, follow=True).text
    assert "nothing was done a second time" in again
    assert "settings are saved" not in again


def test_a_late_repeat_that_is_meant_can_be_sent(owner):
    form = new_bank(owner)
    form.send(owner)
    SentForm.objects.update(at=timezone.now() - timedelta(minutes=1))
    asked = form.send(owner)
    assert Bank.objects.filter(name="Law").count() == 1
    assert 'href="/banks/law/"' in asked.text
    assert form_in(asked, "Send it again").send(owner).url == "/banks/law-2/"


def test_a_button_of_a_page_that_stays_open_acts_again_later(owner):
    form, htmx = new_bank(owner), {"HX-Request": "true"}
    assert [form.send(owner, headers=htmx).url for _ in range(2)] == ["/banks/law/"] * 2
    SentForm.objects.update(at=timezone.now() - timedelta(minutes=1))
    assert [form.send(owner, headers=htmx).url for _ in range(2)] == ["/banks/law-2/"] * 2


def test_a_refusal_is_not_final(owner):
    form = form_in(owner.get("/banks/heritage/team/"), "Add to the team").typed({"add-username": "late"})
    assert "There is no account" in form.send(owner).text
    late = User.objects.create_user("late")
    form.send(owner)
    assert late.memberships.exists()


@pytest.mark.django_db(transaction=True)
def test_two_at_once_act_once(owner, monkeypatch):
    slug = services._free_slug
    monkeypatch.setattr(services, "_free_slug", lambda name: time.sleep(0.2) or slug(name))
    form, answers = new_bank(owner), []

    def click():
        client = browser_client()
        client.cookies.update(owner.cookies)
        answers.append(form.send(client).url)
        connection.close()

    threads = [threading.Thread(target=click) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert answers == ["/banks/law/"] * 3
    assert Bank.objects.filter(name="Law").count() == 1


def test_a_form_that_was_cut_off_can_be_sent_again(owner, monkeypatch):
    monkeypatch.setattr(repeats, "WAIT_SECONDS", 0.1)
    form = new_bank(owner)
    form.send(owner)
    SentForm.objects.update(answer="")
    Bank.objects.filter(name="Law").delete()
    assert form_in(form.send(owner), "Send it again").send(owner).url == "/banks/law/"


@pytest.mark.parametrize("first_answer_arrives", [True, False])
def test_joining_twice_leads_into_the_bank(bank, admin, first_answer_arrives):
    client = browser_client()
    page = client.get(invitation_path(bank=bank, role="viewer", label="", created_by=admin))
    form = form_in(page, "Create account and join")
    form = form.typed({"username": "new", "password1": PASSWORD, "password2": PASSWORD})
    cookie = client.cookies["csrftoken"].value
    form.send(client)
    if not first_answer_arrives:
        client.cookies.clear()
        client.cookies["csrftoken"] = cookie
    arrived = form.send(client, follow=True)
    assert (arrived.request["PATH_INFO"], arrived.context["user"].username) == ("/banks/heritage/", "new")
    assert not form.send(browser_client(), follow=True).context["user"].is_authenticated


@pytest.mark.parametrize(
    ("path", "button", "name"),
    [
        ("/people/", "Reset password", "link"),
        ("/banks/heritage/team/", "Make invitation link", "link"),
        ("/api/tokens/", "Make token", "key"),
    ],
)
def test_a_secret_is_made_once_shown_again_and_stored_nowhere(owner, admin, translator, path, button, name):
    form = form_in(owner.get(path), button).typed({"name": "memoQ"})
    address = form.send(owner).url
    secret = owner.get(address).context[name]
    assert form.send(owner, follow=True).context[name] == secret
    assert Link.objects.count() + Token.objects.count() == 1
    stored = [serializers.serialize("json", model.objects.all()) for model in (SentForm, Link, Token)]
    sessions = [session.get_decoded() for session in Session.objects.all()]
    assert secret[-20:] not in str([stored, sessions, address])
    assert secret[-20:] not in browser_client(admin).get(address).text
    Link.objects.all().delete()
    Token.objects.all().delete()
    assert secret[-20:] not in owner.get(address).text


def test_typed_text_outlasts_the_login_and_a_wrong_password(owner, bank):
    form = form_in(owner.get(SETTINGS), "Save").typed({"guidelines": TYPED})
    Session.objects.all().delete()
    refused = sign_in(owner, form.send(owner), "wrong")
    assert "Deux lignes" in refused.text
    kept = form_in(sign_in(owner, refused), "Send it now")
    assert Bank.objects.get().guidelines == ""
    kept.send(owner)
    assert Bank.objects.get().guidelines == TYPED.replace("\r", "")


def test_typed_text_outlasts_signing_in_again_in_another_tab(owner):
    form = form_in(owner.get(SETTINGS), "Save").typed({"guidelines": "Be brief."})
    sign_in(owner, owner.get("/login/"))
    form_in(form.send(owner), "Send it now").send(owner)
    assert Bank.objects.get().guidelines == "Be brief."


def test_a_form_that_acted_before_the_login_ended_is_not_offered_again(owner):
    form = new_bank(owner)
    form.send(owner)
    del owner.cookies["sessionid"]
    page = form.send(owner, follow=True).text
    assert "nothing was done a second time" in page
    assert 'name="unsent"' not in page


def test_another_sites_form_and_passwords_are_not_kept(owner):
    form = form_in(owner.get(SETTINGS), "Save").typed({"guidelines": "Planted"})
    assert "Planted" not in form.send(owner, headers={"Origin": "https://elsewhere.example"}).text
    form = form_in(owner.get("/account/password/"), "Set password").typed({"old_password": PASSWORD})
    Session.objects.all().delete()
    assert form.send(owner).url.startswith("/login/")
