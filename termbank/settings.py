"""Settings, all taken from the environment. docs/settings.md lists the variables."""

import os
import re
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from csp.constants import NONE, SELF

from aligner.errors import UserError
from aligner.home import home
from termbank import environment
from termbank.secret import secret_key

HOME = home()
HOME.mkdir(mode=0o700, parents=True, exist_ok=True)

# A wheel carries templates and static files inside the package; a checkout has them beside it.
PACKAGE = Path(__file__).resolve().parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEBUG = os.environ.get("TERMBANK_DEBUG") == "1"
SECRET_KEY = os.environ.get("TERMBANK_SECRET_KEY") or secret_key(HOME / "secret-key")

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "template_partials",
    "termbank.accounts",
    "termbank.banks",
    "termbank.approval",
    "termbank.corpora",
    "termbank.jobs",
    "termbank.runs",
    "termbank.review",
    "termbank.exports",
    "termbank.evaluation",
    "termbank.glossaries",
    "termbank.upkeep",
    "termbank.tools",
    "termbank.home",
    "termbank.api",
]

MIDDLEWARE = [
    "termbank.health.HealthMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "termbank.accounts.repeats.ActOnceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "termbank.wording.choosing.LanguageMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "termbank.api.turns.TakeTurnsMiddleware",
    "termbank.accounts.unsent.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]

ROOT_URLCONF = "termbank.urls"
WSGI_APPLICATION = "termbank.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "termbank.accounts.sign_on_views.offer",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.contrib.humanize.templatetags.humanize",
                "termbank.banks.templatetags.ui",
            ],
        },
    }
]
FORM_RENDERER = "termbank.banks.rendering.FormRenderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # served where they lie, with no collectstatic step

# These files have no URL: a view checks access and then streams one.
MEDIA_ROOT = Path(os.environ.get("TERMBANK_FILES") or HOME / "files").expanduser().absolute()
DATA_UPLOAD_MAX_NUMBER_FILES = 500  # formats.limits.UPLOADED_FILES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 12_000  # the entry form sends about 20 for each term

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "Français"), ("ar", "العربية")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
FORMAT_MODULE_PATH = "termbank.wording.formats"
TIME_ZONE = environment.time_zone("TERMBANK_TIME_ZONE")

# Database

# A driver gives up the GIL at every query or row. Beside a busy thread it waits this long to get it back, lock in hand.
sys.setswitchinterval(0.0005)

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, Any]
if environment.server_url("DATABASE_URL", ["postgres", "postgresql"], "database"):
    DATABASES = {"default": dj_database_url.config(conn_max_age=600, conn_health_checks=True)}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": HOME / "termbank.sqlite3",
            "CONN_MAX_AGE": 600,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    }

# Jobs

REDIS_URL = environment.server_url("REDIS_URL", ["redis", "rediss", "redis+socket"], "broker")
JOB_STALE_SECONDS = environment.count("TERMBANK_STALE_SECONDS", 60, "seconds")
WORKER_NICE = environment.count("TERMBANK_WORKER_NICE", 10, "steps")
JOB_BEAT_SECONDS = min(JOB_STALE_SECONDS / 6, 5)

# Drafts

LLM_URL, LLM_MODEL, LLM_KEY = environment.language_model("TERMBANK_LLM")
LLM_SECONDS = environment.count("TERMBANK_LLM_SECONDS", 60, "seconds")

# Accounts

LOGIN_URL = "accounts:login"
LOGIN_REDIRECT_URL = "home:list"
LOGOUT_REDIRECT_URL = LOGIN_URL
SIGN_ON = environment.sign_on("TERMBANK_OIDC_ISSUER", "TERMBANK_OIDC_CLIENT_ID", "TERMBANK_OIDC_CLIENT_SECRET")
CSRF_FAILURE_VIEW = "termbank.accounts.unsent.csrf_failure"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "termbank.accounts.passwords.LongEnough"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]

# Security

PUBLIC_URL = os.environ.get("TERMBANK_URL", "").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    if not re.fullmatch(r"https?://[^/\s]+", PUBLIC_URL):
        raise UserError("TERMBANK_URL must be an address with no path, such as https://terms.example.org.")
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_PROXY = PUBLIC_URL.startswith("https://")
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

# API

API_RATE = environment.count("TERMBANK_API_RATE", 1200, "requests a minute")
REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "termbank.api.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["termbank.api.authentication.TokenAllows"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_PAGINATION_CLASS": "termbank.api.paging.Pages",
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": f"{API_RATE}/minute"},
    "DEFAULT_SCHEMA_CLASS": "termbank.api.schema.AutoSchema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "termbank.api.errors.handle",
    "URL_FORMAT_OVERRIDE": None,  # `format` is a filter of exports
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Termbank",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SORT_OPERATIONS": False,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "POSTPROCESSING_HOOKS": ["termbank.api.schema.add_errors"],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "logging.Formatter" if DEBUG else "termbank.logs.DiscreetFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s %(message)s",
        }
    },
    "handlers": {"console": {"class": "termbank.logs.KeylessHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "termbank": {"level": "INFO"},
        "django": {"handlers": [], "level": "WARNING"},
        "waitress.queue": {"level": "ERROR"},
    },
}
