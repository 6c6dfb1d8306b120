"""Sign-off in a bank of 100,000 entries, of which 20,000 wait in both languages.

    python bench/sign_off.py
    DATABASE_URL=postgres:///AN_EMPTY_DATABASE python bench/sign_off.py

A time is one whole request through Django, in this process. With TERMBANK_HOME set, the bank is kept for another run.
"""

import os
import tempfile
import time
from functools import partial

import django
import numpy as np
from term_bank import phrases

ENTRIES, EVERY = 100_000, 5
BANK = "/banks/bench/"


def fill() -> None:
    from django.contrib.auth.models import User
    from django.core.files.base import ContentFile
    from django.db import connection

    from termbank.approval.policy import require_sign_off
    from termbank.banks.services import create_bank
    from termbank.glossaries.importing import upload_glossary
    from termbank.jobs.runner import execute

    user = User.objects.create_user("bench")
    bank = create_bank(name="Bench", languages=["fr", "ar"], user=user)
    rows = ["id,fr,fr approval,ar,ar approval,definition"]
    for number, (source, target) in enumerate(zip(phrases("fr", ENTRIES), phrases("ar", ENTRIES), strict=True)):
        state = "approved" if number % EVERY else "draft"
        rows.append(f"c{number},{source},{state},{target},{state},{source * 3}")
    table = ContentFile("\n".join(rows).encode(), "bench.csv")
    execute(upload_glossary(bank=bank, user=user, file=table, apply=True).job_id)
    assert bank.terms.filter(waits=True).count() == 2 * ENTRIES // EVERY
    require_sign_off(bank, True)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum does within a minute


def show(label: str, calls: list) -> None:
    wall, processor = [], []
    for call in calls:
        started = time.perf_counter(), time.process_time()
        assert getattr(call(), "status_code", 200) == 200, label
        wall.append(time.perf_counter() - started[0])
        processor.append(time.process_time() - started[1])
    whole, own = np.percentile([wall, processor], 95, axis=1) * 1000
    print(f"{label:34} p95 {whole:6.0f} ms, processor {own:6.0f} ms")


def measure() -> None:
    from django.contrib.auth.models import User
    from django.test import Client
    from django.utils import timezone

    from termbank.approval import links, verdicts
    from termbank.approval.reviewers import Reviewer
    from termbank.banks.models import Bank
    from termbank.jobs.runner import execute

    user, bank = User.objects.get(), Bank.objects.get()
    client, reviewer = Client(headers={"Host": "localhost"}), Reviewer.member(bank, user)
    client.force_login(user)
    _, link = links.make_link(bank, user=user, title="Bench", languages=["ar"])
    client.post(link, {"name": "Guest"})
    queue, waiting = f"{BANK}approval/queue/", bank.terms.filter(waits=True, language="ar")
    pages = {
        "overview": BANK,
        "waiting for me": f"{BANK}approval/",
        "queue": queue,
        "queue, searched": f"{queue}?q=maison",
        "an entry that waits": f"{BANK}terms/{waiting.first().concept_id}/",
        "a link to 20,000 entries": link,
        "the same, all entries": f"{link}&all",
    }
    for label, path in pages.items():
        client.get(path)
        show(label, [partial(client.get, path)] * 20)
    for label, path in {"approve one": queue, "approve one through a link": link}.items():
        terms = waiting.values_list("pk", "concept__version")[:20]
        show(label, [partial(client.post, path, {"do": "approve", "term": f"{pk}:{version}"}) for pk, version in terms])
    verdict = verdicts.new_verdict(reviewer, "approve")
    job = verdicts.decide_all(reviewer, verdict, language="ar", query="", as_of=timezone.now())
    show("approve 20,000 as a job", [partial(execute, job.pk)])
    assert not waiting.exists()
    verdict.refresh_from_db()
    show("undo that", [partial(execute, verdicts.undo(reviewer, verdict).pk)])
    assert waiting.count() == verdict.count


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.setdefault("TERMBANK_HOME", home)
        os.environ["DJANGO_SETTINGS_MODULE"] = "termbank.settings"
        django.setup()
        from django.core.management import call_command

        from termbank.banks.models import Bank

        call_command("migrate", verbosity=0)
        if not Bank.objects.exists():
            fill()
        measure()
