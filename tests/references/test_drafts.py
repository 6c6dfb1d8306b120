import json
import threading
import time
import uuid
from contextlib import nullcontext, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from aligner.errors import UserError
from termbank import environment
from termbank.jobs.runner import execute
from termbank.review import drafting, drafts
from termbank.review.language_model import named_server
from termbank.review.models import Decision, Draft
from termbank.review.queue import Queue
from tests.references.conftest import offered


def chat(text, finish="stop"):
    return json.dumps({"choices": [{"message": {"content": text}, "finish_reason": finish}]}).encode()


class StandIn(BaseHTTPRequestHandler):
    """Gives the server's `answers` in turn: a body, a status, or "trickle"."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.heard.append((self.path, self.headers["Authorization"], body))
        answer = self.server.answers.pop(0)
        self.send_response(answer if isinstance(answer, int) else 200)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        with suppress(OSError):
            for _ in range(100 * (answer == "trickle")):
                self.wfile.write(b" ")
                time.sleep(0.05)
            self.wfile.write(answer if isinstance(answer, bytes) else b"key-123 is wrong")

    def log_message(self, *_):
        pass


@pytest.fixture
def server(settings):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.heard, server.answers = [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.LLM_URL = f"http://127.0.0.1:{server.server_port}/v1"
        settings.LLM_MODEL, settings.LLM_KEY = "tiny", "key-123"
        yield server
        server.shutdown()


@pytest.fixture
def turned_on(bank, admin, server):
    drafts.turn_on(bank, user=admin, recipient=named_server().recipient)


@pytest.fixture
def ask(bank, amel, run_jobs):
    def press(term, kind="translation", status=200):
        card = bank.cards.get(text=term)
        assert amel.post("draft", token=uuid.uuid4(), card=card.pk, term=term, kind=kind).status_code == status
        return "".join(job.error for job in run_jobs())

    return press


def test_no_text_leaves_without_leave_for_this_very_server(bank, server, settings, finish_run, chief, ask, run_jobs):
    finish_run({"foggara": {}})
    ask("foggara", status=422)
    chief.post("drafts", on="another · http://127.0.0.1:1")
    ask("foggara", status=422)
    chief.post("drafts", on=named_server().recipient)
    chief.post("drafts", draft="")
    chief.post("drafts", off="")
    assert "not turned on" in run_jobs()[0].error
    chief.post("drafts", on=named_server().recipient)
    settings.LLM_MODEL = "other"
    ask("foggara", status=422)
    assert server.heard == []


def test_a_draft_is_labelled_looked_up_and_never_accepted_in_bulk(
    bank, server, turned_on, reference, add_corpus, finish_run, ask, amel, api, entries
):
    add_corpus({"a.tsv": ["fr\tar", "La pompe à eau du village est en panne.\tتعطلت مضخة الماء في القرية."]})
    finish_run({"pompe à eau": {}})
    server.answers = [chat("<think>Hm.", "length"), chat("<think>Hm.\nYes.</think>\n«مضخة الماء».")]
    assert ask("pompe à eau") == ""
    path, key, body = server.heard[-1]
    assert (path, key, body["model"]) == ("/v1/chat/completions", "Bearer key-123", "tiny")
    sent = "Subject: Culture\nSentence: La pompe à eau du village est en panne.\n\nTranslate the French term"
    assert [message["content"].partition(' "pompe à eau" ')[0] for message in body["messages"]] == [sent]
    assert offered(amel, "pompe à eau") == [("مضخة الماء", "Draft")]
    assert "opposite the term in 1 sentence" in amel.get("card").text
    card = api(amel.user, "GET", "proposals/")["results"][0]
    assert (card["confidence"], card["targets"], card["suggestions"][0]["draft"]["together"]) == (0, [], 1)
    api(amel.user, "POST", "decisions/bulk/", {"proposals": [card["id"]], "verdict": "accept"}, 400)
    assert entries() == []


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (401, "status 401"),
        (307, "status 307"),
        ("trickle", "no answer within"),
        (b"<html>", "OpenAI-compatible"),
        (chat(["فقارة"]), "OpenAI-compatible"),
        (chat(None), "empty"),
        (chat("فقارة", "length"), "went on"),
        (chat("فقارة " * 20), "too long"),
        (chat("I cannot help."), "not in Arabic"),
    ],
)
def test_a_bad_answer_fails_with_a_reason_and_loses_nothing(
    server, turned_on, settings, finish_run, ask, amel, answer, reason
):
    finish_run({"foggara": {"قناة": 0.2}})
    server.answers = [chat("فقارة\0"), answer]
    ask("foggara")
    settings.LLM_SECONDS = 0.3 if answer == "trickle" else 60
    assert reason in ask("foggara")
    assert reason in (page := amel.get("card").text)
    assert "key-123" not in page
    assert (offered(amel, "foggara"), len(server.heard)) == ([("قناة", ""), ("فقارة", "Draft")], 2)


def test_many_drafts_skip_cards_with_evidence_and_go_on_after_a_failure(
    server, turned_on, reference, finish_run, admin, api, run_jobs
):
    finish_run({"tapis": {"زربية": 0.9}, "minaret": {}, "foggara": {}, "burnous": {}, "ksar": {}})
    server.answers = [chat("فقارة"), 503, chat(""), chat("قصر")]
    job = api(admin, "POST", "languagemodel/batch/", {}, 202)
    assert "503" in run_jobs()[0].error
    api(admin, "POST", f"jobs/{job['id']}/retry/")
    assert run_jobs()[0].result == {"drafts": 1, "useless": 1}
    assert dict(Draft.objects.exclude(text="").values_list("source", "text")) == {"foggara": "فقارة", "ksar": "قصر"}


def test_many_drafts_get_past_the_cards_that_the_model_fails_on(
    server, turned_on, bank, finish_run, admin, amel, api, run_jobs, settings, monkeypatch
):
    def press(*answers):
        server.answers = list(map(chat, answers))
        api(admin, "POST", "languagemodel/batch/", {}, 202)
        return run_jobs()[0].state, server.answers

    monkeypatch.setattr(drafting, "_GIVE_UP_AFTER", 2)
    finish_run({"foggara": {}, "burnous": {}, "ksar": {}})
    assert [press("", ""), press("قصر"), press()] == [("failed", []), ("done", []), ("done", [])]
    assert (offered(amel, "foggara"), offered(amel, "ksar")) == ([], [("قصر", "Draft")])
    settings.LLM_MODEL = "better"
    drafts.turn_on(bank, user=admin, recipient=named_server().recipient)
    assert press("فقارة", "برنس") == ("done", [])
    assert Draft.objects.count() == 3


def test_slow_drafts_leave_the_worker_room_for_other_jobs(turned_on, bank, finish_run, admin, monkeypatch):
    finish_run({"foggara": {}, "ksar": {}})
    jobs = [drafts.request_drafts(Queue(bank, *pair), user=admin) for pair in (("fr", "ar"), ("ar", "fr"))]
    jobs += [drafts.request_draft(bank, card, "translation", user=admin) for card in bank.cards.all()]
    waiting, begun = iter(jobs), []

    def meanwhile(job=None, monitor=None):
        begun.append(job)
        for other in waiting:
            execute(other.pk)

    monkeypatch.setattr(drafting, "_make_drafts", meanwhile)
    meanwhile()
    assert (begun[1:], list(bank.jobs.queued().filter(kind="draft").order_by("pk"))) == (jobs[::2], jobs[1::2])


@pytest.mark.parametrize(
    ("answer", "kind", "language", "reason"),
    [
        ('The term "vitesse" is "vitesse".', "translation", "en", "talked about"),
        ("It is a device that converts electrical energy into mechanical energy", "translation", "en", "too long"),
        ('The term "vitesse" refers to how fast a machine turns.', "definition", "fr", "not in French"),
        ('The term "vitesse" refers to how fast a machine turns.', "definition", "en", ""),
        ("La « vitesse » est la distance parcourue par unité de temps.", "definition", "fr", ""),
        ('"Vitesse"', "translation", "en", ""),
    ],
)
def test_what_a_small_model_says_is_told_from_an_answer(answer, kind, language, reason):
    with pytest.raises(UserError, match=reason) if reason else nullcontext():
        assert drafting._usable(answer, "vitesse", kind, language) in answer


def test_a_server_that_is_down_is_named_as_the_reason(server, turned_on, finish_run, ask):
    finish_run({"foggara": {}})
    server.shutdown()
    server.server_close()
    assert "cannot be reached" in ask("foggara")


@pytest.mark.parametrize(("url", "model"), [("http://me:pw@localhost/v1", "m"), ("localhost", "m"), ("http://a/", "")])
def test_a_wrong_setting_is_refused(monkeypatch, url, model):
    monkeypatch.setenv("X_URL", url)
    monkeypatch.setenv("X_MODEL", model)
    with pytest.raises(UserError):
        environment.language_model("X")


def test_the_keys_in_a_browser(
    transactional_db, bank, admin, server, turned_on, reference, add_corpus, finish_run, run_jobs, open_review, entries
):
    corpus = add_corpus({"a.tsv": ["fr\tar", "La foggara arrose la palmeraie.\tتسقي الفقارة واحة النخيل."]})
    finish_run({"minaret": {"قبة": 0.2}, "foggara": {}}, corpus=corpus)
    server.answers = [chat("Galerie <b>drainante</b>.")]
    page = open_review(admin)
    expect(page.locator(".target.current:visible")).to_contain_text("Earlier client")
    page.keyboard.press("w")
    page.keyboard.press("Shift+G")
    expect(page.get_by_text("Asking the language model")).to_be_visible()
    run_jobs()
    expect(page.locator(".definition:visible")).to_contain_text("Galerie <b>drainante</b>.", timeout=15000)
    for key in ("i", "Enter", "l"):
        page.keyboard.press(key)
    expect(page.get_by_text("No more cards")).to_be_visible()
    expect(page.get_by_text("Everything is saved.")).to_be_visible()
    assert entries() == [["foggara"]]
    assert "language model tiny" in str(bank.concepts.get().sections)
    assert "صومعة" not in str(list(Decision.objects.values()))
