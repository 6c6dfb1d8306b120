import hashlib

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from aligner.errors import UserError
from termbank.banks.editing import delete_entry
from termbank.exports import evidence, exporting, fixing, outputs, reports
from termbank.exports.differences import differences
from termbank.exports.models import Output
from termbank.exports.scope import Scope
from termbank.jobs.models import Job
from termbank.review.models import Card
from tests.exports.helpers import body, mt_pairs, url


def cards(bank):
    return {card.text: [row.text for row in card.proposals.all()] for card in Card.objects.filter(bank=bank)}


def test_a_viewer_downloads_everything_or_a_part(client, viewer, heritage):
    client.force_login(viewer)
    whole = client.get(url("download"), {"format": "csv"})
    assert whole["Content-Disposition"] == 'attachment; filename="heritage.csv"'
    assert all(text in body(client.get(url("download"), {"format": "tbx2"})).decode() for text in ("ville", "برج"))
    for scope in ({"domain": "Writing"}, {"search": "CALLIGRAPHIES"}):
        _, row = body(client.get(url("download"), {"format": "csv", **scope})).decode().splitlines()
        assert row.startswith("calligraphie,فن الخط")
    assert "no entries" in client.get(url("download"), {"format": "csv", "search": "zzz"}, follow=True).text


def test_a_download_that_changes_something_says_so_first(client, viewer, add):
    client.force_login(viewer)
    add("minaret", "مئذنة", definition="a" * 40_000)
    assert "32,767 characters" in client.get(url("download"), {"format": "xlsx"}).text
    assert body(client.get(url("download"), {"format": "xlsx", "anyway": 1})).startswith(b"PK")


def test_an_mt_export_is_safe_and_lists_what_it_left_out(client, translator, heritage, memory, run_jobs):
    client.force_login(translator)
    page = client.post(url("prepare"), {"format": "deepl"}).url
    assert client.get(f"{page}file/").status_code == 404
    run_jobs()
    assert body(client.get(f"{page}file/")).decode() == "minaret\tمئذنة\nburnous (vêtement)\tبرنوس\n"
    left_out = {(notice.target, notice.rule) for notice in exporting.notices_of(Output.objects.get())}
    assert left_out == {
        ("برج", "status"),
        ("فن الخط", "rivals"),
        ("مدينة", "general"),
        ("قلعة", "targets"),
        ("حصن", "targets"),
    }
    assert "The target is forbidden." in client.get(page).text
    assert "left out,ville,مدينة,general" in body(client.get(f"{page}list/")).decode()


def test_a_domain_settles_a_word_with_two_senses(bank, heritage):
    assert mt_pairs(bank, domain="Military") == {"citadelle": "حصن"}
    assert mt_pairs(bank, domain="Art") == {}
    with pytest.raises(UserError, match="two different languages"):
        Scope(bank, "fr", "de")


def test_an_override_is_recorded_outlives_the_report_and_can_be_withdrawn(client, bank, translator, report, finished):
    client.force_login(translator)
    finding = report.findings.get(rule="general")
    assert reports.totals(report) | {"advice": 0} == {"terms": 5, "ready": 2, "held": 3, "blocking": 3, "advice": 0}
    for _ in range(2):
        client.post(url("answer", report.pk), {"finding": finding.pk, "answer": "override", "reason": "Client's wish"})
    ruling = bank.rulings.get()
    assert (ruling.username, ruling.reason, reports.totals(report)["ready"]) == ("translator", "Client's wish", 3)
    assert mt_pairs(bank)["ville"] == "مدينة"

    later = finished(reports.refresh_report(report, translator))
    assert later.findings.get(rule="general").state == "override"
    client.post(url("withdraw", ruling.pk))
    assert later.findings.get(rule="general").state == "open" and "ville" not in mt_pairs(bank)


