"""Every URL of the site, with every role. A new URL is covered as soon as it is routed."""

import re
from fnmatch import fnmatch

import pytest
from django.contrib.auth.models import User
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from termbank.banks.services import create_bank
from tests.site.world import MARKUP, addresses, rolled_back, watching

ROLES = ["viewer", "translator", "admin", "owner"]
PUBLIC = {
    "accounts:login",
    "accounts:logout",
    "accounts:first-start",
    "accounts:invitation",
    "accounts:reset",
    "accounts:sign-on",
    "accounts:signed-on",
    "guest:review",
}
MAX_QUERIES = 25

# The lowest role that is let in. The first line that fits counts.
NEEDED = {
    "owner": ["* home:create", "* accounts:people", "POST api:banks-list"],
    "anyone": [
        *(f"* {name}" for name in (*PUBLIC, "accounts:password")),
        "* api:tokens",
        "* api:revoke",
        "POST api:matches-list",
        "POST api:proofs*",
    ],
    "admin": [
        *("* home:settings", "* home:lists*", "* home:delete", "* runs:new", "* review:flag*"),
        *("* home:references", "* runs:fill", "* review:drafts", "* api:languagemodel-consent"),
        *(
            "* corpora:upload",
            "* corpora:add",
            "* corpora:pairing",
            "* corpora:delete",
            "* corpora:document-remove",
            "* *glossaries*",
        ),
        *("POST exports:releases", "POST exports:delete"),
    ],
    "viewer": [
        *("GET review:dashboard", "* banks:columns", "* upkeep:known", "* upkeep:export"),
        *(f"POST approval:{name}" for name in ("waiting", "note", "notes", "ask", "entry-*", "queue", "all")),
        *("POST tools:text", "POST tools:checking", "POST tools:revoke", "* api:keys*"),
        *("POST api:verdicts*", "* api:notes-list", "* api:notes-detail", "* api:notes-read"),
    ],
    "translator": [
        *(
            "* banks:entry-*",
            "* review:*",
            *("* approval:links", "* approval:revoke", "* approval:answer", "* api:reviewlinks*", "POST api:notes*"),
            "* upkeep:*",
            "* api:changes*",
            "* api:duplicates*",
            "* api:decisions*",
            "* api:languagemodel-draft",
            "* api:comments*",
            "POST api:history*",
            "POST exports:*",
            "POST tools:file",
        ),
        *("GET api:checks-alarms", "GET api:annotations-file", "GET exports:list check", "GET exports:file annotation"),
        *(f"[!G]* api:{name}*" for name in ("entries", "exports", "readiness", "findings", "checks", "annotations")),
    ],
}


def needed(method, name, kind=""):
    for role, patterns in NEEDED.items():
        if any(fnmatch(f"{method} {name}{tail}", pattern) for pattern in patterns for tail in ("", f" {kind}")):
            return "viewer" if role == "anyone" else role
    return "viewer" if method == "GET" else "admin"


def requests_for(world, slug=None):
    for name, path, view in addresses(world, slug):
        for method in sorted(getattr(view, "actions", ["get", "post"])):
            if method != "head" and name != "keyed:page":
                yield method.upper(), name, path


def send(client, method, path):
    """The response and the tables that it changed. Whatever it did is rolled back."""
    with rolled_back(client, files=method != "GET"), watching() as changed:
        response = client.generic(method, path)
        if response.streaming:
            b"".join(response.streaming_content)
    return response, changed - {"django_session"}


def client_for(user):
    cache.clear()  # the API's rate limit
    client = Client()
    client.force_login(user)
    return client


def without_secrets(response):
    return response.status_code, re.sub(r"\w{64}|/banks/[\w/-]+|%2Fbanks[%\w-]+", "", response.text)


def test_each_role_gets_in_where_it_should_and_nowhere_else(world, viewer, translator, admin):
    people = dict(zip(ROLES, [viewer, translator, admin, User.objects.create_superuser("owner")], strict=True))
    kinds = {output.get_absolute_url().rstrip("/"): output.kind for output in world.bank.outputs.all()}
    wrong = []
    for role, user in people.items():
        client = client_for(user)
        for method, name, path in requests_for(world):
            response, changed = send(client, method, path)
            allowed = ROLES.index(role) >= ROLES.index(needed(method, name, kinds.get(path.rsplit("/", 2)[0])))
            if allowed and response.status_code in (401, 403):
                wrong.append(f"{role} is refused {method} {name}")
            if not allowed and (response.status_code not in (403, 405) or changed):
                wrong.append(f"{role} gets {response.status_code} from {method} {name}")
            if response.status_code >= 500:
                wrong.append(f"{method} {name} fails for {role}")
    assert wrong == []


def test_nobody_gets_in_without_signing_in(world):
    for method, name, path in requests_for(world):
        response, changed = send(Client(), method, path)
        assert not changed
        if name not in PUBLIC:
            assert response.status_code == 401 or response["Location"].startswith("/login/"), name


def test_an_outsider_cannot_tell_that_a_bank_exists(world, outsider):
    client = client_for(outsider)
    for (method, name, path), (_, _, unknown) in zip(requests_for(world), requests_for(world, "unknown"), strict=True):
        response, changed = send(client, method, path)
        assert "Heritage" not in response.text, name
        if path != unknown:
            assert response.status_code in (404, 405), name
            assert without_secrets(response) == without_secrets(send(client, method, unknown)[0]), name
            assert not changed


def test_the_admin_of_another_bank_reaches_none_of_these_rows(world, outsider):
    other = create_bank(name="Other", languages=["fr", "ar"], user=outsider)
    client = client_for(outsider)
    for method, name, path in requests_for(world, other.slug):
        response, changed = send(client, method, path)
        assert response.status_code < 500, name
        assert response.streaming or "id=x" not in response.text, name
        if re.search(r"/\d+/", path):
            assert not changed, name
            assert response.status_code in (302, 404, 405), name


@pytest.fixture
def owner_client(admin):
    User.objects.filter(pk=admin.pk).update(is_superuser=True)
    return client_for(admin)


def test_every_page_is_cheap_safe_and_shows_markup_as_text(world, owner_client):
    wrong, pages = [], 0
    for name, path, _ in addresses(world):
        with CaptureQueriesContext(connection) as queries:
            response = owner_client.get(path, {"q": "patrimoine"} if "search" in name or "concordance" in name else {})
        if len(queries) > MAX_QUERIES:
            wrong.append(f"{name} makes {len(queries)} queries")
        if response.streaming or "html" not in response["Content-Type"]:
            continue
        if MARKUP[:8] in response.text:
            wrong.append(f"{name} shows a user's text as markup")
        if "<html" not in response.text:
            continue
        pages += 1
        policy = response["Content-Security-Policy"]
        assert "default-src 'self'" in policy
        assert "unsafe" not in policy
        if re.search(
            r"<style|<script(?![^>]*(src=|application/json))|<[^>]*\s(style|on\w+|hx-on\S*)=\"", response.text
        ):
            wrong.append(f"{name} has inline style or script")
        if response.text.count("<h1") != 1:
            wrong.append(f"{name} needs one h1")
    assert wrong == []
    assert pages > 40
