import json
import uuid

import pytest

from aligner.records import Decision, Verdict
from termbank.review.learning import decisions_for
from termbank.review.models import Batch, Comment


@pytest.fixture(autouse=True)
def cards(finish_run):
    return finish_run()


def test_accepting_makes_an_entry_with_its_metadata(amel, bank, state):
    amel.decide("patrimoine culturel", "تراث ثقافي")

    source, target = bank.terms.order_by("pk")
    assert (source.lemma, source.pos, source.frequency) == ("patrimoine culturel", "noun", 19)
    assert (source.corpus_idf, source.general_idf, source.concept.domain) == (3.5, 11.0, "Culture")
    assert (target.text, target.language, target.status, target.frequency) == ("تراث ثقافي", "ar", "preferred", 4)
    assert state("patrimoine culturel") == "accepted"
    assert bank.decisions.get().evidence == {"x": 1, "confidence": 0.95}


def test_the_first_of_several_targets_is_the_preferred_one(amel, bank):
    amel.decide("tissage", "نسيج", "نسج")

    assert dict(bank.terms.filter(language="ar").values_list("text", "status")) == {
        "نسيج": "preferred",
        "نسج": "admitted",
    }


def test_an_edited_pair_is_kept_as_proposed_and_as_edited(amel, bank, entries):
    amel.decide("minaret", source=" minaret  carré ", choices=json.dumps([["مئذنة مربعة", "مئذنة"]]))

    decision = bank.decisions.get()
    assert (decision.proposed_source, decision.proposed_target) == ("minaret", "مئذنة")
    assert entries() == [["minaret carré", "مئذنة مربعة"]]
    # The counts were those of other terms.
    assert set(bank.terms.values_list("frequency", "pos")) == {(None, "noun")}
    assert all(term.lemma and term.general_idf for term in bank.terms.all())


def test_each_verdict_reaches_the_aligner(amel, bank, entries):
    amel.decide("minaret", action="wrong-translation")
    amel.decide("année", action="not-a-term")
    amel.decide("foggara", action="do-not-translate")
    amel.decide("poterie", action="skip")

    assert decisions_for(bank, "fr-FR", "ar") == [
        Decision("minaret", "قبة", Verdict.WRONG_TRANSLATION),
        Decision("minaret", "مئذنة", Verdict.WRONG_TRANSLATION),
        Decision("année", "", Verdict.NOT_A_TERM),
        Decision("foggara", "foggara", Verdict.ACCEPT),
    ]
    assert entries() == [["foggara", "foggara"]]
    assert bank.concepts.get().do_not_translate


def test_a_replayed_request_decides_once_even_after_its_undo(amel, bank, entries):
    token = amel.decide("poterie", "فخار")
    amel.decide("poterie", "فخار", token=token)
    assert (Batch.objects.count(), bank.decisions.count()) == (1, 1)

    amel.undo(token)
    amel.undo(token)
    amel.decide("poterie", "فخار", token=token)
    assert entries() == []


def test_the_same_decision_from_a_second_tab_counts_once(amel, bank, state):
    amel.decide("poterie", "فخار")
    amel.decide("poterie", "فخار")

    assert (bank.decisions.count(), state("poterie")) == (1, "accepted")


@pytest.mark.parametrize("action", ["accept", "do-not-translate", "wrong-translation", "not-a-term", "skip", "flag"])
def test_undo_brings_the_card_back_and_leaves_nothing_in_force(amel, bank, entries, action):
    token = amel.decide("patrimoine culturel", "تراث ثقافي", action=action)
    assert "patrimoine culturel" not in amel.deck()

    amel.undo(token)

    assert amel.deck()[0] == "patrimoine culturel"
    assert (entries(), decisions_for(bank, "fr", "ar")) == ([], [])


def test_nobody_undoes_another_persons_step(amel, chief, entries):
    assert chief.undo(amel.decide("poterie", "فخار")).status_code == 422
    assert entries() == [["poterie", "فخار"]]


def test_a_pair_stays_while_one_of_two_who_agreed_stands_by_it(amel, boris, entries, state):
    first, second = amel.decide("poterie", "فخار"), boris.decide("poterie", "فخار")

    amel.undo(first)
    assert (entries(), state("poterie")) == ([["poterie", "فخار"]], "accepted")
    boris.undo(second)
    assert (entries(), state("poterie")) == ([], "pending")


