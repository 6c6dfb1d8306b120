"""The forms under which cards and proposals are looked up."""

from aligner.text.lemmas import term_key
from aligner.text.normalize import fold
from termbank.glossary.entries import MAX_TERM_LENGTH

SEARCH_LENGTH = 400  # keeps an index row within PostgreSQL's limit


def key_of(text: str, language: str) -> str:
    return term_key(text, language)[:MAX_TERM_LENGTH]


def search_key(source: str, *targets: str) -> str:
    return fold(" ".join([source, *targets]))[:SEARCH_LENGTH]
