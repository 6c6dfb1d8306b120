import uuid

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient
from rest_framework.throttling import UserRateThrottle

from termbank.api.authentication import create_token
from termbank.api.models import Token

BANK = "/api/banks/heritage"


def client_of(user, **options):
    client = APIClient(enforce_csrf_checks=True)
    client.default_format = "json"
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {create_token(user, name='test', **options)}")
    return client


@pytest.fixture
def api(admin):
    cache.clear()
    return client_of(admin)


def add(api, source, target, **fields):
    terms = [{"language": "French", "text": source, **fields}, {"language": "ar", "text": target}]
    return api.post(f"{BANK}/entries/", {"terms": terms}).json()


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(client, viewer):
    client.force_login(viewer)
    key = client.post("/api/tokens/", {"name": "memoQ"}, follow=True).context["key"]
    assert key not in str(list(Token.objects.values())) + client.get("/api/tokens/").text
    header = {"Authorization": f"Bearer {key}"}
    assert APIClient().get("/api/banks/", headers=header).json()["results"][0]["role"] == "viewer"
    client.post(f"/api/tokens/{Token.objects.get().pk}/revoke/")
    assert APIClient().get("/api/banks/", headers=header).json()["error"]["code"] == "not_authenticated"


def test_a_blocked_persons_token_stops_working(api):
    User.objects.update(is_active=False)
    assert api.get("/api/banks/").status_code == 401


def test_a_token_opens_no_page(api):
    assert api.post("/api/tokens/", {"name": "more"}).status_code in (302, 403)
    assert api.get("/banks/heritage/").status_code == 302


def test_a_read_only_token_finds_terms_but_changes_nothing(admin):
    api = client_of(admin, read_only=True)
    assert api.post(f"{BANK}/matches/", {"texts": ["un texte"]}).json() == {"matches": [[]]}
    assert add(api, "masque", "قناع")["error"]["message"] == "This token can only read."


def test_every_error_has_one_shape(api, monkeypatch):
    monkeypatch.setattr("termbank.api.resources.matches.recognize", lambda *_: 1 / 0)
    api.raise_request_exception = False
    raw = {"content_type": "application/json"}
    responses = [
        ("invalid", api.post(f"{BANK}/entries/", "{", **raw)),
        ("invalid", api.post(f"{BANK}/entries/", "[" * 100_000, **raw)),
        ("invalid", api.post(f"{BANK}/entries/", {"terms": []})),
        ("invalid", api.get(f"{BANK}/proposals/?min_confidence=nan")),
        ("invalid", api.get(f"{BANK}/entries/?q=%00")),
        ("forbidden", api.post("/api/banks/", {})),
        ("not_found", api.get("/api/nothing")),
        ("not_found", api.get(f"{BANK}/entries/{10**30}/")),
        ("method_not_allowed", api.put(f"{BANK}/")),
        ("too_large", api.post(f"{BANK}/matches/", {"texts": ["x" * 30_000_000]})),
        ("unsupported_media_type", api.post(f"{BANK}/entries/", "x", content_type="text/plain")),
        ("server_error", api.post(f"{BANK}/matches/", {"texts": ["x"]})),
    ]
    errors = [response.json()["error"] for _, response in responses]
    assert [error["code"] for error in errors] == [code for code, _ in responses]
    assert all(error.keys() == {"code", "message", "fields"} and error["message"] for error in errors)
    assert list(add(api, "masque", "قناع", status="best")["error"]["fields"]) == ["terms.0.status"]


