"""The product's own settings, in a home folder that lasts as long as the test run."""

import atexit
import os
import shutil
import tempfile

os.environ["TERMBANK_HOME"] = tempfile.mkdtemp(prefix="termbank-test-")
os.environ["TERMBANK_ENCODER"] = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Playwright keeps an event loop in the main thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
# Tests never reach the broker or the address of a real installation.
for name in ("REDIS_URL", "TERMBANK_URL", "TERMBANK_FILES"):
    os.environ.pop(name, None)
atexit.register(shutil.rmtree, os.environ["TERMBANK_HOME"], ignore_errors=True)

from termbank.settings import *  # noqa: E402, F403
from termbank.settings import DATABASES, HOME  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads lock it as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
