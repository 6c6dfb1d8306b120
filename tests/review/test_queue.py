import json
import uuid
from datetime import timedelta
from math import log

import pytest
from django.db import connection
from django.utils import timezone

from termbank.banks.editing import add_entry
from termbank.review.adding import Item, send_to_review
from termbank.review.models import Lease
from termbank.review.queue import BEST_FIRST, Queue
from termbank.runs.publishing import publish


def waiting(bank):
    return sorted(bank.cards.filter(state="pending").values_list("text", flat=True))


def test_translators_get_different_cards_until_a_lease_runs_out(amel, boris, finish_run):
    finish_run()
    first = amel.deck()

    assert first == ["patrimoine culturel", "site archéologique", "minaret", "tissage"]
    assert boris.deck() == ["foggara", "mosaïque", "poterie", "burnous"]
    assert amel.deck() == first

    held = sorted(Lease.objects.filter(user=amel.user).values_list("pk", flat=True))
    Lease.objects.filter(user=amel.user).update(expires=timezone.now() - timedelta(seconds=1))
    assert boris.deck() == first
    assert amel.post("sync", held=" ".join(map(str, held)))["Termbank-Lost"].split() == list(map(str, held))


def test_a_decision_is_answered_with_the_next_card(amel, finish_run):
    finish_run()
    amel.deck()
    held = " ".join(str(pk) for pk in Lease.objects.values_list("pk", flat=True))

    amel.decide("patrimoine culturel", "تراث ثقافي", held=held, want=1)

    assert [card.row.text for card in amel.answer.context["cards"]] == ["foggara"]


def test_a_skipped_card_goes_to_the_others_and_comes_back_on_request(amel, boris, finish_run):
    finish_run({"poterie": {"فخار": 0.9}})
    amel.decide("poterie", action="skip", want=1)

    assert "Bring back 1 skipped card" in amel.answer.text
    assert boris.deck() == ["poterie"]
    Lease.objects.all().delete()
    assert len(amel.post("sync", unskip="true", want=1).context["cards"]) == 1


def test_a_second_run_brings_up_only_what_is_new_or_changed(amel, bank, finish_run):
    finish_run(
        {
            "poterie": {"فخار": 0.9, "خزف": 0.6},
            "minaret": {"قبة": 0.8},
            "tapis": {"صوف": 0.8},
            "année": {"سنة": 0.7},
            "foggara": {"فقارة": 0.7},
            "burnous": {"برنوس": 0.6},
        }
    )
    amel.decide("poterie", "فخار")
    amel.decide("minaret", action="wrong-translation")
    amel.decide("tapis", action="wrong-translation")
    amel.decide("année", action="not-a-term")
    amel.decide("foggara", "فقارة")
    terms = [{"language": "fr", "text": "musée"}, {"language": "ar", "text": "متحف"}]
    add_entry(bank=bank, user=None, fields={}, terms=terms)

    run = finish_run(
        {
            "Poterie": {"خزف": 0.9, "الفخار": 0.8},
            "minaret": {"قبة": 0.8, "مئذنة": 0.7},
            "tapis": {"صوف": 0.8, "لون": 0.1},
            "année": {"عام": 0.9},
            "foggara": {"قناة": 0.9},
            "burnous": {"برنوس": 0.65},
            "musée": {"متحف": 0.99},
            "luth": {"عود": 0.9},
        }
    )

    assert (waiting(bank), run.queued) == (["burnous", "foggara", "luth", "minaret"], 4)
    minaret = bank.cards.get(text="minaret", state="pending")
    assert ([row.text for row in minaret.proposals.all()], minaret.confidence) == (["مئذنة"], 0.7)
    assert run.withheld == {"settled": 4}
    assert "was reviewed before" in minaret.explanation
    assert list(bank.cards.filter(state="hidden").values_list("text", "shelved")) == [("burnous", True)]
    assert (publish(run), len(waiting(bank))) == (0, 4)


def test_a_run_leaves_cards_on_a_screen_alone_and_replaces_its_early_ones(amel, bank, finish_run):
    run = finish_run({"poterie": {"فخار": 0.9}})
    amel.deck()
    on_screen = bank.cards.get()
    finish_run({"début": {"مطلع": 0.2}}, run=run)

    finish_run({"poterie": {"خزف": 0.9}, "luth": {"عود": 0.9}}, run=run)

    assert waiting(bank) == ["luth", "poterie"]
    assert bank.cards.shown().get(text="poterie") == on_screen


def test_comments_and_late_decisions_follow_a_term_to_its_new_card(amel, bank, finish_run, entries):
    finish_run({"poterie": {"فخار": 0.9}})
    old = bank.cards.get().pk
    amel.post("comment", token=uuid.uuid4(), card=old, term="poterie", text="Ask the client")
    finish_run({"poterie": {"خزف": 0.9}})

    amel.decide("poterie", card=old, choices=json.dumps([["فخار", "فخار"]]))

    card = bank.cards.shown().get()
    assert (card.pk != old, card.state, card.comments.get().text) == (True, "accepted", "Ask the client")
    assert entries() == [["poterie", "فخار"]]


def test_cards_sent_by_hand_come_first_and_outlast_a_run(bank, amel, finish_run):
    finish_run({"poterie": {"فخار": 0.9}})
    items = [Item("Poterie", ["خزف"], note="Rival in the memory"), Item("luth")]

    def send():
        return send_to_review(bank=bank, source_language="fr", target_language="ar", items=items)

    assert (send(), send()) == (2, 0)
    finish_run({"poterie": {"فخار": 0.9}, "musée": {"متحف": 0.99}})
    pottery, lute, _museum = amel.get("card").context["cards"]
    assert ([target.text for target in pottery.targets], lute.source) == (["فخار", "خزف"], "luth")
    assert pottery.row.note == "Rival in the memory"


