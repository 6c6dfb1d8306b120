"""How fast terms are found in text, in a bank of 100,000 entries.

    python bench/writing_tools.py [--home FOLDER] [--only matches paragraphs]
    DATABASE_URL=postgres:///AN_EMPTY_DATABASE python bench/writing_tools.py

The bank and the 1,500 sentences are those of `every_feature.py`; every tenth entry also gets a forbidden term. A
paragraph has 60 to 140 words, and none is sent twice. A time is one whole request through Django, in this process.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import django
import numpy as np
from import_glossary import tbx
from import_support import phrases

ENTRIES, PARAGRAPHS, EDITS = 100_000, 200, 20
API = "/api/banks/bench/"


def fill() -> None:
    from django.contrib.auth.models import User
    from django.core.files.base import ContentFile
    from django.db import connection

    from termbank.banks.services import create_bank
    from termbank.glossaries.importing import upload_glossary
    from termbank.jobs.runner import execute

    user = User.objects.create_user("bench")
    bank = create_bank(name="Bench", languages=["fr", "ar"], user=user)
    lines = tbx(ENTRIES).decode().split("\n")
    forbidden = '<tig><term>{}</term><termNote type="administrativeStatus">supersededTerm-admn-sts</termNote></tig>'
    for place, text in zip(range(0, ENTRIES, 10), phrases("fr", ENTRIES // 10, 1, 2, skip=1000), strict=True):
        lines[place] = lines[place].replace("</langSet>", forbidden.format(text) + "</langSet>", 1)
    file = ContentFile("\n".join(lines).encode(), "bench.tbx")
    execute(upload_glossary(bank=bank, user=user, file=file, apply=True).job_id)
    bank.jobs.queued().delete()  # enrichment, which has a benchmark of its own
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")


def show(label: str, requests: Iterable[Callable[[], Any]], must: str) -> None:
    """Only calling a request is timed, not making it."""
    from django.core.cache import cache

    cache.clear()  # the rate limit
    times, used = [], []
    for request in requests:
        start, processor = time.perf_counter(), time.process_time()
        response = request()
        times.append(1000 * (time.perf_counter() - start))
        used.append(1000 * (time.process_time() - processor))
        assert response.status_code == 200, response.content[:300]
    figures = (f"median {np.median(some):6.1f} p95 {np.percentile(some, 95):6.1f}" for some in (times, used))
    print("  {:<46} ms: {}   processor: {}   {}".format(label, *figures, must), flush=True)


class Bench:
    def __init__(self) -> None:
        from django.contrib.auth.models import User
        from django.test import Client

        from termbank.api.authentication import create_token
        from termbank.banks.access import get_bank

        self.user = User.objects.get(username="bench")
        self.bank = get_bank(self.user, "bench")
        token = create_token(self.user, name="Bench")
        self.client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})

    def api(self, resource: str, **sent: object) -> Callable[[], Any]:
        return partial(self.client.post, f"{API}{resource}/", sent, content_type="application/json")

    def start(self) -> None:
        from termbank.memory import tune_for_requests

        show("the first request, with the dictionaries", [self.api("matches", texts=["un petit mot"])], "")
        tune_for_requests()  # as `termbank serve` does

    def matches(self) -> None:
        request = self.api("matches", texts=[f"{text}." for text in phrases("fr", 1500, 6, 24)])
        answer = request()
        print(f"  {sum(map(len, answer.json()['matches'])):,} matches in {len(answer.content) / 1e6:.1f} MB")
        show("matches/, 1,500 sentences, warm", [request] * 7, "must 800, goal 300")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--home", help="keep the bank in this folder, and use it again")
    parser.add_argument("--only", nargs="+", choices=["paragraphs", "matches"], default=["paragraphs", "matches"])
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
        print(f"{connection.display_name}, {ENTRIES:,} entries", flush=True)
        bench = Bench()
        bench.start()
        for name in args.only:
            getattr(bench, name)()


if __name__ == "__main__":
    main()
