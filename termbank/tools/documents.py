"""A file that is dropped on Check a text."""

from collections.abc import Iterable, Sequence
from functools import partial
from io import BytesIO

from django.core.files import File

from aligner.errors import UserError
from aligner.messages import say
from termbank.formats import limits
from termbank.formats.files import InputFile
from termbank.formats.readers.pairs import file_pairs
from termbank.tools.proofs import MAX_CHARACTERS
from termbank.usage.inputs import is_lone_text, read_document
from termbank.wording import gettext as _

MAX_SIZE = 20 * limits.MEGABYTE  # the web process reads it


def texts_in(upload: File, languages: Sequence[str]) -> tuple[str, str]:
    """Its text, and its translation if it has both."""
    InputFile(upload.name or "", upload.size, upload.open).check_size(MAX_SIZE)
    file = InputFile(upload.name or "", upload.size, partial(BytesIO, upload.read()))
    if not languages[1] or is_lone_text(file, *languages):
        return _lines(file, [(read_document(file, list(filter(None, languages))), "")])
    pairs = (pair for pair in file_pairs(file, *languages) if pair.flaw in ("", "unconfirmed"))
    return _lines(file, ((pair.source, pair.target) for pair in pairs if pair.source and pair.target))


def _lines(file: InputFile, pairs: Iterable[tuple[str, str]]) -> tuple[str, str]:
    sources, targets, size = [], [], 0
    for source, target in pairs:
        sources.append(source)
        targets.append(target)
        if (size := size + len(source) + len(target) + 2) > MAX_CHARACTERS:
            message = _("%(name)s has more than %(count)s characters. Check it in parts, or under Export › Check.")
            raise UserError(message % {"name": file.name, "count": MAX_CHARACTERS})
    if not any(sources):
        raise file.nothing_read(say("%(file)s has no text to check."))
    return "\n".join(sources), "\n".join(targets)
