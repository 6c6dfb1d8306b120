"""Rulings and findings were filed under a source term's text. Give them the ids of the terms that have it."""

import json
from collections import defaultdict

from django.db import migrations

RULED = ("override", "commit", "exclude")


class BankTerms:
    def __init__(self, rows):
        self.by_lower, self.cased = defaultdict(list), set()
        for row in rows:
            self.by_lower[row.text.lower()].append(row)
            if row.case_sensitive or row.text.isupper():
                self.cased.add((base(row.language), row.text))

    def sources(self, key, language):
        """A key was the text in lower case, unless its case counted. A name that is not translated had any language."""
        rows = [row for row in self.by_lower.get(key.lower(), ()) if self.key(row) == key or row.text == key]
        own = [row for row in rows if base(row.language) == base(language)]
        return own or [row for row in rows if row.concept__do_not_translate]

    def key(self, row):
        return row.text if (base(row.language), row.text) in self.cased else row.text.lower()

    def find(self, text, language, entries):
        rows = self.by_lower.get(text.lower(), ())
        same = (row for row in rows if row.text == text and base(row.language) == base(language))
        return next((row.pk for row in same if row.concept__uid in entries), None)


def base(language):
    return language.partition("-")[0]


def entries_of(rows):
    return {row.concept__uid for row in rows}


def find_ids(apps, schema_editor):
    Output, Ruling, Term = (apps.get_model(name) for name in ("exports.Output", "exports.Ruling", "banks.Term"))
    reports = Output.objects.filter(kind="readiness")
    names = "pk", "language", "text", "case_sensitive", "concept__uid", "concept__do_not_translate"
    for bank in {*reports.values_list("bank", flat=True), *Ruling.objects.values_list("bank", flat=True)}:
        terms = BankTerms(Term.objects.filter(bank=bank).order_by("concept", "pk").values_list(*names, named=True))
        rulings = {}
        for ruling in Ruling.objects.filter(bank=bank):
            sources = terms.sources(ruling.key, ruling.source_language)
            ruling.terms = [row.pk for row in sources]
            ruling.chosen = terms.find(ruling.target, ruling.target_language, entries_of(sources))
            ruling.save(update_fields=["terms", "chosen"])
            rulings[ruling.source_language, ruling.target_language, ruling.key, ruling.rule] = ruling.pk
        for report in reports.filter(bank=bank):
            convert_report(report, terms, rulings, schema_editor.connection)


def convert_report(report, terms, rulings, connection):
    source, target = report.source_language, report.target_language
    rows = []
    for pk, key, rule, state, fixes in report.findings.values_list("pk", "key", "rule", "state", "fixes"):
        sources = terms.sources(key, source)
        for fix in fixes:
            commits = fix["action"] == "commit"
            fix["target"] = terms.find(fix["texts"][0], target, entries_of(sources)) if commits else None
            for edit in fix["edits"]:
                edit["term"] = terms.find(edit["text"], edit["language"], [edit["entry"]])
        ids = [row.pk for row in sources]
        ruling = rulings.get((source, target, key, rule)) if state in RULED else None
        rows.append((json.dumps(ids), ids[0] if ids else None, json.dumps(fixes), ruling, state == "sent", pk))
    with connection.cursor() as cursor:  # `bulk_update` would take minutes over a large report
        columns = "terms = %s, term = %s, fixes = %s, ruling_id = %s, sent = %s"
        cursor.executemany(f"UPDATE exports_finding SET {columns} WHERE id = %s", rows)
    if report.finished_at:
        # Its count was made by other rules than an export now follows.
        report.summary |= {"ready": None, "could_overflow": False}
        report.save(update_fields=["summary"])


def key_of(text):
    return text if text.isupper() else text.lower()


def file_under_texts(apps, schema_editor):
    """The earlier form has room for one ruling a term and rule, and lacks the rule on preferred targets."""
    Finding, Output, Ruling = (apps.get_model("exports", name) for name in ("Finding", "Output", "Ruling"))
    Finding.objects.filter(rule="preferred").delete()
    for finding in Finding.objects.all():
        finding.key = key_of(finding.source)
        for fix in finding.fixes:
            fix.pop("target")
            for edit in fix["edits"]:
                edit.pop("term")
        finding.save(update_fields=["key", "fixes"])
    for report in Output.objects.filter(kind="readiness").exclude(finished_at=None):
        report.summary.setdefault("unlisted", 0)
        report.save(update_fields=["summary"])
    seen = set()
    for ruling in Ruling.objects.order_by("-created_at", "-pk"):
        ruling.key = key_of(ruling.source)
        place = ruling.bank_id, ruling.source_language, ruling.target_language, ruling.key, ruling.rule
        if place in seen or ruling.rule == "preferred":
            ruling.delete()
        else:
            seen.add(place)
            ruling.save(update_fields=["key"])


class Migration(migrations.Migration):
    dependencies = [("exports", "0002_term_ids"), ("banks", "0001_initial")]

    operations = [migrations.RunPython(find_ids, file_under_texts)]
