from playwright.sync_api import expect

from tests.review.browsing import CARD, press, saved, showing


def press_as(page, key, code, **more):
    """A key of another layout, which Playwright's own keyboard does not have."""
    page.dispatch_event("body", "keydown", {"key": key, "code": code, **more})


def test_every_key_decides_and_undo_walks_back_through_all_of_them(
    open_review, translator, finish_run, corpus, entries, bank
):
    finish_run(corpus=corpus)
    page = open_review(translator)
    press(page, "?")
    expect(page.get_by_role("dialog")).to_contain_text("Wrong translation")
    press(page, "x", "Escape", "m")
    expect(page.locator(CARD)).to_contain_text("sentences have this term")

    press(page, "c")
    page.keyboard.type("ask <b>x</b>\nau")  # the keys work again at once
    expect(page.locator(f"{CARD} .comments")).to_have_text("translator ask <b>x</b>")
    press(page, "a")
    showing(page, "site archéologique")
    expect(page.locator("#related")).to_contain_text("No entry shares a word")
    press(page, "Shift+E")
    page.keyboard.type(" classé\n")
    press(page, "e")
    page.keyboard.type(" مصنف\n")
    showing(page, "minaret")
    press(page, "2")
    press(page, "j", "Space", "Shift+Digit1", "Enter")
    for term, key in [("foggara", "d"), ("mosaïque", "w"), ("poterie", "s")]:
        showing(page, term)
        press(page, key)
    showing(page, "burnous")
    press(page, "f")
    page.keyboard.type("regional\n")
    showing(page, "manuscrit")
    press(page, "t")
    page.keyboard.type("axd\n")
    showing(page, "année")
    press(page, "x")
    expect(page.get_by_role("button", name="Bring back 1 skipped card")).to_be_visible()
    saved(page)
    assert entries() == [
        ["patrimoine culturel", "تراث ثقافي"],
        ["site archéologique classé", "موقع أثري مصنف"],
        ["minaret", "مئذنة"],
        ["tissage", "نسيج", "نسج"],
        ["foggara", "foggara"],
        ["manuscrit", "axd"],
    ]
    assert bank.cards.get(state="flagged").comments.get().text == "regional"

    press(page, "u", "Control+z")
    showing(page, "manuscrit")
    expect(page.locator(f"{CARD} [name=typed]")).to_have_value("axd")
    saved(page)
    page.reload()  # the rest are undone from what the server remembers
    press(page, *"uuuuuuuu")
    saved(page)
    showing(page, "patrimoine culturel")
    assert entries() == []
    assert set(bank.cards.values_list("state", flat=True)) == {"pending"}


def test_other_layouts_work_and_accidents_do_not(open_review, translator, finish_run, bank):
    finish_run()
    page = open_review(translator)

    press_as(page, "ش", "KeyA")  # Arabic
    press_as(page, "ч", "KeyX")  # Russian
    press_as(page, "é", "Digit2")  # AZERTY
    press_as(page, "a", "KeyQ")
    showing(page, "foggara")
    press_as(page, "q", "KeyA")
    press_as(page, "a", "KeyA", repeat=True)
    press_as(page, "a", "KeyA", isComposing=True)
    press(page, "Backspace", "Control+d", "Alt+x", "4")
    page.get_by_role("button", name="Not a term").dblclick()
    showing(page, "mosaïque")
    press_as(page, "я", "KeyZ", ctrlKey=True)
    press(page, "?")
    page.get_by_label("Use these keys").uncheck()
    press(page, "Escape", "a")
    saved(page)

    showing(page, "foggara")
    assert list(bank.decisions.standing().order_by("pk").values_list("verdict", "target")) == [
        ("accept", "تراث ثقافي"),
        ("not-a-term", ""),
        ("accept", "مئذنة"),
        ("accept", "نسج"),
    ]


