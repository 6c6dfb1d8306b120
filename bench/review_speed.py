"""Review on a bank of 100,000 terms, 100,000 cards and 500,000 proposals, against a real `termbank serve`.

    python bench/review_speed.py CORPUS.tsv [--only server browser team]
    DATABASE_URL=postgres:///AN_EMPTY_DATABASE python bench/review_speed.py CORPUS.tsv

The corpus is French and Arabic. Times at the server are whole HTTP requests over loopback. In the team's turn, 20
translators each decide a card every one to three seconds while a worker runs the aligner on the corpus.
"""

import argparse
import html
import json
import os
import random
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote, urlencode

import numpy as np

REVIEW = "/banks/bench/review/"
CSRF = "a" * 32
PAGES = ["", "table/", "table/?q=sante", "table/?least=50&words=3&order=frequency", "table/?page=1500", "progress/"]

# From the key's own time stamp until the frame that shows the next card has been drawn.
WATCH_KEYS = """
window.waits = [];
addEventListener("keydown", (event) => {
  const deck = document.getElementById("deck"), before = deck.firstElementChild;
  const look = () => requestAnimationFrame(() => {
    if (!deck.firstElementChild || deck.firstElementChild === before) return look();
    setTimeout(() => waits.push(performance.now() - event.timeStamp));
  });
  look();
}, true);
"""


def show(label: str, times: list[float], must: int | None = None) -> None:
    median, high = np.percentile(times, [50, 95])
    print(f"  {label:<54} median {median:6.1f} ms  p95 {high:6.1f} ms  {f'must {must}' if must else ''}", flush=True)


class Translator:
    """Sends the requests that the workbench sends."""

    def __init__(self, port: int, session: str) -> None:
        self.connection, self.session = HTTPConnection("127.0.0.1", port), session
        self.deck: list[tuple[str, str, list[str]]] = []
        self.decided: dict[str, int] = {}
        self.chance = random.Random(0)

    def request(self, path: str, body: dict | None = None) -> tuple[float, str]:
        headers = {"Cookie": f"sessionid={self.session}; csrftoken={CSRF}", "X-CSRFToken": CSRF}
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        start = time.perf_counter()
        self.connection.request("POST" if body else "GET", REVIEW + path, body and urlencode(body), headers)
        response = self.connection.getresponse()
        text = response.read().decode()
        if response.status != 200:
            raise RuntimeError(f"{path} gave {response.status}")
        return 1000 * (time.perf_counter() - start), text

    def take(self, page: str) -> None:
        for card in page.split('<article class="review-card"')[1:]:
            pk, term, *targets = map(html.unescape, re.findall(r'data-(?:card|term|text)="(.*?)"', card))
            if term:  # the page also has a blank card, for terms that are added
                self.deck.append((pk, term, targets))

    def decide(self) -> float:
        """Four in five are accepted, which is the most work."""
        (pk, term, targets), token = self.deck.pop(0), uuid.uuid4().hex
        body = {"token": token, "card": pk, "term": term, "offered": json.dumps(targets), "action": "not-a-term"}
        if targets and self.chance.random() < 0.8:
            body |= {"action": "accept", "choices": json.dumps([[targets[0], targets[0]]])}
        body |= {"held": " ".join(card[0] for card in self.deck), "want": 1}
        took, answer = self.request("decide/?pair=fr:ar", body)
        self.take(answer)
        self.decided[token] = int(pk)
        return took

    def related(self) -> float:
        return self.request(f"related/?pair=fr:ar&term={quote(self.deck[0][1])}")[0]


def at_the_server(team: list[Translator], port: int) -> None:
    one = team[0]
    for path in PAGES:
        show(f"page {REVIEW[12:]}{path}", [one.request(path)[0] for _ in range(6)][1:], 200)
    show("related entries", [one.related() for _ in range(10)][1:])
    show("more sentences", [one.request("sentences/?pair=fr:ar&term=virus")[0] for _ in range(10)][1:])
    show("a decision and the next card", [one.decide() for _ in range(150)], 50)


def in_the_browser(team: list[Translator], port: int) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page, url = browser.new_page(), f"http://127.0.0.1:{port}"
        page.context.add_cookies([{"name": "sessionid", "value": team[-1].session, "url": url}])
        page.goto(url + REVIEW)
        page.evaluate(WATCH_KEYS)
        for _ in range(40):
            page.wait_for_timeout(200)
            page.keyboard.press("a")
        page.wait_for_selector('#saving[data-unsaved="0"]')
        show("key to next card in Chromium, five keys a second", page.evaluate("waits"), 100)
        browser.close()


def as_a_team(team: list[Translator], port: int, seconds: int = 20) -> None:
    from termbank.banks.models import Bank
    from termbank.jobs.services import cancel
    from termbank.review.models import Decision
    from termbank.runs.services import start_run

    bank, team = Bank.objects.get(), team[:-1]
    job = start_run(bank=bank, user=None, corpora=list(bank.corpora.all())).job
    end = time.monotonic() + seconds

    def work(translator: Translator) -> list[float]:
        times, pause = [], random.Random(translator.session)
        time.sleep(pause.uniform(0, 2))
        while time.monotonic() < end:
            times.append(translator.decide())
            translator.related()
            time.sleep(pause.uniform(1, 3))
        return times

    with ThreadPoolExecutor(len(team)) as pool:  # any error ends the benchmark
        times = [took for each in pool.map(work, team) for took in each]
    job.refresh_from_db()
    show(f"{len(times)} decisions by {len(team)} translators (run: {job.state})", times, 250)
    cancel(job)
    sent = {token: card for translator in team for token, card in translator.decided.items()}
    rows = Decision.objects.filter(card_id__in=sent.values()).values_list("batch__token", "card_id")
    lost = len(set(sent) - {token.hex for token, _ in rows})
    print(f"  errors 0, lost {lost}, doubled {len(rows) - len({card for _, card in rows})}  must be none")


def serve(port: int) -> subprocess.Popen:
    command = [sys.executable, "-m", "termbank", "serve", "--port", str(port)]
    log = Path(os.environ["TERMBANK_HOME"]) / "bench.log"
    server = subprocess.Popen(command, stderr=log.open("w"))
    while "is running at" not in log.read_text():
        if server.poll() is not None:
            sys.exit(log.read_text())
        time.sleep(0.1)
    return server


def measure(corpus: Path, parts: list[Callable[[list[Translator], int], None]]) -> None:
    import django

    django.setup()
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.db import connection
    from django.test import Client
    from review_bank import make_bank

    call_command("migrate", verbosity=0)
    if not User.objects.exists():
        make_bank(corpus)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    team = []
    for user in User.objects.order_by("pk"):
        client = Client()
        client.force_login(user)
        team.append(Translator(port, client.cookies["sessionid"].value))
    print(f"Review on {connection.display_name}", flush=True)
    server = serve(port)
    try:
        for translator in team:
            translator.take(translator.request("")[1])
        for part in parts:
            part(team, port)
    finally:
        server.terminate()
        server.wait()


def main() -> None:
    parts = {"server": at_the_server, "team": as_a_team, "browser": in_the_browser}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=["server", "browser", "team"])
    parser.add_argument("--home", help="keep the bank in this folder, and use it again")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"TERMBANK_HOME": args.home or folder, "DJANGO_SETTINGS_MODULE": "termbank.settings"}
        measure(args.corpus, [parts[name] for name in args.only])


if __name__ == "__main__":
    main()
