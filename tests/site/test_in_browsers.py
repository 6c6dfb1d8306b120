"""What only a browser shows: Back, double clicks and the keyboard."""

import pytest
from django.contrib.auth.models import User
from playwright.sync_api import expect

from termbank.banks.editing import add_entry
from termbank.banks.models import Bank
from tests.conftest import PASSWORD
from tests.firefox import firefox

pytestmark = pytest.mark.any_database


@pytest.fixture(params=["chromium", "firefox"])
def either(request, program, tmp_path):
    """A page in each browser, with no back-forward cache. Playwright starts Chromium without one."""
    if request.param == "chromium":
        yield request.getfixturevalue("page")
    else:
        with firefox(program("firefox-esr", "firefox", package="Firefox"), tmp_path) as page:
            yield page


def test_after_back_no_value_lands_on_another_term(live_server, bank, admin, either):
    terms = [{"language": "fr", "text": "masque"}, {"language": "fr", "text": "loup"}]
    entry = add_entry(bank=bank, user=admin, fields={}, terms=[*terms, {"language": "ar", "text": "قناع"}])
    page, address = either, live_server.url + entry.get_absolute_url()
    page.goto(f"{live_server.url}/login/?next={entry.get_absolute_url()}")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", PASSWORD)
    page.click("main button")
    page.wait_for_url(address)

    def save():
        page.click("#entry-form .primary")
        page.wait_for_url(address)
        return {term.text: (term.language, term.status, term.pos) for term in entry.terms.all()}

    # A browser may take the page from its cache, with the terms in their old order, or ask for it again.
    for number, asks_again in enumerate([True, False]):
        page.goto(f"{address}edit/")
        page.select_option("[name=terms-0-status]", "admitted")
        page.select_option("[name=terms-1-status]", "preferred")
        page.click("[data-add-term=fr]")
        page.fill("#term-rows > :last-child [name$=-text]", f"cagoule {number}")
        page.select_option("#term-rows > :last-child [name$=-pos]", "noun")
        saved = save()
        assert saved[["loup", "masque"][number]][1] == "preferred"
        if asks_again:
            page.evaluate("fetch('edit/', {cache: 'reload'}).then((answer) => answer.text())")
        page.go_back()
        page.fill("[name=definition]", f"Sens {number}")
        assert save() == saved
        assert bank.concepts.get().definition == f"Sens {number}"


def test_languages_are_picked_by_keyboard_and_a_double_click_makes_one_bank(live_server, page, sign_in):
    sign_in(page, User.objects.create_superuser("owner"))
    page.goto(f"{live_server.url}/banks/new/")
    page.get_by_label("Name").fill("Law")
    field = page.get_by_role("combobox", name="Languages")
    for typed, keys in (("fre", "ArrowDown ArrowDown Enter"), ("ar", "Enter"), ("kingd", "ArrowDown Tab")):
        field.press_sequentially(typed)
        for key in keys.split():
            field.press(key)
    expect(field).to_have_value("French (Belgium), Arabic, English (United Kingdom), ")
    held = []
    page.route("**/banks/new/", lambda route: route.continue_() if held else held.append(route.fetch(max_redirects=0)))
    page.evaluate("""() => {
        const button = document.querySelector("main .primary");
        button.click();
        setTimeout(() => button.click(), 300);
    }""")
    expect(page.get_by_role("heading", name="Law")).to_be_visible()
    assert held[0].status == 302
    assert Bank.objects.get().languages == ["fr-BE", "ar", "en-GB"]


def test_an_arrow_key_changes_no_role(live_server, admin, translator, page, sign_in):
    sign_in(page, admin)
    page.goto(f"{live_server.url}/banks/heritage/team/")
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request))
    for key in ("ArrowDown", "ArrowUp", "ArrowUp", "Tab", "Enter"):
        page.get_by_label("Role of translator").press(key) if "Arrow" in key else page.keyboard.press(key)
    expect(page.get_by_role("status")).to_have_text("The role of translator is now: Viewer.")
    assert len(sent) == 1
