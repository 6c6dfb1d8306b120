"""The LanguageTool protocol, as its clients speak it."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path
from urllib.parse import urlencode
from uuid import uuid4

import language_tool_python
import pytest

from termbank.tools import keys

SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Linguistic/GrammarChecking/LanguageTool">
<prop oor:name="BaseURL"><value>{url}</value></prop><prop oor:name="IsEnabled"><value>true</value></prop>
</item></oor:items>"""
HAS_WRITER = shutil.which("soffice") and Path("/usr/lib/python3/dist-packages/uno.py").exists()
FORM = "application/x-www-form-urlencoded"


@pytest.fixture
def check(client, address, terms):
    path = f"{address('checking')}v2/check"

    def send(body=None, **fields):
        response = client.post(path, body or urlencode(fields), content_type=FORM)
        return response.json()["matches"] if response.status_code == 200 else response.status_code

    return send


def marked(text, matches):
    units = text.encode("utf-16-le")
    return [
        (
            units[2 * one["offset"] :][: 2 * one["length"]].decode("utf-16-le"),
            [way["value"] for way in one["replacements"]],
        )
        for one in matches
    ]


def test_the_python_client_corrects_a_text(live_server, address, terms):
    with language_tool_python.LanguageTool("fr-FR", remote_server=live_server.url + address("checking")) as tool:
        assert tool.correct("😀 Mail reçu, et un mél.") == "😀 Courriel reçu, et un courriel."
        tool.disabled_rules = {"TERMBANK_DEPRECATED"}
        assert [match.message for match in tool.check("Un mail, un mél.")] == ["“mail” is forbidden. Write “courriel”."]


@pytest.mark.skipif(not HAS_WRITER, reason="Needs Debian's libreoffice-writer and python3-uno.")
def test_libreoffice_reports_a_forbidden_term_with_its_replacement(live_server, address, terms, tmp_path):
    (tmp_path / "user").mkdir()
    (tmp_path / "user/registrymodifications.xcu").write_text(SETTINGS.format(url=live_server.url + address("checking")))
    pipe = uuid4().hex
    options = [f"-env:UserInstallation={tmp_path.as_uri()}", "--headless", f"--accept=pipe,name={pipe};urp;"]
    script = ["/usr/bin/python3", "-I", Path(__file__).with_name("writer.py"), pipe, "fr-CA", "😀 R&D + 5% : un Mail."]
    office = subprocess.Popen(["soffice", *options], start_new_session=True)
    try:
        said = json.loads(subprocess.run(script, capture_output=True, check=True, timeout=120).stdout)
    finally:
        os.killpg(office.pid, signal.SIGKILL)
        office.wait()
    assert said == {"offered": True, "errors": [[17, 4, "“Mail” is forbidden. Write “Courriel”.", ["Courriel"]]]}


def test_offsets_count_utf16_units_and_markup(check):
    text = "𝒜😀 un mail\r\n\r\n😀 un mél"
    assert marked(text, check(text=text, language="auto")) == [("mail", ["courriel"]), ("mél", ["courriel"])]
    parts = [
        {"markup": "<a href='mail😀'>"},
        {"text": "Un"},
        {"markup": "&nbsp;", "interpretAs": " "},
        {"text": "mail"},
    ]
    whole = "".join(part.get("text") or part["markup"] for part in parts)
    assert marked(whole, check(data=json.dumps({"annotation": parts}), language="fr")) == [("mail", ["courriel"])]


def test_libreoffice_7_4_sends_its_text_unescaped(check):
    text = "R&D : 100%25 + 5 &language=en un mail"
    assert marked(text, check(f"text={text}&language=fr-FR".encode())) == [("mail", ["courriel"])]


def test_omegat_tries_english_first_and_then_sends_the_source_too(check):
    assert check(text="Test", language="en-US", disabledCategories="FOO") == []
    text = "الإرث في الدار"
    matches = check(text=text, language="ar", srctext="Le patrimoine au musée", motherTongue="fr")
    assert marked(text, matches) == [("الإرث", ["التراث"]), (text, [])]
    assert matches[1]["message"] == "“musée” should be translated as “متحف”."


def test_each_region_has_its_own_terms(check, add):
    add("fr-CA magasinage", "fr-CA shopping:forbidden", "fr-FR shopping", "fr-FR magasinage:deprecated")
    text = "Le shopping et le magasinage."
    assert marked(text, check(text=text, language="fr-CA")) == [("shopping", ["magasinage"])]
    assert marked(text, check(text=text, language="fr-FR")) == [("magasinage", ["shopping"])]


def test_bad_requests_are_refused(check):
    for data in ("", "[]", "7", '{"annotation": [1]}', '{"annotation": [{"text": 1}]}', "[" * 100_000):
        assert check(data=data, language="fr") == 400
    assert check(language="fr") == check(text="a" * 200_001, language="xx") == 400
    assert check(text="a" * 3_000_000, language="fr") == 413
    assert len(check(data='{"text": "\\ud83d un mail"}', language="fr")) == 1


def test_the_key_may_come_as_a_field(client, bank, viewer, terms):
    _, secret = keys.make_key(bank, user=viewer, purpose="checking", name="Test")
    fields = {"text": "Un mail", "language": "fr", "username": "any"}
    assert len(client.post("/v2/check", fields | {"apiKey": secret}).json()["matches"]) == 1
    listed = {one["longCode"] for one in client.get("/v2/languages", {"apiKey": secret}).json()}
    assert {"fr", "fr-FR", "fr-CA", "ar", "ar-DZ"} <= listed and "en-US" not in listed
    client.force_login(viewer)
    assert client.post("/v2/check", fields).status_code == client.get("/v2/languages").status_code == 401
