from django.core.files.base import ContentFile

from termbank.api.authentication import create_token
from termbank.exports import fixing, reports, using
from termbank.exports.scope import Scope
from termbank.review.models import Card
from tests.exports.helpers import body, url

MEMORY = "fr\tar\nLe minaret secret est ancien.\tالبرج قديم جدا.\n"


def test_viewers_get_no_sentence_of_a_check_or_an_annotation(client, bank, viewer, translator, heritage, finished):
    def upload(start):
        return finished(
            start(scope=Scope.whole(bank), user=translator, uploads=[ContentFile(MEMORY.encode(), "a.tsv")])
        )

    check, annotation = upload(using.start_check), upload(using.start_annotation)
    api = "/api/banks/heritage"
    pages = [url("output", check.pk), url("output", annotation.pk)]
    closed = [url("list", check.pk), url("file", annotation.pk)]
    closed += [f"{api}/checks/{check.pk}/alarms/", f"{api}/annotations/{annotation.pk}/file/"]
    bare = [url("file", check.pk), f"{api}/checks/{check.pk}/file/", f"{api}/checks/", f"{api}/annotations/"]

    def seen_by(user):
        client.force_login(user)
        headers = {"authorization": f"Bearer {create_token(user, name='test')}"}
        answers = [client.get(path, headers=headers) for path in (*pages, *closed, *bare)]
        return [(one.status_code, b"secret" in (body(one) if one.streaming else one.content)) for one in answers]

    assert seen_by(translator) == [(200, True)] * 6 + [(200, False)] * 4
    assert seen_by(viewer) == [(200, False)] * 2 + [(403, False)] * 4 + [(200, False)] * 4
    assert not [path for path in closed for page in pages if path in client.get(page).text]


def test_a_check_remembers_what_it_sent_to_review(client, bank, translator, heritage, memory, finished):
    check = finished(using.start_check(scope=Scope.whole(bank), user=translator, corpora=[memory.pk]))
    client.force_login(translator)
    assert "Sent to review" not in client.get(url("output", check.pk)).text
    client.post(url("rivals", check.pk), {"source": "calligraphie"}, headers={"HX-Request": "true"})
    page = client.get(url("output", check.pk)).text
    assert "Sent to review" in page and "Send to review" not in page and "Send all" not in page
    Card.objects.update(state=Card.State.ACCEPTED)
    client.post(url("rivals", check.pk))
    assert Card.objects.count() == 1


def test_a_finding_that_was_sent_to_review_says_so_and_can_still_be_answered(client, admin, report, assess):
    fixing.apply_fix(report.findings.get(rule="rivals"), user=admin, fix=1)
    client.force_login(admin)
    for one in (report, assess()):
        page = client.get(url("output", one.pk), {"rule": "rivals"}).text
        assert all(text in page for text in ("Sent to review", "Keep as it is", "Leave out of MT"))
        assert "Send the rivals" not in page and reports.open_by_rule(one)["rivals"] == 1
    finding = report.findings.get(rule="rivals")
    fixing.override(finding, user=admin)
    assert reports.totals(report)["ready"] == 3
    fixing.reopen(finding)
    assert (finding.state, reports.totals(report)["ready"]) == ("sent", 2)


def test_an_answer_from_a_stale_page_does_not_replace_anothers_ruling(client, bank, admin, translator, report):
    finding = report.findings.get(rule="rivals")
    fixing.override(finding, user=admin, reason="The client wants it.")
    client.force_login(translator)
    leave_out = [fix["action"] for fix in finding.fixes].index("exclude")
    for answer in ("override", leave_out):
        page = client.post(url("answer", report.pk), {"finding": finding.pk, "answer": answer}, follow=True)
        assert "Someone has ruled on this finding meanwhile" in page.text
    assert [(one.user, one.reason) for one in bank.rulings.all()] == [(admin, "The client wants it.")]
    client.post(url("answer", report.pk), {"finding": finding.pk, "answer": "reopen"})
    assert not bank.rulings.exists()


def test_training_data_marks_no_term_that_was_left_out_of_mt(client, bank, admin, add, assess, finished):
    add("ville", "مدينة")
    add("minaret", "مئذنة")
    verbs = {"visitons": "نزور", "aimons": "نحب", "voyons": "نرى", "dessinons": "نرسم"}
    nouns = {"la ville": "المدينة", "le minaret": "المئذنة", "le jardin": "الحديقة"}
    lines = [f"Nous {verb} {noun}.\tنحن {verbs[verb]} {nouns[noun]}." for verb in verbs for noun in nouns] * 5
    client.force_login(admin)

    def marked(**options):
        uploads = [ContentFile("\n".join(["fr\tar", *lines]).encode(), "a.tsv")]
        made = using.start_annotation(scope=Scope.whole(bank), user=admin, uploads=uploads, training=True, **options)
        text = body(client.get(url("file", finished(made).pk))).decode()
        return [word for word in ("ville", "minaret", "jardin") if f"{word} <t>" in text]

    assert marked() == ["ville", "minaret", "jardin"]
    assert marked(mt_ready=True) == ["minaret", "jardin"]
    fixing.apply_fix(assess().findings.get(rule="general"), user=admin)
    assert marked() == ["minaret", "jardin"]


def test_one_mark_is_counted_in_the_singular(client, bank, admin, add, finished):
    add("minaret", "مئذنة")
    uploads = [ContentFile(b"Le minaret est ancien.", "a.txt")]
    made = finished(using.start_annotation(scope=Scope.whole(bank), user=admin, uploads=uploads))
    client.force_login(admin)
    page = client.get(url("output", made.pk)).text
    assert "<strong>1</strong><span>term marked" in page and "of 1 line with a term" in page
