from playwright.sync_api import expect

CARD = "#deck > :first-child"


def showing(page, term):
    expect(page.locator(f"{CARD} h2")).to_have_text(term)


def saved(page):
    expect(page.get_by_text("Everything is saved.")).to_be_visible(timeout=20_000)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
