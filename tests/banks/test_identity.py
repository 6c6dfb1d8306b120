"""Only the same term is joined unasked, and a related one is shown to a person."""

import pytest

from aligner.errors import UserError
from termbank.glossary.entries import Term
from termbank.glossary.identity import related, same_term
from tests.banks.team import make_card, state


@pytest.mark.parametrize(
    ("language", "one", "other", "verdict"),
    [
        ("fr", "sida", "Sida", "same"),
        ("fr", "l’eau", "l'eau", "same"),
        ("fr", "RHETORIQUE", "rhétorique", "same"),
        ("ar", "قناع", "قِنَاع", "same"),
        ("fr", "periode", "période", "related"),
        ("ar", "ادارة", "إدارة", "related"),
        ("ar", "مستشفي", "مستشفى", "related"),
        ("ar", "مَدْرَسَة", "مُدَرِّسَة", "related"),
        ("en", "good", "goods", "related"),
        ("en", "can", "CAN", "related"),
        ("en", "can", "van", "different"),
    ],
)
def test_two_spellings_are_the_same_related_or_different(language, one, other, verdict):
    for pair in ((one, other), (other, one)):
        terms = [Term(language, text) for text in pair]
        assert ("same" if same_term(*terms) else "related" if related(*terms) else "different") == verdict


def test_a_forbidden_term_does_not_name_its_entry(bank, amel, contents):
    amel.add(("fr", "fourgon"), ("fr", "van", {"status": "forbidden"}), ("ar", "شاحنة"))
    amel.decide(make_card(bank, "van", "شاحنة"), "شاحنة")
    assert contents() == [["fourgon*", "van", "شاحنة*"], ["van*", "شاحنة*"]]


def test_a_pair_joins_the_entry_that_has_its_target_and_lacks_its_language(bank, amel, add, contents):
    add(fr="mot de passe", ar="كلمة المرور")
    before = state(bank)
    batch = amel.decide(make_card(bank, "password", "mot de passe", languages=("en", "fr")), "mot de passe")
    assert contents() == [["mot de passe*", "كلمة المرور*", "password*"]]
    amel.undo(batch)
    assert state(bank) == before


def test_an_acceptance_lifts_no_ban_and_says_so(bank, amel, contents):
    amel.add(("fr", "tapis"), ("ar", "سجادة", {"status": "forbidden"}))
    cards = [make_card(bank, "tapis", "سجادة"), make_card(bank, "laine", "صوف")]
    with pytest.raises(UserError, match="bans “سجادة”"):
        amel.decide(cards[0], "سجادة")
    assert amel.accept_all(cards).size == 1
    assert contents() == [["tapis*", "سجادة"], ["laine*", "صوف*"]]
    assert bank.cards.get(text="tapis").state == "pending"


OLD = "fr,ar\nadministration,ادارة\nhôpital,مستشفي\nétats-unis,أمريكا\nperiode,فترة\ncôte,ساحل\n"
CORRECTED = "fr,ar\nadministration,إدارة\nhôpital,مستشفى\nÉtats-Unis,أمريكا\npériode,فترة\ncôté,جانب\n"


def test_a_corrected_sheet_without_ids_is_offered_as_corrections(bank, chief, contents):
    chief.bring_in(OLD)
    before, ids = state(bank), set(bank.terms.values_list("pk", flat=True))
    report = chief.upload(CORRECTED).report
    assert (report["counts"]["corrected"], report["counts"]["new"]) == (4, 1)
    assert [example["clashes"][0][2:] for example in report["examples"]["corrected"]] == [
        ["ادارة", "إدارة"],
        ["مستشفي", "مستشفى"],
        ["états-unis", "États-Unis"],
        ["periode", "période"],
    ]

    glossary = chief.bring_in(CORRECTED, conflicts="correct")
    expected = [*CORRECTED.split()[1:5], "côte,ساحل", "côté,جانب"]
    assert contents() == [[f"{text}*" for text in row.split(",")] for row in expected]
    assert ids < set(bank.terms.values_list("pk", flat=True))
    chief.undo_import(glossary)
    assert state(bank) == before


def test_applying_with_an_empty_body_does_what_the_preview_said(client, chief, contents, run_jobs):
    chief.bring_in("fr,ar\nlaine,صوف\n")
    glossary = chief.upload(chief.export("csv").decode().replace("صوف", "وبر"))
    client.force_login(chief.user)
    address = f"/api/banks/heritage/glossaries/{glossary.pk}/"
    assert client.get(address).json()["conflicts"] == "replace"
    client.post(f"{address}apply/", {}, content_type="application/json")
    run_jobs()
    assert contents() == [["laine*", "وبر*"]]


def test_a_synonym_added_after_an_export_is_not_taken_for_a_retyped_row(bank, chief, contents):
    chief.bring_in("fr,ar\ntapis,زربية\n")
    uid = bank.concepts.get().uid
    chief.edit(bank.concepts.get(), {}, {"language": "ar", "text": "سجادة"})
    chief.bring_in(f"id,fr,ar\n{uid},tapis,زربية\n{uid},tapis,بساط\n", conflicts="replace")
    assert contents() == [["tapis*", "زربية*", "سجادة", "بساط"]]


def test_links_by_another_tools_ids_reach_the_banks_entries(bank, chief):
    entry = '<termEntry id="{}">{}<langSet xml:lang="fr"><tig><term>{}</term></tig></langSet></termEntry>'.format
    link = '<ref type="crossReference" target="c2">culasse</ref>'
    content = f"<martif><text><body>{entry('c1', link, 'bielle')}{entry('c2', '', 'culasse')}</body></text></martif>"
    glossary = chief.bring_in(content, "a.tbx")
    first, second = bank.concepts.order_by("pk")
    assert first.links == {second.uid: "see-also"}
    assert (chief.undo_import(glossary), state(bank)) == (0, {})
