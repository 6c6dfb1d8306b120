"""The card page says only what is true, whatever the server's pace and whatever the bank holds."""

import pytest
from django.core.files.base import ContentFile
from playwright.sync_api import expect

from termbank.banks.locking import locked
from termbank.banks.models import Action
from termbank.banks.store import Revision, open_entries, save
from termbank.corpora.services import import_files
from termbank.glossary.entries import Entry, Term
from tests.review.browsing import CARD, press, saved, showing

TYPED = f"{CARD} [name=typed]"
MARKED = f"{CARD} .current"


@pytest.fixture
def enter(bank):
    def make(source, *targets, **fields):
        terms = [Term("fr", source), *(Term("ar", *target.split("/")) for target in targets)]
        with locked(bank):
            save(bank, [Revision(Entry(terms, **fields))], user=None, action=Action.ADD)

    return make


def hold(page, name):
    """Keep such requests back until the function that this gives is called."""
    held = []
    page.route(f"**/{name}/*", lambda route: held.append(route))

    def release():
        while not held:
            page.wait_for_timeout(20)
        page.route(f"**/{name}/*", lambda route: route.continue_())
        held.pop().continue_()

    return release


def counts(page, number):
    expect(page.locator("#progress strong")).to_have_text(str(number))


def test_keys_after_n_are_about_the_added_term_before_the_server_answers(open_review, translator, finish_run, entries):
    finish_run()
    page = open_review(translator)

    release = hold(page, "add")
    page.keyboard.type("nksar\nt")
    page.keyboard.type("قصر\n")
    page.keyboard.type("nminaret\ntصوم")
    release()
    expect(page.locator(f"{CARD} .wording")).to_have_text(["قبة", "مئذنة"])
    page.keyboard.type("عة\n")
    saved(page)

    assert entries() == [["ksar", "قصر"], ["minaret", "صومعة"]]
    showing(page, "patrimoine culturel")
    expect(page.locator("#deck [data-term=minaret]")).to_have_count(0)
    expect(page.locator("#progress")).to_contain_text("2 of 11")


def test_proposals_reach_an_added_card_while_she_types_and_undo_removes_it(
    open_review, translator, finish_run, corpus, bank
):
    finish_run()
    page = open_review(translator)
    page.keyboard.type("nksar\ntقص")
    expect(page.locator(CARD)).to_contain_text("No worker is running")
    bank.cards.get(text="ksar").proposals.create(text="قلعة", confidence=0.4)
    bank.jobs.update(state="done")

    expect(page.locator(f"{CARD} .wording")).to_have_text("قلعة", timeout=10_000)
    page.keyboard.type("ر\n")
    expect(page.locator("#recent li")).to_have_text(["ksarقصر", "ksarAdded"])
    saved(page)
    page.reload()
    press(page, "u", "u")
    saved(page)
    showing(page, "patrimoine culturel")
    assert not bank.cards.filter(text="ksar").exists()


def test_picking_gives_whole_words(open_review, translator, bank, admin, run_jobs, finish_run):
    text = "fr\tar\nUn musée de calligraphie arabe.\tمتحف للخط العربي.\nLeur protection compte.\tإن حمايتها مهمة.\n"
    upload = import_files(bank=bank, user=admin, files=[ContentFile(text.encode(), "a.tsv")], kind="parallel")
    run_jobs()
    upload.corpus.refresh_from_db()
    finish_run({"calligraphie": {"خط عربي": 0.9}, "protection": {"حماية": 0.8}}, corpus=upload.corpus)
    page = open_review(translator)

    for keys, words in [([], "الخط العربي"), (["ArrowRight", "Shift+ArrowLeft"], "متحف للخط")]:
        press(page, "p", *keys, "Enter")
        expect(page.locator(TYPED)).to_have_value(words)
        press(page, "Escape")
    page.locator(f"{CARD} [data-side=target] mark").select_text()
    page.dispatch_event(CARD, "mouseup")
    expect(page.locator(TYPED)).to_have_value("الخط العربي")
    press(page, "s", "p", "Enter")
    expect(page.locator(TYPED)).to_have_value("حمايتها")


def test_esc_drops_an_edit_and_two_corrections_can_be_given(open_review, translator, finish_run, entries, bank):
    finish_run()
    page = open_review(translator)

    press(page, "Shift+E", "z", "Escape", "j", "e", "z", "Escape", "a")
    page.keyboard.type("e كبير")
    press(page, "Shift+Enter", "j")
    page.keyboard.type("e قديم\n")
    page.keyboard.type("j k je عالية\n")  # a corrected translation keeps its turn among the ticks
    saved(page)

    assert entries() == [
        ["patrimoine culturel", "تراث"],
        ["site archéologique", "موقع أثري كبير", "موقع قديم"],
        ["minaret", "مئذنة عالية", "قبة"],
    ]
    decisions = bank.decisions.filter(source="site archéologique").order_by("pk")
    assert [(row.proposed_target, len(row.offered)) for row in decisions] == [("موقع أثري", 2), ("موقع", 2)]


