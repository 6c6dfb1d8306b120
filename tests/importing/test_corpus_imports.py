import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from termbank import database
from termbank.corpora import indexing, rows
from termbank.corpora.concordance import concordance
from termbank.corpora.models import Corpus, Document, Posting, Segment
from termbank.corpora.services import AlreadyImportedError, import_files
from termbank.corpora.texts import load_sides
from termbank.jobs.models import Job
from termbank.jobs.services import retry
from tests.importing.builders import PAIRS, STORY, pdf, tmx, tsv, zipped

MANY = [(f"phrase {number}", f"جملة {number}") for number in range(rows.BATCH + 10)]


def stored(corpus, source="fr", target="ar"):
    first, second = load_sides([corpus], source, target)
    return list(zip(first.texts, second.texts, strict=True))


def test_a_memory_is_stored_with_what_was_set_aside(upload):
    corpus, job = upload({"heritage.tmx": tmx([*PAIRS, PAIRS[0]])})
    assert (job.state, corpus.name, corpus.visible, corpus.segment_count) == ("done", "heritage", True, 5)
    assert stored(corpus) == PAIRS
    assert stored(corpus, "ar", "fr") == [pair[::-1] for pair in PAIRS]
    assert corpus.documents.get().set_aside["duplicate"]["count"] == 1


def test_a_regional_language_stands_for_the_banks_and_the_file_says_so(upload):
    corpus, _ = upload({"m.tmx": tmx(languages=("FR_ca", "ar"))})
    assert (stored(corpus), corpus.documents.get().message) == (PAIRS, "Its fr-CA is read as fr.")


def test_the_same_file_twice_doubles_nothing_and_an_update_adds_only_what_is_new(upload):
    corpus, _ = upload({"a.tsv": tsv()})
    with pytest.raises(AlreadyImportedError):
        upload({"renamed.tsv": tsv()})
    _, job = upload({"again.zip": zipped({"a.tsv": tsv()})})
    assert "already in the corpus “a”" in job.error
    upload({"update.tmx": tmx(STORY)}, corpus=corpus)
    assert Segment.objects.count() == len(STORY)


def test_a_file_that_breaks_late_leaves_nothing_and_failures_do_not_pile_up(upload):
    for _ in range(2):
        corpus, job = upload({"m.tmx": tmx(MANY)[:-9]})
    assert (job.state, corpus.visible, Segment.objects.count(), Corpus.objects.count()) == ("failed", False, 0, 1)
    assert "the XML is broken" in job.error


def test_one_bad_file_fails_alone_and_its_pairs_do_not_count_as_seen(upload):
    corpus, job = upload({"all.zip": zipped({"a.tmx": tmx()[:-9], "b.tsv": tsv(), "c.zip": zipped({"d": "x"})})})
    assert stored(corpus) == PAIRS
    assert (job.state, set(job.result["failed"])) == ("done", {"a.tmx", "c.zip"})


def test_segments_stay_hidden_until_the_file_is_in_and_a_cancelled_import_can_be_retried(
    bank, admin, run_jobs, monkeypatch
):
    corpus, job = import_files(bank=bank, user=admin, files=[ContentFile(tsv(MANY).encode(), "many.tsv")])
    insert, seen = database.insert, []

    def insert_then_cancel(*args):
        insert(*args)
        seen.append((Segment.objects.count(), stored(corpus)))
        Job.objects.update(cancel_requested=True)

    with monkeypatch.context() as patch:
        patch.setattr(database, "insert", insert_then_cancel)
        assert run_jobs()[0].state == "cancelled"
    assert seen == [(rows.BATCH, [])]
    assert not Segment.objects.exists()
    retry(job)
    run_jobs()
    assert stored(corpus) == MANY


def test_line_aligned_files_are_paired_by_name(upload):
    files = {}
    for name, pairs in (("one", STORY[:5]), ("two", STORY[5:])):
        files |= {f"{name}.{code}": "\n".join(pair[at] for pair in pairs) for at, code in ((1, "ar"), (0, "fr"))}
    corpus, job = upload({"opus.zip": zipped(files | {"README": "Corpus"})})
    assert stored(corpus) == STORY
    assert list(job.result["failed"]) == ["README"]


