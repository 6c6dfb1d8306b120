"""Keys, and the glossaries that they open."""

import logging
import re
import shutil
import subprocess
from functools import partial
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from rest_framework.throttling import UserRateThrottle
from translate.storage import omegat, tbx

from aligner.errors import UserError
from termbank.accounts.locking_out import block, unblock
from termbank.approval import policy
from termbank.banks import editing, lists
from termbank.banks.pictures import add_picture
from termbank.exports import exporting
from termbank.exports.scope import Scope
from termbank.formats.writers import PROFILES
from termbank.home import relisting
from termbank.home.configuring import change_settings
from termbank.jobs.models import Job
from termbank.tools import addresses
from termbank.tools.models import Key
from tests.banks.team import picture

OMEGAT = Path("/usr/share/omegat/OmegaT.jar")
TOOLS = "/banks/heritage/tools/"


@pytest.fixture
def fetch(client, run_jobs, monkeypatch, django_capture_on_commit_callbacks):
    """The worker does its job while the request waits."""
    monkeypatch.setattr(addresses, "sleep", lambda _: run_jobs())
    monkeypatch.setattr("termbank.jobs.services.send", lambda _: None)

    def get(path, **headers):
        with django_capture_on_commit_callbacks(execute=True):
            response = client.get(path, headers=headers)
        response.data = b"".join(response.streaming_content) if response.streaming else response.content
        return response

    return get


def secret_in(path):
    return re.search(r"tbk_\w+", path)[0]


def test_a_key_is_shown_once_stored_hashed_and_can_be_revoked(client, viewer, translator, terms):
    client.force_login(viewer)
    path = client.post(f"{TOOLS}writing/", {"name": "Writer"}, follow=True).context["address"] + "v2/languages"
    assert secret_in(path) not in str(list(Key.objects.values())) + client.get(f"{TOOLS}writing/").text
    response = Client().get(path)
    assert (response.status_code, response["Referrer-Policy"]) == (200, "no-referrer")
    revoke = f"{TOOLS}keys/{Key.objects.get().pk}/revoke/"
    client.force_login(translator)
    assert client.post(revoke).status_code == 404
    client.force_login(viewer)
    client.post(revoke)
    assert Client().get(path).status_code == 401


def test_a_key_serves_one_purpose(fetch, address, terms):
    paths = [f"{address('checking')}v2/languages", address("file", format="csv"), address("page")]
    for path in paths:
        opened = [fetch(path.replace(secret_in(path), secret_in(other))).status_code == 200 for other in paths]
        assert opened == [other == path for other in paths]
        assert fetch("/api/banks/", Authorization=f"Bearer {secret_in(path)}").status_code == 401


def test_a_key_works_only_while_its_maker_could_make_it(client, address, admin, viewer, terms):
    page, check = address("page"), f"{address('checking')}v2/languages"
    admin.memberships.update(role="translator")
    assert (client.get(page).status_code, client.get(check).status_code) == (404, 200)
    block(admin)
    unblock(admin)
    assert client.get(check).status_code == 401
    client.force_login(viewer)
    made = [
        client.post("/api/banks/heritage/keys/", {"name": "A", "purpose": purpose}, content_type="application/json")
        for purpose in ("checking", "file", "page")
    ]
    assert [response.status_code for response in made] == [201, 403, 403]
    assert Client().get(made[0].json()["url"] + "v2/languages").status_code == 200


def test_keys_share_their_makers_rate_limit_but_readers_do_not(client, address, admin, terms, monkeypatch):
    monkeypatch.setitem(UserRateThrottle.THROTTLE_RATES, "user", "2/minute")
    page, checks = address("page"), [f"{address('checking')}v2/languages" for _ in range(2)]
    assert [client.get(path).status_code for path in (page, page, page, *checks)] == [200, 200, 429, 200, 200]
    assert int(client.get(checks[0])["Retry-After"]) > 0
    client.force_login(admin)
    assert client.get("/api/banks/").status_code == 429


def test_no_log_line_holds_a_key(address):
    path = address("page")
    (handler,) = (one for one in logging.getLogger().handlers if one.name == "console")
    line = handler.format(logging.makeLogRecord({"msg": f"Exception while serving {path}"}))
    assert "/published/" in line and secret_in(path) not in line