def test_terms_are_picked_from_sentences(open_review, translator, finish_run, corpus, entries):
    finish_run({"patrimoine culturel": {"تراث": 0.9}, "minaret": {"قبة": 0.5}}, corpus=corpus)
    page = open_review(translator)

    press(page, "p", "Shift+ArrowLeft", "Enter")
    expect(page.locator(f"{CARD} [name=typed]")).to_have_value("التراث الثقافي")
    press(page, "Enter")

    showing(page, "minaret")
    page.locator(f"{CARD} [data-side=source] mark").first.dblclick()
    press(page, "n")
    expect(page.locator("#add-text")).to_have_value("minaret")
    page.locator("#add-text").fill("foggara")
    press(page, "Enter")
    showing(page, "foggara")
    sentence = page.locator(f"{CARD} [data-side=target] .sentence", has_text="الفقارة نظام")
    sentence.dblclick(position={"x": sentence.bounding_box()["width"] - 15, "y": 12})
    press(page, "a")

    showing(page, "minaret")
    saved(page)
    assert entries() == [["patrimoine culturel", "التراث الثقافي"], ["foggara", "الفقارة"]]


def test_steps_survive_a_dead_connection_a_closed_page_and_an_expired_login(
    open_review, translator, finish_run, entries, sign_in
):
    finish_run()
    page = open_review(translator)
    page.route("**/decide/*", lambda route: route.abort())
    press(page, "a", "a")
    expect(page.get_by_text("The server cannot be reached. Your steps are kept")).to_be_visible()
    expect(page.locator("#saving")).to_contain_text("Not saved yet: 2")
    assert entries() == []

    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    showing(page, "minaret")
    page.unroute("**/decide/*")
    saved(page)
    assert len(entries()) == 2

    page.context.clear_cookies(name="sessionid")
    press(page, "2")
    expect(page.get_by_text("You are signed out. Your steps are kept")).to_be_visible()
    sign_in(page, translator)
    saved(page)
    assert [entry[0] for entry in entries()] == ["patrimoine culturel", "site archéologique", "minaret"]


def test_two_translators_share_the_queue_and_an_admin_settles_a_disagreement(
    open_review, translator, second_translator, admin, finish_run, entries, bank
):
    finish_run()
    one = open_review(translator)
    other = open_review(second_translator)
    showing(one, "patrimoine culturel")
    showing(other, "foggara")
    late = open_review(second_translator, f"?card={bank.cards.get(text='minaret').pk}")

    for page in [one, other] * 3:
        press(page, "a")
        saved(page)
    press(late, "2")
    expect(late.get_by_text("an admin will settle it")).to_be_visible()
    assert len(entries()) == len({entry[0] for entry in entries()}) == 6

    flagged = open_review(admin, "flagged/")
    expect(flagged.locator(CARD)).to_contain_text("second disagrees")
    press(flagged, "2")
    expect(flagged.get_by_text("Nothing to settle")).to_be_visible()
    assert ["minaret", "مئذنة"] in entries() and ["minaret", "قبة"] not in entries()


def test_the_table_filters_acts_in_bulk_and_undoes(open_review, translator, finish_run, entries, bank):
    finish_run()
    page = open_review(translator, "table/")

    page.get_by_label("Confidence from").fill("80")
    expect(page.locator("#picks tbody tr")).to_have_count(4)
    page.get_by_label("Select this page").check()
    page.get_by_label("minaret").uncheck()
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_role("dialog")).to_contain_text("Accept 3 pairs?")
    expect(page.get_by_role("dialog")).to_contain_text("Expect about 0.3 of them to be wrong")
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#picks tbody tr")).to_have_count(1)
    assert len(entries()) == 3

    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#picks tbody tr")).to_have_count(4)
    assert entries() == []

    page.get_by_label("site archéologique").check()
    page.get_by_label("tissage").click(modifiers=["Shift"])
    page.get_by_role("button", name="Not a term").click()
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#picks tbody tr")).to_have_count(1)
    assert bank.cards.filter(state="rejected").count() == 3
