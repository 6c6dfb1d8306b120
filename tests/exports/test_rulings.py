"""Rulings follow their terms, and a report's count is its export's."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from aligner.errors import UserError
from termbank.api.authentication import create_token
from termbank.banks import editing
from termbank.banks.models import Concept
from termbank.exports import fixing, recording, reports
from termbank.exports.models import Finding
from termbank.formats.writers import PROFILES
from termbank.formats.writers.profile import Limits
from tests.exports.helpers import mt_pairs, url

LONG = "ع" * 101  # Amazon refuses it


@pytest.fixture
def answer(admin):
    """Apply a report's fix with this action, or the one that names this target."""

    def apply(report, rule, wanted, **filters):
        finding = report.findings.get(rule=rule, **filters)
        place = next(n for n, fix in enumerate(finding.fixes) if wanted in (fix["action"], *fix["texts"]))
        fixing.apply_fix(finding, user=admin, fix=place)
        return finding

    return apply


@pytest.fixture
def change(bank, admin):
    """Edit the term with this text."""

    def edit(old, **values):
        term = bank.terms.filter(text=old).earliest("pk")
        terms = [{"id": other.pk} | (values if other == term else {}) for other in term.concept.terms.all()]
        editing.edit_entry(term.concept, user=admin, version=term.concept.version, fields={}, terms=terms)

    return edit


def ready(report):
    return reports.totals(report)["ready"]


def test_rulings_outlive_the_fixes_that_respell_their_terms(bank, admin, add, assess, answer):
    add("villes", "مدينة")
    add("citadelle (fort)", "قلعة (بناء)")
    add("citadelle (fort)", "حصن")
    add("restauration des manuscrits anciens dans les bibliothèques du désert (Sahara)", "ترميم")
    report = assess()
    fixing.override(report.findings.get(rule="general"), user=admin)
    answer(report, "targets", "قلعة (بناء)")
    answer(report, "wordy", "exclude")
    assert ready(report) == 2
    for finding in report.findings.filter(rule__in=["form", "notes"]):
        fixing.apply_fix(finding, user=admin)
    assert mt_pairs(bank) == {"ville": "مدينة", "citadelle": "قلعة"}
    assert (ready(report), ready(assess())) == (None, 2)


def test_a_ruling_follows_its_term_through_deleting_merging_and_splitting(
    client, bank, admin, add, assess, answer, change
):
    first = add("ville", "مدينة")
    fixing.override(assess().findings.get(rule="general"), user=admin)
    change("ville", text="pays")
    editing.delete_entry(first, user=admin)
    client.force_login(admin)
    assert "Not in the bank" in client.get(url("rulings")).text
    editing.restore_entry(first, user=admin)
    assert mt_pairs(bank) == {"pays": "مدينة"}

    second = add("pays", "مدينة")
    editing.merge_entries(second, first, user=admin)
    change("pays", text="monde")
    add("ville", "حاضرة")
    assert mt_pairs(bank) == {"monde": "مدينة"}
    page = client.get(url("rulings")).text
    assert "monde" in page and "Not in the bank" not in page

    editing.split_entry(second, user=admin, move=[], copy=list(second.terms.values_list("pk", flat=True)))
    assert mt_pairs(bank) == {"monde": "مدينة"}


def test_a_term_stays_out_when_one_of_its_entries_goes_or_is_copied(bank, admin, add, assess, answer):
    first, second = add("citadelle (fort)", "قلعة"), add("citadelle (fort)", "حصن")
    answer(assess(), "targets", "exclude")
    editing.delete_entry(first, user=admin)
    assert mt_pairs(bank) == {}
    editing.split_entry(second, user=admin, move=[], copy=list(second.terms.values_list("pk", flat=True)))
    editing.delete_entry(second, user=admin)
    assert mt_pairs(bank) == {}
    answer(assess(), "notes", "edit")
    assert bank.terms.filter(text="citadelle").exists() and mt_pairs(bank) == {}


