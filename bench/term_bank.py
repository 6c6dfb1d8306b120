"""Search, the term bank's pages, bulk changes and the duplicate scan, on a bank of 100,000 entries.

    python bench/term_bank.py [--only pages upkeep] [--home FOLDER]
    DATABASE_URL=postgres:///AN_EMPTY_DATABASE python bench/term_bank.py

An entry has a French and an Arabic term of one to four words and a definition of 8 to 24, drawn from each language's
8,000 commonest. The bank also has 100,000 cards with 500,000 proposals.

Pages: a time is one whole request through Django, with middleware and templates, in this process. Search is timed key
by key, as a query is typed. Upkeep: the jobs run in the workers of a real `termbank serve`, and are timed from being
asked for. Meanwhile five translators each decide a card every half second or so, over HTTP.
"""

import argparse
import gc
import os
import random
import socket
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import django
import numpy as np
from wordfreq import top_n_list

ENTRIES, CARDS, CHANGED, TRANSLATORS = 100_000, 100_000, 10_000, 5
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
    from termbank.review.keys import key_of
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
    bank.jobs.queued().delete()  # enrichment, which has a benchmark of its own
    assert bank.terms.count() == 2 * ENTRIES, bank.terms.count()
    with transaction.atomic():
        bank.terms.filter(language="fr").update(pos="noun")
        cards = [(text, key_of(text, "fr"), chance.random()) for text in phrases("fr", CARDS, 2)]
        fill_table(Card(bank=bank, state="pending", **PAIR), ["text", "key", "confidence"], cards)
        texts = iter(phrases("ar", 5 * CARDS, 2))
        targets = [(pk, rank, next(texts)) for pk in Card.objects.values_list("pk", flat=True) for rank in range(5)]
        fill_table(Proposal(), ["card_id", "rank", "text"], targets)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum does within a minute


def mistyped(text: str) -> str:
    place = chance.randrange(1, len(text) - 1)
    return text[:place] + text[place + 1] + text[place] + text[place + 2 :]


def pages() -> None:
    from django.contrib.auth.models import User
    from django.core.cache import cache
    from django.test import Client

    from termbank.banks.index import prepare_index
    from termbank.banks.models import Bank

    bank, client = Bank.objects.get(), Client(headers={"Host": "localhost"})
    client.force_login(User.objects.get(username="bench"))

    def show(label: str, requests: list, send=client.get, must: int = 100, **options) -> None:
        cache.clear()  # the API's rate limit
        send(*requests[0], **options)  # loads templates and dictionaries
        gc.freeze()  # as `termbank serve` does once they are loaded
        times, used = [], time.process_time()
        for request in requests:
            start = time.perf_counter()
            response = send(*request, **options)
            times.append(1000 * (time.perf_counter() - start))
            assert response.status_code == 200, (request, response.status_code)
        used = 1000 * (time.process_time() - used) / len(times)
        median, high = np.percentile(times, [50, 95])
        print(
            f"  {label:<44} median {median:6.1f} ms  p95 {high:6.1f} ms  must {must}  processor {used:5.1f}", flush=True
        )

    start, used = time.perf_counter(), time.process_time()
    prepare_index(bank)
    print(f"  reading the index, once: {time.perf_counter() - start:.1f} s, processor {time.process_time() - used:.1f}")
    terms, fragment = f"{BANK}terms/", {"headers": {"HX-Request": "true", "HX-Target": "results"}}
    for language in ("ar", "fr"):
        typed = [{"q": text[:end]} for text in phrases(language, 8) for end in range(1, len(text) + 1)][:60]
        show(f"search as typed, {language}", [(terms, query) for query in typed], **fragment)
    words = [word for word in top_n_list("fr", 8000) if word.isalpha() and len(word) > 6]
    show("search with a typo", [(terms, {"q": mistyped(word)}) for word in chance.sample(words, 20)], **fragment)
    for filters in ({"language": "fr", "status": "preferred"}, {"domain": "cult"}, {"extra.Client": "A"}):
        show(f"search by {', '.join(filters)}", [(terms, query | filters) for query in typed[:20]], **fragment)
    show("search of all banks", [("/search/", query) for query in typed[:20]])
    show("search, API", [(f"/api{BANK}entries/", query) for query in typed[:20]])
    show("search of all banks, API", [("/api/search/", query) for query in typed[:20]])
    show("a term being added", [(f"{terms}known/", {"language": "fr", "text": query["q"]}) for query in typed[:20]])

    ids = chance.sample(list(bank.concepts.values_list("pk", flat=True)), 20)
    for page in ("", "edit/", "merge/", "cell/?column=entry::note"):
        show(f"terms/ID/{page}", [(f"{terms}{pk}/{page}",) for pk in ids])
    filters = ["page=1900", "order=recent", "only=ar", "pos=noun", "domain=cult", "approval=approved", "extra.Client=A"]
    lists = ["", *(f"?{one}" for one in filters), "history/", "deleted/", "new/", "columns/", "duplicates/", "changes/"]
    lists += ["changes/new/?all=1", *(f"changes/{pk}/" for pk in bank.bulk_changes.values_list("pk", flat=True)[:1])]
    for page in ("", "team/", "settings/", "settings/delete/", "export/", *(f"terms/{rest}" for rest in lists)):
        show(page or "overview", [(BANK + page,)] * 20)
    show("list of banks", [("/",)] * 20)
    show("proposals, API", [(f"/api{BANK}proposals/?state=pending",)] * 20)
    sentences = [(f"/api{BANK}matches/", {"texts": [" ".join(phrases("fr", 10))]}) for _ in range(20)]
    show("terms in a sentence, API", sentences, client.post, 200, content_type="application/json")


