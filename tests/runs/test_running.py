import csv
from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from django.utils import timezone

from aligner import records
from aligner.errors import UserError
from termbank.corpora.models import Segment
from termbank.glossary.entries import Entry
from termbank.glossary.entries import Term as BankTerm
from termbank.jobs.models import Job
from termbank.jobs.services import cancel, retry
from termbank.review import deciding, reranking
from termbank.review.adding import card_for
from termbank.review.answers import Answer, Choice
from termbank.review.learning import request_rerank
from termbank.review.models import Card, Lease, Proposal
from termbank.review.queue import BEST_FIRST, Queue
from termbank.runs import aligning, services
from termbank.runs.models import Run
from tests.writing import import_entries


@pytest.fixture
def decide(bank, translator):
    def decide(text, action="accept"):
        card = Card.objects.get(text=text, state="pending")
        offered = [proposal.text for proposal in card.proposals.all()]
        ruling = Answer(card, "", [Choice(offered[0], offered[0])], offered, False, 0, False)
        deciding.decide(bank=bank, user=translator, token=uuid4(), step=deciding.Step.prepare(action, ruling))

    return decide


def pending():
    return {card.text: card for card in Card.objects.filter(state="pending")}


def lease(card, user):
    Lease.objects.create(card=card, user=user, expires=timezone.now() + timedelta(minutes=5))


def card(source, target, confidence):
    return records.Card(records.Term(source), [records.Proposal(records.Term(target), confidence)])


def test_a_run_from_the_form_gives_cards_with_their_sentences(client, admin, bank, parallel, run_jobs):
    client.force_login(admin)
    url = client.post(reverse("runs:new", args=[bank.slug]), {"corpora": [parallel.pk]}).url
    assert "No worker is running" in client.get(url).text
    assert [(job.state, job.error) for job in run_jobs()] == [("done", "")]
    run, best = Run.objects.get(), Card.objects.order_by("-confidence").first()
    assert run.queued == len(pending()) > 20
    assert best.frequency and best.pos and best.corpus_idf is not None
    sentence = Segment.objects.get(pk=best.segments[0]).source
    assert any(form.lower() in sentence.lower() for form in best.variants)
    assert f"{best.text}\t{best.proposals.first().text}\t" in run.results.read().decode()
    assert "Start reviewing" in client.get(url).text


def test_given_terms_come_from_the_box_and_the_file_in_either_direction(client, admin, bank, lists, run_jobs):
    client.force_login(admin)
    file = ContentFile("\ufeffصحراء\r\nمسجد\r\n".encode(), "terms.txt")
    form = {"corpora": [lists.pk], "pair": "ar:fr", "terms": " متحف \r\n\r\nمسجد", "terms_file": file}
    client.post(reverse("runs:new", args=[bank.slug]), form)
    run_jobs()
    first = {text: row.proposals.first().text for text, row in pending().items()}
    assert first == {"متحف": "musée", "مسجد": "mosquée", "صحراء": "désert"}


def test_the_form_explains_what_cannot_run(client, admin, bank, lists, parallel):
    client.force_login(admin)
    for form, reason in (
        ({}, "Choose at least one corpus"),
        ({"corpora": [lists.pk, parallel.pk]}, "corpora of one kind"),
        ({"corpora": [lists.pk], "terms": "mot " * 200}, "too long for a term"),
        ({"corpora": [lists.pk], "method": "magic"}, "not one of the available choices"),
        ({"corpora": [lists.pk], "terms_file": ContentFile(b"\x89PNG\r\n\x1a\n\0\0\0", "a.txt")}, "a.txt"),
    ):
        assert reason in client.post(reverse("runs:new", args=[bank.slug]), form).text
    assert not Run.objects.exists()


