"""`termbank mcp` as a process, with the SDK's own client."""

import asyncio
import os
import sys
from concurrent.futures import ThreadPoolExecutor

from mcp import Client, StdioServerParameters

from termbank.api.authentication import create_token
from termbank.assistant import make_server
from termbank.cli.main import main
from tests.processes import free_port

BANK = {"bank": "heritage"}


def converse(server, *calls):
    async def talk():
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            results = [await client.call_tool(name, arguments) for name, arguments in calls]
        return tools, [result.content[0].text if result.is_error else result.structured_content for result in results]

    with ThreadPoolExecutor() as thread:  # Playwright may hold this thread's event loop
        return thread.submit(asyncio.run, talk()).result()


def test_an_assistant_looks_up_finds_checks_and_suggests(live_server, bank, viewer, terms):
    environment = os.environ | {"TERMBANK_URL": live_server.url, "TERMBANK_TOKEN": create_token(viewer, name="test")}
    suggestion = "suggest_term", BANK | {"term": "casbah", "note": "قصبة"}
    tools, (banks, found, held, checked, asked, again, unknown) = converse(
        StdioServerParameters(command=sys.executable, args=["-m", "termbank", "mcp"], env=environment),
        ("list_banks", {}),
        ("look_up", BANK | {"query": "musées"}),
        ("find_terms", BANK | {"text": "😀 Les patrimoines"}),
        ("check_text", BANK | {"text": "Le patrimoine", "translation": "الإرث"}),
        suggestion,
        suggestion,
        ("look_up", {"bank": "other", "query": "a"}),
    )
    assert [tool.name for tool in tools if not tool.annotations.read_only_hint] == ["suggest_term"]
    assert banks["banks"][0]["slug"] == "heritage"
    assert [term["text"] for term in found["entries"][0]["terms"]] == ["musée", "متحف"]
    assert held["entries"][0]["found_as"] == ["patrimoines"]
    assert held["entries"][0]["terms"][1] == {"language": "ar", "text": "تراث", "status": "preferred"}
    assert [(one["in"], one["replacements"]) for one in checked["problems"]] == [("translation", ["التراث"])]
    assert asked == again and bank.notes.get().wording == "casbah"
    assert "Not found" in unknown


def test_it_says_what_is_wrong(live_server, viewer, monkeypatch, capsys):
    server = make_server(live_server.url, create_token(viewer, name="test", read_only=True))
    calls = ("suggest_term", BANK | {"term": "casbah"}), ("look_up", {"bank": "../tokens", "query": "a"})
    refused, astray = converse(server, *calls)[1]
    assert "can only read" in refused and "pattern" in astray
    assert (
        "cannot be reached" in converse(make_server(f"http://127.0.0.1:{free_port()}", "a"), ("list_banks", {}))[1][0]
    )
    monkeypatch.delenv("TERMBANK_TOKEN", raising=False)
    assert main(["mcp"]) == 1 and "Set TERMBANK_TOKEN" in capsys.readouterr().err
