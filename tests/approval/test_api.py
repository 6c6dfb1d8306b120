import uuid

from tests.api.test_api import BANK, client_of


def seen(entries, language="ar"):
    return [
        {"id": term["id"], "version": entry["version"]}
        for entry in entries
        for term in entry["terms"]
        if term["waits"] and term["language"] == language
    ]


def test_sign_off_from_turning_it_on_to_undoing_a_verdict(bank, amel, admin, viewer, run_jobs):
    chief, author, expert = map(client_of, (admin, amel.user, viewer))
    carpet = amel.add(("fr", "tapis"), ("ar", "زربية"))
    assert chief.patch(f"{BANK}/", {"sign_off": True}).json()["sign_off"]
    named = chief.patch(f"{BANK}/members/{viewer.memberships.get().pk}/", {"approves": ["Arabic"]}).json()
    assert (named["role"], named["approves"]) == ("viewer", ["ar"])
    assert author.delete(f"{BANK}/entries/{carpet.pk}/").status_code == 202
    amel.add(("fr", "laine"), ("ar", "صوف"))

    going, new = seen(expert.get(f"{BANK}/drafts/").json()["results"])
    assert author.post(f"{BANK}/verdicts/", {"action": "approve", "terms": [new]}).status_code == 400
    assert expert.post(f"{BANK}/verdicts/", {"action": "reject", "terms": [going]}).status_code == 400
    signed = expert.post(f"{BANK}/verdicts/", {"action": "approve", "terms": [new | {"text": "وبر"}]}).json()
    again = expert.post(f"{BANK}/verdicts/", {"action": "approve", "terms": [new]}).json()
    assert (signed["done"], again["stale"], again["verdict"]) == ([new["id"]], [new["id"]], None)
    undo = f"{BANK}/verdicts/{signed['verdict']['id']}/undo/"
    assert (author.post(undo).status_code, expert.post(undo).json()) == (404, {"left": []})

    assert expert.post(f"{BANK}/verdicts/all/", {"action": "reject", "reason": "Non"}).status_code == 202
    run_jobs()
    rejected = author.get(f"{BANK}/notes/?waiting=true").json()["results"]
    assert [(note["kind"], note["wording"]) for note in rejected] == [("rejection", "زربية"), ("rejection", "صوف")]
    arabic = expert.get(f"{BANK}/coverage/").json()["results"][1]
    assert arabic == {"language": "ar", "approved": 1, "draft": 0, "missing": 1}


def test_a_link_is_made_from_a_filter_listed_and_revoked(bank, drafts, admin, client):
    api = client_of(admin)
    made = api.post(f"{BANK}/reviewlinks/", {"title": "Laine", "languages": ["ar"], "filter": {"q": "laine"}}).json()
    assert (made["size"], client.get(made["url"]).status_code) == (1, 200)
    api.delete(f"{BANK}/reviewlinks/{made['id']}/")
    (listed,) = api.get(f"{BANK}/reviewlinks/").json()["results"]
    assert (listed["state"], "url" in listed, client.get(made["url"]).status_code) == ("revoked", False, 404)


def test_a_request_counts_once_and_a_translator_answers_it(bank, carpet, viewer, translator):
    asker, author = client_of(viewer), client_of(translator)
    sent = {"kind": "request", "wording": "kilim", "uid": str(uuid.uuid4())}
    first, second = (asker.post(f"{BANK}/notes/", sent).json() for _ in range(2))
    assert (first["id"], first["open"]) == (second["id"], True)
    note = f"{BANK}/notes/{first['id']}"
    assert (asker.post(f"{note}/take/").status_code, author.delete(f"{note}/").status_code) == (403, 400)
    taken = author.post(f"{note}/take/", {"terms": {"Arabic": "كليم"}}).json()
    assert set(bank.terms.filter(concept=taken["entry"]).values_list("text", flat=True)) == {"kilim", "كليم"}
    assert author.post(f"{note}/decline/", {"answer": "Non"}).status_code == 409
    asker.post(f"{note}/read/")
    assert asker.get(f"{BANK}/notes/?waiting=true").json()["results"] == []
