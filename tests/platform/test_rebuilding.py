"""Stored keys follow the analysis that makes them."""

import ast
import shutil
import sys
from importlib.metadata import packages_distributions

import pytest
from django.core.files.base import ContentFile

from aligner.text.lemmas import term_key
from termbank.backups.schema import migrate
from termbank.banks import analysis
from termbank.banks.editing import add_entry, edit_entry
from termbank.banks.models import Bank, Change, Concept, Term
from termbank.banks.search import search_entries
from termbank.banks.services import create_bank
from termbank.corpora import indexing
from termbank.corpora.concordance import concordance
from termbank.corpora.models import Posting
from termbank.corpora.services import import_files
from termbank.home import rebuilding
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.jobs.services import cancel
from termbank.review.adding import Item, send_to_review
from termbank.review.models import Card, Proposal
from termbank.sample import CORPUS

# What the analysis imports, and whose changes change no key.
NO_PART_IN_KEYS = {
    *("django", "numpy", "sentencex", "aligner.encoder", "aligner.monitor", "aligner.records"),
    *("aligner.messages", "aligner.threads", "rapidfuzz", "termbank"),
    *("termbank.corpora", "termbank.corpora.models", "termbank.jobs.monitor", "termbank.wording"),
    *("termbank.glossary.entries", "termbank.glossary.languages", "termbank.glossary.status"),
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def test_the_version_covers_all_that_the_analysis_imports():
    files, libraries = [path for path in analysis.source_files() if path.suffix == ".py"], packages_distributions()
    covered = {
        ".".join(path.relative_to(analysis.ROOT).with_suffix("").parts).removesuffix(".__init__") for path in files
    }
    unlisted = set()
    for module in {module for path in files for module in imports(path)} - covered - NO_PART_IN_KEYS:
        package = module.partition(".")[0]
        is_listed = set(libraries.get(package, ())) & set(analysis.LIBRARIES)
        if not (is_listed or package in sys.stdlib_module_names or package in NO_PART_IN_KEYS - {"termbank"}):
            unlisted.add(module)
    assert not unlisted, "Add these to termbank/banks/analysis.py, unless they have no part in any key."


def test_the_version_changes_with_a_grammar_or_a_dictionary(tmp_path, monkeypatch):
    for path in analysis.source_files():
        copy = tmp_path / path.relative_to(analysis.ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)
    versions, version_now, installed = (
        [analysis.current_analysis()],
        analysis.current_analysis.__wrapped__,
        analysis.version,
    )
    monkeypatch.setattr(analysis, "ROOT", tmp_path)
    assert version_now() == versions[0]

    (tmp_path / "aligner/text/grammar/polish.py").write_text("ENDINGS = []")
    versions.append(version_now())
    monkeypatch.setattr(analysis, "version", lambda name: "99" if "dicts-ru" in name else installed(name))
    assert len({*versions, version_now()}) == 3


def stored():
    return [
        list(Term.objects.order_by("pk").values()),
        list(Concept.objects.order_by("pk").values()),
        list(Card.objects.order_by("pk").values_list("key", "folded")),
        list(Proposal.objects.order_by("pk").values_list("key")),
        sorted(
            (*row, bytes(places)) for *row, places in Posting.objects.values_list("document", "block", "key", "places")
        ),
        Change.objects.count(),
    ]


@pytest.fixture
def right(bank, admin, run_jobs):
    """What a bank should store. It is then left as another analysis would have made it."""
    text = "\n".join(CORPUS.read_text("utf-8").splitlines()[:30])
    import_files(bank=bank, user=admin, files=[ContentFile(text.encode(), "a.tsv")])
    run_jobs()
    for source, target in (("Musée", "متحف"), ("cheval barbe", "حصان بربري")):
        terms = [{"language": "ar", "text": target}, {"language": "fr", "text": source}]
        add_entry(bank=bank, user=admin, fields={}, terms=terms)
    send_to_review(bank=bank, source_language="fr", target_language="ar", items=[Item("Remparts", ["الأسوار"])])
    before = stored()
    Term.objects.update(folded="old", key="old", anchor="old")
    Term.objects.filter(text="cheval barbe").update(words=" old ")
    Concept.objects.update(heading="old")
    Card.objects.update(key="old", folded="old")
    Proposal.objects.update(key="old")
    Posting.objects.filter(key=indexing.posting_key(bank.pk, "fr", term_key("palais", "fr"))).update(key=1)
    Bank.objects.update(analysis="earlier")
    return before


def test_a_new_bank_needs_no_rebuild(db):
    create_bank(name="New", languages=["fr", "ar"])
    migrate()
    assert not Job.objects.exists()


def test_an_upgrade_rebuilds_once_while_searches_answer(bank, right, run_jobs, monkeypatch):
    def found(entry, segment):
        return len(search_entries(bank, entry)), concordance(bank, segment, "fr").total

    answers, confirm = [], JobMonitor.confirm
    monkeypatch.setattr(JobMonitor, "confirm", lambda self: (confirm(self), answers.append(found("musées", "musée"))))
    assert found("chevaux", "palais") == (0, 0)
    migrate()
    migrate()
    assert [(job.kind, job.state) for job in run_jobs()] == [("rebuild-keys", "done")]

    assert stored() == right
    assert found("chevaux", "palais") == (1, 3)
    assert len(answers) > 4 and set(answers) == {(1, 2)}
    migrate()
    assert run_jobs() == []


def test_an_unchanged_analysis_writes_nothing(bank, right, run_jobs):
    for changes in (True, False):
        Bank.objects.update(analysis="")
        migrate()
        assert {bool(count) for count in run_jobs()[0].result.values()} == {changes}


def test_a_rebuild_that_was_cancelled_or_failed_starts_again(bank, right, run_jobs, monkeypatch, client, admin):
    migrate()
    cancel(Job.objects.queued().get())
    migrate()
    with monkeypatch.context() as patch:
        patch.setattr(rebuilding, "renew_index", lambda *_: 1 / 0)
        assert [job.state for job in run_jobs()] == ["failed"]
    client.force_login(admin)
    assert "Renewing the search keys" in client.get(bank.get_absolute_url()).text

    migrate()
    assert [job.state for job in run_jobs()] == ["done"]
    assert stored() == right
    assert "Renewing the search keys" not in client.get(bank.get_absolute_url()).text


def test_an_edit_during_the_rebuild_stands(bank, admin, right, run_jobs, monkeypatch):
    term, locked = Term.objects.get(text="Musée"), rebuilding.locked

    def edit_first(bank):
        monkeypatch.setattr(rebuilding, "locked", locked)
        edit_entry(term.concept, user=admin, version=1, fields={}, terms=[{"id": term.pk, "text": "Galeries"}])
        return locked(bank)

    monkeypatch.setattr(rebuilding, "locked", edit_first)
    migrate()
    run_jobs()
    assert Term.objects.filter(pk=term.pk).values_list("text", "key", "concept__heading").get() == (
        "Galeries",
        term_key("galerie", "fr"),
        "galeries",
    )