def test_a_term_that_is_respelled_into_its_twin_keeps_its_ruling(bank, admin, assess, answer):
    terms = [{"language": "fr", "text": "ville"}, {"language": "fr", "text": "villes"}]
    editing.add_entry(bank=bank, user=admin, fields={}, terms=[*terms, {"language": "ar", "text": "مدينة"}])
    report = assess()
    fixing.override(report.findings.get(rule="general", source="villes"), user=admin)
    answer(report, "form", "edit")
    assert mt_pairs(bank) == {"ville": "مدينة"}
    assert report.findings.get(rule="general", source="villes").state == "override"


def test_each_domain_keeps_its_own_choice(client, bank, admin, add, assess, answer):
    add("citadelle", "قلعة", domain="Arts; Military")
    add("citadelle", "حصن", domain="Arts; Military")
    add("citadelle", "قصبة", domain="Arts")
    arts, military, whole = assess(domain="Arts"), assess(domain="Military"), assess()

    def chosen():
        return [mt_pairs(bank, domain=domain).get("citadelle") for domain in ("Arts", "Military", "")]

    answer(military, "targets", "حصن")
    assert chosen() == [None, "حصن", None]
    answer(arts, "targets", "قلعة")
    assert chosen() == ["قلعة", "حصن", "قلعة"]
    client.force_login(admin)
    assert "As ruled for <bdi>Arts</bdi>" in client.get(whole.get_absolute_url(), {"rule": "targets"}).text
    with pytest.raises(UserError, match="other domains"):
        fixing.reopen(whole.findings.get(rule="targets"))
    answer(whole, "targets", "exclude")
    assert chosen() == ["قلعة", "حصن", None]
    assert [ready(report) for report in (arts, military, whole)] == [1, 1, 0]


def test_a_stale_report_acts_on_the_right_term_or_says_why_not(bank, admin, add, heritage, assess, answer, change):
    report = assess()
    change("ville", text="pays")
    add("ville", "حاضرة")
    fixing.override(report.findings.get(rule="general"), user=admin)
    change("حصن", text="معقل")
    change("قلعة", status="forbidden")
    with pytest.raises(UserError, match="“قلعة” is no longer a usable target"):
        answer(report, "targets", "قلعة")
    assert answer(report, "targets", "حصن").target == "معقل"
    assert {"pays", "ville"} & mt_pairs(bank).keys() == {"pays"}

    change("burnous (vêtement)", text="cape (vêtement)")
    with pytest.raises(UserError, match="has changed since"):
        answer(report, "notes", "edit")
    editing.delete_entry(bank.terms.get(text="pays").concept, user=admin)
    with pytest.raises(UserError, match="“ville” has been deleted"):
        answer(report, "general", "exclude")
    fixing.reopen(report.findings.get(rule="general"))
    assert report.findings.get(rule="general").state == "open"


def test_the_page_and_the_api_say_when_the_count_is_not_known(client, admin, report):
    client.force_login(admin)
    headers = {"authorization": f"Bearer {create_token(admin, name='test')}"}

    def told():
        said = client.get(f"/api/banks/heritage/readiness/{report.pk}/", headers=headers).json()
        return said["stale"], said["totals"]["ready"], said["totals"]["held"]

    assert told() == (False, 2, 3)
    sent = {"finding": report.findings.get(rule="notes").pk, "answer": "0"}
    for page in (
        client.post(url("answer", report.pk), sent, headers={"HX-Request": "true"}),
        client.get(url("output", report.pk)),
    ):
        assert "is not known" in page.text and "ready, of" not in page.text
    assert told() == (True, None, None)


def test_a_choice_that_the_engine_refuses_is_a_finding_at_once(bank, add, assess, answer):
    add("citadelle", "قلعة")
    add("citadelle", LONG)
    report = assess("amazon")
    choice = answer(report, "targets", LONG)
    assert ready(report) == 0 and report.findings.get(rule="limit").state == "open"
    fixing.reopen(choice)
    assert not report.findings.filter(rule="limit")


