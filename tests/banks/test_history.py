"""What the overview, History and Deleted say."""

import uuid

import lxml.html
import pytest

from termbank.banks import editing
from termbank.banks.locking import locked
from termbank.banks.store import Revision, save
from termbank.banks.undo import undo_step
from termbank.glossary.entries import Entry, Term

TERMS = "/banks/heritage/terms/"


@pytest.fixture
def rows(client, translator):
    """The rows of changes on a page, each as its text and its links."""
    client.force_login(translator)

    def read(path):
        found = lxml.html.fromstring(client.get(path).text).xpath("//table[contains(@class, 'changes')]/tbody/tr")
        return [(" ".join(row.text_content().split()), row.xpath(".//a/@href")) for row in found]

    return read


@pytest.mark.parametrize("path", ["/banks/heritage/", f"{TERMS}history/"])
def test_a_batch_is_one_row_though_others_wrote_between_its_parts(bank, admin, add, rows, path):
    batch = uuid.uuid4()
    for part in range(2):
        with locked(bank):
            entries = [Revision(Entry([Term("fr", f"mot {part} {number}")])) for number in range(30)]
            save(bank, entries, user=admin, action="import", batch=batch)
        add(fr=f"abri {part}")
    (second, _), (first, _), (imported, links) = rows(path)
    assert ("abri 1" in second, "abri 0" in first, "60 changes" in imported) == (True, True, True)
    assert [len(rows(f"{links[0]}&page={page}")) for page in (1, 2)] == [50, 10]


def test_a_merged_entry_says_where_it_went(client, bank, translator, add, rows):
    kept, gone, deleted = add(fr="masque"), add(fr="loup"), add(fr="abri")
    editing.merge_entries(kept, gone, user=translator)
    editing.delete_entry(deleted, user=translator)
    for path in ("/banks/heritage/", f"{TERMS}history/", f"{TERMS}deleted/"):
        ((text, links),) = (row for row in rows(path) if row[0].startswith("Merged"))
        assert "loup was merged into masque" in text
        assert kept.get_absolute_url() in links
        assert "Restore" not in text
    page = client.get(gone.get_absolute_url()).text
    assert "Merged entry" in page
    assert "Deleted entry" not in page
    assert kept.get_absolute_url() in page
    assert gone.get_absolute_url() in client.get(kept.get_absolute_url()).text

    undo_step(gone.changes.get(action="merge"), bank=bank, user=translator)
    editing.delete_entry(gone, user=translator)
    assert "Deleted entry" in client.get(gone.get_absolute_url()).text
    assert [text.split()[0] for text, _ in rows(f"{TERMS}deleted/")] == ["Deleted", "Deleted"]
