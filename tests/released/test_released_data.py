from hashlib import sha256

import pytest
from django.conf import global_settings
from django.contrib.auth.models import User
from django.db import connection
from django.utils import translation

from termbank.banks.analysis import current_analysis
from termbank.banks.entries import bank_entries
from termbank.banks.models import Bank
from termbank.banks.templatetags.ui import worded
from termbank.exports.exporting import notices_of
from termbank.exports.models import Finding, Output
from termbank.jobs import sweeper
from termbank.jobs.models import Job
from termbank.review.keys import search_key
from termbank.review.models import Decision, Lease, Priority, Proposal, Skip
from termbank.wording import catalogues

pytestmark = pytest.mark.django_db


def differences(old, new, at=""):
    """Where an answer no longer says what it said. It may say more."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [found for key in old for found in differences(old[key], new.get(key, "(missing)"), f"{at}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [found for n, pair in enumerate(zip(old, new, strict=True)) for found in differences(*pair, f"{at}.{n}")]
    return [] if old == new else [(at, old, new)]


def changed_answers(api, known, *paths):
    return [found for path in paths for found in differences(known["answers"][path], api(path), path)]


def terms(api, text, bank="heritage"):
    found = api(f"banks/{bank}/entries/?q={text}")["results"]
    return [[term["text"] for term in entry["terms"]] for entry in found if entry["terms"][0]["text"] == text]


@pytest.fixture
def finish_jobs(run_jobs):
    def finish():
        sweeper.release("lost-worker", blame=False)
        assert {(job.state, job.error) for job in run_jobs()} <= {("done", "")}

    return finish


def test_the_api_still_gives_every_answer_that_it_gave(api, known):
    paths = [path for path in known["answers"] if not path.endswith("/jobs/")]
    # The rules have changed since that readiness report, so it no longer claims to count what an export holds.
    counts = [f"banks/heritage/readiness/.results.0.totals.{name}" for name in ("held", "ready")]
    assert sorted((at, new) for at, _, new in changed_answers(api, known, *paths)) == [(at, None) for at in counts]
    for job in known["answers"]["banks/heritage/jobs/"]["results"]:
        assert differences(job, api(f"jobs/{job['id']}/")) == []
    connection.check_constraints()


def test_releases_and_uploads_are_the_same_byte_for_byte(api, known):
    assert {path: sha256(api(path)).hexdigest() for path in known["files"]} == known["files"]
    latest, _, first = api("releases/")["results"]
    assert api(f"releases/{latest['id']}/differences/?since={first['id']}")["results"] == []


def test_passwords_and_tokens_keep_their_rights(api, client, settings):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    assert client.login(username="reviser", password="correct horse battery")
    entry = {"terms": [{"language": "fr", "text": "luth"}]}
    for token in ("viewer", "read-only"):
        assert api("entries/", by=token)["count"]
        api("entries/", entry, by=token, refused=403)
    assert api("entries/", entry, by="translator")["id"] > max(row["entry"] for row in api("history/")["results"][:-1])


def test_history_brings_back_what_was_edited_merged_or_deleted(api, known):
    entries = known["entries"]
    reverted = api(f"entries/{entries['edited']}/revert/", {"version": 1})
    assert (reverted["definition"], reverted["extra"]) == ("", {"Client": "Musée"})
    assert [term["status"] for term in reverted["terms"]] == ["preferred", "preferred", "forbidden"]
    assert api(f"entries/{entries['deleted']}/restore/", {})["definition"] == "Tunique sans manches"
    assert terms(api, "gandoura") == [["gandoura", "قندورة"]]
    assert api(f"entries/{entries['merged away']}/restore/", {})["note"] == "Au Maghreb"


def test_what_fill_in_guessed_is_shown_but_does_not_leave_the_bank(api):
    [entry] = api("entries/?q=clocher")["results"]
    assert entry["terms"][0]["pos"]
    leaving = {term.text: term for entry in bank_entries(Bank.objects.get(slug="heritage")) for term in entry.terms}
    assert (leaving["clocher"].pos, leaving["citadelle"].pos) == ("", "noun")
    assert {term.approval for term in leaving.values()} == {"approved"}


def test_decisions_can_be_undone(api, known):
    def undo(name, by="translator", **options):
        api("decisions/undo/", {"batch": known["batches"][name]}, by=by, **options)
        return api(f"proposals/{known['cards'][name]}/")["state"] if name in known["cards"] else None

    assert (undo("single"), terms(api, "patrimoine culturel")) == ("pending", [])
    assert (undo("untranslated"), terms(api, "Dellys")) == ("pending", [])
    assert undo("flagged", "reviser") == undo("wrong", "reviser") == undo("not a term") == "pending"
    assert (undo("open dispute", "reviser"), terms(api, "inventaire")) == ("accepted", [["inventaire", "جرد"]])

    before = api("entries/")["count"]
    undo("bulk", "admin")
    assert api("entries/")["count"] == before - 3

    undo("first thought", refused=400)
    assert (undo("again"), terms(api, "citadelle")) == ("accepted", [["citadelle", "قلعة"]])
    assert (undo("first thought"), terms(api, "citadelle")) == ("pending", [])
    assert (undo("overruling", "admin"), terms(api, "palais")) == ("flagged", [["palais", "بلاط"]])


def test_undoing_a_decision_spares_the_definition_that_a_colleague_gave(api, known):
    api("decisions/undo/", {"batch": known["batches"]["joined"]}, by="translator")
    [entry] = api("entries/?q=fontaine")["results"]
    assert entry["definition"] == "Bassin à jet d'eau."


def test_waiting_cards_keep_their_skips_leases_comments_and_notes(api, known, client):
    cards = known["cards"]
    assert list(Skip.objects.values_list("card", "user__username")) == [(cards["skipped"], "translator")]
    assert Lease.objects.get(card=cards["leased"]).user.username == "reviser"
    assert Priority.objects.filter(card=cards["sent"]).exists()
    client.force_login(User.objects.get(username="translator"))
    page = client.get(f"/banks/heritage/review/?card={cards['commented']}").text
    assert "Voir la loi de 1998." in page and "The corpus has another translation." in page
    api("decisions/", {"proposal": cards["sent"], "verdict": "accept"}, by="translator")
    assert terms(api, "calligraphie") == [["calligraphie", "خط عربي"]]


def test_the_review_table_can_search_its_decisions(api):
    keys = Decision.objects.values_list("source", "target", "folded")
    assert keys and all(held == search_key(source, target) for source, target, held in keys)


def test_glossary_imports_can_be_applied_and_undone(api, finish_jobs):
    imports = {row["name"]: row["id"] for row in api("glossaries/")["results"]}
    api(f"glossaries/{imports['client.csv']}/undo/", {})
    finish_jobs()
    assert terms(api, "zellige") == terms(api, "marbre") == []
    api(f"glossaries/{imports['previewed.csv']}/apply/", {})
    finish_jobs()
    assert terms(api, "fibule") == [["fibule", "إبزيم"]]


def test_the_jobs_finish_and_rulings_still_act_on_the_export(api, known, finish_jobs):
    assert sorted(Job.objects.running().values_list("kind", flat=True)) == ["import-glossary", "run"]
    finish_jobs()

    assert not Job.objects.exclude(state="done").exists()
    assert list(Bank.objects.values_list("analysis", flat=True)) == [current_analysis()] * 2
    assert Job.objects.filter(kind="rebuild-keys").count() == 2
    entries = api("banks/mosques/entries/")["results"]
    assert sorted(entry["terms"][0]["text"] for entry in entries) == ["minbar", "muezzin", "médersa", "qibla", "zaouïa"]
    cards = api("banks/mosques/proposals/")["results"]
    assert sorted(card["text"] for card in cards) == ["coupole", "mihrab", "minaret", "mosquée", "salle de prière"]

    [export] = api("exports/")["results"]
    lines = [line.split("\t") for line in api(f"exports/{export['id']}/file/").decode().splitlines()]
    assert known["rulings"]["override"] in lines and known["rulings"]["commit"] in lines
    left_out = {row["source"]: row["rule"] for row in api(f"exports/{export['id']}/notices/")["results"]}
    assert (left_out["jour"], left_out["monde"]) == ("excluded", "general")

    searches = [path for path in known["answers"] if "?q=" in path or path.endswith("heritage/history/")]
    assert changed_answers(api, known, *searches) == []


def test_the_pages_open(api, known, client):
    client.force_login(User.objects.get(username="admin"))
    pages = ["", "terms/", "terms/history/", "terms/deleted/", "runs/", "runs/1/", "corpora/", "corpora/1/"]
    pages += ["review/flagged/", "review/table/?state=all", "review/progress/", "export/readiness/rulings/"]
    pages += [f"corpora/glossaries/{row['id']}/" for row in api("glossaries/")["results"]]
    pages += [
        f"export/{row['id']}/" for kind in ("readiness", "releases", "checks") for row in api(f"{kind}/")["results"]
    ]
    pages += [f"terms/{pk}/" for pk in {row["entry"] for row in api("history/")["results"]}]
    assert [page for page in pages if client.get(f"/banks/heritage/{page}").status_code != 200] == []


@pytest.mark.parametrize("language", ["fr", "ar"])
def test_its_sentences_are_worded_for_the_reader(api, known, client, language):
    stored = [reason for reasons in Proposal.objects.values_list("reasons", flat=True) for reason in reasons]
    stored += [line for one in Finding.objects.all() for line in (one.reason, *one.evidence)]
    stored += [notice.reason for one in Output.objects.filter(kind="release") for notice in notices_of(one)]
    stored += Job.objects.exclude(stage="").values_list("stage", flat=True)
    catalogues.load(language)
    with translation.override(language):
        assert {one for one in stored if str(worded(one)) == one} == set()

    client.force_login(User.objects.get(username="admin"))
    [report] = api("readiness/")["results"]
    for path in (f"export/{report['id']}/?rule=general", "review/"):
        page = client.get(f"/banks/heritage/{path}", headers={"accept-language": language}).text
        assert "general sentence" not in page and "linked in" not in page


def test_its_history_is_counted_in_steps(api):
    for bank in Bank.objects.all():
        assert sum(bank.steps.values_list("size", flat=True)) == bank.changes.count()
    assert Bank.objects.filter(steps__size__gt=2).exists()
