"""Time what the other benchmarks leave out, through pages and their jobs, the API and the command line.

    python bench/every_feature.py [--scale 0.1] [--only PART...] [--home FOLDER]
    DATABASE_URL=postgres:///AN_EMPTY_DATABASE python bench/every_feature.py

At scale 1 the bank gets 500,000 segments, 100,000 entries and 30,000 cards. Compare two scales to see what grows too
fast. Each step and each job has a process of its own, so its caches are cold and its peak memory is its own. A page is
timed on its second visit. Parts build on those before them; `--home` keeps the bank for a later `--only`.
"""

import argparse
import logging
import os
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from functools import partial
from multiprocessing import Process
from pathlib import Path

import django
from feature_inputs import add_run, write_files

PAGES, API = "/banks/bench/", "/api/banks/bench/"


class Writes:
    """Watches for the longest transaction, or write outside one, in processor time. It holds SQLite's lock."""

    def __init__(self) -> None:
        self.longest = 0.0

    def __call__(self, execute: Callable[..., object], sql: str, *given: object) -> object:
        started = time.thread_time()
        result = execute(sql, *given)

        def ended() -> None:
            self.longest = max(self.longest, time.thread_time() - started)

        if sql.startswith("BEGIN"):
            django.db.connection.run_on_commit.append((set(), ended, False))
        elif sql.startswith(("INSERT", "UPDATE", "DELETE")):
            ended()
        return result


def processor() -> float:
    """With the processes that this one has started."""
    return time.process_time() + sum(os.times()[2:4])


def timed(label: str, work: Callable[[], object], warm: bool = False) -> None:
    def child() -> None:
        if warm:
            work()
        started, used = time.perf_counter(), processor()
        with django.db.connection.execute_wrapper(writes := Writes()):
            work()
        times = f"{time.perf_counter() - started:8.3f} s {processor() - used:8.2f} s of processor"
        print(f"  {label:<58} {times} {writes.longest:5.2f} s in one write", end="", flush=True)

    django.db.connection.close()
    (process := Process(target=child)).start()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    print(f" {usage.ru_maxrss / 1024:6.0f} MB", flush=True)