def test_a_file_that_may_be_full_is_counted_only_until_someone_rules(bank, admin, heritage, assess, monkeypatch):
    monkeypatch.setitem(PROFILES, "deepl", replace(PROFILES["deepl"], limits=Limits(file_bytes=85)))
    report = assess()
    assert ready(report) == len(mt_pairs(bank)) == 2
    fixing.override(report.findings.get(rule="general"), user=admin)
    assert ready(report) is None and ready(assess()) == len(mt_pairs(bank))


def test_a_ruling_made_while_a_report_is_written_counts(bank, admin, heritage, assess, monkeypatch):
    finding, create = assess().findings.get(rule="general"), reports.create
    monkeypatch.setattr(reports, "create", lambda *rows: (create(*rows), fixing.override(finding, user=admin)))
    report = assess()
    assert ready(report) == len(mt_pairs(bank)) == 4 and report.findings.get(rule="general").state == "override"


@pytest.mark.parametrize(("choice", "target"), [("كتابة", "كتابة"), ("override", "فن الخط"), ("exclude", None)])
def test_an_accepted_rival_does_not_release_the_old_target(
    client, bank, admin, add, memory, assess, answer, choice, target
):
    add("calligraphie", "فن الخط")
    answer(assess(), "rivals", "review")
    decision = {"proposal": bank.cards.get().pk, "verdict": "accept"}
    headers = {"authorization": f"Bearer {create_token(admin, name='test')}"}
    client.post("/api/banks/heritage/decisions/", decision, content_type="application/json", headers=headers)
    assert bank.terms.get(text="كتابة").status == "admitted"
    report = assess()
    assert mt_pairs(bank) == {} and not report.findings.filter(rule="rivals")
    if choice == "override":
        fixing.override(report.findings.get(rule="preferred"), user=admin)
    else:
        answer(report, "preferred", choice)
    assert mt_pairs(bank).get("calligraphie") == target
    assert bank.terms.get(language="ar", status="preferred").text == (target or "فن الخط")
    assert report.findings.get(rule="preferred").target == (target or "فن الخط")
    assert reports.totals(assess())["blocking"] == 0


@pytest.mark.any_database
@pytest.mark.parametrize("seed", range(3))
def test_a_reports_count_is_its_exports_whatever_people_do(bank, admin, add, memory, assess, seed):
    draw = random.Random(seed)
    sources = ["ville", "villes", "Ville", "citadelle", "citadelle (fort)", "calligraphie", "minaret", "ksar / ksour"]
    targets = ["قلعة", "حصن", "حصن (بناء)", "فن الخط", "كتابة", "مئذنة", LONG]
    for _ in range(14):
        add(draw.choice(sources), *draw.sample(targets, 2), domain=draw.choice(["Arts", "Military", "Arts; Military"]))
    scopes = [{}, {"engine": "amazon"}, {"engine": "amazon", "domain": "Arts"}, {"domain": "Military"}]
    scopes.append({"search": "حصن"})
    made = [assess(**scope) for scope in scopes]

    def rule():
        finding = draw.choice(Finding.objects.filter(report__in=made).exclude(rule__in=["metadata", "inconsistent"]))
        if finding.is_ruled and draw.random() < 0.3:
            fixing.reopen(finding)
        elif finding.can_override and draw.random() < 0.4:
            fixing.override(finding, user=admin)
        else:
            fixing.apply_fix(finding, user=admin, fix=draw.randrange(len(finding.fixes)))

    def withdraw():
        for ruling in draw.sample(list(bank.rulings.all()), min(bank.rulings.count(), 1)):
            recording.withdraw(ruling)

    def rearrange():
        one, other = draw.sample(list(Concept.with_deleted.order_by("pk")), 2)
        if one.deleted_at:
            editing.restore_entry(one, user=admin)
        elif draw.random() < 0.5:
            editing.delete_entry(one, user=admin)
        else:
            editing.merge_entries(one, other, user=admin)

    for step in draw.choices([rule, withdraw, rearrange], [14, 2, 1], k=30):
        revision = type(bank).objects.get().revision
        with suppress(UserError):
            step()
        for place, scope in enumerate(scopes):
            if ready(made[place]) is None:
                assert type(bank).objects.get().revision != revision
                made[place] = assess(**scope)
            assert ready(made[place]) == len(mt_pairs(bank, **scope))
