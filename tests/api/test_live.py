"""The API on a real server: the manual's own commands, and generated requests."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from termbank.api.authentication import create_token
from termbank.sample import CORPUS
from tests.site.world import addresses

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "api.md"


def first_token(installation):
    """As a new user gets one: through the first-start link and the tokens page."""
    browser = requests.Session()

    def submit(url, **fields):
        browser.get(url)
        return browser.post(url, fields | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}).text

    submit(installation.first_start_link, username="amel", password1="long enough", password2="long enough")
    return re.search(r"tb_\w{48}", submit(f"{installation.url}/api/tokens/", name="curl"))[0]


def test_the_manuals_commands_do_the_whole_job(install, program, tmp_path):
    program("curl", package="curl")
    program("jq", package="jq")
    installation = install()
    installation.serve()
    (tmp_path / "corpus.tsv").write_bytes(b"".join(CORPUS.read_bytes().splitlines(keepends=True)[:60]))
    script = "\n".join(re.findall(r"```sh\n(.*?)```", MANUAL.read_text("utf-8"), re.S))
    token = first_token(installation)
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        env=os.environ | {"SERVER": installation.url, "TOKEN": token},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stdout + done.stderr + installation.log
    ((match,),) = json.loads((tmp_path / "matches.json").read_bytes())["matches"]
    assert (match["text"], match["targets"][0]["text"]) == ("chevaux barbes", "حصان بربري")
    assert (tmp_path / "heritage.tbx").read_text("utf-8").count("<conceptEntry") == 21
    assert "cheval barbe\tحصان بربري" in (tmp_path / "heritage-deepl.tsv").read_text("utf-8")
    assert (tmp_path / "alarms.csv").read_text("utf-8-sig").startswith("line,problem,source")
    assert token not in installation.log


@pytest.mark.random_search
def test_schemathesis_finds_no_server_error(live_server, world, admin, tmp_path, monkeypatch):
    """Set TERMBANK_FUZZ_EXAMPLES for a longer search."""
    monkeypatch.setattr("rest_framework.throttling.UserRateThrottle.THROTTLE_RATES", {"user": None})
    monkeypatch.setattr("termbank.jobs.services.send", lambda job: None)
    admin.is_superuser = True
    admin.save()
    # Real ids, so that the requests get past the look-up.
    config = [f'[parameters]\n"path.slug" = "{world.bank.slug}"']
    for name, path, _ in addresses(world):
        if name.startswith("api:") and name.endswith("-detail") and (pk := re.search(r"/(\d+)/$", path)):
            resource = path.split("/")[4]
            config.append(f'[[operations]]\ninclude-tag = "{resource}"\nparameters = {{ "path.id" = {pk[1]} }}')
    (tmp_path / "schemathesis.toml").write_text("\n".join(config))
    examples = os.environ.get("TERMBANK_FUZZ_EXAMPLES")
    done = subprocess.run(
        [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{live_server.url}/api/schema/"),
            *("--header", f"Authorization: Bearer {create_token(admin, name='test')}"),
            *("--checks", "not_a_server_error,status_code_conformance,response_schema_conformance"),
            *("--phases", "coverage,fuzzing" if examples else "fuzzing", "--max-examples", examples or "6"),
            *("--seed", "1", "--generation-database", "none", "--suppress-health-check", "all"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-20_000:] + done.stderr
    tested = re.search(r"Tested: (\d+)", done.stdout)
    assert int(tested[1]) > 60
