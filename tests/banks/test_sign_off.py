"""Where a bank requires sign-off, only those named put a term in force."""

import random
import re
from contextlib import suppress

import pytest
from django.contrib.auth.models import User

from aligner.errors import UserError
from termbank.banks import editing, lists, signing
from termbank.banks.approvers import guest_signer, signer_for
from termbank.banks.entries import usable_pairs
from termbank.banks.selection import Selection
from termbank.banks.signing import Seen
from termbank.banks.undo import undo_batch
from termbank.home import relisting
from termbank.upkeep import bulk
from termbank.upkeep.operations import Operation
from tests.banks.team import Person, finish, make_card, state


@pytest.fixture
def concept(bank, amel, admin):
    """Approved before the bank began to require it. The admin signs off French, since nobody is named for it."""
    concept = amel.add(("fr", "tapis"), ("ar", "زربية"), ("ar", "سجادة"), definition="Ouvrage noué.")
    bank.sign_off = True
    bank.save()
    return concept


@pytest.fixture(autouse=True)
def expert(bank):
    user = User.objects.create(username="expert")
    bank.memberships.create(user=user, role="translator", approves=["ar"])
    return Person(bank, user)


def waiting(bank):
    return [Seen(term.pk, term.concept.version) for term in bank.terms.filter(waits=True).order_by("pk")]


def approve(person, terms, **more):
    return signing.approve(person.bank, terms, signer=signer_for(person.bank, person.user), user=person.user, **more)


def test_by_default_accepting_approves_and_records_who_did(bank, amel):
    amel.decide(make_card(bank, "laine", "صوف"), "صوف")
    assert set(bank.terms.values_list("approval", "approved_by")) == {("approved", "translator")}
    assert all(bank.terms.values_list("approved_on", flat=True))


def test_an_accepted_pair_waits_for_each_languages_approver(bank, concept, amel, expert, chief):
    amel.decide(make_card(bank, "laine", "صوف"), "صوف")
    source, target = waiting(bank)
    with pytest.raises(UserError, match="not named to approve French"):
        approve(expert, [target, source])
    approve(expert, [target])
    assert ("laine", "صوف") not in usable_pairs(bank, "fr", "ar")
    approve(chief, [source])
    assert ("laine", "صوف") in usable_pairs(bank, "fr", "ar")
    assert bank.terms.get(text="صوف").approved_by == "expert"


CHANGES = {
    "respelled": ({"زربية": {"text": "بساط"}}, [], ["بساط*", "سجادة"]),
    "banned": ({"زربية": {"status": "forbidden"}}, [], ["سجادة*", "زربية"]),
    "promoted": ({"سجادة": {"status": "preferred"}}, [], ["سجادة*", "زربية"]),
    "removed": ({"زربية": None}, [], ["سجادة*"]),
    "displaced": ({}, [{"language": "ar", "text": "بساط", "status": "preferred"}], ["بساط*", "زربية", "سجادة"]),
}


@pytest.mark.parametrize("name", CHANGES)
def test_the_approved_version_stays_in_force_until_its_change_is_approved(bank, concept, amel, expert, contents, name):
    changes, new, expected = CHANGES[name]
    amel.edit(concept, changes, *new)
    assert usable_pairs(bank, "fr", "ar") == [("tapis", "زربية"), ("tapis", "سجادة")]
    assert contents()[0][1] == "زربية*"

    drafted, (term,) = state(bank), waiting(bank)
    signed = approve(expert, [term])
    assert (contents(), waiting(bank)) == ([["tapis*", *expected]], [])
    undo_batch(bank=bank, user=expert.user, batch=signed.batch)
    assert state(bank) == drafted


@pytest.mark.parametrize("name", CHANGES)
def test_a_rejection_or_the_authors_undo_leaves_what_was_approved(bank, concept, amel, expert, name):
    before, (changes, new, _) = state(bank), CHANGES[name]
    amel.undo_step(amel.edit(concept, changes, *new))
    assert state(bank) == before
    amel.edit(concept, changes, *new)
    signing.reject(bank, waiting(bank), signer=signer_for(bank, expert.user), user=expert.user, reason="Régional")
    assert (state(bank), concept.changes.latest("pk").reason) == (before, "Régional")


