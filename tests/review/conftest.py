import json
import uuid

import pytest
from django.test import Client
from django.urls import reverse

from aligner import records
from termbank.corpora.services import import_files
from termbank.corpora.texts import load_sides
from termbank.jobs.models import Job
from termbank.runs.cards import as_rows, save_rows
from termbank.runs.models import Run
from termbank.runs.publishing import publish

CARDS = {
    "patrimoine culturel": {"تراث ثقافي": 0.95, "تراث": 0.2, "حماية": 0.05},
    "site archéologique": {"موقع أثري": 0.9, "موقع": 0.3},
    "minaret": {"قبة": 0.85, "مئذنة": 0.6},
    "tissage": {"نسج": 0.82, "نسيج": 0.7},
    "foggara": {"فقارة": 0.75},
    "mosaïque": {"فسيفساء": 0.7},
    "poterie": {"فخار": 0.65},
    "burnous": {"برنوس": 0.6},
    "manuscrit": {"مخطوط": 0.55},
    "année": {"سنة": 0.1},
}


@pytest.fixture
def corpus(bank, admin, run_jobs):
    from django.core.files.base import ContentFile

    from termbank.sample import CORPUS

    upload = import_files(bank=bank, user=admin, files=[ContentFile(CORPUS.read_bytes(), "a.tsv")], kind="parallel")
    run_jobs()
    upload.corpus.refresh_from_db()
    return upload.corpus


@pytest.fixture
def finish_run(bank):
    """Publish cards as a run would, from {source: {target: confidence}}. Gives the run."""

    def finish(cards=CARDS, run=None, corpus=None, method="auto"):
        run = run or Run.objects.create(
            bank=bank,
            job=Job.objects.create(bank=bank, kind="run", state=Job.State.DONE),
            method=method,
            source_language="fr",
            target_language="ar",
        )
        side = load_sides([corpus], "fr", "ar")[0] if corpus else None
        rows = []
        for source, targets in cards.items():
            places = [place for place, text in enumerate(side.texts) if source in text] if side else []
            term = records.Term(source, source, "noun", frequency=len(source), corpus_idf=3.5, general_idf=11.0)
            proposals = [
                records.Proposal(records.Term(text, text, "noun", frequency=4), chance, ["a reason"], {"x": 1}, places)
                for text, chance in targets.items()
            ]
            ids = side.segment_ids if side else []
            rows.append(as_rows(records.Card(term, proposals, places), run, ids, ids))
        save_rows(rows)
        run.found, run.queued = len(cards), publish(run)
        run.save()
        return run

    return finish


class Reviewer:
    """Sends what the workbench sends."""

    def __init__(self, bank, user):
        self.bank, self.user, self.client = bank, user, Client()
        self.client.force_login(user)

    def url(self, name):
        return f"{reverse(f'review:{name}', args=[self.bank.slug])}?pair=fr:ar"

    def get(self, name, **query):
        return self.client.get(self.url(name).partition("?")[0], {"pair": "fr:ar", **query})

    def post(self, name, **body):
        return self.client.post(self.url(name), body)

    def deck(self, name="card", **query):
        return [card.row.text for card in self.get(name, **query).context["cards"]]

    def decide(self, term, *targets, action="accept", status=200, **more):
        card = self.bank.cards.filter(text=term).order_by("pk").last()
        offered = [proposal.text for proposal in card.proposals.all()]
        body = {
            "token": uuid.uuid4().hex,
            "card": card.pk,
            "term": term,
            "action": action,
            "choices": json.dumps([[text, text if text in offered else ""] for text in targets]),
            "offered": json.dumps(offered),
        } | more
        self.answer = self.post("decide", **body)
        assert self.answer.status_code == status, self.answer.content
        return body["token"]

    def decide_knowingly(self, term, *targets, **more):
        """As from a card that shows what was decided and flagged before."""
        card = self.get("card", card=self.bank.cards.get(text=term).pk).context["cards"][0]
        return self.decide(term, *targets, seen=card.seen, saw_flag=card.row.state == "flagged", **more)

    def add(self, term, token=None):
        token = token or uuid.uuid4().hex
        self.answer = self.post("add", token=token, text=term)
        return token

    def undo(self, token):
        return self.post("undo", token=token)


@pytest.fixture
def amel(bank, translator):
    return Reviewer(bank, translator)


@pytest.fixture
def second_translator(bank, django_user_model):
    user = django_user_model.objects.create_user("second")
    bank.memberships.create(user=user, role="translator")
    return user


@pytest.fixture
def boris(bank, second_translator):
    return Reviewer(bank, second_translator)


@pytest.fixture
def chief(bank, admin):
    return Reviewer(bank, admin)


@pytest.fixture
def entries(bank):
    """The bank's entries, each as its terms in the order they were added."""
    return lambda: [[term.text for term in entry.terms.order_by("pk")] for entry in bank.concepts.order_by("pk")]


@pytest.fixture
def state(bank):
    return lambda term: bank.cards.filter(text=term).latest("pk").state


@pytest.fixture
def open_review(live_server, bank, sign_in, new_page):
    def open_page(user, path="", **options):
        page = new_page(**options)
        sign_in(page, user)
        page.goto(f"{live_server.url}/banks/{bank.slug}/review/{path}")
        return page

    return open_page
