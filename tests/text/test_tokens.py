import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner.text.idf import general_idf
from aligner.text.lemmas import compound_parts, lemma, term_key
from aligner.text.normalize import clean, fold
from aligner.text.sentences import split_sentences
from aligner.text.stream import token_stream
from aligner.text.tags import Tag
from aligner.text.tokens import tokenize


def test_clean_keeps_the_text_and_drops_what_cannot_be_seen():
    assert clean("\ufeff e\u0301te\u0301\u00a0\u200f ﬁn\x00\n") == "été fin"
    assert clean("ﺍﻟﺤﺠﺮ") == "الحجر"
    assert clean("CO₂ m²") == "CO₂ m²"


@pytest.mark.parametrize(("one", "other"), [("Été", "ete"), ("إِنْفلـونزا", "انفلونزا"), ("Œil", "oeil"), ("ёж", "ЕЖ")])
def test_fold_ignores_case_accents_and_marks(one, other):
    assert fold(one) == fold(other)


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("fr-CA", "L’énergie d'aujourd'hui, dit-il", "L’ énergie d' aujourd'hui , dit -il"),
        ("en", "COVID-19, C++ and pH 7.5 (U.S.)", "COVID-19 , C++ and pH 7.5 ( U.S. )"),
        ("en", "Prandtl's C# R&D", "Prandtl 's C# R&D"),
        ("ar", "وبالحجر الصحي", "و ب الحجر الصحي"),
        ("ar", "للأمراض مناعتها بكوفيد-19", "ل الأمراض مناعة ها ب كوفيد-19"),
        ("ar", "وباء بروتين لقاح وفيات", "وباء بروتين لقاح وفيات"),
        ("zh", "病毒感染COVID-19。", "病毒 感染 COVID-19 。"),
        ("ja", "ブレードの出力", "ブレード の 出力"),
    ],
)
def test_tokens(language, text, tokens):
    assert [token.text for token in tokenize(text, language)] == tokens.split()


def test_vowel_marks_stay_with_their_clitics():
    text = "وَبِالْحَجْرِ"
    assert [text[token.start : token.end] for token in tokenize(text, "ar")] == ["وَ", "بِ", "الْحَجْرِ"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.text("ld'é-+.( \t\u00a01وبلاةهـَ风ﻻ\u200f", max_size=20), max_size=4),
    st.sampled_from(["fr", "ar", "en"]),
)
def test_a_stream_holds_the_tokens_of_each_text(texts, language):
    stream = token_stream(texts, language)
    for n, text in enumerate(texts):
        own = range(*stream.bounds[n : n + 2])
        tokens = tokenize(text, language)
        assert [(stream.forms[stream.form[t]], stream.start[t], stream.end[t]) for t in own] == tokens
        assert all(0 <= token.start <= token.end <= len(text) for token in tokens)


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("fr", ["Le Dr. Martin et M. J. Dupont citent l'art. 5.", "Il prend la vitamine C.", "Elle aussi."]),
        ("en", ["Ask Dr. Who.", "It is late.", "Nobody minds."]),
        ("ar", ["قال د. محمد ذلك في ص. 5 من التقرير.", "وقال أ.د. علي غيره."]),
    ],
)
def test_an_abbreviation_does_not_end_a_sentence(language, sentences):
    assert split_sentences(" ".join(sentences), language) == sentences
    assert split_sentences(" ".join(sentences * 900), language) == sentences * 900


def test_any_number_of_elisions_come_apart():
    assert len(tokenize("l'" * 1500 + "eau", "fr")) == 1501


def test_sentences_end_at_line_breaks_but_not_at_initials():
    assert split_sentences("Titre\nM. Dupont est là. Il pleut.", "fr") == ["Titre", "M. Dupont est là.", "Il pleut."]


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("fr", "énergies renouvelables", "ENERGIE RENOUVELABLE"),
        ("fr", "auto-isolement", unicodedata.normalize("NFD", "Auto isolements")),
        ("en", "breast tumours", "Breast Tumor"),
        ("en", "covid19", "COVID-19"),
        ("de", "erneuerbaren Energien", "erneuerbare Energie"),
        ("ru", "зоонозными вирусами", "зоонозный вирус"),
        ("lv", "pneimatiskie instrumenti", "pneimatiskais instruments"),
        ("lv", "bremžu", "bremze"),
        ("ar", "الأمراض المزمنة", "مَرَض مزمن"),
    ],
)
def test_forms_of_a_term_share_a_key(language, one, other):
    assert term_key(one, language) == term_key(other, language)


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("fr", "maïs", "mais"),
        ("fr", "cours", "cour"),
        ("en", "bearing", "bear"),
        ("en", "C++", "C"),
        ("ar", "جامعة", "جامع"),
    ],
)
def test_different_terms_do_not(language, one, other):
    assert term_key(one, language) != term_key(other, language)


@pytest.mark.parametrize(
    ("language", "word", "tag", "wanted"),
    [
        ("fr", "taux", Tag.NOUN, "taux"),
        ("fr", "chauves-souris", Tag.NOUN, "chauve-souris"),
        ("fr", "sous-cutanée", Tag.NOUN, "sous-cutanée"),
        ("fr", "virales", Tag.ADJ, "viral"),
        ("en", "growing", Tag.VERB, "grow"),
        ("de", "Quelle", Tag.NOUN, "Quelle"),
        ("ru", "пустынях", Tag.NOUN, "пустыня"),
        ("ar", "التهاب", Tag.NOUN, "التهاب"),
        ("xx", "words", Tag.NOUN, "words"),
    ],
)
def test_lemmas(language, word, tag, wanted):
    assert lemma(word, language, tag) == wanted


def test_compounds_come_apart():
    assert compound_parts("Windkraftanlage", "de") == ("wind", "kraft", "anlage")
    assert compound_parts("Windkraftanlage", "en") == ("windkraftanlage",)


def test_general_idf_rises_with_rarity():
    values = [general_idf(text, "en-GB") for text in ("the", "water", "turbine", "wind turbine")]
    assert values == sorted(set(values))
    assert general_idf("word", "xx") is None


def test_importing_the_analysis_does_not_import_torch():
    code = "import sys, aligner.terms, aligner.text.matcher; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
