from urllib.parse import unquote

import pytest
from django.contrib.auth.models import User
from django.template import Context, Template
from django.utils import translation

from termbank.banks.models import Bank
from termbank.home.forms import BankForm, offered_languages


@pytest.fixture
def owner(client, db):
    client.force_login(User.objects.create_superuser("owner"))


@pytest.mark.parametrize(
    "typed", ["French, Arabic", "fr ar", "FR;AR;", "français – arabe", "French and Arabic", "fr، ar"]
)
def test_languages_are_read_as_people_type_them(client, owner, typed):
    client.post("/banks/new/", {"name": "Culture", "languages": typed})
    assert Bank.objects.get().languages == ["fr", "ar"]


@pytest.mark.parametrize(
    ("typed", "codes"),
    [
        ("French, Arabic and English", "fr ar en"),
        ("French, Arabic, and English.", "fr ar en"),
        ("Swiss German & English (Trinidad and Tobago), ", "gsw en-TT"),
        ("French (Canada) Arabic", "fr-CA ar"),
    ],
)
def test_lists_of_languages_are_read_as_people_type_them(client, owner, typed, codes):
    client.post("/banks/new/", {"name": "Culture", "languages": typed})
    assert Bank.objects.get().languages == codes.split()


@pytest.mark.parametrize("interface", ["en", "fr", "ar"])
def test_each_language_that_the_picker_offers_is_read_as_itself(interface):
    with translation.override(interface):
        offered = offered_languages(interface)
    for _name, code, text in offered:
        form = BankForm({"name": "Culture", "languages": f"{text}, gsw, "})
        assert form.is_valid()
        assert form.cleaned_data["languages"] == [code, "gsw"]


@pytest.mark.parametrize(("typed", "message"), [(",", "needs a language"), ("fr, Elvish!", "is not a language")])
def test_wrong_languages_are_named(client, owner, typed, message):
    assert message in client.post("/banks/new/", {"name": "Culture", "languages": typed}).text
    assert not Bank.objects.exists()


def test_every_name_gets_an_address_of_its_own(client, owner):
    names = ["Été", "été", "New", "!!!", "Наследие"]
    urls = [client.post("/banks/new/", {"name": name, "languages": "fr ar"}).url for name in names]
    assert [url.split("/")[2] for url in urls] == ["ete", "ete-2", "new-2", "bank", "nasledie"]


def test_an_arabic_name_keeps_its_letters_in_the_address(client, owner):
    page = client.post("/banks/new/", {"name": "التُّراث الثقافي، Été 2026", "languages": "fr ar"}).url
    slug = "التراث-الثقافي-ete-2026"
    assert unquote(page) == f"/banks/{slug}/"
    entry = {"terms": [{"language": "fr", "text": "abri"}, {"language": "ar", "text": "ملجأ"}]}
    assert client.post(f"/api{page}entries/", entry, "application/json").status_code == 201
    assert client.get(f"/api{page}").json()["slug"] == slug
    for section in ("", "terms/", "team/", "export/", "review/", "settings/"):
        assert client.get(page + section, follow=True).status_code == 200
    key = client.post(f"{page}tools/published/", {"name": "A", "direction": "fr:ar"}, follow=True).context["address"]
    assert "abri" in client.get(key).text


def test_a_language_with_terms_cannot_be_removed(client, admin, bank, add):
    add(fr="abri", ar="ملجأ")
    client.force_login(admin)
    assert (
        "Arabic cannot be removed" in client.post("/banks/heritage/settings/", {"name": "H", "languages": "fr en"}).text
    )
    client.post("/banks/heritage/settings/", {"name": "H", "languages": "ar fr en"})
    bank.refresh_from_db()
    assert (bank.slug, bank.languages) == ("heritage", ["ar", "fr", "en"])
    assert bank.concepts.get().heading == "ملجا"


def test_a_bank_keeps_an_admin(client, bank, admin, translator):
    client.force_login(admin)
    mine, theirs = (f"/banks/heritage/team/members/{user.memberships.get().pk}/" for user in (admin, translator))
    for change in ({"role": "viewer"}, {"remove": ""}):
        assert "needs an admin" in client.post(mine, change, follow=True).text
    client.post(theirs, {"role": "admin"})
    assert client.post(mine, {"remove": ""}).url == "/"
    assert list(bank.memberships.values_list("user__username", "role")) == [("translator", "admin")]


def test_an_admin_adds_someone_by_name(client, admin, outsider):
    client.force_login(admin)
    assert "no account named" in client.post("/banks/heritage/team/", {"add-username": "x", "add-role": "viewer"}).text
    client.post("/banks/heritage/team/", {"add-username": "Outsider", "add-role": "viewer"})
    assert outsider.memberships.get().role == "viewer"


def test_highlights_escape_markup_and_survive_overlaps():
    context = Context({"text": "<b>a&b</b>", "spans": [(4, 8), (3, 6), (4, 5)]})
    assert Template('{% sentence text "ar" spans %}').render(context) == (
        '<span class="sentence" lang="ar" dir="rtl">&lt;b&gt;<mark>a&amp;b</mark><mark>&lt;/</mark>b&gt;</span>'
    )