def test_term_lists_and_comparable_text_find_their_languages(upload):
    lists, _ = upload({"b.txt": "صوف\nزربية\n", "a.txt": "laine\n"}, kind="lists")
    assert [side.texts for side in load_sides([lists], "fr", "ar")] == [["laine"], ["صوف", "زربية"]]
    files = {"a.html": f"<p>{PAIRS[0][0]} {PAIRS[1][0]}", "b.txt": PAIRS[2][1], "scan.pdf": pdf([])}
    texts, job = upload(files, kind="comparable")
    assert [side.texts for side in load_sides([texts], "fr", "ar")] == [[PAIRS[0][0], PAIRS[1][0]], [PAIRS[2][1]]]
    assert "probably a scan" in job.result["failed"]["scan.pdf"]


def marked(page):
    return [hit.text[start:end] for hit in page.hits for start, end in hit.spans]


def test_the_concordance_finds_inflected_forms_and_whole_phrases(upload, bank):
    upload({"c.tsv": tsv(STORY)})
    assert marked(concordance(bank, "potier", "fr", "ar")) == ["potiers"]
    assert marked(concordance(bank, "Patrimoine mondial", "fr")) == ["patrimoine mondial"]
    assert marked(concordance(bank, "argile", "fr")) == ["argile"]
    assert concordance(bank, "mondial patrimoine", "fr").total == 0
    (hit,) = concordance(bank, "تراث", "ar", "fr").hits
    assert (hit.other_text, hit.other_language, hit.document) == (STORY[0][0], "fr", "c.tsv")
    assert concordance(bank, "?", "fr").total == concordance(bank, "potier", "fr", "de").total == 0


def test_a_word_that_starts_like_a_clitic_is_found_with_its_article(upload, bank):
    rows = [("Cette foggara est ancienne.", "هذه الفقارة قديمة."), ("Ils creusent une foggara.", "يحفرون فقارة جديدة.")]
    upload({"c.tsv": tsv([*STORY, *rows])})
    assert marked(concordance(bank, "فقارة", "ar")) == ["الفقارة", "فقارة"]


def test_the_concordance_pages_across_blocks_and_files(upload, bank, monkeypatch, django_assert_max_num_queries):
    monkeypatch.setattr(indexing, "BLOCK", 32)
    monkeypatch.setattr("termbank.corpora.concordance.BLOCK", 32)
    upload({"a.tsv": tsv(MANY[:70]), "b.tsv": tsv(MANY[70:100])})
    with django_assert_max_num_queries(4):
        page = concordance(bank, "phrases", "fr", offset=60, limit=20)
    assert (page.total, [hit.text for hit in page.hits]) == (100, [source for source, _ in MANY[60:80]])


def test_another_banks_text_is_never_found(upload, bank):
    upload({"c.tsv": tsv()})
    other = type(bank).objects.create(name="Other", slug="other", languages=["fr", "ar"])
    assert concordance(other, "tapis", "fr").total == 0


def test_deleting_a_corpus_says_what_goes_and_keeps_the_entries(
    upload, bring_in, bank, admin, client, run_jobs, django_capture_on_commit_callbacks
):
    corpus, _ = upload({"c.tsv": tsv()})
    bring_in("fr,ar\ntapis,زربية\n")
    name, url = corpus.documents.get().file.name, f"{corpus.get_absolute_url()}delete/"
    client.force_login(admin)
    assert "5 segments" in client.get(url).text
    client.post(url)
    assert client.get(corpus.get_absolute_url()).status_code == 404
    with django_capture_on_commit_callbacks(execute=True):
        run_jobs()
    assert not any(model.objects.exists() for model in (Corpus, Document, Segment, Posting))
    assert not default_storage.exists(name)
    assert bank.terms.count() == 2


def test_an_original_comes_back_only_to_members_and_only_as_a_download(upload, client, viewer, outsider):
    page = f"<p>{PAIRS[0][0]}</p><script>alert(1)</script>"
    corpus, _ = upload({"é.html": page}, kind="comparable")
    url = f"/banks/heritage/corpora/files/{corpus.documents.get().pk}/original/"
    assert client.get(url).status_code == 302
    client.force_login(outsider)
    assert client.get(url).status_code == 404
    other = type(corpus.bank).objects.create(name="Other", slug="other", languages=["fr", "ar"])
    other.memberships.create(user=outsider, role="admin")
    assert client.get(url.replace("heritage", "other")).status_code == 404
    client.force_login(viewer)
    response = client.get(url)
    assert response.getvalue() == page.encode()
    assert response["Content-Disposition"].startswith("attachment")
    assert response["Content-Type"] == "application/octet-stream"
