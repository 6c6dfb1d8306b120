"""Search, the term bank's pages and the API, on a bank of 100,000 terms and 500,000 proposals.

    python bench/term_bank.py
    DATABASE_URL=postgres:///AN_EMPTY_DATABASE python bench/term_bank.py

Terms are one to four words drawn from the 8,000 commonest of French and Arabic. A time is one whole request through
Django, with middleware and templates, in this process. Search is timed key by key, as a query is typed.
"""

import argparse
import gc
import os
import random
import tempfile
import time

import django
import numpy as np
from wordfreq import top_n_list

ENTRIES, CARDS = 100_000, 100_000
CLIENTS = list("ABCDEFGHIJ")  # each has a tenth of the entries
BANK = "/banks/bench/"
chance = random.Random(0)


def phrases(language: str, count: int, least: int = 1, most: int = 4) -> list[str]:
    words = [word for word in top_n_list(language, 8000) if word.isalpha()]
    weights = np.cumsum(1 / (np.arange(len(words)) + 20)).tolist()
    return [" ".join(chance.choices(words, cum_weights=weights, k=chance.randint(least, most))) for _ in range(count)]


def fill() -> None:
    from django.contrib.auth.models import User
    from django.core.files.base import ContentFile
    from django.db import connection, transaction
    from review_bank import PAIR, fill_table

    from termbank.banks.services import create_bank
    from termbank.glossaries.importing import upload_glossary
    from termbank.jobs.runner import execute
    from termbank.review.models import Card, Proposal

    user = User.objects.create_user("bench")
    bank = create_bank(name="Bench", languages=["fr", "ar"], user=user)
    bank.fields = [{"name": "Client", "level": "entry", "choices": CLIENTS}]
    bank.save()
    texts = zip(phrases("fr", ENTRIES), phrases("ar", ENTRIES), phrases("fr", ENTRIES, 8, 24), strict=True)
    rows = [
        f"c{number},{source},{target},Culture,{definition},{CLIENTS[number % len(CLIENTS)]}"
        for number, (source, target, definition) in enumerate(texts)
    ]
    table = ContentFile("\n".join(["id,fr,ar,domain,definition,Client", *rows]).encode(), "bench.csv")
    execute(upload_glossary(bank=bank, user=user, file=table, apply=True).job_id)
    assert bank.terms.count() == 2 * ENTRIES, bank.terms.count()
    with transaction.atomic():
        bank.terms.filter(language="fr").update(pos="noun")
        cards = [(text, chance.random()) for text in phrases("fr", CARDS)]
        fill_table(Card(bank=bank, state="pending", **PAIR), ["text", "confidence"], cards)
        targets = [(pk, rank) for pk in Card.objects.values_list("pk", flat=True) for rank in range(5)]
        fill_table(Proposal(text="مصطلح"), ["card_id", "rank"], targets)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum does within a minute


def measure() -> None:
    from django.contrib.auth.models import User
    from django.db import connection
    from django.test import Client

    from termbank.banks.models import Concept

    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.get())

    def show(label: str, requests: list, must: int, send=client.get, **options) -> None:
        send(*requests[0], **options)  # loads templates and dictionaries
        gc.freeze()  # as `termbank serve` does once they are loaded
        times = []
        for request in requests:
            start = time.perf_counter()
            response = send(*request, **options)
            times.append(1000 * (time.perf_counter() - start))
            assert response.status_code == 200, (request, response.status_code)
        median, high = np.percentile(times, [50, 95])
        print(f"  {label:<36} median {median:6.1f} ms  p95 {high:6.1f} ms  must {must}", flush=True)

    print(f"{connection.vendor}, {2 * ENTRIES:,} terms, {5 * CARDS:,} proposals")
    fragment = {"headers": {"HX-Request": "true", "HX-Target": "results"}}
    for language in ("fr", "ar"):
        typed = [{"q": text[:end]} for text in phrases(language, 6) for end in range(1, len(text) + 1)][:60]
        show(f"search as typed, {language}", [(f"{BANK}terms/", query) for query in typed], 100, **fragment)
    filtered = [query | {"language": "ar", "status": "preferred"} for query in typed[:20]]
    show("search with filters", [(f"{BANK}terms/", query) for query in filtered], 100, **fragment)
    filtered = [query | {"domain": "cult"} for query in typed[:20]]
    show("search within a domain", [(f"{BANK}terms/", query) for query in filtered], 100, **fragment)
    show("search, API", [(f"/api{BANK}entries/", query) for query in typed[:20]], 100)

    ids = chance.sample(list(Concept.objects.values_list("pk", flat=True)), 10)
    for page in ("", "edit/", "merge/"):
        show(f"terms/ID/{page}", [(f"{BANK}terms/{pk}/{page}",) for pk in ids], 200)
    lists = ["", "?page=900", "?order=recent", "?only=ar", "?pos=noun", "?domain=cult", "history/", "history/?page=900"]
    for page in ("", "team/", "settings/delete/", "terms/deleted/", *(f"terms/{rest}" for rest in lists)):
        show(page or "overview", [(BANK + page,)] * 5, 200)
    show("list of banks", [("/",)] * 5, 200)
    show("proposals, API", [(f"/api{BANK}proposals/?state=pending",)] * 5, 200)
    sentences = [(f"/api{BANK}matches/", {"texts": [" ".join(phrases("fr", 10))]}) for _ in range(20)]
    show("terms in a sentence, API", sentences, 200, client.post, content_type="application/json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--home", help="keep the bank in this folder, and use it again")
    kept = parser.parse_args().home
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"TERMBANK_HOME": kept or folder, "DJANGO_SETTINGS_MODULE": "termbank.settings"}
        os.environ.pop("REDIS_URL", None)  # the import must not reach another installation's workers
        django.setup()
        from django.core.management import call_command

        from termbank.banks.models import Bank

        call_command("migrate", verbosity=0)
        if not Bank.objects.exists():
            fill()
        chance.seed(1)
        measure()


if __name__ == "__main__":
    main()