def test_an_address_gives_the_newest_approved_terms(fetch, address, admin, add, terms):
    path = address("file", format="tbx2")
    first = fetch(path)
    assert path.endswith(".tbx") and "musée" in first.data.decode()
    assert not re.search("muséum|ksar", first.data.decode())
    assert fetch(path, If_None_Match=first["ETag"]).status_code == 304
    add("fr oasis:draft")
    assert fetch(path, If_None_Match=first["ETag"]).status_code == 304
    add_picture(add("fr casbah", "ar قصبة"), picture(), user=admin, caption="")
    second = fetch(path, If_None_Match=first["ETag"])
    assert "casbah" in second.data.decode() and second["ETag"] != first["ETag"]
    assert len(default_storage.listdir("addresses")[1]) == Job.objects.filter(kind=addresses.KIND).count() == 1
    default_storage.delete(Key.objects.get().file.name)
    assert fetch(path).data == second.data


def test_an_address_gives_the_pictures_of_its_approved_entries_if_asked(fetch, address, admin, terms):
    def members(path):
        assert path.endswith(".zip")
        return [name.partition("/")[0] for name in ZipFile(BytesIO(fetch(path).data)).namelist()]

    path = address("file", format="tbx2", pictures=True)
    assert members(path) == ["termbase.tbx"]
    add_picture(terms[0], picture(), user=admin, caption="")
    add_picture(terms[3], picture("blue"), user=admin, caption="Of a draft")
    assert members(path) == ["termbase.tbx", "pictures"]
    assert members(address("file", format="multiterm-zip")).count("pictures") == 1


def test_every_format_has_an_address_and_none_holds_a_draft(fetch, address, terms):
    for format in PROFILES:
        response = fetch(address("file", format=format))
        assert response.status_code == 200, format
        assert not any("ksar".encode(encoding) in response.data for encoding in ("utf-8", "utf-16-le")), format


def test_an_address_says_why_it_has_nothing(client, fetch, address, admin, add, monkeypatch):
    path = address("file", format="omegat")
    assert (fetch(path).status_code, fetch(path).data) == (404, b"There are no entries to export.\n")
    entry = add("fr casbah", "ar قصبة")
    assert fetch(path).status_code == 200
    editing.delete_entry(entry, user=admin)
    monkeypatch.setattr(addresses, "LONG_WAIT", 0)
    assert (fetch(path).status_code, fetch(path)["Retry-After"]) == (503, "10")
    assert Job.objects.queued().filter(kind=addresses.KIND).count() == 1


def test_an_address_can_follow_releases(fetch, address, bank, admin, add, terms, run_jobs):
    path = address("file", format="csv", release=True)
    assert fetch(path).status_code == 404
    for name, word, search in (("1", "casbah", ""), ("2", "oasis", ""), ("part", "ghorfa", "ghorfa")):
        add(f"fr {word}", "ar قصبة")
        exporting.start_release(scope=Scope(bank, "fr", "ar", search=search), user=admin, format="csv", name=name)
        run_jobs()
    assert "oasis" in fetch(path).data.decode() and "ghorfa" not in fetch(path).data.decode()


def test_translate_toolkit_reads_our_files(fetch, address, terms):
    pairs = {("courriel", "بريد إلكتروني"), ("patrimoine", "تراث"), ("musée", "متحف")}
    for format in ("tbx2", "tbx-default"):
        store = tbx.tbxfile.parsestring(
            fetch(address("file", format=format)).data, sourcelanguage="fr", targetlanguage="ar"
        )
        assert {(unit.source, unit.target) for unit in store.units} == pairs, format
    store = omegat.OmegaTFile.parsestring(fetch(address("file", format="omegat")).data)
    assert {(unit.source, unit.target) for unit in store.units if unit.target} >= pairs


def test_a_published_glossary_shows_and_searches_only_what_is_approved(client, address, bank, add, terms):
    def listed(path, **query):
        return [row.cells[0].terms[0].text for row in client.get(path, query).context["rows"]]

    path = address("page")
    assert listed(path) == ["courriel", "musée", "patrimoine"]
    text = client.get(path).text
    assert "Message écrit." in text and not re.search("ksar|muséum|Internal|Heritage|heritage", text)
    assert [listed(path, q=query) for query in ("musees", "التراث", "ksar", "Internal")] == [
        ["musée"],
        ["patrimoine"],
        [],
        [],
    ]
    add("fr abri", "ar ملجأ")
    assert listed(path, print=1)[0] == "abri"
    assert listed(address("page", scope=Scope(bank, "ar", "fr", "Culture"))) == ["تراث"]


