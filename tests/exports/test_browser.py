from playwright.sync_api import expect


def test_from_a_held_back_term_to_a_file_that_holds_it(page, sign_in, live_server, admin, heritage, memory, run_jobs):
    def work(heading):
        expect(page.get_by_role("progressbar")).to_be_visible()
        run_jobs()
        expect(page.get_by_role("heading", name=heading, exact=True)).to_be_visible()

    def download(control):
        with page.expect_download() as started:
            control.click()
        return started.value.path().read_text(encoding="utf-8-sig")

    sign_in(page, admin)
    page.goto(f"{live_server.url}/banks/heritage/export/")
    page.get_by_label("Domain").select_option("Military")
    expect(page.get_by_role("status").filter(has_text="1 entry")).to_be_visible()
    assert len(download(page.get_by_role("button", name="Download CSV")).splitlines()) == 2

    page.get_by_label("Domain").select_option("")
    page.get_by_role("button", name="Prepare DeepL").click()
    work("Left out")
    page.get_by_role("button", name="Fix or override").click()
    work("Too general")

    page.get_by_label("Reason to keep it").fill("The client asks for it")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Overridden")).to_be_visible()
    expect(page.locator("#totals strong").first).to_have_text("3")
    page.get_by_role("link", name="Several targets").click()
    page.get_by_role("button", name="Use حصن").click()
    expect(page.locator("#totals strong").first).to_have_text("4")

    page.get_by_role("button", name="Export for DeepL").click()
    work("Left out")
    lines = download(page.get_by_role("link", name="Download", exact=True)).splitlines()
    assert {"ville\tمدينة", "citadelle\tحصن"} < set(lines)
