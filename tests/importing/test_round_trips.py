"""Whatever we export comes back."""

import io
from functools import partial

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from aligner.text.normalize import clean
from termbank.formats.files import InputFile
from termbank.formats.readers import read_glossary
from termbank.formats.writers import PROFILES
from termbank.formats.writers.profile import Glossary, Pair
from termbank.glossary.entries import Entry, Term

WHOLE = ["tbx2", "tbx3", "csv", "tsv", "xlsx", "multiterm"]
MARKS = " \"',;&<>=+-@#()%\\😀1"
quick = settings(max_examples=25, derandomize=True, deadline=None, database=None, phases=[Phase.generate])


def words(letters, marks=MARKS):
    around = st.text(letters + marks, max_size=5)
    return st.builds(lambda *parts: clean("".join(parts)), around, st.text(letters, min_size=3, max_size=6), around)


prose = st.just("") | words("zéبш", MARKS + "|")


def terms(language, letters):
    term = st.builds(
        Term,
        st.just(language),
        words(letters, MARKS + "|"),
        lemma=prose,
        pos=st.sampled_from(["", "noun", "proper-noun", "verb"]),
        gender=st.sampled_from(["", "feminine"]),
        type=st.sampled_from(["", "acronym", "short-form"]),
        status=st.sampled_from(["preferred", "admitted", "deprecated", "forbidden"]),
        case_sensitive=st.booleans(),
        frequency=st.none() | st.integers(0, 10**6),
        corpus_idf=st.none() | st.sampled_from([0.0, 1.25]),
        example=prose,
        note=prose,
        origin=prose,
        extra=st.dictionaries(st.sampled_from(["register", "status", "Usage (old)"]), words("zé"), max_size=1),
    )
    return st.lists(term, min_size=language == "fr", max_size=2, unique_by=lambda term: term.text)


entry = st.builds(
    Entry,
    st.builds(list.__add__, terms("fr", "zéœZ"), terms("ar", "بصُق")),
    id=st.from_regex(r"c[0-9a-f]{15}", fullmatch=True),
    domain=prose,
    definition=prose,
    note=prose,
    do_not_translate=st.booleans(),
    extra=st.dictionaries(st.sampled_from(["client", "id"]), words("zé"), max_size=1),
)


def there_and_back(name, **content):
    out = io.BytesIO()
    PROFILES[name].write(Glossary(languages=["fr", "ar"], **content), out)
    data = out.getvalue()
    return read_glossary(InputFile("export" + PROFILES[name].suffix, len(data), partial(io.BytesIO, data)), "fr", "ar")


@pytest.mark.parametrize("name", WHOLE)
@quick
@given(entries=st.lists(entry, min_size=1, max_size=3, unique_by=lambda entry: entry.id))
def test_every_field_comes_back(name, entries):
    found = there_and_back(name, entries=entries)
    for one in (*found, *entries):
        one.terms.sort(key=lambda term: (term.language, term.text))
    assert found == entries


@pytest.mark.parametrize("name", sorted(PROFILES.keys() - WHOLE))
@quick
@given(texts=st.dictionaries(words("zéœZ"), words("بصق"), min_size=1, max_size=4))
def test_every_pair_comes_back(name, texts):
    texts |= {"laine": "صوف"}  # a file with no header needs one row that leaves its delimiter in no doubt
    entries = [Entry([Term("fr", source), Term("ar", target)]) for source, target in texts.items()]
    found = there_and_back(name, entries=entries, pairs=[Pair(*entry.terms, entry) for entry in entries])
    assert [[(term.language, term.text) for term in entry.terms] for entry in found] == [
        [("fr", source), ("ar", target)] for source, target in texts.items()
    ]
