"""Every page in Arabic, and in a made-up French in which only unmarked text keeps its English words."""

import ast
import re
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils.translation import trans_real
from lxml import html

from aligner.methods import METHODS
from scripts.messages import updated
from termbank.sample import CORPUS
from termbank.wording import catalogues
from tests.site import world as the_world
from tests.site.world import MARKUP, addresses, pages

pytestmark = pytest.mark.any_database

SHOWN = ["title", "placeholder", "aria-label", "alt", "data-confirm", "label"]
GEOMETRY = ["x", "y", "x1", "x2", "y1", "y2", "cx", "cy", "width", "height", "points", "min", "max", "step", "value"]
# Names, words that French shares, and what the world's people typed.
NAMES = """termbank english français libreoffice omegat deepl google cloud translation amazon translate azure translator
excel memoq multiterm basic ctrl confirmation jan canada ksar first aligned"""


def disguised(text):
    return re.sub(r"<[^>]*>|%\(\w+\)s|&\w+;|([A-Za-z])", lambda found: "ж" if found[1] else found[0], text)


@pytest.fixture
def made_up_french():
    catalogues.load("fr")
    catalogue = updated("fr")
    for entry in catalogue:
        entry.msgstr = disguised(entry.msgid)
        entry.msgstr_plural = dict.fromkeys(entry.msgstr_plural, disguised(entry.msgid_plural))
    catalogues.install("fr", catalogue)
    yield
    del trans_real._translations["fr"]
    catalogues.install("fr", catalogues.read("fr"))


def words(text):
    return set(re.findall(r"[a-zà-ÿ]{3,}", re.sub(r"\S*[\d_@=/.]\w\S*|\b[A-Z]+\b", " ", text).lower()))


def words_shown(page):
    theirs = "self::code or self::pre or self::textarea or self::script or self::bdi or @lang or @role='listbox'"
    ours = f"not(ancestor::*[{theirs}][ancestor::body])"
    texts = page.xpath(f"//text()[{ours}]") + [text for name in SHOWN for text in page.xpath(f"//@{name}[{ours}]")]
    return words(" ".join(texts))


def users_words():
    tree = ast.parse(Path(the_world.__file__).read_text("utf-8"))
    typed = [ast.unparse(node) for node in ast.walk(tree) if isinstance(node, ast.JoinedStr)]
    return words(
        " ".join([*typed, NAMES, *METHODS, CORPUS.read_text("utf-8"), *User.objects.values_list("username", flat=True)])
    )


def figures(page):
    """What a browser or a script reads as a number, and so must not follow the reader's way of writing them."""
    values = (value for node in page.iter("*") for name, value in node.items() if name in GEOMETRY or "data-" in name)
    return [value for value in values if re.fullmatch(r"[\d.,\s-]+", value)]


def test_every_page_is_translated_whole(world, admin, made_up_french):
    User.objects.filter(pk=admin.pk).update(is_superuser=True)
    client, allowed, wrong = Client(), users_words(), []
    client.force_login(admin)
    for name, path, response in pages(world, client):
        french, arabic = (client.get(path, headers={"Accept-Language": code}).text for code in ("fr", "ar"))
        assert '<html lang="ar" dir="rtl"' in arabic, name
        assert MARKUP[:8] not in arabic, name
        english, french = html.fromstring(response.text), html.fromstring(french)
        if left := (words_shown(english) & words_shown(french)) - allowed:
            wrong.append(f"{name} has unmarked text: {' '.join(sorted(left))}")
        if changed := set(figures(french)) - set(figures(english)):
            wrong.append(f"{name} words numbers that are not for people: {sorted(changed)[:3]}")
    wrong += translated_files(world, client)
    assert not wrong, "\n".join(wrong)


def translated_files(world, client):
    """Downloads and the API's answers are the same in every language."""
    wrong = []
    for name, path, _ in addresses(world):
        if name != "api:schema" and "html" not in (english := client.get(path))["Content-Type"]:
            french = client.get(path, headers={"Accept-Language": "fr"})
            wrong += [f"{name} is translated"] * (french.getvalue() != english.getvalue())
    return wrong