def test_a_reopened_card_shows_what_was_accepted_and_counts_once(
    open_review, amel, translator, finish_run, entries, bank
):
    finish_run()
    amel.decide("minaret", "صومعة")
    amel.decide("tissage", "نسيج", "نسج")
    for term, marked in [("tissage", "نسيج"), ("minaret", "صومعة")]:
        page = open_review(translator, f"?card={bank.cards.get(text=term).pk}")
        expect(page.locator(MARKED)).to_contain_text(marked)
        press(page, "a")
        counts(page, 2)
        saved(page)
    assert entries() == [["minaret", "صومعة"], ["tissage", "نسيج", "نسج"]]

    press(page, "u", "d")  # her own translation gives way without a question
    saved(page)
    counts(page, 2)
    assert entries()[0] == ["minaret", "minaret"]
    press(page, "u", "f", "Enter")
    counts(page, 1)


def test_one_person_with_two_tabs_neither_disputes_herself_nor_counts_twice(
    open_review, translator, finish_run, entries, state
):
    finish_run()
    one, other = open_review(translator), open_review(translator)

    for page, key in [(one, "1"), (other, "2")]:
        press(page, key)
        saved(page)
        counts(page, 1)

    assert (entries(), state("patrimoine culturel")) == ([["patrimoine culturel", "تراث"]], "accepted")


def test_the_card_asks_before_it_contradicts_the_bank(open_review, translator, finish_run, enter, entries, bank):
    finish_run()
    enter("patrimoine culturel", "إرث ثقافي")
    enter("site archéologique", "معلم", "موقع أثري/forbidden")
    enter("minaret", "minaret", do_not_translate=True)
    page = open_review(translator)
    question = page.get_by_role("dialog")

    press(page, "d")
    expect(question).to_contain_text("The bank translates “patrimoine culturel” as “إرث ثقافي”")
    press(page, "Enter")  # the safe answer
    showing(page, "patrimoine culturel")
    assert not bank.review_batches.exists()
    press(page, "d", "o", "a")
    expect(question).to_contain_text("bans “موقع أثري”")
    press(page, "Escape", "2")
    page.keyboard.type("tصومعة\n")
    expect(question).to_contain_text("says not to translate it")
    question.get_by_role("button", name="Another sense").click()
    saved(page)

    assert entries()[1] == ["site archéologique", "معلم", "موقع أثري", "موقع"]
    assert entries()[3:] == [["patrimoine culturel", "patrimoine culturel"], ["minaret", "صومعة"]]


def test_a_refused_card_comes_back_with_the_reason(open_review, translator, finish_run, enter, entries):
    finish_run()
    page = open_review(translator)
    enter("patrimoine culturel", "إرث ثقافي")

    press(page, "d")
    expect(page.locator("#notices")).to_contain_text("The bank translates")
    showing(page, "site archéologique")
    counts(page, 0)
    expect(page.locator("#recent li")).to_have_count(0)
    expect(page.get_by_text("A step was refused")).to_be_visible()
    expect(page.get_by_text("Everything is saved.")).to_be_hidden()

    page.get_by_role("button", name="Show the card").click()
    expect(page.locator(CARD)).to_contain_text("your decision was not saved. The bank translates")
    expect(page.locator(CARD)).to_contain_text("In the bank as")
    press(page, "o", "d")
    saved(page)
    counts(page, 1)
    assert entries()[1] == ["patrimoine culturel", "patrimoine culturel"]


def test_a_card_whose_term_stays_in_the_bank_after_undo_says_so(open_review, translator, finish_run, bank):
    finish_run()
    page = open_review(translator)
    press(page, "a")
    saved(page)
    with locked(bank):
        (revision,) = open_entries(bank, [bank.concepts.get().pk]).values()
        revision.entry.definition = "Ce qui est transmis."
        save(bank, [revision], user=translator, action=Action.EDIT)

    press(page, "u")

    expect(page.locator("#notices")).to_contain_text("Left in the bank")
    expect(page.locator(CARD)).to_contain_text("In the bank as")
    counts(page, 0)


def test_offline_the_page_says_why_no_card_comes_and_another_tab_saves_what_it_left(
    open_review, translator, finish_run, entries
):
    finish_run()
    page = open_review(translator)
    other = page.context.new_page()
    other.clock.install()
    other.goto(page.url)
    other.clock.pause_at(other.evaluate("Date.now() / 1000 + 1"))
    page.route("**/decide/*", lambda route: route.abort())

    press(page, *"aaaaa")
    expect(page.get_by_text("The next cards have to wait")).to_be_visible()
    expect(other.get_by_text("Not saved yet: 4")).to_be_visible()
    page.close()
    other.clock.run_for(9000)
    saved(other)

    assert len(entries()) == 4
    showing(other, "foggara")
    counts(other, 4)


def test_on_a_phone_nothing_runs_off_the_edge_and_undo_is_in_sight(open_review, amel, admin, finish_run, corpus, bank):
    long = "anticonstitutionnellement" * 2
    finish_run({"patrimoine culturel": {"تراث ثقافي": 0.9}, long: {long: 0.8}, "site": {"موقع": 0.7}}, corpus=corpus)
    amel.user.username = long
    amel.user.save()
    amel.decide("site", "موقع")
    amel.decide(long, action="flag", text=long)
    page = open_review(admin, viewport={"width": 375, "height": 667})
    review = page.url

    expect(page.locator(".actions").get_by_role("button", name="Undo")).to_be_in_viewport(ratio=1)
    for path in ("", "flagged/", "table/?state=all", "progress/"):
        page.goto(review + path)
        too_wide = "[...document.querySelectorAll('html, .card')].filter((e) => e.scrollWidth > e.clientWidth)"
        assert page.evaluate(f"{too_wide}.map((e) => e.className)") == [], path