def test_choosing_a_target_and_leaving_a_term_out(bank, admin, report):
    several = report.findings.get(rule="targets")
    with pytest.raises(UserError, match="choose a target"):
        fixing.override(several, user=admin)
    fixing.apply_fix(several, user=admin, fix=1)
    fixing.apply_fix(report.findings.get(rule="general"), user=admin)
    assert mt_pairs(bank)["citadelle"] == "حصن"
    notices = exporting.prepare_export(Scope.whole(bank), "deepl").notices
    assert [notice.rule for notice in notices if notice.source == "ville"] == ["excluded"]


def test_a_fix_edits_the_entry_once_and_enters_its_history(bank, admin, report):
    assert reports.totals(report)["ready"] == 2
    for _ in range(2):
        fixing.apply_fix(report.findings.get(rule="notes"), user=admin)
    term = bank.terms.get(text="burnous")
    assert term.note == "vêtement" and [change.action for change in term.concept.changes.order_by("pk")] == [
        "add",
        "edit",
    ]
    assert reports.totals(report)["ready"] is None


def test_a_fix_for_an_entry_that_has_changed_is_refused(bank, admin, report):
    delete_entry(bank.terms.get(text="برنوس").concept, user=admin)
    with pytest.raises(UserError, match="has changed since"):
        fixing.apply_fix(report.findings.get(rule="notes"), user=admin)


def test_rivals_go_to_review_and_the_term_stays_held_back(bank, admin, report):
    fixing.apply_fix(report.findings.get(rule="rivals"), user=admin, fix=1)
    assert cards(bank) == {"calligraphie": ["كتابة"]}
    assert reports.totals(report)["held"] == 3 and "calligraphie" not in mt_pairs(bank)


def test_the_pairs_inside_a_wordy_term_go_to_review(bank, admin, add, finished, run_jobs):
    add(
        "restauration des manuscrits anciens dans les bibliothèques du désert",
        "ترميم المخطوطات القديمة في مكتبات الصحراء",
    )
    report = finished(reports.start_report(scope=Scope.whole(bank), user=admin))
    fixing.apply_fix(report.findings.get(rule="wordy"), user=admin)
    run_jobs()
    assert "مخطوط" in cards(bank)["manuscrit ancien"][0]


def test_missing_metadata_starts_one_enrichment(client, bank, admin, report):
    client.force_login(admin)
    ids = list(report.findings.filter(rule="metadata").values_list("pk", flat=True))
    client.post(url("answer", report.pk), {"finding": ids, "answer": "0", "all": "1"})
    assert Job.objects.queued().count() == 1 and not report.findings.filter(rule="metadata", state="open")


def test_a_release_is_frozen_and_shows_its_differences(client, bank, admin, add, heritage, finished):
    def release(name, format):
        return finished(exporting.start_release(scope=Scope.whole(bank), user=admin, format=format, name=name))

    client.force_login(admin)
    first, first_mt = release("1.0", "xlsx"), release("1.0", "deepl")
    frozen = body(client.get(url("file", first.pk)))
    delete_entry(bank.terms.get(text="حصن").concept, user=admin)
    bank.terms.filter(text="مدينة").update(note="Urbanisme")
    add("zellige", "زليج")
    second, second_mt = release("1.1", "tbx2"), release("1.1", "deepl")

    assert body(client.get(url("file", first.pk))) == frozen
    assert hashlib.sha256(frozen).hexdigest() == first.summary["sha256"]
    assert [(found.change, found.source, found.fields) for found in differences(second, first)] == [
        ("added", "zellige", []),
        ("changed", "ville", [("مدينة (ar): note", "", "Urbanisme")]),
        ("removed", "citadelle", []),
    ]
    assert [(found.change, found.target) for found in differences(second_mt, first_mt)] == [
        ("added", "قلعة"),
        ("added", "زليج"),
    ]
    assert "1 added, 1 changed, 1 removed" in client.get(url("differences", second.pk)).text
    with pytest.raises(UserError, match="same kind"):
        differences(second_mt, first)
    with pytest.raises(UserError, match="already a release"):
        release("1.1", "deepl")


