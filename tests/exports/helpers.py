from django.urls import reverse

from termbank.exports import exporting
from termbank.exports.scope import Scope


def url(name, *arguments):
    return reverse(f"exports:{name}", args=["heritage", *arguments])


def body(response):
    return b"".join(response.streaming_content)


def mt_pairs(bank, engine="deepl", **scope):
    bank.refresh_from_db()
    glossary = exporting.prepare_export(Scope(bank, "fr", "ar", **scope), engine)
    return {pair.source.text: pair.target.text for pair in glossary.pairs}
