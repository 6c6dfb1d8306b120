"""Gettext catalogues."""

import re
from collections.abc import Iterator

import polib

from aligner.messages import say
from termbank.formats import limits
from termbank.formats.files import InputFile
from termbank.formats.readers.units import Unit
from termbank.glossary.languages import declared_language


def read_po(file: InputFile) -> Iterator[Unit]:
    file.check_size(limits.DOCUMENT_SIZE)
    charset = polib.detect_encoding(file.start[:5000] + "\n")
    if not any(name.lower().startswith(("utf", "ascii", "us-ascii")) for name in (charset, file.encoding)):
        file.encoding = charset  # the header says which legacy code page it is
    # polib breaks lines wherever str.splitlines does, which is also inside a message.
    text = "\n".join(" ".join(line.splitlines()) for line in file.lines())
    try:
        catalogue = polib.pofile(text + "\n")
    except (OSError, ValueError) as error:
        line = re.search(r"line (\d+)", str(error))
        raise file.error(say("this is not valid PO"), int(line[1]) if line else 1) from error
    source, target = (catalogue.metadata.get(key, "").partition("@")[0] for key in ("X-Source-Language", "Language"))
    languages = declared_language(source), declared_language(target)
    for message in catalogue:
        if message.obsolete:
            continue
        # The first of Arabic's six forms is for zero; the second is the singular.
        forms = message.msgstr_plural
        translation = message.msgstr or forms.get(1 if len(forms) == 6 else 0, "")
        yield Unit(languages, [message.msgid, translation], message.linenum or 0, not message.fuzzy)