def test_old_outputs_go_with_their_files_but_releases_stay(
    bank, admin, heritage, finished, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(outputs, "KEPT", 1)
    options = {"scope": Scope.whole(bank), "user": admin, "format": "omegat"}
    kept = [finished(exporting.start_release(**options, name=name)) for name in "ab"]
    old = finished(exporting.start_export(**options))
    monkeypatch.setattr("termbank.jobs.services.send", lambda job: None)
    with django_capture_on_commit_callbacks(execute=True):
        new = exporting.start_export(**options)
    assert set(bank.outputs.all()) == {*kept, new} and not default_storage.exists(old.folder)


def test_a_check_finds_forbidden_terms_and_sends_rivals_to_review(client, bank, translator, heritage, memory, run_jobs):
    client.force_login(translator)
    page = client.post(url("check"), {"corpus": memory.pk}).url
    run_jobs()
    assert "<mark>البرج</mark>" in client.get(page).text
    assert "minaret,مئذنة,2,1,0,1," in body(client.get(f"{page}file/")).decode()
    assert "5,forbidden,minaret" in body(client.get(f"{page}list/")).decode()
    client.post(f"{page}rivals/")
    assert cards(bank) == {"calligraphie": ["كتابة"]}


def test_a_wrong_upload_is_named(client, translator, heritage, run_jobs):
    client.force_login(translator)
    assert "either a text of your own" in client.post(url("check")).text
    page = client.post(url("check"), {"file": SimpleUploadedFile("memory.tmx", b"<tmx><body>")}).url
    (job,) = run_jobs()
    assert job.state == "failed" and job.error.startswith("memory.tmx") and "memory.tmx" in client.get(page).text


def test_pasted_text_is_annotated_and_stays_text(client, translator, heritage, run_jobs):
    client.force_login(translator)
    page = client.post(url("annotate"), {"text": "<i>Deux</i> minarets", "format": "tla", "by": "lemma"}).url
    run_jobs()
    assert body(client.get(f"{page}file/")).decode() == "<i>Deux</i> <b> minarets <t> مئذنة <\\t>\n"
    assert "<i>" not in client.get(page).text


def test_roles(client, viewer, translator, outsider, report):
    def statuses(user):
        client.force_login(user)
        posts = [url("prepare"), url("answer", report.pk), url("releases"), url("delete", report.pk)]
        return [client.get(report.get_absolute_url()).status_code, *(client.post(to).status_code for to in posts)]

    assert statuses(outsider) == [404] * 5
    assert statuses(viewer) == [200, 403, 403, 403, 403]
    assert statuses(translator) == [200, 302, 302, 403, 403]


def test_a_report_takes_few_queries_however_long(client, admin, report, django_assert_max_num_queries):
    client.force_login(admin)
    with django_assert_max_num_queries(12):
        assert client.get(report.get_absolute_url(), {"rule": "metadata"}).text.count('class="finding') == 5


def test_the_corpus_is_read_again_only_when_it_has_changed(
    bank, admin, add, heritage, memory, finished, monkeypatch, settings
):
    read, load = [], evidence.load_sides
    monkeypatch.setattr(evidence, "load_sides", lambda *asked: read.append(asked) or load(*asked))

    def findings(domain=""):
        report = finished(reports.start_report(scope=Scope(bank, "fr", "ar", domain), user=admin))
        return list(report.findings.values_list("rule", "source", "evidence", "fixes")), report.summary

    first = findings()
    assert "rivals" in [rule for rule, *_ in first[0]]
    assert findings() == first
    export = finished(exporting.start_export(scope=Scope.whole(bank), user=admin, format="deepl"))
    assert export.summary["rules"]["rivals"] == 1
    findings("Architecture")
    rival = next(fix["texts"][0] for *_, fixes in first[0] for fix in fixes if fix["label"].startswith("Send the riv"))
    add("patience", rival)
    revised = findings()
    assert len(read) == 1
    assert len(list(settings.MEDIA_ROOT.rglob("corpus-*"))) == 1
    for file in settings.MEDIA_ROOT.rglob("*-*"):
        file.write_bytes(file.read_bytes()[:100])
    assert findings() == revised != first
    assert len(read) == 2
