from playwright.sync_api import expect

from tests.banks.team import picture


def test_two_people_add_find_edit_split_and_restore_an_entry(live_server, translator, admin, new_page, sign_in):
    mine, theirs = new_page(), new_page()
    sign_in(mine, translator)
    sign_in(theirs, admin)

    def press(page, name):
        page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True)).click()

    mine.goto(f"{live_server.url}/banks/heritage/terms/")
    mine.get_by_role("searchbox").fill("قِنَاع")
    press(mine, "Add it as a new entry")
    expect(mine.locator("[name=terms-1-text]")).to_have_value("قِنَاع")
    mine.fill("[name=terms-0-text]", "masque")
    press(mine, "Add a term in Arabic")
    mine.keyboard.type("كمامة")
    press(mine, "Save")
    expect(mine.locator(".entry-term .term[lang=ar][dir=rtl]")).to_have_text(["قِنَاع", "كمامة"])

    theirs.goto(f"{live_server.url}/banks/heritage/terms/")
    theirs.get_by_role("searchbox").press_sequentially("القناع")
    theirs.wait_for_url("**q=%D8%A7%D9%84%D9%82%D9%86%D8%A7%D8%B9**")
    press(theirs, "masque")
    for page, definition in ((mine, "Le mien."), (theirs, "Le leur.")):
        press(page, "Edit")
        page.get_by_role("textbox", name="Definition", exact=True).fill(definition)
    theirs.select_option("[name=terms-0-pos]", "noun")
    press(theirs, "Save")
    expect(theirs.locator(".facts")).to_contain_text("Le leur.")
    press(mine, "Save")
    expect(mine.locator("ins").last).to_have_text("Le leur.")
    expect(mine.get_by_role("textbox", name="Definition", exact=True)).to_have_value("Le mien.")
    press(mine, "Save")
    expect(mine.locator(".facts")).to_contain_text("Le mien.")
    expect(mine.locator(".entry-term").first).to_contain_text("Noun")

    press(mine, "Split")
    mine.get_by_role("radiogroup", name="masque").get_by_label("Both").check()
    mine.get_by_role("radiogroup", name="كمامة").get_by_label("New entry").check()
    press(mine, "Split")
    expect(mine.locator(".entry-term .text")).to_have_text(["masque", "كمامة"])
    press(mine, "Merge")
    press(mine, "Choose")
    press(mine, "Merge")
    expect(mine.locator(".entry-term .text")).to_have_text(["masque", "كمامة", "قِنَاع"])
    press(mine, "Revert to this version")
    press(mine, "Delete")
    press(mine, "Restore")
    expect(mine.locator(".entry-term .text")).to_have_text(["masque", "كمامة"])

    theirs.goto(f"{live_server.url}/banks/heritage/terms/")
    theirs.context.clear_cookies()
    theirs.get_by_role("searchbox").fill("masque")
    expect(theirs.get_by_text("You are signed out")).to_be_visible()


def test_an_entry_gets_a_field_domains_a_link_and_a_picture(live_server, chief, page, sign_in):
    entry = chief.add(("fr", "masque"), domain="Art")
    chief.add(("fr", "costume"), domain="Mode", extra={"Client": "Louvre"})
    sign_in(page, chief.user)
    page.goto(f"{live_server.url}/banks/heritage/settings/fields/")
    page.get_by_role("button", name="As a pick list of 1").click()
    expect(page.get_by_role("link", name="Change")).to_be_visible()

    page.goto(f"{live_server.url}{entry.get_absolute_url()}edit/")
    page.get_by_label("Client").select_option("Louvre")
    page.get_by_label("Mode").check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".page-head")).to_contain_text("Art · Mode")
    page.get_by_role("link", name="Add a picture").click()
    page.set_input_files("[type=file]", {"name": "a.png", "mimeType": "image/png", "buffer": picture().read()})
    page.get_by_role("button", name="Add the picture").click()
    expect(page.locator(".picture img")).to_have_js_property("naturalWidth", 4)
    page.get_by_role("link", name="Back to the entry").click()
    page.get_by_role("link", name="Add a link").click()
    page.get_by_role("searchbox").fill("cost")
    page.get_by_role("button", name="Broader").click()
    page.get_by_role("link", name="costume").first.click()
    expect(page.locator(".links")).to_have_text("Narrowermasque")