def upkeep() -> None:
    """Each change is undone, so the bank can be used again."""
    from django.contrib.auth.models import User
    from review_speed import Translator, serve

    from termbank.banks.models import Bank
    from termbank.banks.selection import Selection
    from termbank.upkeep import bulk, duplicates
    from termbank.upkeep.operations import Operation

    bank, user = Bank.objects.get(), User.objects.get(username="bench")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    server = serve(port)

    def timed(label: str, start: Callable, must: int | None = None) -> None:
        ended = threading.Event()

        def work(translator: Translator) -> list[float]:
            times = []
            while not ended.wait(translator.chance.uniform(0.25, 0.75)):
                times.append(translator.decide())
            return times

        with ThreadPoolExecutor(len(team)) as pool:
            working, began = [pool.submit(work, one) for one in team], time.perf_counter()
            try:
                start()
                job = bank.jobs.filter(user=user).exclude(kind="rerank").latest("pk")
                while job.active:
                    time.sleep(0.05)
                    job.refresh_from_db()
                took = time.perf_counter() - began
            finally:
                ended.set()
        assert job.state == "done", job.error
        times = [one for each in working for one in each.result()]
        decisions = f"{len(times):3} decisions: p95 {np.percentile(times, 95):4.0f} ms, longest {max(times):4.0f}"
        print(f"  {label:<36} {took:5.1f} s  must {must or '-':<2}  {decisions}  must 250", flush=True)

    try:
        team = [Translator(port, translator_session(bank, number)) for number in range(TRANSLATORS)]
        for translator in team:
            translator.take(translator.request("")[1])
            translator.decide()
            translator.related()  # waits until the server has read its index
        while bank.jobs.active().exists():  # such as renewing the keys of a bank that was kept
            time.sleep(0.5)
        for change in bank.bulk_changes.filter(state__in=["applied", "applying", "undoing"]):  # of a run cut short
            timed("undoing an earlier change", partial(bulk.start_undo, change, user=user))
        holders = bank.terms.filter(language="fr", text__contains="e")
        ids = sorted(set(holders.values_list("concept_id", flat=True)))
        for name, operation in {
            "set a field": Operation("set", "entry", "domain", "Heritage"),
            "replace in terms": Operation("replace", "term", "text", "ee", "e", language="fr"),
            "delete": Operation("delete"),
        }.items():
            asked = {"operation": operation, "selection": Selection(entries=chance.sample(ids, CHANGED))}
            timed(f"{name}: preview", partial(bulk.start_preview, bank=bank, user=user, **asked))
            change = bank.bulk_changes.latest("pk")
            timed(f"{name}: {change.planned:,} entries", partial(bulk.start_change, change, user=user), 10)
            timed(f"{name}: undo", partial(bulk.start_undo, change, user=user))
        timed("duplicate scan", partial(duplicates.start_scan, bank, user=user), 30)
        print(f"  it found {duplicates.latest_scan(bank).result['found']:,} pairs")
    finally:
        server.terminate()
        server.wait()


def translator_session(bank, number: int) -> str:
    from django.contrib.auth.models import User
    from django.test import Client

    client, (user, _) = Client(), User.objects.get_or_create(username=f"translator{number}")
    bank.memberships.get_or_create(user=user, role="translator")
    client.force_login(user)
    return client.cookies["sessionid"].value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--home", help="keep the bank in this folder, and use it again")
    parts = {"upkeep": upkeep, "pages": pages}  # the first leaves duplicates and changes for the pages to list
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"TERMBANK_HOME": args.home or folder, "DJANGO_SETTINGS_MODULE": "termbank.settings"}
        os.environ.pop("REDIS_URL", None)  # the import must not reach another installation's workers
        django.setup()
        from django.core.management import call_command
        from django.db import connection

        from termbank.banks.models import Bank

        call_command("migrate", verbosity=0)
        if not Bank.objects.exists():
            fill()
        chance.seed(1)
        print(f"{connection.display_name}, {ENTRIES:,} entries", flush=True)
        for name in args.only:
            parts[name]()


if __name__ == "__main__":
    main()
