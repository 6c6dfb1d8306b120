import re

from termbank.accounts.services import invitation_path

ARABIC = {"Accept-Language": "ar"}


def test_every_rule_for_passwords_is_worded_in_arabic(client, bank, admin):
    path = invitation_path(bank=bank, role="viewer", label="", created_by=admin)
    page = client.post(path, {"username": "guest", "password1": "123", "password2": "123"}, headers=ARABIC)
    errors = re.findall(r"<li>(.*?)</li>", re.search(r'class="errorlist.*?</ul>', page.text, re.S)[0])
    assert len(errors) == 3
    assert not re.search("[a-z]", " ".join(errors))


def test_languages_are_listed_with_an_arabic_comma(client, bank, admin):
    client.force_login(admin)
    assert 'value="الفرنسية، العربية"' in client.get(f"/banks/{bank.slug}/settings/", headers=ARABIC).text
