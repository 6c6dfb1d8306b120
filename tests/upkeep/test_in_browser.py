from playwright.sync_api import expect

from termbank.banks import editing


def press(page, name):
    page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True)).click()


def test_the_table_is_worked_by_keyboard(live_server, bank, translator, admin, add, entries, page, sign_in, run_jobs):
    first, _, _ = add(fr="bielle", ar="ذراع"), add(fr="frein"), add(fr="piston", ar="مكبس")
    sign_in(page, translator)
    page.goto(f"{live_server.url}/banks/heritage/terms/")
    press(page, "Columns")
    page.get_by_role("group", name="The entry", exact=True).get_by_label("Note").check()
    press(page, "Save")

    def keys(*names):
        for name in names:
            page.keyboard.press(name)

    def edit(text):
        keys("Enter")
        expect(page.locator(".editor [name=value]")).to_be_focused()
        page.keyboard.type(text)

    expect(page.locator(".value").first).to_have_attribute("tabindex", "0")
    page.get_by_role("searchbox").press("ArrowDown")
    keys(*["ArrowRight"] * 4)
    edit("Le mien")
    editing.edit_entry(first, user=admin, version=1, fields={"note": "Le leur"})
    keys("Enter")
    expect(page.locator(".editor ins")).to_have_text("Le leur")
    press(page, "Save mine instead")
    expect(page.locator(".value:focus")).to_have_text("Le mien")

    bank.sign_off = True
    bank.save()
    keys("Space", "ArrowDown", "Space", *["ArrowLeft"] * 3)
    edit("مكبح")
    keys("Enter")
    expect(page.locator("#said")).to_contain_text("Saved as a draft")
    expect(page.locator(".value:focus")).to_have_text("مكبح Draft")

    press(page, "Set or clear a field")
    page.get_by_label("Field").select_option("entry::definition")
    page.locator("textarea").fill("Pièce.")
    press(page, "Preview")
    press(page, "Change 2 entries")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    run_jobs()
    expect(page.get_by_text("Entries changed: 2 of 2.")).to_be_visible()
    expect(page.get_by_text("In 2 entries the change is a draft.")).to_be_visible()
    assert [(one.note, one.definition) for one in entries()] == [("Le mien", ""), ("", ""), ("", "")]
    assert [one.terms[0].proposed.get("definition") for one in entries()] == ["Pièce.", "Pièce.", None]


def test_a_known_term_is_told_and_duplicates_are_merged_by_key(
    live_server, translator, add, contents, page, sign_in, run_jobs
):
    add(fr="masque", ar="قناع"), add(fr="avocat", ar="محام"), add(fr="avocat", ar="أفوكادو")
    sign_in(page, translator)
    page.goto(f"{live_server.url}/banks/heritage/terms/new/")
    page.fill("[name=terms-0-text]", "masques")
    expect(page.locator(".known")).to_contain_text("has the related masque")
    page.fill("[name=terms-0-text]", "Masque")
    expect(page.locator(".known")).to_contain_text("already has masque")
    page.fill("[name=terms-1-text]", "قناع")
    press(page, "Save")

    page.goto(f"{live_server.url}/banks/heritage/terms/duplicates/")
    press(page, "Find duplicates")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    run_jobs()
    for current, key in (("masque", "m"), ("avocat", "u"), ("masque", "m"), ("avocat", "n")):
        expect(page.locator(".pair.current")).to_contain_text(current)
        page.keyboard.press(key)
    expect(page.get_by_text("0 pairs to look at")).to_be_visible()
    assert len(contents()) == 3