def test_requests_past_the_rate_are_told_when_to_come_back(api, viewer, monkeypatch):
    monkeypatch.setattr(UserRateThrottle, "THROTTLE_RATES", {"user": "2/minute"})
    responses = [api.get("/api/banks/") for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert 0 < int(responses[2]["Retry-After"]) <= 60
    assert client_of(viewer).get("/api/banks/").status_code == 200


def test_entries_are_searched_paged_and_never_overwritten_silently(api):
    entry = add(api, "cheval", "حصان", extra={"source": "Larousse"})
    add(api, "abri", "ملجأ")
    first = api.get(f"{BANK}/entries/?page_size=1").json()
    assert (first["count"], first["results"][0]["terms"][0]["text"]) == (2, "abri")
    assert (
        api.get(first["next"]).json()["results"] == api.get(f"{BANK}/entries/?q=chevaux").json()["results"] == [entry]
    )
    url = f"{BANK}/entries/{entry['id']}/"
    assert api.patch(url, {"note": "no version"}).status_code == 400
    assert api.patch(url, {"version": 1, "note": "mine"}).json()["terms"] == entry["terms"]
    assert api.patch(url, {"version": 1, "note": "theirs"}).json()["error"]["code"] == "conflict"
    api.delete(url)
    assert api.post(f"{url}restore/").json()["note"] == "mine"
    changes = api.get(f"{BANK}/history/?entry={entry['id']}").json()["results"]
    assert [change["action"] for change in changes] == ["add", "edit", "delete", "restore"]


def test_terms_are_found_inflected_longest_first_and_in_each_sense(api):
    add(api, "patrimoine", "تراث")
    add(api, "patrimoine culturel", "تراث ثقافي")
    add(api, "masque", "قناع")
    add(api, "masque", "كمامة")
    add(api, "ON", "تشغيل")

    def found(text, **options):
        (matches,) = api.post(f"{BANK}/matches/", {"texts": [text], **options}).json()["matches"]
        return [(text[match["start"] : match["end"]], match["targets"][0]["text"]) for match in matches]

    assert found("  😀 Les Patrimoines culturels, on les aime.") == [("Patrimoines culturels", "تراث ثقافي")]
    assert found("deux masques") == [("masques", "قناع"), ("masques", "كمامة")]
    assert [target for _, target in found("نهتم بالتراث الثقافي", source_language="ar")] == ["patrimoine culturel"]
    add(api, "aimer", "أحب")
    assert found("On les aime.") == [("aime", "أحب")]


def test_a_decision_counts_once_and_can_be_undone(api, world):
    card = api.get(f"{BANK}/proposals/?state=pending&q=MUSEE&max_confidence=0.9").json()["results"][0]
    sent = {"proposal": card["id"], "verdict": "accept", "targets": ["دار الآثار"], "batch": str(uuid.uuid4())}
    assert api.post(f"{BANK}/decisions/", sent).json() == api.post(f"{BANK}/decisions/", sent).json()
    assert api.get(f"{BANK}/decisions/?batch={sent['batch']}").json()["count"] == 1
    assert api.get(f"{BANK}/entries/?q=دار الاثار").json()["count"] == 1
    assert api.post(f"{BANK}/decisions/undo/", {"batch": sent["batch"]}).json()["undone_at"]
    assert api.get(f"{BANK}/entries/?q=دار الاثار").json()["count"] == 0
    assert api.get(f"{BANK}/proposals/{card['id']}/").json()["state"] == "pending"


def test_a_glossary_is_previewed_imported_and_undone(api, run_jobs):
    file = SimpleUploadedFile("list.csv", "fr,ar\nksar,قصر\n".encode())
    glossary = api.post(f"{BANK}/glossaries/", {"file": file}, format="multipart").json()
    counts = []
    for step in ("apply", "undo", None):
        run_jobs()
        counts.append(api.get(f"{BANK}/entries/").json()["count"])
        assert not step or api.post(f"{BANK}/glossaries/{glossary['id']}/{step}/", {}).status_code == 202
    assert counts == [0, 1, 0]


def test_releases_are_compared_and_findings_answered(api, world, run_jobs):
    add(api, "ksar", "قصر")
    release = api.post(f"{BANK}/releases/", {"format": "csv", "name": "third"}).json()
    assert api.get(f"{BANK}/releases/{release['id']}/file/").status_code == 404
    run_jobs()
    differences = api.get(f"{BANK}/releases/{release['id']}/differences/?since={world.releases.pk}").json()["results"]
    assert [(one["change"], one["source"]) for one in differences] == [("added", "ksar")]
    (finding,) = api.get(f"{BANK}/findings/?state=override").json()["results"]
    assert api.post(f"{BANK}/findings/{finding['id']}/reopen/").json()["state"] == "open"
    hits = api.get(f"{BANK}/concordance/?q=patrimoines&page_size=2&page=2").json()["results"]
    assert [hit["text"][slice(*hit["spans"][0])] for hit in hits] == ["patrimoine"] * 2


def test_a_deleted_release_takes_its_files(api, world, settings, django_capture_on_commit_callbacks):
    folder = settings.MEDIA_ROOT / world.releases.folder
    assert folder.exists()
    assert api.delete(f"{BANK}/releases/{world.check.pk}/").status_code == 404
    with django_capture_on_commit_callbacks(execute=True):
        assert api.delete(f"{BANK}/releases/{world.releases.pk}/").status_code == 204
    assert [one["name"] for one in api.get(f"{BANK}/releases/").json()["results"]] == ["first"]
    assert not folder.exists()


def test_a_comment_counts_once_and_shows_on_its_card(api, world, client, translator):
    first, second = api.get(f"{BANK}/proposals/?state=pending").json()["results"][:2]
    sent = {"proposal": first["id"], "text": "À vérifier", "uid": str(uuid.uuid4())}
    comment = api.post(f"{BANK}/comments/", sent).json()
    assert api.post(f"{BANK}/comments/", sent).json() == comment
    assert api.post(f"{BANK}/comments/", sent | {"proposal": second["id"]}).status_code == 400
    assert api.get(f"{BANK}/comments/?proposal={first['id']}").json()["results"] == [comment]
    client.force_login(translator)
    assert "À vérifier" in client.get(f"/banks/heritage/review/?card={first['id']}").text


def test_translations_are_checked_and_text_annotated(api, run_jobs):
    add(api, "masque", "قناع")

    def made(resource, files, **options):
        uploads = [SimpleUploadedFile(name, text.encode()) for name, text in files.items()]
        output = api.post(f"{BANK}/{resource}/", {"files": uploads, **options}, format="multipart").json()
        run_jobs()
        return f"{BANK}/{resource}/{output['id']}/"

    def text_of(url):
        return b"".join(api.get(url).streaming_content).decode("utf-8-sig")

    source = {"fr.txt": "Ils portent des masques.\nLe masque est en bois."}
    check = made("checks", source | {"ar.txt": "يرتدون كمامات.\nالقناع من الخشب."})
    assert text_of(f"{check}file/").splitlines()[1] == "masque,قناع,2,1,1,0,"
    assert text_of(f"{check}alarms/").splitlines()[1].startswith("1,missing,masque")
    assert api.get(check).json()["summary"]["missed"] == 1
    annotation = made("annotations", source, format="tla-factors")
    assert text_of(f"{annotation}file/").splitlines()[1].startswith("Le|W masque|S قناع|T")
    assert api.post(f"{BANK}/checks/", {}).status_code == 400
    assert api.post(f"{BANK}/checks/", {"corpora": [7]}).json()["error"]["message"] == "This bank has no corpus 7."


def test_deleting_a_bank_takes_its_rows_and_files_and_nothing_else(
    api, world, settings, outsider, django_capture_on_commit_callbacks, run_jobs
):
    assert api.delete(f"{BANK}/?confirm=no").status_code == 400
    with django_capture_on_commit_callbacks(execute=True):
        assert api.delete(f"{BANK}/?confirm=heritage").status_code == 204
        assert api.get(f"{BANK}/").status_code == 404
        run_jobs()
        assert world.reference.terms.count() == 2
        assert api.delete(f"/api/banks/{world.reference.slug}/?confirm={world.reference.slug}").status_code == 204
        run_jobs()
    ours = [model for model in apps.get_models() if model.__module__.startswith("termbank")]
    assert [model for model in ours if model._base_manager.exists()] == [Token]
    assert [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()] == []
    assert User.objects.count() == 3


def test_half_a_character_as_a_choice_is_a_plain_error(api):
    body = '{"terms": [{"language": "fr", "text": "laine", "status": "\\ud800"}]}'
    response = api.post(f"{BANK}/entries/", body, content_type="application/json")
    assert (response.status_code, list(response.json()["error"]["fields"])) == (400, ["terms.0.status"])
