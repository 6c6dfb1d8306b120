"""The right word in the right form."""

import pytest

from aligner.records import Side
from aligner.terms import Counterpart, describe, describe_terms, locate
from aligner.text.corpus import analyze
from aligner.text.inflection.model import TABLES, inflections
from aligner.text.matcher import Matcher


def cited(language, texts, term, like=None):
    text = analyze(Side(language, texts), None)
    return describe(text, locate(text, [term])[0], like or Counterpart()).text


@pytest.mark.parametrize(
    ("language", "given", "wanted"),
    [
        ("pl", "uwierzytelniania dwuskładnikowego", "uwierzytelnianie dwuskładnikowe"),
        ("cs", "zdrojových řetězců", "zdrojový řetězec"),
        ("uk", "вихідних рядків", "вихідний рядок"),
        ("ko", "권한이", "권한"),
        ("tr", "dosyalar", "dosya"),
        ("fi", "käännösten", "käännös"),
        ("el", "αρχείων", "αρχείο"),
        ("sv", "böckerna", "bok"),
        ("nl", "bestanden", "bestand"),
        ("pt", "turbinas eólicas", "turbina eólica"),
        ("ar", "عينات", "عينة"),
    ],
)
def test_a_phrase_is_cited_with_agreement(language, given, wanted):
    assert describe_terms([given], language)[0].lemma == wanted


@pytest.mark.parametrize(
    ("language", "terms"),
    [
        ("tr", "çevrilmiş, çevrilmemiş, çevrilemez"),
        ("fr", "Émirats arabes unis, États-Unis, Pays-Bas, affaires étrangères"),
        ("ar", "الإمارات العربية المتحدة, الجزائر, الطوارئ, الشؤون الخارجية, معدات طبية, التهاب"),
    ],
)
def test_names_plural_terms_and_negations_stay_as_entered(language, terms):
    assert [term.lemma for term in describe_terms(terms.split(", "), language)] == terms.split(", ")


@pytest.mark.parametrize(
    ("language", "term", "genders"),
    [
        ("fr", "toux sèche", {"feminine"}),
        ("fr", "chauve-souris", {"feminine", ""}),
        ("fr", "clé de contact", {"feminine", ""}),
        ("ar", "فسيفساء", {"feminine", ""}),
        ("ar", "مكبح", {"masculine"}),
        ("el", "αρχείο", {"neuter"}),
    ],
)
def test_a_gender_is_right_or_left_out(language, term, genders):
    [described] = describe_terms([term], language)
    assert (described.pos, described.gender in genders) == ("noun", True)


def test_a_source_that_is_used_in_the_plural_shows_a_broken_plural():
    texts = ["تدخل الفيروسات إلى الخلايا بسرعة.", "تموت الخلايا بعد ذلك."]
    assert cited("ar", texts, "خلايا", Counterpart(pos="noun", used_in_plural=True)) == "خلية"


def test_an_arabic_phrase_goes_without_the_article_if_the_text_also_has_it_so():
    texts = ["بدأ العلاج المضاد للفيروسات أمس."] * 3 + ["هذا علاج مضاد للفيروسات."] * 2
    assert cited("ar", texts, "علاج مضاد للفيروسات") == "علاج مضاد للفيروسات"
    assert cited("ar", ["تعيش الخفافيش في الكهوف."], "خفافيش") == "خفاش"


def test_a_rare_stem_does_not_take_over_a_common_word():
    assert cited("tr", ["Yeni çeviri eklendi."] * 40 + ["Bunu çevir."], "çeviri") == "çeviri"


@pytest.mark.parametrize(
    ("language", "term", "text", "seen"),
    [
        ("fr", "port", "Fermez la porte.", None),
        ("fr", "tâche", "Il y a une tache.", None),
        ("ar", "عينة", "جمعنا العينات أمس", "العينات"),
        ("ar", "لقاح", "أخذ لقاحين", "لقاحين"),
        ("ar", "مرض", "تنتشر الأمراض هنا", "الأمراض"),
        ("ar", "مسرد", "راجع المسارد", "المسارد"),
        ("ar", "مسعد", "راجع المساعد", None),
        ("ko", "권한", "권한이 없습니다", "권한이"),
        ("tr", "ışık", "Işık yanıyor.", "Işık"),
        ("he", "קובץ", "פתח את הקובץ", "הקובץ"),
        ("ja", "ブレーキ", "ﾌﾞﾚｰｷを踏む", "ﾌﾞﾚｰｷ"),
        ("pl", "hasło", "Nie pamiętam hasła.", "hasła"),
    ],
)
def test_a_term_matches_its_forms_and_no_other_word(language, term, text, seen):
    assert [text[match.start : match.end] for match in Matcher([term], language).find(text)] == [seen] * bool(seen)


def test_every_table_proposes_a_lemma_for_a_word_that_it_never_saw():
    languages = [path.name.partition(".")[0] for path in TABLES.glob("*.json.xz")]
    assert len(languages) == 25
    assert all(sum(inflections(language).rules("zzyzx").values()) > 0.5 for language in languages)
