from urllib.parse import parse_qsl, urlsplit

import lxml.html
import pytest

from tests.api.test_api import BANK, client_of
from tests.forms import browser_client, form_in


@pytest.fixture
def three(add, own_fields):
    clients = {"bielle": "Renault", "frein": "Renault", "piston": "Renault Trucks"}
    return [add(fr=text, ar=f"قطعة {len(text)}", extra={"Client": client}) for text, client in clients.items()]


def held(response):
    text = b"".join(response.streaming_content).decode()
    return [term for term in ("bielle", "frein", "piston") if term in text]


def test_a_filter_or_some_rows_are_exported_from_the_table(three, viewer):
    client = browser_client(viewer)
    for selection, wanted in (
        (f"all=1&extra.Client=Renault&entry={three[0].pk}", ["bielle", "frein"]),
        (f"entry={three[2].pk}", ["piston"]),
    ):
        page = client.get(f"/banks/heritage/terms/export/?{selection}", follow=True)
        (form,) = lxml.html.fromstring(page.text).xpath("//main//form")
        assert held(client.get("/banks/heritage/export/download/", [*form.form_values(), ("format", "csv")])) == wanted
    assert not client.get("/banks/heritage/export/download/?format=csv&selection=all%3D1%26status%3Dx").streaming


def test_an_export_keeps_its_selection_for_the_worker_and_for_a_release(bank, three, admin, run_jobs):
    api, client = client_of(admin), browser_client(admin)
    sent = {"format": "csv", "selection": {"extra": {"Client": "Renault Trucks"}}}
    made = api.post(f"{BANK}/exports/", sent).json()
    run_jobs()
    assert held(api.get(f"{BANK}/exports/{made['id']}/file/")) == ["piston"]
    page = lxml.html.fromstring(client.get(bank.outputs.get().get_absolute_url()).text)
    link = urlsplit(page.xpath("//a[.='Make a release']/@href")[0])
    form_in(client.get(link.path, dict(parse_qsl(link.query))), "Make release").typed({"name": "1"}).send(client)
    run_jobs()
    assert held(api.get(f"{BANK}/releases/{bank.outputs.get(kind='release').pk}/file/")) == ["piston"]
