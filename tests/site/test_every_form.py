"""Every form of the site, sent twice, stale and signed out. A new form is covered as soon as its page is routed."""

import re
from dataclasses import replace

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session

from tests.conftest import PASSWORD
from tests.forms import browser_client, form_in, forms_in
from tests.site.world import pages, rolled_back, watching

BOOKKEEPING = {"django_session", "accounts_sentform"}
TEXT_FIELDS = ".//textarea | .//input[@type='text'][not(@readonly)]"
NEW_PASSWORD = "a quite different one"
# What a person would type where any text will not do.
TYPED = {
    "languages": "fr, ar",
    "add-username": "outsider",
    "username": "owner",
    "password": PASSWORD,
    "old_password": PASSWORD,
    "new_password1": NEW_PASSWORD,
    "new_password2": NEW_PASSWORD,
    "terms-0-text": "abri",
}


@pytest.fixture
def owner(world, outsider):
    return User.objects.create_superuser("owner", password=PASSWORD)


def filled(form):
    empty = [field for field in form.element.xpath(".//input | .//textarea") if not field.value]
    needed = [field for field in empty if "required" in field.attrib or field.name in TYPED]
    typed = {field.name: TYPED.get(field.name, "Typed") for field in needed if field.get("type") != "file"}
    files = {field.name: ("new.tsv", "fr\tar\nabri\tملجأ\n".encode()) for field in needed if field.name not in typed}
    return replace(form.typed(typed), files=files)


def every_form(world, client):
    """Each kind of form once, filled in, with the path of its page."""
    seen = set()
    for _, path, page in pages(world, client):
        for form in forms_in(page):
            kind = re.sub(r"\d+", "", form.address), form.button
            if kind not in seen:
                seen.add(kind)
                yield path, filled(form)


def send(form, client):
    """What it led to, and the tables that it changed."""
    with watching() as changed:
        response = form.send(client)
    return (response.status_code, response.get("Location")), changed - BOOKKEEPING


def test_a_form_sent_twice_acts_once_and_leads_to_the_same_place(world, owner):
    client, wrong, acted = browser_client(owner), [], 0
    for _, form in every_form(world, client):
        with rolled_back(client):
            (first, changed), (second, changed_again) = send(form, client), send(form, client)
        acted += bool(changed)
        if first != second or changed_again or first[0] >= 400:
            wrong.append(f"“{form.button}” at {form.address}: {first}, then {second} and {changed_again}")
    assert wrong == []
    assert acted > 30


def test_a_form_sent_signed_out_does_nothing_and_comes_back_whole(world, owner):
    client, kept = browser_client(owner), 0
    for _, form in every_form(world, client):
        if form.address in ("/login/", "/logout/", "/account/password/"):
            continue
        with rolled_back(client):
            Session.objects.all().delete()
            with watching() as changed:
                asked = form.send(client)
            assert not changed - BOOKKEEPING, form
            back = form_in(filled(form_in(asked, "Sign in")).send(client), "Send it now")
        token = {"csrfmiddlewaretoken": ""}
        assert (back.address, back.typed(token).fields) == (form.address, form.typed(token).fields)
        assert filled(back).files == form.files
        kept += 1
    assert kept > 35


def test_a_stale_form_neither_fails_nor_wipes_what_a_colleague_saved(world, owner):
    """The colleague sends the same form first: as it is, and then with new text in it."""
    mine, theirs = browser_client(owner), browser_client(User.objects.create_superuser("colleague"))
    wrong, edited = [], set()
    for path, form in every_form(world, mine):
        same = (one for one in forms_in(theirs.get(path)) if (one.address, one.button) == (form.address, form.button))
        if (first := next(same, None)) is None:
            continue
        names = [field.name for field in first.element.xpath(TEXT_FIELDS) if field.name not in TYPED]
        prose = {name: f"Theirs {number}" for number, name in enumerate(names)}
        for typed in [{}, prose] if prose else [{}]:
            with rolled_back(mine, theirs):
                filled(first).typed(typed).send(theirs)
                saved = held_texts(theirs.get(path))
                response = form.send(mine, follow=True)
                lost = saved - held_texts(theirs.get(path))
            edited.update([path] * bool(saved))
            if lost or response.status_code not in (200, 403, 404, 409):
                wrong.append(f"“{form.button}” at {form.address}: {response.status_code}, losing {lost}")
    assert wrong == []
    assert edited >= {"/banks/heritage/settings/", f"{world.entry.get_absolute_url()}edit/"}


def held_texts(page):
    """The colleague's texts that the page's fields show."""
    forms = forms_in(page) if page.status_code == 200 else []
    values = (field.value or "" for form in forms for field in form.element.xpath(TEXT_FIELDS))
    return {text for value in values for text in re.findall(r"Theirs \d+", value)}