class Pass:
    def __init__(self, home: Path, scale: float) -> None:
        from django.contrib.auth.models import User
        from django.test import Client

        from termbank.banks.models import Bank
        from termbank.banks.services import create_bank

        self.files, self.scale = home / "inputs", scale
        self.user = User.objects.get_or_create(username="bench")[0]
        self.bank = Bank.objects.first() or create_bank(name="Bench", languages=["fr", "ar"], user=self.user)
        self.client = Client(headers={"Host": "localhost"})
        self.client.force_login(self.user)

    def send(self, method: str, path: str, data: dict) -> None:
        uploads = {name: value.open("rb") for name, value in data.items() if isinstance(value, Path)}
        as_json = {"content_type": "application/json"} if path.startswith(API) and data and not uploads else {}
        response = getattr(self.client, method)(path, data | uploads, **as_json)
        assert response.status_code < 400, response.content[:500]

    def get(self, *paths: str) -> None:
        for path in paths:
            timed(path.replace("/banks/bench", ""), partial(self.send, "get", path, {}), warm=True)

    def ask(self, label: str, path: str, method: str = "post", **data: object) -> None:
        timed(label, partial(self.send, method, path, data))
        self.work()

    def work(self) -> None:
        from termbank.jobs.models import Job
        from termbank.jobs.runner import execute
        from termbank.memory import tune_for_batch_work

        while job := Job.objects.queued().order_by("pk").first():
            timed(f"  its job: {job.kind}", lambda: (tune_for_batch_work(), execute(job.pk)))
            job.refresh_from_db()
            assert job.state == "done", job.error

    def command(self, line: str) -> None:
        command = [sys.executable, "-m", "termbank", *line.split()]
        timed(line[:58], partial(subprocess.run, command, cwd=self.files, check=True, capture_output=True))

    def commands(self) -> None:
        for name in ("memory.tmx", "glossary.tbx", "book.docx", "book.pdf", "texts.zip"):
            self.command(f"inspect {name}")
        self.command("convert glossary.tbx --format xlsx -o glossary.xlsx")
        self.command("convert glossary.xlsx --format multiterm -o glossary.xml")
        self.command("convert glossary.xml --format deepl -o deepl.tsv")
        self.command("evaluate proposals.tsv reference.tsv --from fr --to ar")

    def corpus(self) -> None:
        self.ask("upload the TMX", f"{API}corpora/", files=self.files / "memory.tmx")
        corpus = self.bank.corpora.get()
        self.get(f"{PAGES}corpora/{corpus.pk}/", f"{PAGES}corpora/files/{corpus.documents.get().pk}/?page=999999")
        self.get(f"{PAGES}corpora/search/?q=de+la", f"{API}concordance/?q=de&page=last&page_size=1000")

    def documents(self) -> None:
        for name in ("book.docx", "book.pdf", "texts.zip"):
            self.ask(f"upload {name}", f"{API}corpora/", files=self.files / name, kind="comparable")
        self.get(f"{PAGES}corpora/{self.bank.corpora.latest('pk').pk}/", f"{API}documents/?page=last")

    def glossary(self) -> None:
        self.ask("upload the TBX", f"{API}glossaries/", file=self.files / "glossary.tbx", apply=True)

    def lookups(self) -> None:
        self.ask("preview the TBX again", f"{API}glossaries/", file=self.files / "glossary.tbx")
        self.get(f"{API}entries/?page=last&page_size=1000", f"{API}history/?page=last&page_size=1000")

    def matches(self) -> None:
        texts = list(self.bank.corpora.earliest("pk").documents.get().segments.values_list("source", flat=True)[:1500])
        timed("terms in 1,500 sentences", partial(self.send, "post", f"{API}matches/", {"texts": texts}), warm=True)

    def readiness(self) -> None:
        self.ask("readiness report on a tenth of the entries", f"{PAGES}export/readiness/", domain="Field 0")
        self.get(f"{PAGES}export/{self.bank.outputs.latest('pk').pk}/", f"{API}findings/?page=last")
        self.ask("export those to DeepL", f"{PAGES}export/prepare/", format="deepl", domain="Field 0")
        self.get(f"{PAGES}export/{self.bank.outputs.latest('pk').pk}/")
        for number, (path, options) in enumerate([("readiness", {}), ("prepare", {"format": "deepl"})]):
            timed("respell one entry", partial(self.respell, number))
            self.ask(f"{path} again", f"{PAGES}export/{path}/", domain="Field 0", **options)

    def respell(self, number: int) -> None:
        from termbank.banks.editing import edit_entry

        entry = self.bank.concepts.filter(domain="Field 0").order_by("pk")[number]
        source, target = entry.terms.order_by("-language")
        terms = [{"id": source.pk, "text": ["gouvernement français", "rapport"][number]}, {"id": target.pk}]
        edit_entry(entry, user=self.user, version=entry.version, fields={}, terms=terms)

    def releases(self) -> None:
        for _ in range(2):
            self.ask("release as TBX", f"{API}releases/", format="tbx3", name=uuid.uuid4().hex)
        self.get(f"{PAGES}export/", f"{PAGES}export/{self.bank.outputs.latest('pk').pk}/differences/")

    def review(self) -> None:
        from termbank.review.learning import request_rerank

        for label in ("save a run's cards", "save a second run's cards over them"):
            timed(label, partial(add_run, self.bank, self.scale))
        self.get(f"{API}proposals/?page=last&page_size=1000")
        ids, batch = list(self.bank.cards.filter(state="pending").values_list("pk", flat=True)), uuid.uuid4()
        self.ask("accept 1,000 cards", f"{API}decisions/bulk/", proposals=ids[:1000], verdict="accept", batch=batch)
        self.ask("undo that", f"{API}decisions/undo/", batch=batch)
        decisions = [{"proposal": pk, "verdict": "accept" if pk % 3 else "not-a-term"} for pk in ids[:100]]
        timed("100 decisions", lambda: [self.send("post", f"{API}decisions/", each) for each in decisions])
        request_rerank(self.bank, "fr", "ar")
        self.work()
        self.ask("upload a reference", f"{PAGES}compare/references/", file=self.files / "reference.tsv")
        self.ask("compare the runs, first visit", f"{PAGES}compare/", "get")
        self.get(f"{PAGES}compare/?page=2")
        self.ask("delete the second run", f"{API}runs/{self.bank.runs.latest('pk').pk}/", "delete")

    def backup(self) -> None:
        self.command("backup -o backup.zip")
        self.command("restore backup.zip --replace")
        self.client.logout()  # a backup holds no sessions
        self.client.force_login(self.user)

    def languages(self) -> None:
        self.ask("change fr to fr-FR", API, "patch", languages=["fr-FR", "ar"])

    def undoing(self) -> None:
        self.ask("undo the TBX import", f"{API}glossaries/{self.bank.glossary_imports.earliest('pk').pk}/undo/")

    def deleting(self) -> None:
        self.ask("delete the TMX's corpus", f"{API}corpora/{self.bank.corpora.earliest('pk').pk}/", "delete")
        self.ask("delete the bank", f"{PAGES}settings/delete/", name="Bench")


PARTS = [
    *("commands", "corpus", "documents", "glossary", "lookups", "matches", "readiness"),
    *("releases", "review", "backup", "languages", "undoing", "deleting"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--home", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = (args.home or Path(folder)).absolute()
        os.environ |= {"TERMBANK_HOME": str(home), "DJANGO_SETTINGS_MODULE": "termbank.settings"}
        os.environ.pop("REDIS_URL", None)  # the jobs must not reach another installation's workers
        django.setup()
        logging.disable(logging.INFO)
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        print(f"{django.db.connection.display_name}, scale {args.scale}", flush=True)
        if not (home / "inputs").exists():
            timed("(writing the inputs)", partial(write_files, home / "inputs", args.scale))
        steps = Pass(home, args.scale)
        for part in args.only:
            getattr(steps, part)()


if __name__ == "__main__":
    main()
