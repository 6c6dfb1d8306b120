"""What ends someone's access asks first."""

from contextlib import nullcontext

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from termbank.accounts.models import Link
from termbank.accounts.services import invitation_path
from termbank.api.models import Token
from termbank.approval.links import make_link
from termbank.banks.editing import add_entry
from termbank.tools.keys import make_key


@pytest.mark.parametrize("agrees", [False, True])
def test_ending_access_asks_first(live_server, page, sign_in, bank, admin, viewer, agrees):
    User.objects.filter(pk=admin.pk).update(is_superuser=True)
    add_entry(bank=bank, user=admin, fields={}, terms=[{"language": "fr", "text": "abri"}])
    make_link(bank, user=admin, title="A", languages=["fr"], waiting=False)
    make_key(bank, user=admin, purpose="page", name="A")
    invitation_path(bank=bank, role="viewer", label="A", created_by=admin)
    Token.objects.create(user=admin, name="A", digest="a")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept() if agrees else dialog.dismiss()))
    sign_in(page, admin)
    cases = [
        (reverse("accounts:people"), "Block", User.objects.filter(pk=viewer.pk, is_active=True)),
        (reverse("api:tokens"), "Revoke", Token.objects),
        ("/banks/heritage/team/", "Withdraw", Link.objects),
        ("/banks/heritage/tools/published/", "Revoke", bank.keys),
        ("/banks/heritage/approval/links/", "Revoke", bank.review_links.filter(revoked_at=None)),
    ]
    for path, button, rows in cases:
        page.goto(live_server.url + path)
        with page.expect_navigation() if agrees else nullcontext():
            page.get_by_role("button", name=button, exact=True).click()
        assert rows.exists() != agrees, path
    assert len(asked) == len(cases)
