import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from termbank.banks import editing
from termbank.exports import fixing, reports
from termbank.exports.models import Output
from tests.exports.helpers import mt_pairs, url


@pytest.fixture
def no_broker(transactional_db, monkeypatch):
    monkeypatch.setattr("termbank.jobs.services.send", lambda job: None)


def test_rulings_and_findings_filed_under_texts_get_their_terms(no_broker, client, bank, admin, add, heritage, assess):
    add("Citadelle", "قصبة")
    gone = add("pays", "بلد")
    report = assess()
    fixing.apply_fix(report.findings.get(rule="targets"), user=admin, fix=1)
    for finding in report.findings.filter(rule="general"):
        fixing.override(finding, user=admin)
    editing.delete_entry(gone, user=admin)
    exported = mt_pairs(bank)

    try:
        call_command("migrate", "exports", "0001", verbosity=0)
        old = MigrationLoader(connection).project_state(("exports", "0001_initial")).apps.get_model("exports.Ruling")
        assert sorted(old.objects.values_list("key", flat=True)) == ["citadelle", "pays", "ville"]
    finally:
        call_command("migrate", verbosity=0)

    def ids(*texts):
        return list(bank.terms.filter(text__in=texts).order_by("pk").values_list("pk", flat=True))

    assert {row.source: (row.terms, row.chosen) for row in bank.rulings.all()} == {
        "citadelle": (ids("citadelle", "Citadelle"), *ids("حصن")),
        "ville": (ids("ville"), None),
        "pays": ([], None),
    }
    assert mt_pairs(bank) == exported
    client.force_login(admin)
    assert "pays" in client.get(url("rulings")).text
    editing.restore_entry(gone, user=admin)

    report = Output.objects.get(pk=report.pk)
    fixing.apply_fix(report.findings.get(rule="notes"), user=admin)
    fixing.apply_fix(report.findings.get(rule="targets"), user=admin, fix=2)
    fixing.reopen(report.findings.get(rule="general", source="ville"))
    changes = dict(mt_pairs(bank).items() - exported.items())
    assert changes == {"burnous": "برنوس", "Citadelle": "قصبة", "pays": "بلد"} and "ville" not in mt_pairs(bank)
    assert reports.totals(report)["ready"] is None