def test_nobody_approves_what_they_have_not_seen(bank, concept, amel, expert):
    amel.edit(concept, {"زربية": {"text": "بساط"}})
    shown = waiting(bank)
    amel.edit(concept, {"زربية": {"text": "حصير"}})
    assert approve(expert, shown).stale == [shown[0].term]
    shown = waiting(bank)
    amel.edit(concept, note="Sans rapport.")
    assert (approve(expert, shown).done, approve(expert, shown).done) == ([shown[0].term], [])


def test_no_other_way_of_writing_gets_round_it(bank, concept, amel, chief):
    pairs, other = usable_pairs(bank, "fr", "ar"), amel.add(("ar", "بساط", {"approval": "approved"}))
    with pytest.raises(UserError, match="merge or split"):
        editing.merge_entries(concept, other, user=amel.user)
    with pytest.raises(UserError, match="do not translate"):
        amel.edit(concept, do_not_translate=True)
    amel.edit(concept, {"زربية": {"approval": "draft"}})
    chief.bring_in("fr,ar,ar status\ntapis,سجادة,forbidden\ntapis,حصير,\n", conflicts="replace")
    editing.delete_entry(concept, user=amel.user)
    assert usable_pairs(bank, "fr", "ar") == pairs
    assert (bank.concepts.get(pk=concept.pk).definition, other.terms.get().approval) == ("Ouvrage noué.", "draft")


def test_a_guest_corrects_under_the_name_that_they_gave(bank, concept, amel):
    amel.edit(concept, {}, {"language": "ar", "text": "بسات"})
    (term,) = waiting(bank)
    signer = guest_signer(bank, "The client", ["ar"])
    signing.approve(bank, [term], signer=signer, user=None, corrections={term.term: "بساط"})
    assert bank.terms.values_list("text", "approval", "approved_by").get(pk=term.term) == (
        "بساط",
        "approved",
        "The client",
    )
    assert concept.changes.latest("pk").username == "The client"


def test_a_change_of_language_needs_the_approver_of_each(bank, concept, amel, expert, chief):
    amel.edit(concept, {"سجادة": {"language": "fr"}})
    going, coming = waiting(bank)
    approve(expert, [going])
    assert usable_pairs(bank, "fr", "ar") == [("tapis", "زربية")]
    approve(chief, [coming])
    assert (usable_pairs(bank, "fr", "ar"), waiting(bank)) == ([("tapis", "زربية"), ("سجادة", "زربية")], [])


def test_a_draft_is_approved_with_the_status_that_it_was_last_given(bank, concept, amel, expert):
    amel.edit(concept, {}, {"language": "ar", "text": "بساط", "status": "preferred"})
    amel.edit(concept, {"بساط": {"status": "forbidden"}})
    approve(expert, waiting(bank))
    assert bank.terms.get(text="بساط").status == "forbidden"


def test_only_approvers_undo_what_is_approved(bank, concept, amel, expert, chief):
    amel.edit(concept, {}, {"language": "ar", "text": "بساط"})
    approve(expert, waiting(bank))
    approval = concept.changes.latest("pk")
    editing.merge_entries(concept, chief.add(("fr", "moquette")), user=chief.user)
    before = state(bank)
    for step in (approval, concept.changes.latest("pk")):
        with pytest.raises(UserError, match="only an admin or its approvers can undo"):
            amel.undo_step(step)
    assert (state(bank), bank.changes.filter(undone=True).exists()) == (before, False)


def test_nobody_is_said_to_have_approved_what_they_did_not(bank, concept, amel, expert, chief):
    expert.edit(concept, {"زربية": {"approved_by": "The minister"}})
    assert bank.terms.get(text="زربية").approved_by == "translator"
    chief.bring_in("fr,fr status,ar\ntapis,deprecated,زربية\n", conflicts="replace")
    assert bank.terms.values_list("status", "approved_by").get(text="tapis") == ("deprecated", "admin")
    lone = expert.add(("ar", "حصير"))
    editing.delete_entry(lone, user=expert.user)
    editing.restore_entry(lone, user=amel.user)
    assert lone.terms.values_list("approval", "approved_by").get() == ("draft", "")


