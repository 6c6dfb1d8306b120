"""The product's settings, with the app that lets a test stop a worker at a chosen point."""

from termbank.settings import *  # noqa: F403
from termbank.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.faults"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