def test_errors_in_the_browser_name_no_option_of_the_command_line(client, admin, bank, lists):
    client.force_login(admin)
    for method, reason in (
        ("translit", "they come from the bank's entries"),
        ("cbow", "text to train on."),
        ("gsa", "a general corpus."),
    ):
        form = client.post(reverse("runs:new", args=[bank.slug]), {"corpora": [lists.pk], "method": method})
        [error] = form.context["form"].non_field_errors()
        assert reason in error and "--" not in error


def test_a_double_click_starts_one_run(bank, admin, lists):
    first, second = (services.start_run(bank=bank, user=admin, corpora=[lists]) for _ in range(2))
    assert first == second != services.start_run(bank=bank, user=admin, corpora=[lists], terms=["tapis"])


def test_after_a_new_corpus_only_new_terms_come_up(bank, admin, lists, add_lists, run_jobs, decide):
    services.start_run(bank=bank, user=admin, corpora=[lists])
    run_jobs()
    for text in pending():
        decide(text, "not-a-term" if text == "bijou" else "accept")
    run = services.start_run(bank=bank, user=admin, corpora=[lists, add_lists(["théâtre"], ["مسرح"])])
    run_jobs()
    run.refresh_from_db()
    assert (list(pending()), run.queued) == (["théâtre"], 1)


def test_early_cards_come_up_during_the_run_and_one_being_read_stays(
    bank, admin, translator, lists, run_jobs, monkeypatch
):
    def align(request, encoder, monitor):
        monitor.preview(lambda: [card("musée", "مسجد", 0.6), card("tapis", "شعر", 0.6), card("le", "شعر", 0.5)])
        lease(pending()["musée"], translator)
        return [card("musée", "متحف", 0.9), card("tapis", "سجادة", 0.9), card("désert", "صحراء", 0.8)]

    monkeypatch.setattr(aligning, "align", align)
    services.start_run(bank=bank, user=admin, corpora=[lists])
    run_jobs()
    first = {text: row.proposals.get().text for text, row in pending().items()}
    assert first == {"musée": "مسجد", "tapis": "سجادة", "désert": "صحراء"}
    assert Card.objects.shown().count() == 3


def test_a_run_cancelled_while_it_saves_leaves_nothing_and_can_be_retried(bank, admin, lists, run_jobs, monkeypatch):
    run = services.start_run(bank=bank, user=admin, corpora=[lists])
    save_rows = aligning.save_rows
    with monkeypatch.context() as patch:
        patch.setattr(aligning, "save_rows", lambda rows: (save_rows(rows), cancel(run.job)))
        assert run_jobs()[0].state == "cancelled"
    assert not Card.objects.exists()
    retry(run.job)
    run_jobs()
    assert len(pending()) == 6


def test_deleting_a_run_keeps_what_was_decided_or_is_being_read(bank, admin, translator, lists, run_jobs, decide):
    run = services.start_run(bank=bank, user=admin, corpora=[lists])
    with pytest.raises(UserError, match="Cancel the run"):
        services.delete_run(run)
    run_jobs()
    decide("musée")
    lease(pending()["tapis"], translator)
    services.delete_run(Run.objects.get())
    assert dict(Card.objects.values_list("text", "state")) == {"musée": "accepted", "tapis": "pending"}
    assert (Run.objects.count(), bank.decisions.count(), bank.concepts.count()) == (0, 1, 1)


def test_decisions_rerank_the_queue_in_place_but_not_under_a_reader(
    bank, admin, translator, parallel, run_jobs, decide
):
    services.start_run(bank=bank, user=admin, corpora=[parallel])
    run_jobs()
    best = list(Card.objects.exclude(proposals=None).order_by(*BEST_FIRST))
    with Run.objects.get().results.open("r") as table:
        in_table = dict.fromkeys(row["source"] for row in csv.DictReader(table, delimiter="\t"))
    assert [row.text for row in best] == list(in_table)
    assert best != sorted(best, key=lambda row: -row.confidence)
    for row in best[:15]:
        decide(row.text, "wrong-translation")
    lease(best[15], translator)
    before = dict(Proposal.objects.values_list("pk", "confidence"))
    for _ in range(3):
        request_rerank(bank, "fr", "ar")
    assert [(job.kind, job.state) for job in run_jobs()] == [("rerank", "done")]

    assert set(Proposal.objects.values_list("pk", flat=True)) == set(before)
    assert all(row.confidence == before[row.pk] for row in best[15].proposals.all())
    for row in best[16:20]:
        now = Card.objects.get(pk=row.pk)
        assert now.confidence == now.proposals.first().confidence < row.confidence
        assert now.importance == row.importance


