import pickle

import numpy as np
import pytest
from safetensors.numpy import save_file

from aligner.encoder import Encoder
from aligner.records import Side
from aligner.terms import Counterpart, describe, describe_terms, is_plural, locate
from aligner.text.corpus import analyze
from aligner.text.tags import Tag


def cited(language, sentence, phrase, encoder, plural=False):
    text = analyze(Side(language, [sentence]), encoder)
    start = sentence.index(phrase)
    inside = [n for n in range(len(text.form)) if start <= text.start[n] < start + len(phrase)]
    return describe(text, [(inside[0], inside[-1] + 1)], Counterpart(plural))


@pytest.mark.parametrize(
    ("language", "sentence", "wanted"),
    [
        ("ru", "Учёные нашли несколько [штаммов вируса] в пробах.", "штамм вируса"),
        ("ru", "Люди заражаются [зоонозными вирусами] от животных.", "зоонозный вирус"),
        ("ru", "Мощность [ветряных электростанций] растёт.", "ветряная электростанция"),
        ("ru", "Завод занимается очисткой [сточных вод].", "сточные воды"),
        ("ru", "Он умер от [СПИДа].", "СПИД"),
        ("ru", "Болезнь была [бессимптомной].", "бессимптомный"),
        ("ru", "Он жалуется на [боли в горле].", "боль в горле"),
        ("lv", "Noņemiet [radiatora vāciņu] un pārbaudiet līmeni.", "radiatora vāciņš"),
        ("lv", "Pārgrieziet vadu ar [šķērēm].", "šķēres"),
        ("lv", "Pievelciet [regulējošo skrūvi].", "regulējošā skrūve"),
        ("fr", "Le pays investit dans les [énergies renouvelables].", "énergie renouvelable"),
        ("fr", "La ville traite ses [eaux usées].", "eaux usées"),
        ("fr", "Il faut renforcer [les systèmes de santé nationaux].", "système de santé national"),
        ("fr", "Les médecins [traitent] les malades.", "traiter"),
        ("fr", "[Vaccins] et masques manquent.", "vaccin"),
        ("fr", "Le rapport de [l’Organisation mondiale de la Santé] est paru.", "Organisation mondiale de la Santé"),
        ("ar", "يلتزم المسافرون بالفحص [وبالحجر الصحي] عند الوصول.", "حجر صحي"),
        ("ar", "تنتشر [الأمراض المزمنة] بين كبار السن.", "مرض مزمن"),
        ("ar", "ارتدت العروس [قفطاناً] جميلاً.", "قفطان"),
        ("de", "Das Land setzt auf den Ausbau der [erneuerbaren Energien].", "erneuerbare Energie"),
        ("en", "The blades of [HAWTs] are long.", "HAWT"),
        ("en", "[pH values] were low.", "pH value"),
        ("en", "He cut the wire with the [pliers].", "pliers"),
        ("es", "El parque tiene muchas [turbinas eólicas] nuevas.", "turbina eólica"),
    ],
)
def test_citation_forms(language, sentence, wanted, encoder):
    phrase = sentence[sentence.index("[") + 1 : sentence.index("]")]
    assert cited(language, sentence.replace("[", "").replace("]", ""), phrase, encoder).text == wanted


@pytest.mark.parametrize(
    ("language", "sentence", "phrase", "wanted"),
    [
        ("ru", "Врачам не хватает медицинских масок.", "медицинских масок", "медицинские маски"),
        ("fr", "Il porte un masque chirurgical.", "masque chirurgical", "masques chirurgicaux"),
        ("en", "We wrote the software.", "software", "software"),
    ],
)
def test_a_plural_is_given_where_there_is_one(language, sentence, phrase, wanted, encoder):
    assert cited(language, sentence, phrase, encoder, plural=True).text == wanted


