"""Runs inside an installation, and does there what a test asks: one JSON line in, one out."""

# ruff: noqa: E402
import itertools
import json
import random
import sys
import threading
import time
from base64 import b64encode
from pathlib import Path
from uuid import uuid4

import django

django.setup()

from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.db import connection
from django.test import Client

from termbank.backups.schema import migrate
from termbank.banks.models import Bank, Concept, Term
from termbank.banks.services import create_bank
from termbank.corpora.services import import_files
from termbank.jobs import runner, services
from termbank.jobs.models import Job
from termbank.review.adding import Item, send_to_review
from termbank.review.models import Card
from termbank.runs.models import Run
from termbank.runs.services import start_run
from termbank.sample import CORPUS

PAIRS = [line.split("\t") for line in CORPUS.read_text().splitlines()]


def set_up():
    migrate()
    create_bank(name="Heritage", languages=["fr", "ar"])
    User.objects.create_superuser("admin")


def upload(*files, **options):
    files = [ContentFile(text.encode(), name) for name, text in files]
    return import_files(bank=Bank.objects.get(), user=None, files=files, **options)


def start_import(size):
    pairs = ((*PAIRS[number % len(PAIRS)], number) for number in range(size))
    return upload(("big.tsv", "".join(f"{left} {number}\t{right} {number}\n" for left, right, number in pairs))).job.pk


def import_lists(size):
    """Two-word phrases from the sample's sentences."""
    lists = []
    for side in (0, 1):
        phrases = {" ".join(words[at : at + 2]) for pair in PAIRS for words in [pair[side].split()] for at in range(30)}
        lists.append("\n".join(random.Random(size).sample(sorted(phrases - {""}), size)))
    made = upload(("fr.txt", lists[0]), ("ar.txt", lists[1]), kind="lists", languages=["fr", "ar"])
    runner.execute(made.job.pk)
    return made.corpus.pk


def run(corpus):
    bank = Bank.objects.get()
    return start_run(bank=bank, user=None, corpora=[bank.corpora.get(pk=corpus)]).job.pk


def results(job):
    return Run.objects.get(job=job).results.read().decode()


def job(pk):
    return Job.objects.filter(pk=pk).values("state", "error", "attempt", "result", "stage").get()


def send(pk):
    services.send(Job.objects.get(pk=pk))


def move(pk, queue):
    Job.objects.filter(pk=pk).update(queue=queue)
    send(pk)


def retry(pk):
    services.retry(Job.objects.get(pk=pk))


def count(model, **filters):
    return apps.get_model(model).objects.filter(**filters).count()


def values(model, *names):
    return list(apps.get_model(model).objects.order_by("pk").values_list(*names))


def add_cards(number):
    items = [Item(f"terme {index}", [f"مصطلح {index}"]) for index in range(number)]
    send_to_review(bank=Bank.objects.get(), source_language="fr", target_language="ar", items=items)


def fill():
    """Something in most tables: a corpus, cards, decisions, entries, and a deleted entry with the highest ids."""
    bank, user = Bank.objects.get(), User.objects.get()
    start_import(300)
    while waiting := Job.objects.queued().first():
        runner.execute(waiting.pk)
    add_cards(5)
    Card.objects.update(vector=b"\x00\xff\x10", signals={"tiny": 1e-300, "أ": -0.1}, confidence=1 / 3)
    client = Client(headers={"Host": "localhost"})
    client.force_login(user)
    for card in bank.cards.all():
        assert client.post("/banks/heritage/review/decide/?pair=fr:ar", decision(card.pk)).status_code == 200
    Term.objects.filter(concept=bank.concepts.latest("pk")).delete()


def decision(card):
    card = Card.objects.get(pk=card)
    choices = json.dumps([[card.proposals.get().text] * 2])
    return {"token": uuid4(), "card": card.pk, "term": card.text, "action": "accept", "choices": choices}


def add_term():
    return Term.objects.create(bank=Bank.objects.get(), concept=Concept.objects.first(), language="fr", text="x").pk


def keep_writing(stop_file):
    """Until the file exists, add a card with its proposal in each transaction."""

    def write():
        for number in itertools.count():
            if Path(stop_file).exists():
                return
            items = [Item(f"autre {number}", [f"آخر {number}"])]
            send_to_review(bank=Bank.objects.get(), source_language="fr", target_language="ar", items=items)
            time.sleep(0.002)

    threading.Thread(target=write, daemon=True).start()


def step_back():
    call_command("migrate", "sessions", "zero", verbosity=0)


def session():
    client = Client()
    client.force_login(User.objects.get())
    return client.cookies["sessionid"].value


def everything():
    return {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models(include_auto_created=True)
        if model._meta.label not in ("sessions.Session", "jobs.Worker")
    }


def as_text(value):
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


for line in sys.stdin:
    name, arguments, options = json.loads(line)
    answer = globals()[name](*arguments, **options)
    connection.close()
    print(json.dumps(answer, default=as_text), flush=True)
