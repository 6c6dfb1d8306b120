"""The quality of a run's proposals, and the order that they come in."""

import itertools

import numpy as np
import pytest

from aligner.evidence.pairs import Pairs
from aligner.pipeline import align
from aligner.ranking.cards import Shortlist
from aligner.ranking.copies import copy_evidence, in_code
from aligner.ranking.learning import rerank
from aligner.ranking.rivals import owned_by_others, wholes_first
from aligner.records import Decision, Kind, Request, Side, Term, Verdict
from aligner.text.corpus import analyze
from aligner.text.lemmas import term_key
from termbank.formats.proposals import proposal_rows

# The sample's glossary, model-labelled.
GLOSSARY = dict(
    line.strip().split(" = ")
    for line in """patrimoine culturel = تراث ثقافي
    patrimoine immatériel = تراث غير مادي
    patrimoine mondial = تراث عالمي
    site archéologique = موقع أثري
    fouille archéologique = حفرية أثرية
    pièce archéologique = قطعة أثرية
    art rupestre = فن صخري
    gravure rupestre = نقش صخري
    parc culturel = حظيرة ثقافية
    monument historique = معلم تاريخي
    bien culturel = ممتلك ثقافي
    secteur sauvegardé = قطاع محفوظ
    architecture de terre = عمارة طينية
    arc de triomphe = قوس النصر
    salle de prière = قاعة الصلاة
    motif géométrique = زخرفة هندسية
    tradition orale = تقليد شفوي
    conte populaire = حكاية شعبية
    musique andalouse = موسيقى أندلسية
    calligraphie arabe = خط عربي
    musée = متحف
    mosaïque = فسيفساء
    minaret = مئذنة
    mihrab = محراب
    mausolée = ضريح
    manuscrit = مخطوط
    poterie = فخار
    broderie = تطريز
    tissage = نسج
    restauration = ترميم
    inventaire = جرد
    artisan = حرفي
    artisanat = صناعة تقليدية
    archéologue = عالم آثار
    foggara = فقارة
    nouba = نوبة""".splitlines()
)


def found_in(cards):
    pairs = {(term_key(card.source.text, "fr"), term_key(card.proposals[0].target.text, "ar")) for card in cards}
    return sum((term_key(source, "fr"), term_key(target, "ar")) in pairs for source, target in GLOSSARY.items())


def test_most_of_the_glossary_is_found_and_comes_early(parallel_cards):
    assert found_in(parallel_cards) >= 29
    assert found_in(parallel_cards[:100]) >= 25
    assert found_in(parallel_cards[:30]) >= 13


def test_the_table_and_a_re_ranking_keep_to_the_order_of_worth(parallel_cards):
    worth = [card.confidence * card.importance for card in parallel_cards]
    assert worth == sorted(worth, reverse=True)
    assert list(dict.fromkeys(row[0] for row in proposal_rows(parallel_cards)))[1:] == [
        card.source.text for card in parallel_cards
    ]
    first = parallel_cards[0].source.text
    again = rerank(parallel_cards, [Decision(first, "", Verdict.NOT_A_TERM)], "fr", "ar")
    assert again[-1].source.text == first
    assert len({card.source.text for card in again[:20]} & {card.source.text for card in parallel_cards[:20]}) >= 15


@pytest.fixture(scope="module")
def software_cards(encoder):
    things = {"repository": "le dépôt", "branch": "la branche", "file": "le fichier", "directory": "le répertoire"}
    actions = {"delete": "supprimer", "open": "ouvrir", "rename": "renommer"}
    rows = [
        (f"Cannot {verb} the {noun} with rerere.", f"Impossible de {actions[verb]} {things[noun]} avec rerere.")
        for verb, noun in itertools.product(actions, things)
    ]
    for noun, translation in things.items():
        rows.append((f"Read the {noun} from stdin.", f"Lire {translation} depuis stdin."))
        rows.append((f"Use --prefix for the {noun}.", f"Utilisez --prefix pour {translation}."))
    rows += [
        (f"The offset of the {noun} is bad.", f"L'offset pour {things[noun]} est mauvais.") for noun in list(things)[:3]
    ]
    rows += [
        (f"Show the offset in the {noun}.", f"Afficher le décalage dans {things[noun]}.") for noun in list(things)[:2]
    ]
    rows.append(("The prefix is too long.", "Le préfixe est trop long."))
    sides = (Side(language, list(texts)) for language, texts in zip(("en", "fr"), zip(*rows, strict=True), strict=True))
    return {card.source.text: card for card in align(Request(Kind.PARALLEL, *sides), encoder)}


def test_a_command_comes_after_the_terms_however_often_it_is_used(software_cards):
    order = list(software_cards)
    assert max(map(order.index, ("repository", "branch", "file"))) < min(map(order.index, ("rerere", "stdin")))
    assert "left untranslated" in software_cards["rerere"].proposals[0].reasons


def test_a_translation_comes_before_a_commoner_copy(software_cards):
    assert [proposal.target.text for proposal in software_cards["offset"].proposals[:2]] == ["décalage", "offset"]
    assert software_cards["prefix"].proposals[0].target.text == "préfixe"


def test_options_and_identifiers_are_code_and_punctuation_is_not():
    texts = ["Pass --dry-run or `git fetch` to set core.editor", "Well--maybe. Check the oil.Then go, i.e. drive"]
    text = analyze(Side("en", texts), None)
    assert [text.forms[form] for form in text.form[in_code(text)] if text.forms[form][0].isalpha()] == [
        "dry-run",
        "git",
        "fetch",
        "core",
        "editor",
    ]


@pytest.mark.parametrize(("word", "untranslated"), [("stdin", True), ("checkout", True), ("infection", False)])
def test_a_word_that_both_languages_have_is_a_translation(word, untranslated):
    evidence = copy_evidence([Term(word)], [Term(word), Term("mot")], Pairs.of([(0, 0), (0, 1)]), ("en", "fr-CA"))
    assert evidence["copy"].tolist() == [True, False]
    assert evidence["untranslated"].tolist() == [untranslated, False]


def test_a_derived_word_does_not_get_its_base_words_target():
    meanings = {"hôpital": 0.95, "hospitalisation": 0.71, "clinique": 0.7, "hospitalier": 0.9}
    sources = [Term(text, pos="adjective" if text == "hospitalier" else "noun") for text in meanings]
    evidence = {"meaning": np.array(list(meanings.values())), "dice": np.full(4, 0.4)}
    shortlist = Shortlist(sources, [Term("مستشفى", pos="noun")], Pairs.of([(n, 0) for n in range(4)]), evidence)
    assert (owned_by_others(shortlist, np.full(4, 3.0)) > 3).tolist() == [False, True, False, True]


def test_a_part_is_a_rival_of_the_whole_only_if_it_is_used_alone():
    targets = [Term(text) for text in ("mot de passe", "passe", "mot")]
    shortlist = Shortlist([Term("password")], targets, Pairs.of([(0, n) for n in range(3)]), {"linked": np.full(3, 6)})
    segments = [set(range(6)), set(range(6)), set(range(3, 9))]
    whole, never_alone, alone = wholes_first(shortlist, np.array([3.0, 2.0, 2.0]), segments.__getitem__, "fr")
    assert never_alone < alone == 2 < whole == 3
