from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from termbank.accounts.models import Link, SignInAttempt
from termbank.accounts.services import first_start_path, invitation_path, reset_path
from termbank.api.authentication import create_token
from termbank.cli.main import main
from tests.forms import form_in

pytestmark = pytest.mark.django_db
PASSWORD = "correct horse battery"
NEW = "a quite different one"


def account(name):
    return {"username": name, "password1": PASSWORD, "password2": PASSWORD}


def sign_in(name, password=PASSWORD, address="127.0.0.1"):
    return Client().post("/login/", {"username": name, "password": password}, REMOTE_ADDR=address).status_code


@pytest.fixture
def owner():
    return User.objects.create_superuser("owner", password=PASSWORD)


def test_the_first_start_link_makes_one_admin(client):
    earlier, path = first_start_path(), first_start_path()
    assert client.post(path, account("amel"), follow=True).context["user"].is_superuser
    assert first_start_path() is None
    assert [Client().post(link, account("late")).status_code for link in (earlier, path)] == [404, 404]
    assert User.objects.count() == 1


def test_a_wrong_key_or_a_weak_password_makes_no_admin(client):
    path = first_start_path()
    assert client.post("/setup/?key=guess", account("amel")).status_code == 404
    assert client.post("/setup/", account("amel")).status_code == 404
    assert "too common" in client.post(path, {"username": "a", "password1": "password", "password2": "password"}).text
    assert not User.objects.exists()
    assert path.partition("=")[2] not in str(list(Link.objects.values()))


def test_names_ignore_case(translator):
    assert sign_in("Translator") == 302


def test_guessing_is_throttled_for_a_while(translator):
    assert [sign_in("translator", "wrong") for _ in range(6)] == [200] * 5 + [429]
    assert sign_in("TRANSLATOR") == 429
    SignInAttempt.objects.update(created_at=timezone.now() - timedelta(minutes=16))
    assert sign_in("translator") == 302


def test_one_persons_mistakes_lock_out_neither_colleagues_nor_another_address(translator, viewer):
    for _ in range(6):
        sign_in("translator", "wrong")
    assert sign_in("viewer") == 302
    assert sign_in("translator", address="127.0.0.2") == 302


def test_guesses_from_many_addresses_are_throttled_too(translator):
    codes = [sign_in("translator", "wrong", f"127.0.0.{number}") for number in range(26)]
    assert codes == [200] * 25 + [429]


def test_a_background_request_fails_plainly_when_signed_out(client, bank):
    response = client.post("/banks/heritage/terms/", follow=True, headers={"HX-Request": "true"})
    assert response.status_code == 401


def test_an_invitation_makes_an_account_once(client, bank, admin):
    client.force_login(admin)
    link = client.post("/banks/heritage/team/", {"role": "viewer", "label": "Client"}, follow=True).context["link"]
    assert client.get(link).status_code == 302  # trying it as its maker does not spend it
    assert Client().post(link, account("ليلى")).url == "/banks/heritage/"
    assert bank.memberships.get(user__username="ليلى").role == "viewer"
    assert Client().post(link, account("second")).status_code == 404


def test_someone_with_an_account_joins_by_confirming(client, bank, admin, outsider):
    path = invitation_path(bank=bank, role="translator", label="", created_by=admin)
    client.force_login(outsider)
    assert client.get(path).status_code == 200
    assert not outsider.memberships.exists()
    client.post(path)
    assert outsider.memberships.get().role == "translator"


@pytest.mark.parametrize("reason", ["expired", "withdrawn", "maker demoted", "maker blocked"])
def test_an_invitation_stops_working(client, bank, admin, reason):
    path = invitation_path(bank=bank, role="admin", label="", created_by=admin)
    client.force_login(admin)
    {
        "expired": lambda: Link.objects.update(expires_at=timezone.now()),
        "withdrawn": lambda: client.post(f"/banks/heritage/team/invitations/{Link.objects.get().pk}/withdraw/"),
        "maker demoted": lambda: bank.memberships.update(role="translator"),
        "maker blocked": lambda: User.objects.update(is_active=False),
    }[reason]()
    assert Client().post(path, account("late")).status_code == 404


def test_a_link_of_one_kind_does_not_serve_as_another(client, bank, admin):
    path = invitation_path(bank=bank, role="viewer", label="", created_by=admin)
    assert client.post(path.replace("/join/", "/setup/"), account("sly")).status_code == 404


