import pytest

from termbank.banks.editing import add_entry
from tests.banks.team import Person


@pytest.fixture
def add(bank, translator):
    """add(fr="masque|loup", ar="قناع", definition="…") makes an entry."""

    def add_one(**given):
        terms = [
            {"language": language, "text": text}
            for language in bank.languages
            for text in filter(None, given.pop(language, "").split("|"))
        ]
        return add_entry(bank=bank, user=translator, fields=given, terms=terms)

    return add_one


@pytest.fixture
def contents(bank):
    """The bank as lists of terms, with a star on the preferred ones."""
    from termbank.banks.entries import bank_entries

    return lambda: [
        [term.text + "*" * (term.status == "preferred") for term in entry.terms] for entry in bank_entries(bank)
    ]


@pytest.fixture
def amel(bank, translator):
    return Person(bank, translator)


@pytest.fixture
def chief(bank, admin):
    return Person(bank, admin)
