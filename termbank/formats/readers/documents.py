"""The paragraphs of a document in one language."""

import re
from collections.abc import Iterable, Sequence

from aligner.messages import say
from aligner.text.normalize import clean
from termbank.formats import limits
from termbank.formats.files import InputFile
from termbank.formats.readers import office, reflow, webpage
from termbank.formats.readers.detect import DOCUMENTS, detect_format, format_name

_LETTER = re.compile(r"[^\W\d_]")


def read_paragraphs(file: InputFile, languages: Sequence[str] = ()) -> list[str]:
    """`languages` help to tell a word's own hyphen from one at the end of a line."""
    kind = detect_format(file)
    if kind not in DOCUMENTS:
        raise file.error(
            say(
                "%(file)s is not a document such as TXT, DOCX, ODT, PPTX, PDF or HTML (%(format)s).",
                format=format_name(kind),
            )
        )
    file.check_size(limits.DOCUMENT_SIZE)
    found = list(filter(_LETTER.search, _paragraphs(file, kind, languages)))
    if not found and kind == "pdf":
        raise file.error(
            say("%(file)s has no text in it, so it is probably a scan; run it through text recognition (OCR) first.")
        )
    if not found:
        raise file.error(say("%(file)s has no text in it."))
    return found


def _paragraphs(file: InputFile, kind: str, languages: Sequence[str]) -> Iterable[str]:
    if kind == "pdf":
        from termbank.formats.readers.pdf import read_pages

        return reflow.paragraphs(read_pages(file), languages, wrapped=True)
    if kind == "txt":
        return reflow.paragraphs([page.split("\n") for page in file.text().split("\f")], languages)
    if kind == "subtitles":
        from termbank.formats.readers.subtitles import read_speech

        return read_speech(file)
    if kind in ("html", "markdown"):
        return map(clean, webpage.read_page(file, kind).paragraphs)
    return map(clean, office.paragraphs(file, kind))
