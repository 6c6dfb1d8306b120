"""Read settings from the environment. A wrong one gets a sentence that does not repeat it: it may hold a password."""

import os
import re
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from aligner.errors import UserError


def count(name: str, default: int, unit: str) -> int:
    text = os.environ.get(name) or str(default)
    if not re.fullmatch(r"[1-9][0-9]*", text):
        raise UserError(f"{name} must be a number of {unit}, such as {default}.")
    return int(text)


def time_zone(name: str) -> str:
    zone = os.environ.get(name) or "UTC"
    try:
        ZoneInfo(zone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise UserError(f"{name} must name a time zone, such as Africa/Algiers.") from None
    return zone


def server_url(name: str, schemes: list[str], instead: str) -> str:
    url = os.environ.get(name, "")
    if url and url.partition("://")[0] not in schemes:
        raise UserError(f"{name} must start with {schemes[0]}://; leave it unset for the embedded {instead}.")
    try:
        parts = urlsplit(url)
        # An unescaped password ends the host early, and leaves a bad port or a stray @.
        is_valid = parts.port != 0 and "@" not in parts.path + parts.fragment
    except ValueError:
        is_valid = False
    if not is_valid:
        raise UserError(f"{name} is not a valid address; in a password, write / as %2F, # as %23 and ? as %3F.")
    return url


def language_model(prefix: str) -> tuple[str, str, str]:
    """Its server's address, its name and the key. Admins are shown the address, so it may hold no secret."""
    url, model, key = (os.environ.get(f"{prefix}_{name}", "").strip() for name in ("URL", "MODEL", "KEY"))
    if url and not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w./~%-]*)?", url, re.ASCII):
        raise UserError(f"{prefix}_URL must be an address with no password, such as http://localhost:11434/v1.")
    if url and not model:
        raise UserError(f"{prefix}_MODEL must name the model that the server is to use.")
    if not re.fullmatch(r"[!-~]*", key):
        raise UserError(f"{prefix}_KEY can hold only ASCII letters, digits and signs.")
    return url.rstrip("/"), model, key


def sign_on(*names: str) -> tuple[str, ...]:
    """The provider's address, and our id and secret there; or nothing."""
    values = tuple(os.environ.get(name, "") for name in names)
    if not any(values):
        return ()
    if not all(values):
        raise UserError(f"Single sign-on needs all of {', '.join(names)}.")
    if not re.fullmatch(r"(https://[^/\s]+|http://(127\.0\.0\.1|localhost)(:\d+)?)(/\S*)?", values[0]):
        raise UserError(f"{names[0]} must start with https://.")
    return (values[0].removesuffix("/.well-known/openid-configuration").rstrip("/"), *values[1:])
