"""Sentences as commit 809919c worded and stored them."""

import pytest
from django.utils import translation

from termbank.wording import catalogues, gettext


def in_french(sentence):
    catalogues.load("fr")
    with translation.override("fr"):
        return " ".join(gettext(sentence).split())


@pytest.mark.parametrize(
    ("stored", "french"),
    [
        ("linked in 1 of 1 sentence", "aligné 1 fois sur 1 phrase"),
        ("linked in 3 of 1200 sentences", "aligné 3 fois sur 1 200 phrases"),
        ("part of speech differs: noun → adjective", "catégorie grammaticale différente : nom → adjectif"),
        ("labse: cosine 0.812", "labse : cosinus 0,812"),
        ("It holds “noun”, “salt, and pepper”.", "Il contient « noun », « salt, and pepper »."),
        ("“vis/écrou” becomes “vis” and “écrou”.", "« vis/écrou » devient « vis » et « écrou »."),
        ("“Term”: preferred, History, in 2 of 9 segments", "« Term » : Privilégié, History, 2 fois sur 9 segments"),
        ("Noun in 3 of 5: “Say “no”: it is empty.”", "Nom dans 3 cas sur 5 : « Say “no”: it is empty. »"),
        ("Admin left it out of MT: too general.", "Admin l’a exclu de la TA : Trop général."),
        (
            "The source takes 300 bytes and the limit is 200.",
            "Le terme source occupe 300 octets, et la limite est de 200.",
        ),
        ("a.po, line 3: this is not valid PO.", "a.po, ligne 3 : ce n’est pas du PO valide."),
        (
            "It has 2 targets and an engine takes one. “a” has no lemma.",
            "Il a 2 équivalents, et un moteur n’en prend qu’un. « a » n’a pas de lemme.",
        ),
    ],
)
def test_a_stored_sentence_is_worded_for_its_reader(stored, french):
    assert in_french(stored) == french
    assert gettext(stored) == stored


@pytest.mark.parametrize("text", ["Careful: ask the client", "3 of these", "Saved. " * 200 + "Or not."])
def test_any_other_text_stays_as_it_is(text):
    assert in_french(text) == text
