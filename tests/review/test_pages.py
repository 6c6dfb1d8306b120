import json
import re
from functools import partial

import pytest

from termbank.review import stats
from termbank.review.examples import Finder, Highlighter, Texts
from termbank.review.learning import decisions_for

MARKUP = "<img src=x onerror=alert(1)>"


def rows(response):
    return [row.card.text for row in response.context["rows"]]


def confirm(reviewer, preview):
    return reviewer.post("apply", **{name: preview.context[name] for name in ("token", "action", "picks")})


def test_a_card_highlights_both_terms_in_their_inflected_forms(amel, finish_run, corpus, bank):
    finish_run(corpus=corpus)

    page = amel.get("card").text
    card = bank.cards.get(text="site archéologique")
    more = amel.get("sentences", term=card.text, card=card.pk, fresh=1).text

    assert "<mark>patrimoine culturel</mark>" in page
    assert re.search('lang="ar" dir="rtl">[^<]*<mark>التراث الثقافي</mark>', page)
    assert re.findall("<mark>(.*?)</mark>", more) == ["sites archéologiques", "المواقع الأثرية"]


def test_a_long_segment_is_cut_around_the_term():
    text = f"{'mot ' * 400}les poteries {'mot ' * 400}"

    source = Finder(["poterie"], "fr").sentence(text)

    assert len(source.text) < 450
    assert [source.text[start:end] for start, end in source.spans] == ["poteries"]


def test_related_entries_share_a_word(amel, finish_run):
    finish_run()
    amel.decide("patrimoine culturel", "تراث ثقافي")
    amel.decide("poterie", "فخار")

    related = amel.get("related", term="biens culturels").text

    assert "تراث ثقافي" in related and "poterie" not in related


def test_markup_stays_text(amel, chief, finish_run):
    finish_run({MARKUP: {MARKUP: 0.9}, f"a {MARKUP}": {MARKUP: 0.8}})
    pages = [amel.get("card"), amel.get("table"), amel.post("preview", everything="on", action="accept")]
    amel.decide(MARKUP, MARKUP)
    amel.decide(f"a {MARKUP}", action="flag", text=MARKUP)

    for page in [*pages, amel.get("card"), amel.get("related", term="img"), chief.get("flagged")]:
        assert "&lt;img" in page.text and MARKUP not in page.text


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"q": "MOSAIQUE"}, ["mosaïque"]),
        ({"q": "مَوقع اثري"}, ["site archéologique"]),
        ({"least": 80, "most": 85}, ["minaret", "tissage"]),
        ({"frequency": 19}, ["patrimoine culturel"]),
        ({"words": "2+", "order": "doubt"}, ["site archéologique", "patrimoine culturel"]),
        ({"pos": "verb"}, []),
        ({"state": "rejected"}, ["année"]),
        ({"least": "high"}, []),
    ],
)
def test_the_table_filters(amel, finish_run, query, expected):
    finish_run()
    amel.decide("année", action="not-a-term")

    assert rows(amel.get("table", **query)) == expected


def test_a_bulk_action_states_its_errors_applies_once_and_is_undone_whole(amel, bank, finish_run, entries):
    finish_run()
    preview = amel.client.post(f"{amel.url('preview')}&least=85", {"everything": "on", "action": "accept"})
    assert preview.context["errors"] == 0.3

    confirm(amel, preview)
    confirm(amel, preview)
    assert [entry[0] for entry in entries()] == ["patrimoine culturel", "site archéologique", "minaret"]
    assert bank.decisions.count() == 3
    assert decisions_for(bank, "fr", "ar") == []

    amel.post("undo-batch", token=preview.context["token"])
    assert (entries(), len(rows(amel.get("table")))) == ([], 10)


def test_a_bulk_action_takes_the_pairs_shown_and_no_card_that_someone_holds(amel, boris, bank, finish_run, entries):
    finish_run()
    picks = [row.pick for row in amel.get("table", least=75).context["rows"]]
    preview = amel.post("preview", pick=picks, action="accept")
    boris.get("card", card=bank.cards.get(text="foggara").pk)
    boris.decide("patrimoine culturel", action="not-a-term")
    boris.decide("minaret", action="skip")
    bank.cards.get(text="minaret").proposals.filter(rank=0).update(rank=2)

    confirm(amel, preview)

    assert entries() == [["minaret", "قبة"]]
    assert "4 cards were left out" in amel.get("table").text


def test_the_table_says_when_all_that_was_picked_is_with_someone_else(amel, boris, bank, finish_run):
    finish_run()
    pick = next(row.pick for row in amel.get("table").context["rows"] if row.card.text == "foggara")
    boris.get("card", card=bank.cards.get(text="foggara").pk)

    assert "Everything that you picked is on someone else" in amel.post("preview", pick=pick, action="accept").text


