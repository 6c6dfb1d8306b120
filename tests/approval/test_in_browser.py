import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from termbank.approval import links
from tests.banks.team import state


def arabic(bank):
    return list(bank.terms.filter(language="ar").order_by("pk").values_list("text", "waits"))[1:]


def test_the_keys_approve_correct_reject_and_undo(live_server, bank, drafts, expert, page, sign_in):
    before = state(bank)
    sign_in(page, expert)
    page.goto(f"{live_server.url}/banks/heritage/approval/queue/")
    status = page.locator("#sign-status")
    page.keyboard.press("a")
    page.keyboard.press("e")
    page.locator("#edit-dialog input").fill("ديباج")
    page.keyboard.press("Enter")
    expect(status).to_contain_text("1 entry waits")
    page.keyboard.press("x")
    page.keyboard.type("Trop rare")
    page.keyboard.press("Enter")
    expect(status).to_contain_text("Nothing waits")
    assert (arabic(bank), bank.notes.get().text) == ([("صوف", False), ("ديباج", False)], "Trop rare")
    for _ in range(3):
        page.keyboard.press("u")
    expect(status).to_contain_text("3 entries wait")
    assert state(bank) == before


def test_a_guest_on_a_phone(live_server, bank, drafts, amel, admin, new_page):
    _, path = links.make_link(bank, user=admin, title="Textiles", languages=["ar"])
    page, referrers = new_page(viewport={"width": 375, "height": 700}, has_touch=True, is_mobile=True), []
    page.on("request", lambda request: referrers.append(request.headers.get("referer", "")))
    page.goto(live_server.url + path)
    page.get_by_label("Your name").fill("Dr Haddad")
    with page.expect_navigation():  # until the scripts that open the dialog have loaded
        page.get_by_role("button", name="Start").tap()
    page.get_by_role("button", name="Comment").first.tap()
    page.locator("#comment-dialog textarea").fill("Bien")
    page.get_by_role("button", name="Send").tap()
    expect(page.locator(".remark")).to_have_text(re.compile("Dr Haddad.*Bien", re.S))

    amel.edit(drafts[1], {"حرير": {"text": "ديباج"}})
    page.get_by_label("Tick all shown").tap()
    page.get_by_role("button", name="Approve ticked").tap()
    expect(page.locator("#sign-notice")).to_contain_text("1 term has changed since you saw it")
    assert arabic(bank) == [("صوف", False), ("ديباج", True), ("نول", False)]
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert not any("key=" in referrer for referrer in referrers)
    found = Axe().run(page).response["violations"]
    assert [one["id"] for one in found if one["impact"] in ("serious", "critical")] == []