def test_a_term_has_its_metadata(encoder):
    texts = [
        "Éoliennes",
        "Une éolienne transforme la force du vent en électricité pour le village.",
        "Il pleut.",
        "Oui.",
    ]
    text = analyze(Side("fr-FR", texts), encoder)
    term = describe(text, locate(text, ["éolienne"])[0])
    assert (term.text, term.pos, term.gender, term.frequency) == ("éolienne", "noun", "feminine", 2)
    assert term.variants == {"Éoliennes": 1, "éolienne": 1}
    assert (term.corpus_idf, term.example) == (0.69, texts[1])
    assert term.general_idf > 8


def test_a_term_is_not_found_across_two_texts():
    text = analyze(Side("en", ["the wind", "turbine", "", "wind turbines"]), None)
    assert [text.surface(*span) for span in locate(text, ["wind turbine"])[0]] == ["wind turbines"]


@pytest.mark.parametrize(
    ("language", "given", "lemma", "pos", "gender"),
    [
        ("fr", "énergies renouvelables", "énergie renouvelable", "noun", "feminine"),
        ("fr", "traiter", "traiter", "verb", ""),
        ("en", "bearing", "bearing", "noun", ""),
        ("en", "C++", "C++", "noun", ""),
        ("ru", "штаммов вируса", "штамм вируса", "noun", "masculine"),
        ("lv", "bremžu uzlika", "bremžu uzlika", "noun", "feminine"),
        ("lv", "vārsta vāks", "vārsta vāks", "noun", "masculine"),
        ("ar", "تفشي المرض", "تفشي المرض", "noun", "masculine"),
        ("ar", "وبالحجر الصحي", "الحجر الصحي", "noun", "masculine"),
        ("en", "", "", "other", ""),
    ],
)
def test_bare_terms_keep_their_text_and_gain_metadata(language, given, lemma, pos, gender):
    [term] = describe_terms([given], language)
    assert (term.text, term.lemma, term.pos, term.gender) == (given, lemma, pos, gender)


def test_plurals_are_told_by_their_head():
    terms = ["masques", "cas confirmés", "lavage des mains", "virus", "tousser"]
    assert is_plural(terms, "fr") == [True, True, False, False, False]


def test_an_encoder_with_no_head_is_never_run_for_tags(tmp_path):
    save_file({"weights": np.zeros(1)}, tmp_path / "model.safetensors")  # of no model that could be loaded
    text = analyze(Side("en", ["The old engine needed oil."]), Encoder(str(tmp_path)))
    assert pickle.loads(pickle.dumps(text)).tag.tolist() == [Tag.DET, Tag.ADJ, Tag.NOUN, Tag.VERB, Tag.NOUN, Tag.PUNCT]


def test_the_encoder_reads_only_part_of_a_long_text(encoder, monkeypatch):
    read = []
    word_vectors = encoder.word_vectors
    monkeypatch.setattr("aligner.text.tagging.tagger.WORDS_TO_READ", 50)
    monkeypatch.setattr(encoder, "word_vectors", lambda s, *rest: read.extend(s) or word_vectors(s, *rest))
    text = analyze(Side("en", [f"The old engine burns {n} litres of oil." for n in range(300)]), encoder)
    assert 0 < sum(map(len, read)) <= 50
    assert set(text.tag[text.per_token("engine".__eq__)]) == {Tag.NOUN}


def test_a_given_term_keeps_a_first_letter_that_looks_like_a_clitic():
    assert [term.lemma for term in describe_terms(["فقارة", "بندير"], "ar")] == ["فقارة", "بندير"]


@pytest.mark.parametrize(
    ("language", "verb", "others"), [("fr", "traiter", "manuscrit filtre"), ("es", "cantar", "escrito")]
)
def test_only_an_infinitive_is_a_glossarys_verb(language, verb, others):
    assert [term.text for term in describe_terms([verb, *others.split()], language) if term.pos == "verb"] == [verb]


def test_an_article_settles_a_french_nouns_gender():
    text = analyze(Side("fr", ["Ils visitent le musée.", "Ils cherchent une oasis."]), None)
    assert [describe(text, spans).gender for spans in locate(text, ["musée", "oasis"])] == ["masculine", "feminine"]
