import pytest

from termbank.banks.models import Term
from termbank.banks.search import Filters, load_entries, related_entries, search_entries


@pytest.fixture
def found(bank, add):
    bank.languages = ["fr", "ar", "ru", "en"]
    add(fr="patrimoine culturel immatériel", ar="التُّرَاثُ الثَّقَافِيّ", ru="культурное наследие", en="heritage")
    add(fr="patrimoine", ar="إرث", domain="Droit pénal")
    add(fr="cheval de trait", ar="مدرسة قرآنية", ru="рабочая лошадь", en="draught horse")
    add(fr="œuvre d’art", en="100% cotton", do_not_translate=True)
    add(fr="eau", en="child")

    def search(query="", **filters):
        entries = load_entries(bank, list(search_entries(bank, query, Filters(**filters))))
        return [entry.heading.split()[-1] for entry in entries]

    return search


def test_search_ignores_case_accents_vowel_marks_and_inflection(found):
    expected = {
        "immateriel": ["IMMATERIEL", "patrimoines culturels", "cult patr", "التراث", "تُراث", "культурного наследия"],
        "trait": ["chevaux", "chevaux de trait", "المدرسه", "بالمدرسة", "قرانية", "лошадей", "horses", "ch tra"],
        "patrimoine": ["ارث"],
        "d'art": ["oeuvres", "d'art", "%"],
        "eau": ["l’eau", "eaux", "children"],
    }
    for heading, queries in expected.items():
        assert {query: found(query) for query in queries} == {query: [heading] for query in queries}


def test_the_closest_match_comes_first(found):
    assert found("patrimoine") == ["patrimoine", "immateriel"]


def test_wildcards_and_stray_marks_are_only_text(found):
    assert [found(query) for query in ("_", "p_trimoine%zz", "\\", "'; --", "\u064e")] == [[]] * 5


def test_filters_combine_with_each_other_and_with_a_query(bank, found):
    Term.objects.filter(text="إرث").update(status="forbidden", pos="noun")
    assert found() == ["trait", "eau", "d'art", "patrimoine", "immateriel"]
    assert found(recent_first=True)[0] == "eau"
    assert found(status="forbidden") == found("ارث", pos="noun") == found(domain="PENAL") == ["patrimoine"]
    assert found(status="forbidden", language="fr") == found("patrimoine", language="en") == []
    assert found(missing="ar") == ["eau", "d'art"]
    assert found(do_not_translate=True) == ["d'art"]
    assert found(bank.concepts.get(heading="eau").uid) == ["eau"]


def test_related_entries_share_a_content_word(bank, found):
    related = related_entries(bank, "centre de patrimoines culturels", "fr")
    assert [entry.heading for entry in related] == ["patrimoine culturel immateriel", "patrimoine"]
