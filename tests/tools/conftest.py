import pytest
from django.core.cache import cache

from termbank.banks import editing
from termbank.tools import keys


@pytest.fixture
def add(bank, admin):
    """Add an entry from terms such as `"fr site"` and `"fr lieu:forbidden"`."""

    def add_entry(*terms, **fields):
        given = []
        for term in terms:
            language, _, rest = term.partition(" ")
            text, _, mark = rest.partition(":")
            given.append(
                {"language": language, "text": text} | {"": {}, "draft": {"approval": mark}}.get(mark, {"status": mark})
            )
        return editing.add_entry(bank=bank, user=admin, fields=fields, terms=given)

    return add_entry


@pytest.fixture
def terms(add):
    cache.clear()  # the rate limit
    return [
        add("fr courriel", "fr mail:forbidden", "fr mél:deprecated", "ar بريد إلكتروني", definition="Message écrit."),
        add("fr patrimoine", "ar تراث", "ar إرث:forbidden", domain="Culture", note="Internal note"),
        add("fr musée", "ar متحف", "fr muséum:draft"),
        add("fr ksar:draft", "ar قصر:draft"),
    ]


@pytest.fixture
def address(bank, admin):
    """The path that a new key opens."""

    def make(purpose, user=admin, **options):
        return keys.path_of(*keys.make_key(bank, user=user, purpose=purpose, name="Test", **options))

    return make
