import pytest

from termbank.banks.editing import delete_entry, edit_entry, merge_entries
from termbank.home.configuring import change_settings
from termbank.runs.services import delete_run
from tests.references.conftest import enter, offered


@pytest.fixture
def fill(bank, chief, run_jobs):
    """Presses the Terms page's button."""
    change_settings(bank, {"languages": ["fr", "ar", "en"]})
    chief.url = lambda name: (
        f"/banks/{bank.slug}/review/{name}/?pair=fr:en" if name != "card" else f"/banks/{bank.slug}/review/"
    )

    def press(language="en"):
        chief.client.post(f"/banks/{bank.slug}/runs/fill/", {"all": 1, "only": language})
        jobs = run_jobs()
        assert [job.error for job in jobs if job.error] == []
        return jobs[0].result

    return press


def decide(api, user, card, verdict="accept", status=201, **more):
    return api(user, "POST", "decisions/", {"proposal": card.pk, "verdict": verdict, **more}, status)


def test_corpora_of_two_languages_and_a_reference_agree(bank, admin, fill, add_corpus, reference, chief, amel, api):
    enter(bank, admin, fr="musée", ar="متحف")
    enter(bank, admin, ar="صحراء")
    enter(bank, admin, fr="tapis", en="rug")
    for code, word in (("fr", "désert"), ("ar", "صحراء")):
        files = {f"{code}.txt": [word], "en.txt": ["museum", "desert", "carpet"]}
        add_corpus(files, kind="lists", source_language=code, target_language="en", languages=[code, "en"])
    assert fill() == {"cards": 2, "with_proposals": 2, "left_out": 0, "sources": ["ar", "fr"]}
    assert offered(chief, "صحراء", "ar:en")[0] == ("desert", "")
    assert bank.cards.get(text="musée").proposals.first().languages == ["fr", "ar"]
    assert "4 sources agree" in chief.get("card", pair="fr:en").text
    card = api(amel.user, "GET", "proposals/?source_language=fr")["results"][0]
    assert (card["targets"][0]["through"], card["suggestions"]) == (["fr", "ar"], [])


def test_accepting_adds_to_the_very_entry_and_is_undone(bank, admin, fill, reference, chief, entries, api):
    enter(bank, admin, fr="avocat", ar="محام")
    enter(bank, admin, fr="avocat", ar="أفوكادو")
    enter(reference, admin, ar="أفوكادو", en="avocado")
    assert fill()["cards"] == fill()["cards"] == bank.cards.count() == 2
    assert offered(chief, "avocat", "fr:en") == [("avocado", "Reference")]
    step = decide(api, admin, bank.cards.latest("pk"), targets=["avocado"])
    assert entries() == [["avocat", "محام"], ["avocat", "أفوكادو", "avocado"]]
    decide(api, admin, bank.cards.earliest("pk"), targets=["lawyer"])
    api(admin, "POST", "decisions/undo/", {"batch": step["batch"]})
    assert entries() == [["avocat", "محام", "lawyer"], ["avocat", "أفوكادو"]]


def test_a_card_follows_its_entry_and_revives_no_deleted_one(bank, admin, fill, entries, api):
    respelled, merged, deleted = (enter(bank, admin, fr=text) for text in ("muse", "tapis", "bijou"))
    fill()
    cards = {card.text: card for card in bank.cards.all()}
    edit_entry(respelled, user=admin, version=1, fields={}, terms=[{"id": respelled.terms.get().pk, "text": "musée"}])
    merge_entries(enter(bank, admin, ar="زربية"), merged, user=admin)
    delete_entry(deleted, user=admin)
    decide(api, admin, cards["muse"], targets=["museum"])
    decide(api, admin, cards["tapis"], targets=["rug"])
    decide(api, admin, cards["bijou"], status=400, targets=["jewel"])
    assert [sorted(terms) for terms in entries()] == [["museum", "musée"], ["rug", "tapis", "زربية"]]
    enter(bank, admin, fr="laine")
    fill()
    assert [card.text for card in bank.cards.filter(state="pending")] == ["laine"]


def test_the_same_word_in_one_language_leaves_the_entry_translatable(bank, admin, fill, entries, api):
    enter(bank, admin, fr="minaret", ar="مئذنة")
    fill()
    decide(api, admin, bank.cards.get(), "do-not-translate")
    assert (entries(), bank.concepts.get().do_not_translate) == ([["minaret", "مئذنة", "minaret"]], False)


def test_a_rejected_card_is_not_asked_again_and_waiting_ones_can_be_removed(bank, admin, fill, finish_run, api):
    for text in ("musée", "tapis", "bijou"):
        enter(bank, admin, fr=text)
    earlier = finish_run({"tapis": {"زربية": 0.9}})
    fill("ar")
    decide(api, admin, bank.cards.get(text="musée"), "wrong-translation")
    assert fill("ar")["left_out"] == 1
    later = finish_run({"bijou": {"حلية": 0.9}})
    assert later.withheld == {"in-use": 1}
    delete_run(later)
    api(admin, "POST", "fills/withdraw/", {"language": "ar"}, 204)
    assert list(bank.cards.filter(state="pending").values_list("text", "run", "fills")) == [("tapis", earlier.pk, None)]


def test_an_entry_is_left_with_one_card_after_an_undo(bank, admin, fill, api):
    enter(bank, admin, fr="bijou")
    fill()
    step = decide(api, admin, bank.cards.get(), "untranslated")
    fill()
    api(admin, "POST", "decisions/undo/", {"batch": step["batch"]})
    assert fill()["cards"] == bank.cards.filter(state="pending").count() == 1


def test_another_script_is_a_language_to_fill(bank, admin, fill):
    change_settings(bank, {"languages": ["fr", "zh-Hans", "zh-Hant"]})
    enter(bank, admin, **{"fr": "logiciel", "zh-Hans": "软件"})
    assert fill("zh-Hant")["cards"] == 1
