"""From an empty installation to a glossary, in Chromium, on PostgreSQL and Redis with real workers and a real model."""

import csv

from lxml import etree
from playwright.sync_api import expect

from termbank.sample import CORPUS

PASSWORD = "correct horse battery"
CARD = "#deck > :first-child"
WORKER_TIME = 300_000  # milliseconds; the first run may download the model


def create_account(page, link, name):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    for field in page.get_by_label("Password").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()


def open_tab(page, name):
    page.get_by_role("navigation", name="Bank").get_by_role("link", name=name).click()


def create_bank(page, name, domain, languages):
    """Gives a translator's invitation link."""
    for label, value in {"Name": name, "Domain": domain, "Languages": languages}.items():
        page.get_by_label(label).fill(value)
    page.get_by_role("button", name="Create bank").click()
    open_tab(page, "Team")
    page.get_by_role("button", name="Make invitation link").click()
    return page.locator("#secret").input_value()


def upload(page, path):
    open_tab(page, "Overview")
    page.get_by_role("link", name="Add a corpus").click()
    page.get_by_label("Files", exact=True).set_input_files(path)
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("link", name="Start reviewing").wait_for(timeout=WORKER_TIME)
    wait_for_the_run(page)


def run(page):
    page.get_by_role("link", name="Start a run").first.click()
    page.get_by_role("button", name="Start the run").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    wait_for_the_run(page)


def wait_for_the_run(page):
    page.get_by_role("heading", name="cards to review").wait_for(timeout=WORKER_TIME)


def decide(page, key):
    """Gives the card's source term and its first target."""
    card = page.locator(CARD)
    pair = card.get_attribute("data-term"), card.locator(".target").first.get_attribute("data-text")
    page.keyboard.press(key)
    expect(page.get_by_text("Everything is saved.")).to_be_visible(timeout=30_000)
    return pair


def download(page, name):
    with page.expect_download() as started:
        page.locator(f"button[value={name}]").click()
    return started.value.path()


def test_a_team_goes_from_a_corpus_to_a_glossary(team, new_page):
    team.serve()
    admin, translator = new_page(), new_page()

    create_account(admin, team.first_start_link, "admin")
    create_account(translator, create_bank(admin, "Heritage", "Culture", "French, Arabic"), "translator")
    upload(admin, CORPUS)
    corpus_page = admin.url

    translator.get_by_role("link", name="Termbank").click()
    translator.get_by_role("link", name="Cards to review").click()
    example = translator.locator(f"{CARD} .example").first
    expect(example.locator("[lang=fr][dir=ltr] mark").first).to_be_visible()
    expect(example.locator("[lang=ar][dir=rtl] mark").first).to_be_visible()
    expect(translator.locator(f"{CARD} .confidence").first).to_contain_text("%")
    accepted = dict(decide(translator, "a") for _ in range(7))
    undone, _ = decide(translator, "a")
    decide(translator, "u")
    rejected, _ = decide(translator, "x")
    assert rejected == undone
    skipped, _ = decide(translator, "s")

    translator.get_by_role("link", name="Table").click()
    for source, target in {"minaret": "مئذنة", "manuscrit": "مخطوط", "monument historique": "معلم"}.items():
        translator.get_by_label("State").select_option("all")
        translator.get_by_label("Text").fill(source)
        row = translator.get_by_role("row").filter(has=translator.get_by_role("link", name=source, exact=True))
        expect(row).to_contain_text(target)

    admin.goto(corpus_page)
    run(admin)
    open_tab(admin, "Review")
    admin.get_by_role("link", name="Table").click()
    waiting = set(admin.locator("#picks tbody a").all_inner_texts())
    assert skipped in waiting and waiting.isdisjoint([*accepted, rejected])

    open_tab(admin, "Export")
    with download(admin, "csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["fr"]: row["ar"] for row in rows} == accepted
    for row in rows:
        assert row["domain"] == "Culture"
        assert all(
            row[f"{code} {field}"] for code in ("fr", "ar") for field in ("lemma", "part of speech", "frequency")
        )
        assert float(row["fr corpus IDF"]) > 0 and float(row["fr general IDF"]) > 0
    for name, root in (("tbx2", "martif"), ("tbx3", "tbx")):
        document = etree.parse(download(admin, name)).getroot()
        assert etree.QName(document).localname == root
        assert {term.text for term in document.iter("{*}term")} == {*accepted, *accepted.values()}
    assert "Traceback" not in team.log