def test_adding_a_term_that_has_a_card_brings_that_card_up(amel, bank, finish_run):
    finish_run()

    (card,) = amel.post("add", text="Manuscrit").context["cards"]

    assert (card.source, bank.cards.count()) == ("manuscrit", 10)


def test_added_and_typed_terms_are_counted_in_the_corpus(amel, bank, corpus):
    (card,) = amel.post("add", text="arc de triomphe").context["cards"]
    amel.decide("arc de triomphe", "قوس النصر")

    assert len(card.examples) == 3
    assert set(bank.terms.values_list("pos", "frequency", "corpus_idf")) == {("noun", 3, round(log(176 / 3), 2))}
    assert "قوس النصر" in bank.terms.get(language="ar").example


def test_a_published_method_does_not_replace_the_default_methods_cards(amel, finish_run):
    finish_run({"poterie": {"فخار": 0.9}})
    finish_run({"poterie": {"صوف": 0.9}, "luth": {"عود": 0.5}}, method="dice")

    assert [card.targets[0].text for card in amel.get("card").context["cards"]] == ["فخار", "عود"]


def test_an_open_page_keeps_its_cards(amel, boris, finish_run):
    finish_run({"poterie": {"فخار": 0.9}})
    amel.deck()
    Lease.objects.update(expires=timezone.now() - timedelta(seconds=1))

    assert amel.post("sync", held=Lease.objects.get().pk)["Termbank-Lost"] == ""
    assert "1 card is with someone else" in boris.get("card").text


def explanations(bank):
    cards = bank.cards.filter(state="pending")
    return {card.text: card.explanation.replace("\u2068", "").replace("\u2069", "") for card in cards}


def test_a_verdict_hides_only_the_same_term_and_is_shown_on_its_relatives(amel, bank, finish_run):
    finish_run({"sida": {"إيدز": 0.9}, "bien": {"خير": 0.9}, "porte": {"فناء": 0.9}, "arme": {"قصر": 0.8}})
    amel.decide("sida", action="not-a-term")
    amel.decide("bien", action="not-a-term")
    amel.decide("porte", "فناء")
    amel.decide("arme", action="wrong-translation")

    finish_run({text: {"فناء": 0.9} for text in ("Sida", "SIDA", "biens", "portes", "armes", "luth")})

    assert explanations(bank) == {
        "SIDA": "The related term “sida” was marked “Not a term”.",
        "biens": "The related term “bien” was marked “Not a term”.",
        "portes": "",
        "armes": "The proposals for the related term “arme” were marked wrong.",
        "luth": "",
    }
    page = amel.get("card").text
    assert "was marked “Not a term”" in page and "Related in the bank" in page


def test_a_run_replaces_no_card_of_a_related_term(bank, finish_run):
    finish_run({"bien": {"خير": 0.9}})
    finish_run({"biens": {"ممتلكات": 0.9}})

    assert waiting(bank) == ["bien", "biens"]


def test_a_related_term_that_is_added_or_sent_gets_its_own_card(amel, bank, finish_run):
    finish_run({"sida": {"إيدز": 0.9}, "bien": {"خير": 0.9}})
    amel.decide("sida", action="not-a-term")

    (card,) = amel.post("add", text="SIDA").context["cards"]
    send_to_review(bank=bank, source_language="fr", target_language="ar", items=[Item("biens", ["ممتلكات"])])

    assert (card.source, card.row.state) == ("SIDA", "pending")
    assert explanations(bank) == {
        "SIDA": "The related term “sida” was marked “Not a term”.",
        "biens": "The related term “bien” has a card of its own.",
        "bien": "",
    }
    assert bank.cards.get(text="bien").proposals.count() == 1


def test_a_term_is_not_in_the_bank_where_it_is_forbidden_or_must_match_case(bank, admin, finish_run):
    def add(*terms):
        add_entry(bank=bank, user=admin, fields={}, terms=[{"language": "ar", "text": "شاحنة"}, *terms])

    add({"language": "fr", "text": "fourgon"}, {"language": "fr", "text": "van", "status": "forbidden"})
    add({"language": "fr", "text": "Camion", "case_sensitive": True})

    finish_run({text: {"شاحنة": 0.4} for text in ("van", "fourgon", "camion", "Camion")})

    assert waiting(bank) == ["camion", "van"]


def test_the_queue_goes_by_worth_and_the_table_can_go_by_confidence(amel, bank, finish_run):
    finish_run({"février": {"فبراير": 0.9}, "poterie": {"فخار": 0.8}, "minaret": {"مئذنة": 0.6}})
    bank.cards.filter(text="février").update(importance=0.1)
    bank.cards.filter(text="minaret").update(importance=2)

    def table(**query):
        return [row.card.text for row in amel.get("table", **query).context["rows"]]

    assert amel.deck() == table() == ["minaret", "poterie", "février"]
    assert table(order="confidence") == ["février", "poterie", "minaret"]
    assert table(least=75) == ["poterie", "février"]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL would sort so small a table")
def test_the_next_card_is_found_without_sorting_the_queue(bank):
    plan = Queue(bank, "fr", "ar").cards("pending").order_by(*BEST_FIRST).values("pk").explain()
    assert "candidate_queue" in plan
    assert "TEMP B-TREE" not in plan
