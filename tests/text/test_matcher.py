import pytest

from aligner.text.lemmas import stands_for
from aligner.text.matcher import Matcher


def found(terms, language, text, overlapping=False, **options):
    matches = Matcher(terms, language, **options).find(text, overlapping)
    return [(terms[match.term], text[match.start : match.end]) for match in matches]


@pytest.mark.parametrize(
    ("language", "term", "text", "seen"),
    [
        ("fr", "énergie renouvelable", "Vive les Énergies renouvelables !", "Énergies renouvelables"),
        ("fr", "énergie", "de l’énergie", "énergie"),
        ("fr", "auto isolement", "un auto-isolement", "auto-isolement"),
        ("ar", "حجر صحي", "يلتزم وبالحَجْر الصحي", "الحَجْر الصحي"),
        ("fr", "nouvel arrivant", "les nouveaux arrivants", "nouveaux arrivants"),
        ("fr", "urbain", "une zone urbaine", "urbaine"),
        ("fr", "fin", "une couche fine", "fine"),
        ("ar", "لجنة", "تقرير للجنة", "لجنة"),
        ("ar", "محامٍ", "حضر المحامي", "المحامي"),
        ("ar", "تفش\u064d\u0651", "بعد التفشي", "التفشي"),
        ("ar", "مرض معدٍ", "من الأمراض المعدية", "الأمراض المعدية"),
        ("ar", "نص متواز", "في النص المتوازي", "النص المتوازي"),
        ("ar", "إنفلونزا", "ضد الانفلونزا", "الانفلونزا"),
        ("ru", "штамм вируса", "много штаммов вирусов", "штаммов вирусов"),
        ("lv", "radiatora vāciņš", "Noņemiet radiatora vāciņu.", "radiatora vāciņu"),
        ("de", "erneuerbare Energie", "mit erneuerbaren Energien", "erneuerbaren Energien"),
        ("en", "C++", "We use C++, not C.", "C++"),
        ("en", "install", "It was installed.", "installed"),
        ("ja", "ブレード", "風力発電機のブレードの長さ", "ブレード"),
    ],
)
def test_inflected_forms_match(language, term, text, seen):
    assert found([term], language, text) == [(term, seen)]


@pytest.mark.parametrize(
    ("term", "text"),
    [("cat", "category"), ("mail", "e-mail"), ("wind farm", "wind, farm"), ("brake line", "brake lining"), ("", "a")],
)
def test_only_whole_words_of_the_same_term_match(term, text):
    assert found([term], "en", text) == []


@pytest.mark.parametrize(
    ("language", "term", "text"),
    [("fr", "grain", "graine"), ("fr", "médecin", "médecine"), ("ar", "قانون", "قانوني")],
)
def test_an_ending_that_makes_another_word_is_no_inflection(language, term, text):
    assert found([term], language, text) == []
    assert not stands_for(text, term, language)


def test_the_first_word_of_a_compound_may_lose_or_gain_a_letter():
    assert stands_for("Bremsscheibe", "Bremse", "de") and stands_for("Kundennummer", "Kunde", "de")
    assert not stands_for("Bandbreite", "Bande", "de")


def test_the_longest_term_wins_unless_all_are_asked_for():
    terms, text = ["wind", "turbine blade", "wind turbine blade"], "wind turbine blades"
    assert found(terms, "en", text) == [("wind turbine blade", text)]
    assert {term for term, _ in found(terms, "en", text, overlapping=True)} == set(terms)


def test_the_term_spelled_as_found_wins():
    assert found(["arm", "arms"], "en", "arms") == [("arms", "arms")]


def test_case_counts_only_for_the_terms_that_ask():
    assert found(["ON", "shift"], "en", "ON on SHIFT", case_sensitive=[True, False]) == [
        ("ON", "ON"),
        ("shift", "SHIFT"),
    ]


def test_part_of_speech_tells_a_noun_from_a_verb():
    assert found(["file"], "en", "They will file a complaint.", pos=["noun"]) == []
    assert found(["file"], "en", "Open the file.", pos=["noun"]) == [("file", "file")]


def test_stems_match_more_and_exact_less():
    assert found(["connection"], "en", "connected", by="stem")
    assert not found(["connection"], "en", "connected")
    assert not found(["connection"], "en", "connections", by="exact")


def test_an_arabic_genitive_mark_is_no_lost_letter():
    assert Matcher(["ضغط عالٍ"], "ar").find("الضغوط العالية")
    assert not Matcher(["رجلُ أعمالٍ"], "ar").find("رجل أعمالية")
