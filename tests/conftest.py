import os
import shutil
from pathlib import Path

import pytest

from termbank.memory import tune_for_batch_work
from tests.processes import Installation, Postgres, Redis

PASSWORD = "correct horse battery"
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


# These are about who may do what, wording and files. Other tests make the same queries.
SAME_ON_EVERY_DATABASE = (
    *("tests/site/test_every_", "tests/site/test_first_hour", "tests/wording/", "tests/methods/"),
    *("tests/accounts/test_accounts", "tests/accounts/test_sign_on", "tests/references/test_drafts"),
    *("tests/tools/test_languagetool", "tests/banks/test_pictures", "tests/exports/test_bundles"),
    "tests/importing/test_samples_survive",
)


def pytest_configure():
    tune_for_batch_work()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that use Django's database, which CI runs again on PostgreSQL unless nothing can differ."""
    for item in items:
        if item.get_closest_marker("django_db") or {"db", "transactional_db", "live_server"} & set(item.fixturenames):
            item.add_marker("database")
        if "browser" in item.fixturenames or item.nodeid.startswith(SAME_ON_EVERY_DATABASE):
            item.add_marker("any_database")


@pytest.fixture(scope="session")
def program():
    """Find a program by any of its names. Without it a test skips, except in CI."""

    def find(*names, package):
        if path := next(filter(None, map(shutil.which, names)), None):
            return path
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        return stop(f"Install {package} to run this test: {names[0]} is not on the PATH.")

    return find


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data, which is no part of the repository."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("The reference data is not in ../shared.")
    return folder


@pytest.fixture(autouse=True)
def own_files(request, tmp_path_factory):
    """Row ids repeat from test to test, so the files named after them must not last."""
    if request.node.get_closest_marker("database"):
        request.getfixturevalue("settings").MEDIA_ROOT = tmp_path_factory.mktemp("files")


@pytest.fixture
def bank(db):
    from termbank.banks.models import Bank

    return Bank.objects.create(name="Heritage", slug="heritage", domain="Culture", languages=["fr", "ar"])


def make_user(name, bank=None):
    from django.contrib.auth.models import User

    user = User.objects.create_user(name, password=PASSWORD)
    if bank:
        bank.memberships.create(user=user, role=name)
    return user


@pytest.fixture
def admin(bank):
    return make_user("admin", bank)


@pytest.fixture
def translator(bank):
    return make_user("translator", bank)


@pytest.fixture
def viewer(bank):
    return make_user("viewer", bank)


@pytest.fixture
def outsider(db):
    return make_user("outsider")


@pytest.fixture
def run_jobs(db):
    """Do every queued job in this process, and those that they queue. Gives the jobs as they ended."""
    from termbank.jobs.models import Job
    from termbank.jobs.runner import execute

    def run():
        done = []
        while job := Job.objects.queued().order_by("pk").first():
            execute(job.pk)
            done.append(job.pk)
        return list(Job.objects.filter(pk__in=done).order_by("pk"))

    return run


@pytest.fixture(scope="session")
def browser(program):
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser", "google-chrome", package="Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def new_page(browser):
    """Open a page with cookies of its own. A script error or a breach of the content policy fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **options}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def sign_in(live_server, settings):
    from django.test import Client

    def sign(page, user):
        client = Client()
        client.force_login(user)
        name = settings.SESSION_COOKIE_NAME
        page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_server.url}])

    return sign


@pytest.fixture(scope="session")
def postgres(program):
    """A PostgreSQL server of the tests' own, which they may crash and start again."""
    on_debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")), reverse=True)
    server = Postgres(program("initdb", *on_debian, package="PostgreSQL"))
    yield server
    server.stop()
    shutil.rmtree(server.folder)


@pytest.fixture
def redis_server(program):
    server = Redis(program("redis-server", package="Redis"))
    yield server
    server.stop()


@pytest.fixture
def install(tmp_path):
    """Make an installation with these environment variables. Its log is shown when the test fails."""
    made = []

    def make(**environment):
        made.append(Installation(tmp_path / f"installation-{len(made)}", **environment))
        return made[-1]

    yield make
    for installation in made:
        installation.stop()
        print(installation.log)


@pytest.fixture
def team(install, postgres, redis_server):
    """An installation on PostgreSQL and Redis. `team.serve()` starts the web app and its workers."""
    return install(DATABASE_URL=postgres.new_database(), REDIS_URL=redis_server.url)