def test_a_disagreement_waits_for_an_admin_whose_ruling_can_be_undone(amel, boris, chief, entries, state):
    first = amel.decide("minaret", "قبة")
    boris.decide("minaret", "صومعة")

    assert "an admin will settle it" in boris.answer.text
    assert entries() == [["minaret", "قبة"]]
    (card,) = chief.get("flagged").context["cards"]
    assert [target.text for target in card.targets] == ["قبة", "مئذنة", "صومعة"]

    ruling = chief.decide_knowingly("minaret", "صومعة")
    assert (entries(), state("minaret"), chief.deck("flagged")) == ([["minaret", "صومعة"]], "accepted", [])
    assert "later ruling" in amel.undo(first).text

    chief.undo(ruling)
    assert (entries(), state("minaret")) == ([["minaret", "قبة"]], "flagged")
    amel.undo(first)
    assert entries() == []


def test_an_admin_can_side_with_the_first_decision(amel, boris, chief, entries, state):
    amel.decide("minaret", "مئذنة")
    boris.decide("minaret", action="not-a-term")

    chief.decide_knowingly("minaret", "مئذنة")

    assert (entries(), state("minaret")) == ([["minaret", "مئذنة"]], "accepted")


def test_an_admin_who_has_not_seen_a_decision_does_not_overwrite_it(amel, chief, entries, state):
    amel.decide("minaret", "مئذنة")
    chief.decide("minaret", "قبة")

    assert (entries(), state("minaret")) == ([["minaret", "مئذنة"]], "flagged")


def test_people_change_their_own_decisions_but_not_those_of_others(amel, boris, entries, state):
    amel.decide("minaret", "قبة")
    amel.decide_knowingly("minaret", "مئذنة")
    assert (entries(), state("minaret")) == ([["minaret", "مئذنة"]], "accepted")

    boris.decide_knowingly("minaret", "قبة")
    assert (entries(), state("minaret")) == ([["minaret", "مئذنة"]], "flagged")


def test_a_flag_goes_to_the_admin_with_its_reason(amel, boris, chief, state):
    amel.decide("foggara", action="flag", text="Regional word?")

    assert "foggara" not in boris.deck()
    assert "Regional word?" in chief.get("flagged").text
    assert amel.get("flagged").status_code == 403
    chief.decide_knowingly("foggara", "فقارة")
    assert state("foggara") == "accepted"


def test_a_replayed_comment_is_kept_once(amel, bank):
    body = {"token": uuid.uuid4(), "card": bank.cards.get(text="minaret").pk, "term": "minaret", "text": "Hm"}
    amel.post("comment", **body)
    amel.post("comment", **body)

    assert [comment.text for comment in Comment.objects.all()] == ["Hm"]


def test_another_sense_makes_an_entry_of_its_own(amel, finish_run, entries):
    amel.decide("foggara", "فقارة")
    finish_run({"foggara": {"قناة": 0.9}})
    assert "In the bank as" in amel.get("card", card=amel.bank.cards.latest("pk").pk).text

    amel.undo(amel.decide("foggara", "قناة"))
    amel.decide("foggara", "قناة", new_sense="true")

    assert entries() == [["foggara", "فقارة"], ["foggara", "قناة"]]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"choices": "[]"}, "Choose or type"),
        ({"choices": json.dumps([["\u200f ", ""]])}, "cannot be empty"),
        ({"choices": json.dumps([["م" * 501, ""]])}, "longer than 500"),
        ({"choices": json.dumps({"a": 1})}, "could not be read"),
        ({"choices": json.dumps([[1, 2]])}, "could not be read"),
        ({"token": "x"}, "valid UUID"),
    ],
)
def test_a_bad_step_is_refused_with_its_cause(amel, state, body, message):
    amel.decide("poterie", "فخار", status=422, **body)

    assert message in amel.answer.text
    assert (state("poterie"), Batch.objects.count()) == ("pending", 0)


def test_steps_left_in_a_browser_are_not_saved_under_the_next_persons_name(amel, boris, bank):
    boris.decide("poterie", "فخار", user=amel.user.pk, status=401)

    assert not bank.decisions.exists()


def test_decisions_have_the_queue_reranked(amel, bank, monkeypatch):
    monkeypatch.setattr("termbank.review.deciding.RERANK_EVERY", 2)
    amel.decide("poterie", "فخار")
    amel.decide("burnous", "برنوس")

    assert bank.jobs.filter(kind="rerank").count() == 1
