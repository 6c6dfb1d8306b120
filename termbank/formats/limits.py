"""The most that an import takes. Each limit is far above real use and is checked before the work it guards."""

from aligner.messages import say

MEGABYTE = 1024**2
FILE_SIZE = 2048 * MEGABYTE
DOCUMENT_SIZE = 200 * MEGABYTE  # formats that are read whole: documents, workbooks, PO, JSON and glossaries
UNPACKED_SIZE = 4096 * MEGABYTE
UNPACKED_DOCUMENT_SIZE = 1024 * MEGABYTE  # what an office file may unpack to
FILES = 5_000  # in an archive
UPLOADED_FILES = 500  # in one request, where each is an open file
SHEETS = 1_000  # in a workbook, or tables in a document
ROWS_OF_AN_ENTRY = 1_000
TERMS_OF_AN_ENTRY = 6_000  # it is written in one transaction
PAGE_SIZE = 100 * MEGABYTE  # what a PDF's page may unpack to
SEGMENT_LENGTH = 50_000


def in_words(size: int) -> str:
    if size >= 1024 * MEGABYTE:
        return say("%(size)s GB", size=size // MEGABYTE // 1024)
    return say("%(size)s MB", size=size // MEGABYTE)
