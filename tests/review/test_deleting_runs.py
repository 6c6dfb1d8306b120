"""The cards that a run replaced wait again when it is deleted."""

import uuid
from itertools import permutations

import pytest

from termbank.banks.editing import add_entry
from termbank.jobs.models import Job
from termbank.review.adding import Item, send_to_review
from termbank.review.models import Card, Lease, Proposal
from termbank.runs import shelving
from termbank.runs.services import delete_run
from termbank.runs.shelving import SHELF_DEPTH


@pytest.fixture
def run(finish_run):
    """A run that proposes its own name for each term."""
    return lambda name, terms, **options: finish_run({term: {name: 0.9} for term in terms.split()}, **options)


def waiting():
    rows = Proposal.objects.filter(card__state="pending", rank=0).values_list("card__text", "text")
    assert len(dict(rows)) == len(rows)
    return dict(rows)


@pytest.mark.parametrize("order", list(permutations("ABC")), ids="".join)
def test_the_queue_is_that_of_the_runs_that_remain(run, order, monkeypatch):
    monkeypatch.setattr(shelving, "TERMS_AT_ONCE", 2)
    terms = {"A": "luth tapis ksar oasis", "B": "luth tapis dune puits", "C": "luth ksar dune tente"}
    runs = {name: run(name, found) for name, found in terms.items()}
    for name in order:
        delete_run(runs.pop(name))
        assert waiting() == {term: name for name in runs for term in terms[name].split()}
    assert not Card.objects.exists()


def test_between_transactions_each_term_waits_once_and_a_card_sent_meanwhile_counts(run, bank, monkeypatch):
    run("A", "luth tapis ksar")
    seen = []

    def meanwhile():
        if (now := "".join(sorted(waiting().values()))) not in seen:
            seen.append(now)
        if len(seen) == 1:
            send_to_review(bank=bank, source_language="fr", target_language="ar", items=[Item("oasis", ["C"])])

    monkeypatch.setattr(shelving, "TERMS_AT_ONCE", 1)
    monkeypatch.setattr(shelving, "give_way", meanwhile)
    delete_run(run("B", "Luth tapis ksar oasis"))
    assert seen == ["AAB", "ABBC", "BBBC", "AABC", "AAAC"]


def test_terms_decided_or_banked_since_stay_away(run, amel, bank, admin):
    run("A", "luth tapis ksar oasis dune")
    second = run("B", "luth tapis ksar oasis dune")
    amel.decide("luth", "B")
    amel.decide("tapis", action="wrong-translation")
    amel.decide("dune", action="flag")
    add_entry(
        bank=bank, user=admin, fields={}, terms=[{"language": "fr", "text": "Ksar"}, {"language": "ar", "text": "قصر"}]
    )
    delete_run(second)
    assert waiting() == {"oasis": "A"}


def test_a_second_look_comes_back_unless_it_was_taken_since(run, amel):
    run("A", "luth tapis")
    amel.decide("luth", "A")
    amel.decide("tapis", "A")
    run("B", "luth tapis")
    third = run("C", "luth tapis")
    amel.decide("luth", "C")
    delete_run(third)
    assert waiting() == {"tapis": "B"}


def test_comments_and_skips_come_back_with_the_card(run, amel, boris, bank):
    def comment(text):
        card = bank.cards.get(text="luth", state="pending")
        amel.post("comment", token=uuid.uuid4(), card=card.pk, term="luth", text=text)
        return card

    run("A", "luth tapis")
    first, skip = comment("Before"), amel.decide("luth", action="skip")
    second = run("B", "luth tapis")
    comment("After")
    boris.decide("tapis", action="skip")
    delete_run(second)

    assert waiting() == {"luth": "A", "tapis": "A"}
    assert [row.text for row in first.comments.all()] == ["Before", "After"]
    assert (amel.deck(), boris.deck()) == (["tapis"], ["luth"])
    amel.undo(skip)
    assert not first.skips.exists()


def test_undoing_a_skip_does_not_bring_up_a_replaced_card(run, amel):
    run("A", "luth")
    skip = amel.decide("luth", action="skip")
    run("B", "luth")
    amel.undo(skip)
    assert (waiting(), amel.deck()) == ({"luth": "B"}, ["luth"])


def test_a_card_on_a_screen_or_sent_by_hand_outlasts_its_run(run, amel, bank):
    run("A", "luth tapis ksar")
    second = run("B", "luth tapis ksar")
    amel.post("add", text="luth")
    send_to_review(bank=bank, source_language="fr", target_language="ar", items=[Item("tapis", ["زربية"])])
    delete_run(second)
    assert waiting() == {"luth": "B", "tapis": "B", "ksar": "A"}


def test_a_card_that_was_held_back_by_a_reader_takes_over_later(run, amel):
    first = run("A", "luth")
    amel.deck()
    assert run("B", "luth").withheld == {"in-use": 1}
    Lease.objects.all().delete()
    delete_run(first)
    assert waiting() == {"luth": "B"}


def test_early_cards_give_back_what_they_replaced(run):
    run("A", "luth tapis ksar")
    finished = run("early", "luth tapis")
    run("B", "luth", run=finished)
    assert waiting() == {"luth": "B", "tapis": "A", "ksar": "A"}

    cancelled = run("early", "luth ksar")
    Job.objects.filter(pk=cancelled.job_id).update(state="cancelled")
    delete_run(cancelled)
    assert waiting() == {"luth": "B", "tapis": "A", "ksar": "A"}


def test_a_published_methods_cards_wait_behind_those_of_every_default_run(run):
    first, _, second = run("A", "luth"), run("dice", "luth", method="dice"), run("B", "luth")
    delete_run(second)
    assert waiting() == {"luth": "A"}
    delete_run(first)
    assert waiting() == {"luth": "dice"}


def test_the_shelf_stops_growing_and_no_term_is_lost(run):
    runs = [run(name, "luth") for name in "ABCDEFG"]
    assert Card.objects.count() == 1 + SHELF_DEPTH
    for deleted in [*runs[:1], *runs[:1:-1]]:
        delete_run(deleted)
        assert list(waiting()) == ["luth"]
    assert Card.objects.get().run == runs[1]
    delete_run(runs[1])
    assert not Card.objects.exists()


def test_a_run_says_why_its_terms_got_no_card(run, chief):
    run("A", "luth tapis")
    page = chief.client.get(run("dice", "luth tapis", method="dice").get_absolute_url()).text
    assert "Already waiting with better proposals, which stay: 2" in page
    assert "in the bank" not in page