def test_a_key_follows_its_domain_to_a_new_name_but_not_into_another(client, address, bank, admin, add, terms):
    def rename(old, new):
        bank.refresh_from_db()
        return relisting.follow(lists.rename_domain(bank, old, user=admin, name=new), admin).change

    def shown():
        return [row.cells[0].terms[0].text for row in client.get(path).context["rows"]]

    add("fr fusion", "ar اندماج", domain="Secret")
    path = address("page", scope=Scope(bank, "fr", "ar", "Culture"))
    change = rename("Culture", "Arts")
    assert shown() == ["patrimoine"]
    relisting.undo(change, admin)
    assert shown() == ["patrimoine"]
    rename("Culture", "Secret")
    assert shown() == []


def test_an_unused_key_does_not_open_the_domain_that_takes_its_domains_old_name(
    fetch, address, bank, admin, add, terms, run_jobs
):
    add("fr fusion", "ar اندماج", domain="Secret")
    bank.refresh_from_db()
    scope = Scope(bank, "fr", "ar", "Culture")
    exporting.start_release(scope=scope, user=admin, format="csv", name="1")
    run_jobs()
    paths = [address("page", scope=scope), *(address("file", scope=scope, format="csv", release=on) for on in (0, 1))]
    for old, new in (("Culture", "Arts"), ("Secret", "Culture")):
        relisting.follow(lists.rename_domain(bank, old, user=admin, name=new), admin)
    for path in paths:
        assert "patrimoine" in (text := fetch(path).data.decode()) and "fusion" not in text


def test_a_language_stays_while_an_address_needs_it(address, bank):
    address("checking"), address("file", format="tbx2")
    with pytest.raises(UserError, match="glossary addresses"):
        change_settings(bank, {"languages": ["fr"]})
    Key.objects.filter(purpose="file").delete()
    change_settings(bank, {"languages": ["fr"]})


def test_a_change_that_waits_for_sign_off_stays_inside(client, fetch, address, bank, translator, terms):
    policy.require_sign_off(bank, True)
    bank.refresh_from_db()
    source, *others = terms[1].terms.order_by("pk")
    changed = [{"id": source.pk, "text": "héritage"}, *({"id": term.pk} for term in others)]
    sections = {code: {"definition": "Unsigned"} for code in ("ar", "en")}
    fields = {"definition": "Unsigned", "domain": "Unsigned", "sections": sections}
    editing.edit_entry(terms[1], user=translator, version=1, fields=fields, terms=changed)
    assert bank.terms.get(pk=source.pk).proposed
    for path in (address("page"), *(address("file", format=format) for format in ("tbx2", "csv", "skos"))):
        assert "patrimoine" in (text := fetch(path).data.decode()) and not re.search("héritage|Unsigned", text)


def test_a_bank_of_one_language_has_all_of_this(client, fetch, address, bank, admin, add):
    change_settings(bank, {"languages": ["fr"]})
    add("fr courriel", "fr mail:forbidden")
    assert all("courriel" in fetch(path).data.decode() for path in (address("page"), address("file", format="csv")))
    assert len(client.post(f"{address('checking')}/check", {"text": "Un mail"}).json()["matches"]) == 1
    client.force_login(admin)
    proof = partial(client.post, "/api/banks/heritage/proofs/", content_type="application/json")
    assert len(proof({"text": "Un mail"}).json()["text"]["problems"]) == 1
    assert "one language" in proof({"text": "Un mail", "translation": "A mail"}).json()["error"]["message"]
    file = SimpleUploadedFile("a.html", b"<p>Un mail</p>")
    assert client.post("/api/banks/heritage/proofs/read/", {"file": file}).json()["text"] == "Un mail"
    assert all(client.get(TOOLS + page).status_code == 200 for page in ("", "writing/", "addresses/", "published/"))


@pytest.mark.skipif(not (OMEGAT.exists() and shutil.which("javac")), reason="Needs Debian's omegat, and a JDK.")
def test_omegat_reads_our_files(fetch, address, terms, tmp_path):
    files = {"pairs.txt": "omegat", "basic.tbx": "tbx2", "default.tbx": "tbx-default"}
    for name, format in files.items():
        (tmp_path / name).write_bytes(fetch(address("file", format=format)).data)
    command = ["java", f"-Duser.home={tmp_path}", "-cp", OMEGAT, Path(__file__).with_name("Glossaries.java"), *files]
    lines = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True, encoding="utf-8").stdout.splitlines()
    read = {tuple(line.split("\t")[:3]) for line in lines}
    assert {name for name, *pair in read if pair == ["patrimoine", "تراث"]} == set(files)
    assert "pairs.txt\tcourriel\tبريد إلكتروني\tMessage écrit." in lines
    # It ignores a term's status in TBX, which is why the manual names the other format.
    assert {name for name, *pair in read if pair == ["patrimoine", "إرث"]} == {"basic.tbx", "default.tbx"}
