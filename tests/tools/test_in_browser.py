from playwright.sync_api import expect


def test_a_text_is_checked_as_it_is_typed_and_put_right(live_server, page, sign_in, bank, viewer, terms):
    sign_in(page, viewer)
    page.goto(f"{live_server.url}/banks/heritage/tools/")
    field, marks = page.locator("#text"), page.locator("[data-side=text] mark")
    field.press_sequentially("😀 Un mail <b>du musée")
    expect(marks).to_have_text(["mail", "musée"])
    expect(page.locator("#entries")).to_contain_text("متحف")
    page.locator("#problems").get_by_role("button", name="courriel").click()
    expect(field).to_have_value("😀 Un courriel <b>du musée")
    expect(page.locator("#problem-count")).to_have_text("0")
    page.keyboard.press("ControlOrMeta+z")
    expect(page.locator("#problem-count")).to_have_text("1")

    memory = {"name": "a.tsv", "mimeType": "text/plain", "buffer": "fr\tar\nle musée du ksar\tدار القصر\n".encode()}
    page.locator("[data-side=text] [type=file]").set_input_files(memory)
    expect(page.locator("#problems")).to_contain_text("should be translated")
    field.focus()
    page.keyboard.press("End")
    page.keyboard.press("ControlOrMeta+Shift+ArrowLeft")
    page.get_by_role("button", name="Ask for this term: ksar").click()
    expect(page.locator("#asked")).to_contain_text("with the translators")
    assert list(bank.notes.values_list("wording", "language")) == [("ksar", "fr")]