def test_the_estimate_of_good_terms_moves_with_the_teams_decisions(amel, bank, finish_run):
    finish_run({f"terme {number}": {"مصطلح": 0.85} for number in range(30)})
    assert amel.get("dashboard").context["good_left"] == round(30 * 0.85)

    for number in range(10):
        amel.decide(f"terme {number}", action="not-a-term")
    amel.undo(amel.decide("terme 10", "مصطلح"))

    page = amel.get("dashboard")
    assert page.context["good_left"] in (8, 9)  # 20 cards, halfway between 85% and none of ten
    assert page.context["people"] == [("translator", stats.Tally(10, 0))]
    assert "Keep going" in page.text


def test_the_dashboard_says_when_to_stop(amel, finish_run):
    finish_run({"année": {"سنة": 0.1}})

    assert "A good time to stop" in amel.get("dashboard").text


@pytest.mark.parametrize("name", ["card", "flagged", "table", "dashboard"])
def test_pages_open_on_an_empty_bank_and_keep_to_few_queries(chief, finish_run, django_assert_max_num_queries, name):
    assert "Nothing to" in chief.get(name).text
    finish_run({f"terme {number}": {"مصطلح": 0.8, "كلمة": 0.2} for number in range(60)})
    for number in range(5):
        chief.decide(f"terme {number}", "مصطلح", action="flag" if number % 2 else "accept")

    with django_assert_max_num_queries(22):
        assert chief.get(name).status_code == 200


def test_comparable_text_shows_a_sentence_for_each_term():
    highlighter = Highlighter(Finder(["poterie"], "fr"), Finder(["فخار"], "ar"))

    (example,) = highlighter.side_by_side([Texts("Les poteries sèchent.", "")], [Texts("", "يجف الفخار")])

    assert (example.source.spans, example.target.spans, example.aligned) == ([(4, 12)], [(4, 10)], False)


def test_acceptance_by_confidence_counts_only_first_proposals_taken_unchanged(amel, finish_run):
    finish_run({f"terme {number}": {"مصطلح": 0.85, "كلمة": 0.1} for number in range(8)})
    amel.decide("terme 0", "مصطلح")
    amel.decide("terme 1", "كلمة", "مصطلح")
    amel.decide("terme 2", "كلمة")
    amel.decide("terme 3", "لفظ")
    amel.decide("terme 4", choices=json.dumps([["مصطلح علمي", "مصطلح"]]))
    amel.decide("terme 5", "مصطلح", source="terme cinq")
    amel.decide("terme 6", action="do-not-translate")
    amel.decide("terme 7", action="wrong-translation")

    page = amel.get("dashboard")

    (band,) = page.context["bands"]
    assert (band.decided, band.accepted, band.acceptance) == (8, 7, 0.25)
    assert "2 of 8 accepted unchanged" in page.text


def test_no_page_calls_the_work_done_while_a_flagged_card_waits(amel, chief, bank, finish_run):
    finish_run({"foggara": {"فقارة": 0.75}})
    amel.decide("foggara", action="flag", want=4)
    for page in (amel.answer, amel.get("dashboard")):
        assert "1 flagged card waits for an admin" in page.text and "Every card has been" not in page.text

    chief.decide("foggara", action="skip", flagged="true", want=4)
    assert "1 flagged card still waits" in chief.answer.text and "Nothing to settle" not in chief.answer.text

    chief.decide_knowingly("foggara", "فقارة", flagged="true", want=4)
    assert "Nothing to settle" in chief.answer.text
    assert "Every card has been reviewed" in amel.get("dashboard").text

    bank.cards.create(text="ksar", source_language="ar", target_language="fr", state="flagged")
    page = chief.get("flagged").text
    assert "1 card waits in Arabic → French" in page and "Nothing to settle" not in page


@pytest.mark.parametrize(
    ("text", "term", "elided"),
    [
        ("معرض للخط العربي", "خط عربي", "ا"),
        ("معرض لِلْخَطِّ العربي", "خط عربي", "ا"),
        ("جرعة للقاح الجديد", "لقاح", "ال"),
        ("الفخار والخط العربي", "خط عربي", ""),
    ],
)
def test_a_highlight_knows_the_letters_that_a_prefix_swallowed(text, term, elided):
    sentence = Finder([term], "ar").sentence(text)

    assert (len(sentence.spans), sentence.elided) == (1, elided)


def test_the_table_finds_what_was_typed_or_corrected_until_it_is_undone(amel, finish_run, client, viewer):
    finish_run()
    token = amel.decide("minaret", "صَوْمعة", source="minaret carré")

    for words in ("صومعة", "CARRE", "carré قبة"):
        assert rows(amel.get("table", q=words, state="all")) == ["minaret"]
    client.force_login(viewer)
    ask = partial(client.get, "/api/banks/heritage/proposals/", {"q": "صَوْمعة"})
    assert [row["text"] for row in ask().json()["results"]] == ["minaret"]
    amel.undo(token)
    assert rows(amel.get("table", q="صومعة", state="all")) == ask().json()["results"] == []


def test_a_card_names_a_related_entry_once(amel, finish_run):
    finish_run({"biens": {"سلع": 0.9}})
    amel.decide("biens", "سلع")
    finish_run({"bien": {"خير": 0.9}})

    page = amel.get("card").text

    assert "Related in the bank:" in page and "The related term" not in page