def test_a_revert_is_drafted_and_a_second_deletion_records_nothing(bank, concept, amel, expert):
    expert.edit(concept, {"زربية": {"text": "بساط"}})
    editing.revert_entry(concept, user=amel.user, to_version=1)
    assert bank.terms.get(text="بساط").proposed == {"text": "زربية"}
    assert amel.edit(concept, {"بساط": None}) == amel.edit(concept, {"بساط": None})


def test_one_draft_that_cannot_be_approved_does_not_stop_the_others(bank, concept, amel, expert):
    amel.edit(concept, {"زربية": {"text": "بساط"}})
    amel.edit(concept, {"سجادة": {"text": "بساط"}}, {"language": "ar", "text": "حصير"})
    first, twin, third = (seen.term for seen in waiting(bank))
    signed = approve(expert, waiting(bank))
    assert (signed.done, list(signed.refused)) == ([first, third], [twin])


def test_a_merge_keeps_one_of_two_drafted_changes(bank, concept, amel, expert, chief):
    other = expert.add(("ar", "زربية"))
    amel.edit(concept, {"زربية": {"status": "forbidden"}})
    amel.edit(other, {"زربية": {"status": "deprecated"}})
    editing.merge_entries(concept, other, user=chief.user)
    assert bank.terms.get(text="زربية").proposed == {"status": "forbidden"}


def test_drafts_go_on_waiting_when_sign_off_is_turned_off(bank, concept, amel, viewer):
    amel.edit(concept, {"زربية": {"text": "بساط"}})
    bank.sign_off = False
    bank.save()
    with pytest.raises(UserError, match="not named"):
        approve(Person(bank, viewer), waiting(bank))
    approve(amel, waiting(bank))
    assert usable_pairs(bank, "fr", "ar")[0] == ("tapis", "بساط")


def in_force(bank):
    """What machines go by."""
    rows = bank.terms.in_force().order_by("pk")
    beside = "concept__definition", "concept__domain", "concept__sections"
    found = rows.values_list("pk", "concept", "language", "text", "status", "note", "approved_by", *beside)
    return [(*row, sections.get(row[2])) for *row, sections in found]


def test_no_order_of_steps_lets_a_translator_change_what_is_in_force(bank, concept, amel, expert, chief):
    chance, words = random.Random(5), ["بساط", "حصير", "سجادة", "زربية", "نمط"]
    statuses = ["", "preferred", "admitted", "deprecated", "forbidden"]

    def value():
        options = {
            "text": words,
            "status": statuses,
            "note": ["", "a"],
            "language": ["fr", "ar"],
            "approval": ["draft"],
        }
        return {(name := chance.choice(list(options))): chance.choice(options[name])}

    def some_term():
        return chance.choice([*concept.terms.order_by("pk").values_list("text", flat=True), ""])

    def some_step():
        return chance.choice(list(concept.changes.order_by("pk")))

    steps = [
        lambda who: who.edit(concept, {some_term(): value()}),
        lambda who: who.edit(concept, {some_term(): None}),
        lambda who: who.edit(concept, {}, {"language": "ar", "text": chance.choice(words)} | value()),
        lambda who: who.edit(concept, **{chance.choice(["definition", "domain"]): chance.choice(words)}),
        lambda who: who.edit(concept, sections={chance.choice(["fr", "ar"]): {"definition": chance.choice(words)}}),
        lambda who: who.undo_step(some_step()),
        lambda who: editing.revert_entry(concept, user=who.user, to_version=some_step().version),
        lambda who: editing.delete_entry(concept, user=who.user),
        lambda who: approve(who, chance.sample(terms := waiting(bank), min(len(terms), 1))),
    ]
    drafted = 0
    for number in range(160):
        editing.restore_entry(concept, user=expert.user)
        who, before = chance.choice([amel, amel, expert, chief]), in_force(bank)
        with suppress(UserError):
            chance.choice(steps)(who)
        if who is amel:
            assert in_force(bank) == before, number
            drafted += bool(waiting(bank))
    assert drafted > 20


