import pickle

import polib
import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.utils import translation
from django.utils.translation import trans_real

from aligner.messages import language_name, listed, packed, say, unpacked
from termbank.corpora.services import import_files
from termbank.jobs.models import Job
from termbank.wording import catalogues

LINES = ["لا أسطر", "سطر واحد", "سطران", "%(count)s أسطر", "%(count)s سطرًا", "%(count)s سطر"]
ARABIC = {
    "%(file)s is empty.": "الملف %(file)s فارغ.",
    "Importing": "الاستيراد",
    "%(some)s and %(last)s": "%(some)s و%(last)s",
}


@pytest.fixture
def arabic():
    """These few translations, whatever the real ones say."""
    catalogues.load("ar")
    catalogue = catalogues.read("ar")
    catalogue[:] = [polib.POEntry(msgid=english, msgstr=text) for english, text in ARABIC.items()]
    catalogue.append(polib.POEntry(msgid="%(count)s line", msgid_plural="-", msgstr_plural=dict(enumerate(LINES))))
    catalogues.install("ar", catalogue)
    yield
    del trans_real._translations["ar"]
    catalogues.install("ar", catalogues.read("ar"))
    translation.deactivate()


def isolated(text):
    return f"\u2068{text}\u2069"


def test_arabic_has_six_plural_forms(arabic):
    lines = [say("%(count)s line", "%(count)s lines", count=count) for count in (0, 1, 2, 3, 11, 1000)]
    assert lines == ["0 lines", "1 line", "2 lines", "3 lines", "11 lines", "1,000 lines"]
    with translation.override("ar"):
        assert list(map(str, lines)) == [
            *LINES[:3],
            *(f"{isolated(3)} أسطر", f"{isolated(11)} سطرًا", f"{isolated('1,000')} سطر"),
        ]


@pytest.mark.parametrize("keep", [lambda one: unpacked(packed(one)), lambda one: pickle.loads(pickle.dumps(one))])
def test_a_kept_message_is_worded_for_its_next_reader(arabic, keep):
    kept = keep(listed([language_name("fr"), "100% %(last)s"]))
    assert kept == "French and 100% %(last)s"
    with translation.override("ar"):
        assert str(kept) == f"{isolated('الفرنسية')} و{isolated('100% %(last)s')}"


def test_a_failed_job_is_read_in_each_language_and_by_the_api_in_english(arabic, bank, admin, client, run_jobs):
    import_files(bank=bank, user=admin, files=[ContentFile(b" \n", "a.tsv")])
    run_jobs()
    job = Job.objects.get()
    client.force_login(admin)

    def read(path, language):
        return client.get(path, headers={"Accept-Language": language}).text

    assert "a.tsv is empty." in read(f"/banks/{bank.slug}/jobs/{job.pk}/", "en")
    assert f"الملف {isolated('a.tsv')} فارغ." in read(f"/banks/{bank.slug}/jobs/{job.pk}/", "ar")
    assert '"error":"a.tsv is empty."' in read(f"/api/banks/{bank.slug}/jobs/{job.pk}/", "ar")


def test_sentences_that_earlier_releases_stored_still_read(arabic, bank):
    job = Job.objects.create(bank=bank, kind="import")
    with connection.cursor() as cursor:
        cursor.execute("UPDATE jobs_job SET stage = %s, error = %s", ["Importing", '{"$ 5%(x)s}.txt is empty.'])
    job.refresh_from_db()
    with translation.override("ar"):
        assert str(job.stage) == "الاستيراد"
        assert str(job.error) == "الملف " + isolated('{"$ 5%(x)s}.txt') + " فارغ."


def test_the_menu_wins_over_the_browser_when_signed_out(admin, client):
    browser = {"Accept-Language": "ar-DZ,fr;q=0.8"}
    page = client.get("/login/?next=/search/", headers=browser).text
    assert '<html lang="ar" dir="rtl"' in page
    assert 'href="?next=%2Fsearch%2F&amp;interface=fr"' in page
    assert client.get("/login/?next=/search/&interface=fr")["Location"] == "/login/?next=%2Fsearch%2F"
    assert '<html lang="fr" dir="ltr"' in client.get("/login/", headers=browser).text
    assert '<html lang="fr"' in client.get("/login/?interface=xx", headers=browser).text


def test_the_menu_never_leads_to_another_site(db, client):
    assert client.get("/?interface=fr", PATH_INFO="//example.org/")["Location"] == "/%2Fexample.org/"
