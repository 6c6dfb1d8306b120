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
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any
from urllib.parse import urlencode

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
        self.editor = Client(headers={"Host": "localhost"})
        self.client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})

    def api(self, resource: str, **sent: object) -> Callable[[], Any]:
        return partial(self.client.post, f"{API}{resource}/", sent, content_type="application/json")

    def start(self) -> None:
        from termbank.memory import tune_for_requests

        for code in self.bank.languages:
            show(f"the first request in {code}", [self.api("matches", texts=["un mot"], source_language=code)], "")
        tune_for_requests()  # as `termbank serve` does

    def paragraphs(self) -> None:
        from termbank.banks.editing import add_entry, edit_entry
        from termbank.tools import keys

        address = keys.path_of(*keys.make_key(self.bank, user=self.user, purpose="checking", name="Bench"))
        french, arabic = (phrases(code, 10 * PARAGRAPHS, 60, 140) for code in ("fr", "ar"))
        new_terms = (f"{text} {time.time_ns()}" for text in phrases("fr", 10 * EDITS, 1, 2, skip=2000))

        def editor(text: str) -> Callable[[], Any]:
            form = urlencode({"text": text, "language": "fr-FR"})
            return partial(self.editor.post, f"{address}v2/check", form, "application/x-www-form-urlencoded")

        def after_edits(request: Callable[[str], Callable[[], Any]]) -> Iterator[Callable[[], Any]]:
            for text in islice(french, EDITS):
                terms = [{"language": "fr", "text": (term := next(new_terms)), "status": "forbidden"}]
                entry = add_entry(bank=self.bank, user=self.user, fields={}, terms=terms)
                edit_entry(entry, user=self.user, version=1, fields={"note": "Edited"})
                yield request(f"{text} {term}")

        ways: dict[str, Callable[[str], Callable[[], Any]]] = {
            "LanguageTool": editor,
            "Check a text": lambda text: self.api("proofs", text=text),
            "matches/": lambda text: self.api("matches", texts=[text]),
            "with a translation": lambda text: self.api("proofs", text=text, translation=next(arabic)),
        }
        for name, request in ways.items():
            request(next(french))()
            show(f"{name}: a paragraph", map(request, islice(french, PARAGRAPHS)), "must 30 at p95")
            show(f"{name}: the first after an edit", after_edits(request), "must 200")
        self.bank.keys.all().delete()

    def matches(self) -> None:
        request = self.api("matches", texts=[f"{text}." for text in phrases("fr", 1500, 6, 24)])
        answer = request()
        print(f"  {sum(map(len, answer.json()['matches'])):,} matches in {len(answer.content) / 1e6:.1f} MB")
        show("matches/, the same 1,500 sentences again", [request] * 7, "must 800, goal 300")
        others = phrases("fr", 9000, 6, 23)
        batches = (self.api("matches", texts=[f"{text}." for text in islice(others, 1500)]) for _ in range(6))
        show("matches/, 1,500 new sentences each time", batches, "")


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