DESCRIBED = {
    "definition": ({"definition": "Natte."}, "tapis"),
    "no definition": ({"definition": ""}, "tapis"),
    "domain": ({"domain": "Textile"}, "tapis"),
    "in Arabic": ({"sections": {"ar": {"definition": "نسيج", "definition_source": "معجم"}}}, "زربية"),
}


def description(concept):
    return type(concept).objects.values("definition", "domain", "sections").get(pk=concept.pk)


@pytest.mark.parametrize("name", DESCRIBED)
def test_a_definition_or_a_domain_waits_on_a_term(bank, concept, amel, expert, chief, client, name):
    (fields, text), before, was = DESCRIBED[name], state(bank), description(concept)
    approver = chief if text == "tapis" else expert
    amel.undo_step(amel.edit(concept, **fields))
    assert state(bank) == before
    amel.edit(concept, **fields)
    signing.reject(bank, waiting(bank), signer=signer_for(bank, approver.user), user=approver.user, reason="Non")
    assert state(bank) == before

    step, drafted = amel.edit(concept, **fields), state(bank)
    assert (description(concept), bank.terms.get(waits=True).text) == (was, text)
    client.force_login(approver.user)
    for page in ("/banks/heritage/approval/queue/", concept.get_absolute_url()):
        assert re.search("<(ins|del)><bdi>(Natte|Ouvrage noué|Textile|نسيج)", client.get(page).text)
    signed = approve(approver, waiting(bank))
    assert (description(concept), waiting(bank)) == (was | fields, [])
    undo_batch(bank=bank, user=approver.user, batch=signed.batch)
    assert state(bank) == drafted
    approve(approver, waiting(bank))
    assert amel.undo_step(step)[0].text == text
    assert description(concept) == was | fields


def test_an_approvers_own_definition_counts_at_once_and_ends_the_draft(bank, concept, amel, expert, chief):
    expert.edit(concept, definition="Natte.")
    assert description(concept)["definition"] == "Ouvrage noué."
    with pytest.raises(editing.ConflictError):
        amel.edit(concept, version=1, definition="Moquette.")
    step = chief.edit(concept, definition="Carpette.")
    assert (description(concept)["definition"], waiting(bank)) == ("Carpette.", [])
    with pytest.raises(UserError, match="only an admin or its approvers can undo"):
        amel.undo_step(step)
    editing.revert_entry(concept, user=amel.user, to_version=1)
    assert bank.terms.get(waits=True).proposed == {"definition": "Ouvrage noué."}


def test_a_draft_is_not_approved_with_a_definition_that_was_not_shown(bank, concept, amel, chief):
    new = amel.add(("fr", "laine"), definition="Fibre.")
    shown = waiting(bank)
    amel.edit(new, definition="Poil.")
    assert approve(chief, shown).stale == [shown[0].term]
    assert approve(chief, waiting(bank)).done and description(new)["definition"] == "Poil."


def test_a_drafted_domain_follows_its_new_name_and_is_approved_in_bulk(bank, concept, amel, chief):
    lists.add_domain(bank, user=chief.user, name="Textile")
    amel.edit(concept, domain="Textile")
    relisting.follow(lists.rename_domain(bank, "Textile", user=chief.user, name="Tissus"), chief.user)
    change = bulk.start_preview(bank=bank, user=chief.user, operation=Operation("approve"), selection=Selection())
    bulk.start_change(change, user=chief.user)
    finish(change.job)
    assert (description(concept)["domain"], waiting(bank)) == ("Tissus", [])


def test_an_imported_definition_waits_and_a_guest_can_approve_it(bank, concept, chief):
    glossary = chief.bring_in("fr,ar,ar definition\ntapis,زربية,نسيج\n")
    assert description(concept)["sections"] == {}
    chief.undo_import(glossary)
    assert waiting(bank) == []
    chief.bring_in("fr,ar,ar definition\ntapis,زربية,نسيج\n")
    signing.approve(bank, waiting(bank), signer=guest_signer(bank, "The client", ["ar"]), user=None)
    assert description(concept)["sections"] == {"ar": {"definition": "نسيج"}}
