"""The admin's way through each import, in Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from termbank.corpora.models import Segment
from tests.importing.builders import STORY, pdf, tmx, xlsx


def files(contents):
    return [
        {
            "name": name,
            "mimeType": "application/octet-stream",
            "buffer": data.encode() if isinstance(data, str) else data,
        }
        for name, data in contents.items()
    ]


@pytest.fixture
def press(page, live_server, admin, sign_in, run_jobs):
    """Opens the corpora page. Gives a function that presses a button and lets the worker finish."""
    sign_in(page, admin)
    page.goto(f"{live_server.url}/banks/heritage/corpora/")

    def press_and_work(name, meanwhile=lambda: None):
        with page.expect_navigation():
            page.get_by_role("button", name=name, exact=True).click()
            meanwhile()
        page.wait_for_load_state()
        address = page.url
        page.goto("about:blank")  # the page would poll while this thread writes
        run_jobs()
        page.goto(address)

    return press_and_work


def assert_accessible(page):
    found = Axe().run(page).response["violations"]
    assert not [violation["id"] for violation in found if violation["impact"] in ("serious", "critical")]


def test_translated_documents_are_paired_corrected_aligned_and_searched(page, press):
    french, arabic = ([pair[side] for pair in STORY] for side in (0, 1))
    documents = {
        "<b>ville.txt": " ".join(french[5:9]),
        "vie.txt": " ".join(french[9:]),
        "1.txt": " ".join(arabic[9:]),
        "2.txt": " ".join(arabic[5:9]),
        "scan.pdf": pdf([]),
    }
    page.get_by_role("link", name="Add a corpus").click()
    page.get_by_role("link", name="Translated documents").click()
    page.get_by_label("Files", exact=True).set_input_files(files(documents))
    press("Upload")
    expect(page.get_by_text("probably a scan")).to_be_visible()
    page.get_by_role("link", name="Check the pairs").click()
    choice = page.get_by_label("Translation of <b>ville.txt")
    expect(choice.locator("option:checked")).to_have_text("2.txt")
    assert_accessible(page)
    choice.select_option(label="1.txt")
    expect(page.get_by_role("button", name="Align 1 pair")).to_be_visible()
    expect(page.locator("li", has_text="2.txt")).to_be_visible()
    other = page.get_by_label("Translation of vie.txt")
    expect(other).to_have_value("")

    # On a slow connection, choices and the button come while the first choice is still being saved.
    page.get_by_label("Then find the terms").uncheck()
    held = []
    page.route("**/pairs/", lambda route: route.continue_() if held else held.append(route))
    choice.select_option(label="No translation")
    other.select_option(label="1.txt")
    choice.select_option(label="2.txt")
    while not held:
        page.wait_for_timeout(10)
    press("Align 1 pair", meanwhile=held[0].continue_)
    assert sorted(Segment.objects.values_list("source", "target")) == sorted(STORY[5:])

    page.get_by_role("link", name="Corpora").click()
    page.get_by_role("searchbox").fill("مستشفى")
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_text("المستشفى")


def test_a_wrong_file_is_explained(page, press):
    page.get_by_role("link", name="Add a corpus").click()
    page.get_by_label("Files", exact=True).set_input_files(files({"m.tmx": tmx(languages=("en", "de"))}))
    press("Upload")
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("it holds English (en) and German (de)")


def test_a_glossary_is_previewed_remapped_imported_and_undone(page, press, bank):
    rows = [["Français", "Arabe", "Glose"], ["laine (brute); toison", "صوف", "Poil du mouton"]]
    page.get_by_role("link", name="Import a glossary").click()
    page.get_by_label("File", exact=True).set_input_files(files({"g.xlsx": xlsx(Termes=rows)}))
    press("Preview")
    assert_accessible(page)
    page.get_by_label("Column 3 holds").select_option("definition")
    page.get_by_label("Marks between synonyms").fill(";")
    page.get_by_label("Move text in brackets").check()
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_disabled()
    press("Update the preview")
    press("Import")
    assert bank.concepts.get().definition == "Poil du mouton"
    assert set(bank.terms.values_list("text", "note")) == {("laine", "brute"), ("toison", ""), ("صوف", "")}
    page.on("dialog", lambda dialog: dialog.accept())
    press("Undo the import")
    expect(page.get_by_text("The import is undone.")).to_be_visible()
    assert not bank.terms.exists()
