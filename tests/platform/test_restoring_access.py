"""A restore gives nobody back what was taken from them after the backup."""

import pytest
from django.contrib.auth.models import User
from django.test import Client

from termbank.accounts import locking_out, services, teams
from termbank.accounts.models import Link, digest
from termbank.api.models import Token
from termbank.approval import links
from termbank.backups import schema
from termbank.backups.restoring import restore
from termbank.backups.writing import back_up
from termbank.banks import references
from termbank.banks.editing import add_entry
from termbank.banks.models import Bank
from termbank.home.deleting import delete_bank
from termbank.review.models import Consent
from termbank.tools import keys
from termbank.tools.models import Key

KEPT, UNKNOWN = "stays withdrawn", "cannot know"


@pytest.fixture
def archive(transactional_db, settings, tmp_path, monkeypatch):
    settings.HOME = tmp_path
    monkeypatch.setattr("termbank.jobs.services.send", lambda _: None)
    return tmp_path / "backup.zip"


def ways_in(bank, user, name):
    """One of each kind, and a function that says which of them work."""
    add_entry(bank=bank, user=user, fields={}, terms=[{"language": "fr", "text": name}])
    page = keys.path_of(*keys.make_key(bank, user=user, purpose="page", name=name))
    Token.objects.create(user=user, name=name, digest=digest(f"tb_{name}"))
    invitation = services.invitation_path(bank=bank, role="viewer", label=name, created_by=user)
    review = links.make_link(bank, user=user, title=name, languages=["fr"], waiting=False)[1]
    return lambda: [
        Client().get(page).status_code == 200,
        Client().get("/api/banks/", headers={"Authorization": f"Bearer tb_{name}"}).status_code == 200,
        bool(services.link_at(Link.Kind.INVITATION, invitation)),
        bool(links.find_link(review.partition("=")[2])),
    ]


def test_what_was_revoked_stays_revoked_and_the_rest_works(archive, bank, admin):
    ended, kept = ways_in(bank, admin, "ended"), ways_in(bank, admin, "kept")
    back_up(archive)
    for rows in (
        Key.objects.filter(name="ended"),
        Token.objects.filter(name="ended"),
        Link.objects.filter(label="ended"),
    ):
        rows.delete()
    links.revoke(bank, bank.review_links.get(title="ended"), admin)
    for _twice in range(2):
        said = " ".join(restore(archive, replace=True))
        assert (ended(), kept()) == ([False] * 4, [True] * 4)
        assert "in 4 cases" in said and UNKNOWN not in said


@pytest.mark.any_database
def test_people_do_not_get_back_what_they_lost(archive, bank, admin, translator, viewer, outsider):
    User.objects.filter(pk=outsider.pk).update(is_superuser=True)
    translator.memberships.update(approves=["fr", "ar"])
    references.share(bank, True)
    Consent.objects.create(bank=bank, recipient="A model", username="admin")
    back_up(archive)
    locking_out.block(outsider)
    translator.memberships.update(role="viewer", approves=["ar"])
    teams.remove_member(viewer.memberships.get())
    admin.set_password("another password")
    admin.save()
    references.share(bank, False)
    Consent.objects.all().delete()

    restore(archive, replace=True)

    team = list(bank.memberships.order_by("user").values_list("user", "role", "approves"))
    assert team == [(admin.pk, "admin", []), (translator.pk, "viewer", ["ar"])]
    assert User.objects.get(pk=admin.pk).check_password("another password")
    assert not (User.objects.get(pk=outsider.pk).is_active or Bank.objects.get().shared or Consent.objects.exists())
    assert services.first_start_path()


@pytest.mark.any_database
def test_a_deleted_bank_comes_back_with_its_team_and_without_its_addresses(archive, bank, admin):
    working = ways_in(bank, admin, "one")
    back_up(archive)
    delete_bank(bank)
    Key.objects.all().delete()  # as its job does
    assert UNKNOWN in " ".join(restore(archive, replace=True))
    assert (working(), bank.memberships.get().user) == ([False, True, False, False], admin)


@pytest.mark.any_database
@pytest.mark.parametrize("over", ["nothing", "another installation", "an older state"])
def test_the_command_says_when_it_cannot_know(archive, bank, admin, over):
    back_up(older := archive.with_name("older.zip"))
    working = ways_in(bank, admin, "one")
    back_up(archive)
    schema.drop_tables()
    if over == "an older state":
        restore(older)
    elif over == "another installation":
        schema.migrate()
        Token.objects.create(user=User.objects.create(pk=admin.pk, username="admin"), digest="theirs")
    said = " ".join(restore(archive, replace=True))
    assert working() == [True] * 4
    assert UNKNOWN in said and KEPT not in said
