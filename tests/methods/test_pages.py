import uuid

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.files.base import ContentFile
from django.urls import reverse
from playwright.sync_api import expect

from aligner.encoder import MINILM
from aligner.methods import METHODS, boe, elmo, encoders, seq2seq, task, transliterator, vectors
from aligner.text.corpus import analyze
from termbank.banks.editing import add_entry
from termbank.banks.locking import locked
from termbank.corpora.services import import_files
from termbank.review import deciding
from termbank.review.answers import Answer, Choice
from termbank.runs.services import start_run
from termbank.sample import CORPUS

SEEDS = """patrimoine تراث, culturel ثقافي, musée متحف, mosquée مسجد, ville مدينة, site موقع, loi قانون,
culture ثقافة, protection حماية, siècle قرن, musique موسيقى, national وطني, traditionnel تقليدي, mondial عالمي,
tapis زربية, palais قصر, ministère وزارة, restauration ترميم, romain روماني, archéologique أثري, histoire تاريخ,
manuscrit مخطوط"""
GOLD = (
    "musée\tمتحف\nmosquée\tمسجد\npatrimoine culturel\tتراث ثقافي\nloi\t<b>تشريع\nloi\tقانون\tpossible\nfusée\tصاروخ\n"
)


@pytest.fixture(autouse=True)
def tagged_without_a_model(monkeypatch):
    monkeypatch.setattr(task, "analyzed", lambda _name, side, *_: analyze(side, None))


@pytest.fixture
def add_corpus(bank, admin, run_jobs):
    def add(name, lines):
        corpus = import_files(bank=bank, user=admin, files=[ContentFile("\n".join(lines).encode(), name)]).corpus
        run_jobs()
        corpus.refresh_from_db()
        return corpus

    return add


@pytest.fixture
def corpus(add_corpus):
    return add_corpus("heritage.tsv", CORPUS.read_text("utf-8").splitlines())


@pytest.fixture
def runs(bank, admin, corpus, run_jobs):
    started = [start_run(bank=bank, user=admin, corpora=[corpus], method=name, top=2) for name in ("regions", "dice")]
    assert [job.error for job in run_jobs() if job.error] == []
    return started


def test_every_method_runs_from_the_form(bank, admin, client, corpus, add_corpus, run_jobs, monkeypatch):
    for name in ("LABSE", "MBERT", "ENGLISH_MINILM"):
        monkeypatch.setattr(encoders, name, MINILM)
    for module, name in ((transliterator, "MOST_STEPS"), (elmo, "MOST_STEPS"), (seq2seq, "MOST_STEPS"), (boe, "STEPS")):
        monkeypatch.setattr(module, name, 3)
    monkeypatch.setattr(vectors, "EPOCHS", (1, 1))
    general = add_corpus("general.tsv", CORPUS.read_text("utf-8").splitlines()[:30])
    client.force_login(admin)
    address = reverse("runs:new", args=[bank.slug])
    form = {"corpora": corpus.pk, "terms": "artisan\nfestival\ndécouvrir\nprotéger\nrestaurer\nconserver"}
    assert "needs at least 20 seed pairs" in client.post(address, form | {"method": "sa"}).text
    assert not bank.runs.exists()

    for source, target in map(str.split, SEEDS.split(",")):
        terms = [{"language": "fr", "text": source}, {"language": "ar", "text": target}]
        add_entry(bank=bank, user=admin, fields={}, terms=terms)
    offered = client.get(address).text
    for name in METHODS.keys() - {"auto"}:
        assert f'<option value="{name}">' in offered
        more = {"general_corpora": general.pk} if METHODS[name].general == "needed" else {}
        assert client.post(address, form | more | {"method": name}).status_code == 302, name
        assert [job.error for job in run_jobs() if job.error] == [], name
        assert f"{name}: " in bank.runs.get(method=name).results.read().decode(), name


def test_runs_are_measured_against_the_decisions(bank, admin, viewer, client, runs, corpus, run_jobs):
    client.force_login(viewer)
    address = reverse("evaluation:compare", args=[bank.slug])
    assert "No pair has been accepted yet" in client.get(address).text

    for source, action in (("musée", "accept"), ("mosquée", "accept"), ("siècle", "not-a-term")):
        card = bank.cards.get(text=source, state="pending")
        step = deciding.Step.prepare(action, Answer(card, choices=[Choice(card.proposals.all()[0].text)]))
        with locked(bank):
            deciding.decide(bank=bank, user=admin, token=uuid.uuid4(), step=step)
    start_run(bank=bank, user=admin, corpora=[corpus], method="regions", terms=["musée", "siècle"])
    run_jobs()
    assert "Waiting for a free worker" in client.get(address).text
    assert "Waiting for a free worker" in client.get(address).text
    assert [(job.kind, job.state) for job in run_jobs()] == [("compare-runs", "done")]
    response = client.get(address)
    assert "Measure again" not in response.text
    first, _, later = ([round(value) for value, _ in row["overall"][:2]] for row in response.context["rows"])
    assert (first, later) == ([67, 100], [100, 50])
    assert response.text.count("it knew 3 of the decisions") == 1

    bank.decisions.filter(source="mosquée").delete()
    assert "Measure again" in client.get(address).text
    again = {"after": response.context["comparison"].pk}
    client.get(address, again)
    run_jobs()
    assert client.get(address, again).context["terms"] == 1


def test_an_admin_uploads_a_reference_and_browses_the_errors(bank, admin, live_server, runs, page, sign_in, run_jobs):
    def upload(name, text):
        page.get_by_label("A glossary in any format").set_input_files(
            {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
        )
        page.get_by_role("button", name="Upload").click()

    sign_in(page, admin)
    page.goto(live_server.url + bank.get_absolute_url())
    page.get_by_role("link", name="Runs", exact=True).click()
    page.get_by_role("link", name="Compare runs").click()
    upload("list.txt", "musée\nmosquée\n")
    expect(page.get_by_text("list.txt holds no sure pair")).to_be_visible()
    upload("gold.tsv", GOLD)
    expect(page.get_by_role("progressbar", name="Comparing runs")).to_be_visible()
    run_jobs()
    expect(page.get_by_role("heading", name="Figures on 5 terms")).to_be_visible()
    expect(page.locator("#figures tbody tr").first.locator("td")).to_have_text(
        ["100.0", "60.0", "75.0", "75.0", "80.0", "80.0", "80.0", "80.0"]
    )
    expect(page.locator("svg.plot polyline")).to_have_count(2)
    page.locator("#errors").get_by_role("link", name="dice").click()
    expect(page.locator("#errors .button[aria-current]")).to_contain_text("dice")
    page.get_by_role("link", name="No proposal").click()
    expect(page.locator("#errors tbody tr")).to_contain_text(["fusée"])
    assert Axe().run(page).violations_count == 0

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Nothing to measure against")).to_be_visible()
