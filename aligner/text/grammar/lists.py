"""Word lists, written as plain text."""

from aligner.text.normalize import plain


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def phrases(text: str) -> frozenset[str]:
    """A list written with commas, for comparing with `plain` text."""
    return frozenset(plain(" ".join(phrase.split())) for phrase in text.split(","))
