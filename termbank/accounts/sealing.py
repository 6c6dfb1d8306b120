"""Encrypt what must be had again for a while, under a key that the database does not hold."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


def _cipher(key: str) -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("sealing", key, algorithm="sha256").digest()))


def seal(text: str, key: str) -> str:
    return _cipher(key).encrypt(text.encode()).decode()


def unseal(sealed: str, key: str, *, seconds: int | None = None) -> str:
    """Empty if the key is wrong or the seal too old."""
    try:
        return _cipher(key).decrypt(sealed.encode(), seconds).decode()
    except InvalidToken:
        return ""
