import pytest
from django.core.files.base import ContentFile

from termbank.corpora.services import import_files
from termbank.review.keys import key_of
from termbank.review.models import Proposal


def test_an_added_term_is_one_step_which_survives_a_reload_and_can_be_undone(amel, bank, finish_run):
    finish_run()
    token = amel.add("ksar")
    amel.add("ksar", token)
    assert (amel.deck()[0], bank.review_batches.count()) == ("ksar", 1)
    amel.undo(amel.decide("ksar", "قصر"))

    assert amel.undo(token).status_code == 200
    amel.add("ksar", token)

    assert not bank.cards.filter(text="ksar").exists()


def test_undo_leaves_a_card_that_was_there_before(amel, finish_run, state):
    finish_run()

    amel.undo(amel.add("minaret"))

    assert state("minaret") == "pending"


@pytest.mark.parametrize("since", ["decided", "commented", "found"])
def test_an_added_card_stays_once_something_depends_on_it(amel, boris, bank, finish_run, since):
    token = amel.add("ksar")
    card = bank.cards.get()
    if since == "decided":
        boris.decide("ksar", "قصر")
    elif since == "commented":
        boris.post("comment", token="0" * 32, card=card.pk, term="ksar", text="Regional")
    else:
        finish_run({"ksar": {"قصر": 0.9}})

    answer = amel.undo(token)

    assert (answer.status_code, "stays" in answer.text) == (422, True)
    assert bank.cards.shown().get() == card


def test_a_worker_proposes_translations_from_an_excerpt_and_leaves_no_run(amel, bank, corpus, run_jobs, monkeypatch):
    monkeypatch.setattr("termbank.runs.proposing.BACKGROUND", 15)
    amel.add("patrimoine culturel")
    amel.add("patrimoine culturel")
    amel.add("ordinateur")
    amel.add("minaret")
    amel.decide("minaret", "مئذنة")

    assert [(job.kind, job.state) for job in run_jobs()] == [("propose", "done")] * 3

    card = bank.cards.get(text="patrimoine culturel")
    best = card.proposals.first()
    assert (best.key, card.confidence) == (key_of("تراث ثقافي", "ar"), best.confidence)
    assert best.frequency >= amel.get("sentences", term=card.text).context["total"]
    assert "<mark>التراث الثقافي</mark>" in amel.post("sync", again=card.pk).text
    assert "No translation was found" in amel.post("sync", again=bank.cards.get(text="ordinateur").pk).text
    assert not Proposal.objects.exclude(card=card).exists() and not bank.runs.exists()


@pytest.mark.parametrize(
    ("kind", "french", "arabic"),
    [
        ("lists", "tapis\nbijou", "صحراء\nمتحف\nسجادة"),
        ("comparable", "Le musée ouvre tôt.\nOn visite le musée.", "يفتح المتحف باكرا.\nنزور المتحف في الصحراء."),
    ],
)
def test_proposals_also_come_from_other_kinds_of_corpus(amel, bank, admin, run_jobs, kind, french, arabic):
    files = [ContentFile(text.encode(), name) for name, text in [("fr.txt", french), ("ar.txt", arabic)]]
    import_files(bank=bank, user=admin, files=files, kind=kind, languages=["fr", "ar"])
    run_jobs()

    amel.add("musée")
    run_jobs()

    assert bank.cards.get().proposals.first().text == "متحف"