def test_a_card_undone_during_a_re_ranking_keeps_its_confidence(bank, admin, lists, run_jobs, decide, monkeypatch):
    services.start_run(bank=bank, user=admin, corpora=[lists])
    run_jobs()
    before, rerank = pending()["musée"].confidence, reranking.rerank
    decide("musée", "not-a-term")

    def undo_meanwhile(*arguments):
        Card.objects.update(state="pending")
        return rerank(*arguments)

    monkeypatch.setattr(reranking, "rerank", undo_meanwhile)
    request_rerank(bank, "fr", "ar")
    assert run_jobs()[0].state == "done"
    assert pending()["musée"].confidence == before > 0


def test_enriching_fills_only_the_blanks(bank, admin, add_corpus, run_jobs):
    add_corpus(
        {
            "energy.tsv": [
                "Les énergies renouvelables progressent dans le pays.\tتتقدم الطاقات المتجددة في البلاد.",
                "Le musée ouvre ses portes le matin.\tيفتح المتحف أبوابه في الصباح.",
            ]
        }
    )
    typed = BankTerm("fr", "centrales solaires", pos="other", example="Typed by a person.")
    import_entries(bank, [Entry([BankTerm("fr", "énergie renouvelable"), typed])])
    assert services.request_enrichment(bank, admin) == services.request_enrichment(bank, admin)
    assert run_jobs()[0].result == {"entries": 1}

    found, absent = bank.terms.order_by("pk")
    assert (found.pos, found.gender, found.frequency, found.corpus_idf) == ("noun", "feminine", 1, 0.69)
    assert found.example.startswith("Les énergies") and found.general_idf > 0
    assert (absent.lemma, absent.pos, absent.example) == ("centrale solaire", "other", "Typed by a person.")
    assert absent.frequency is None
    services.request_enrichment(bank, admin)
    assert run_jobs()[0].result == {"entries": 0}
    assert not Job.objects.exclude(state="done").exists()


def test_a_real_run_brings_up_the_relatives_of_rejected_terms(bank, admin, translator, add_corpus, run_jobs):
    def run(name, lines):
        corpus = add_corpus({name: ["en\tfr", *lines]})
        services.start_run(bank=bank, user=admin, corpora=[corpus])
        assert run_jobs()[0].state == "done"
        return {text: row.confidence for text, row in pending().items()}

    bank.languages = ["en", "fr"]
    bank.save()
    places = {"port": "port", "factory": "site", "warehouse": "dépôt", "market": "marché", "garage": "garage"}
    lines = [
        line
        for english, french in places.items()
        for line in (
            f"The goods arrive at the {english}.\tLes marchandises arrivent au {french}.",
            f"A fault in the RAM stops the {english}.\tUne panne de la RAM arrête le {french}.",
        )
    ]
    before = run("first.tsv", lines)
    services.delete_run(Run.objects.get())
    for text in ("ram", "good"):
        answer = Answer(card_for(Queue(bank, "en", "fr"), text))
        deciding.decide(bank=bank, user=translator, token=uuid4(), step=deciding.Step.prepare("not-a-term", answer))

    after = run("second.tsv", lines[::-1])
    for text in ("RAM", "goods"):
        assert after[text] == pytest.approx(before[text], abs=0.05) and after[text] > 0.2
        assert "was marked “Not a term”" in pending()[text].explanation
