import re
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from django.contrib.auth.models import User
from django.test import Client

from termbank.accounts.services import invitation_path
from tests.site.world import pages

ROOT = Path(__file__).resolve().parents[2]
OVERFLOW = Path(__file__).with_name("overflow.js").read_text()
PHONE = {"width": 375, "height": 720}


def switch(page, scheme):
    page.emulate_media(color_scheme=scheme)
    # By the second frame the page's scripts have heard of it, and what they changed is drawn.
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def overflow(page):
    wide = page.viewport_size
    page.set_viewport_size(PHONE)
    page.evaluate("""() => {
        for (const part of document.querySelectorAll("main details:not(.menu)")) part.open = true;
        return new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    }""")
    found = page.evaluate(OVERFLOW)
    page.set_viewport_size(wide)
    return [f"{page.url} (phone): {problem}" for problem in found]


def serious_problems(page):
    """Everything in the light theme; in the dark one, only contrast can differ."""
    switch(page, "light")
    light = Axe().run(page).response
    switch(page, "dark")
    dark = page.evaluate("axe.run({runOnly: ['color-contrast', 'link-in-text-block'], resultTypes: ['violations']})")
    for scheme, result in (("light", light), ("dark", dark)):
        for found in result["violations"]:
            if found["impact"] in ("serious", "critical"):
                yield f"{page.url} ({scheme}): {found['id']} at {found['nodes'][0]['html'][:150]}"


def test_every_page_passes_axe_and_fits_a_phone(live_server, world, admin, page, sign_in):
    User.objects.filter(pk=admin.pk).update(is_superuser=True)
    problems = []
    for path in ("/login/", invitation_path(bank=world.bank, role="viewer", label="", created_by=admin), "/join/"):
        page.goto(live_server.url + path)
        problems += [*serious_problems(page), *overflow(page)]
    sign_in(page, admin)
    client = Client()
    client.force_login(admin)
    paths = []
    for name, path, _ in pages(world, client):
        page.goto(live_server.url + path)
        if name == "api:reference":
            page.get_by_text("/api/banks/").first.wait_for()
        else:
            paths.append(path)
        problems += [*serious_problems(page), *overflow(page)]
    page.goto(live_server.url + "/?interface=ar")
    page.set_viewport_size(PHONE)
    for path in paths:
        page.goto(live_server.url + path)
        assert page.evaluate("document.dir") == "rtl"
        problems += [f"In Arabic, {problem}" for problem in overflow(page)]
    assert not problems, "\n".join(problems)


def test_styles_use_logical_properties():
    physical = re.compile(r"(?:margin|padding|border)-(?:left|right)|(?<![\w-])(?:left|right)\s*[:;]")
    found = [
        f"{path.name}: {match}" for path in ROOT.glob("static/**/*.css") for match in physical.findall(path.read_text())
    ]
    assert found == []


def test_all_text_in_templates_is_marked_for_translation():
    names = r'{% block width %}.*?{% endblock %}|class="[^"]*"'
    marked = r"{% blocktranslate.*?{% endblocktranslate %}|{% comment.*?endcomment %}|{%.*?%}|{{.*?}}|{#.*?#}"
    not_prose = r"""<(code|kbd|pre)\b.*?</\1>|<(?:"[^"]*"|[^>"])*>|&\w+;|Termbank|LibreOffice|OmegaT|\b[A-Z]+\b"""
    found = []
    for path in ROOT.glob("templates/**/*.html"):
        source = re.sub(f"{names}|{marked}", "", path.read_text(), flags=re.S)
        shown = re.findall(r'\b(?:title|placeholder|aria-label|alt|data-confirm)="([^"]*)"', source)
        words = re.findall(r"[^\W\d_]{2,}", " ".join([re.sub(not_prose, " ", source, flags=re.S), *shown]))
        found += [f"{path.relative_to(ROOT)}: {' '.join(words)}"] * bool(words)
    assert found == []
