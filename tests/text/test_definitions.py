import pytest

from aligner.text.definitions import find_definitions
from aligner.text.lemmas import term_key

TERMS = {
    "fr": ["patrimoine", "patrimoine culturel", "droit de la mer", "ksar"],
    "en": ["heritage", "cultural heritage", "wind farm"],
    "ar": ["تراث", "تراث ثقافي", "قصر"],
}


def found(language, *texts):
    keys = {term_key(term, language): term for term in TERMS[language]}
    return {keys[key]: one.text for key, one in find_definitions(texts, language, keys).items()}


@pytest.mark.parametrize(
    ("language", "before", "term", "definition"),
    [
        (
            "fr",
            "Au sens de la loi, on entend par « patrimoine culturel » ",
            "patrimoine culturel",
            "les biens hérités.",
        ),
        ("fr", "On entend par droit de la mer ", "droit de la mer", "l’ensemble des règles maritimes."),
        ("fr", "On appelle ksar ", "ksar", "un village fortifié."),
        ("fr", "Par patrimoine, on entend ", "patrimoine", "les biens hérités."),
        ("fr", "b) Le terme «ksar» désigne ", "ksar", "un village fortifié."),
        ("fr", "Il pleut. Le patrimoine culturel (PC) s’entend de ", "patrimoine culturel", "tout bien hérité."),
        ("fr", "Les ksars sont ", "ksar", "des villages fortifiés qui bordent les oasis."),
        ("en", "In this Act, “cultural heritage” means ", "cultural heritage", "any inherited asset."),
        ("en", "By heritage we mean ", "heritage", "what is handed down."),
        ("en", "We define a wind farm as ", "wind farm", "a group of turbines."),
        ("en", "A wind farm is ", "wind farm", "a group of turbines used to make power."),
        ("ar", "يُقصد بالتراث الثقافي ", "تراث ثقافي", "جميع الممتلكات الموروثة."),
        ("ar", "ويقصد بمصطلح «القصر» ", "قصر", "قرية محصنة في الصحراء."),
        ("ar", "يعرّف التراث بأنه ", "تراث", "ما خلفه الأجداد."),
        ("ar", "القصر هو ", "قصر", "قرية محصنة تقع على أطراف الواحات."),
    ],
)
def test_a_defining_sentence_gives_its_own_term_a_definition(language, before, term, definition):
    assert found(language, before + definition) == {term: definition[0].upper() + definition[1:]}


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("fr", "La protection du patrimoine est une tâche qui incombe à chacun."),
        ("fr", "Le patrimoine est un enjeu majeur qui nous concerne tous."),
        ("fr", "Le patrimoine signifie que nous avons un passé."),
        ("fr", "Le ksar est un village qui borde une oasis ?"),
        ("en", "Heritage means that we have a past."),
        ("en", "The wind farm is a success."),
        ("ar", "وصف التراث بأنه مهدد بالزوال قريبا."),
        ("ar", "التراث هو أحد الموارد التي تعتمد عليها السياحة."),
    ],
)
def test_other_sentences_give_none(language, text):
    assert found(language, text) == {}


def test_a_stated_definition_beats_a_plain_one():
    texts = ["Le ksar est un lieu qui attire les visiteurs.", "On appelle ksar un village fortifié."]
    assert found("fr", *texts) == found("fr", *texts[::-1]) == {"ksar": "Un village fortifié."}