def test_a_reset_link_sets_a_password_and_ends_old_sessions(client, owner, translator):
    old_session = Client()
    old_session.force_login(translator)
    superseded = reset_path(translator)
    client.force_login(owner)
    link = client.post("/people/", {"person": "translator", "action": "reset"}, follow=True).context["link"]
    assert Client().get(superseded).status_code == 404
    assert Client().post(link, {"new_password1": NEW, "new_password2": NEW}).status_code == 302
    assert (sign_in("translator"), sign_in("translator", NEW)) == (200, 302)
    assert old_session.get("/").status_code == 302
    assert Client().get(link).status_code == 404


def test_the_command_line_resets_a_forgotten_admin_password(owner, capsys, monkeypatch):
    monkeypatch.setattr("termbank.cli.installation.connect", lambda: None)
    assert main(["reset-password", "nobody"]) == 1
    assert main(["reset-password", "Owner"]) == 0
    Client().post(capsys.readouterr().out.strip(), {"new_password1": NEW, "new_password2": NEW})
    assert sign_in("owner", NEW) == 302


def test_changing_a_password_needs_the_old_one(client, translator):
    client.force_login(translator)
    new = {"new_password1": NEW, "new_password2": NEW}
    assert client.post("/account/password/", {"old_password": "wrong", **new}).status_code == 200
    assert client.post("/account/password/", {"old_password": PASSWORD, **new}, follow=True).request["PATH_INFO"] == "/"
    assert sign_in("translator", NEW) == 302


def test_an_installation_admin_blocks_others_but_not_themselves(client, owner, translator):
    client.force_login(owner)
    client.post("/people/", {"person": "translator", "action": "block"})
    assert sign_in("translator") == 200
    assert client.post("/people/", {"person": "owner", "action": "demote"}).status_code == 404


def ways_in(user, bank):
    """Gives a function that says which of a login, a token and an invitation still work."""
    login = Client()
    login.force_login(user)
    cookie = {"Cookie": f"sessionid={login.cookies['sessionid'].value}"}
    token = {"Authorization": f"Bearer {create_token(user, name='memoQ')}"}
    link = invitation_path(bank=bank, role="admin", label="", created_by=user)
    tries = [("/", cookie), ("/api/banks/", token), (link, {})]
    return lambda: [Client().get(path, headers=headers).status_code == 200 for path, headers in tries]


def act(client, action):
    return client.post("/people/", {"person": "admin", "action": action}, follow=True)


def test_a_reset_ends_every_way_in(client, bank, admin):
    working = ways_in(admin, bank)
    assert working() == [True] * 3
    assert client.post(reset_path(admin), {"new_password1": NEW, "new_password2": NEW}).url == "/"
    assert working() == [False] * 3
    assert client.get("/").status_code == 200


@pytest.mark.parametrize("by_hand", [False, True])
def test_unblocking_revives_nothing(client, owner, bank, admin, by_hand):
    working = ways_in(admin, bank)
    client.force_login(owner)
    act(client, "unblock")  # from a stale page
    assert working() == [True] * 3
    User.objects.filter(pk=admin.pk).update(is_active=False) if by_hand else act(client, "block")
    act(client, "unblock")
    assert working() == [False] * 3
    assert sign_in("admin") == 302


def test_a_blocked_account_is_reset_and_stays_blocked(client, owner, admin):
    client.force_login(owner)
    earlier = reset_path(admin)
    act(client, "block")
    assert Client().get(earlier).status_code == 404
    link = act(client, "reset").context["link"]
    assert not User.objects.get(pk=admin.pk).check_password(PASSWORD)
    assert "once an admin" in Client().post(link, {"new_password1": NEW, "new_password2": NEW}, follow=True).text
    assert sign_in("admin", NEW) == 200
    act(client, "unblock")
    assert sign_in("admin", NEW) == 302


def test_only_an_installation_admin_revokes_the_tokens_of_others(client, owner, admin, translator):
    create_token(translator, name="memoQ")
    client.force_login(admin)
    client.post(f"/api/tokens/{translator.api_tokens.get().pk}/revoke/")
    client.force_login(owner)
    page = client.get("/people/")
    assert "memoQ" in page.text
    assert form_in(page, "Revoke").send(client).url == "/people/"
    assert not translator.api_tokens.exists()
