"""Glossaries as JSON Lines: the WMT terminology task's, and one pair a line."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from aligner.messages import say
from aligner.text.normalize import clean
from termbank.formats.files import InputFile
from termbank.formats.readers.fields import set_field
from termbank.formats.readers.headers import SOURCE, TARGET
from termbank.formats.readers.jsontable import cell_text
from termbank.glossary.entries import Entry, Term
from termbank.glossary.languages import common_tag, declared_language


def read_jsonl(file: InputFile, languages: Sequence[str]) -> Iterator[Entry]:
    seen: set[tuple[str, ...]] = set()
    for line, text in enumerate(file.lines(), 1):
        if not text.strip():
            continue
        try:
            entries = list(_entries(json.loads(text), languages))
        except (ValueError, TypeError, AttributeError, KeyError, RecursionError):
            file.set_aside(say('it is not a JSON object with "source" and "target", or with "terms"'), line)
            continue
        for entry in entries:
            key = (entry.domain, *(term.text for term in entry.terms))
            if key not in seen:  # WMT files repeat a term for each sentence that holds it
                seen.add(key)
                entry.line = line
                yield entry


def _entries(record: dict[str, Any], expected: Sequence[str]) -> Iterator[Entry]:
    named = [declared_language(record.get(f"{side}_language")) for side in (SOURCE, TARGET)]
    named = [code for code in named if code] or [code for code in map(common_tag, record) if code]
    source, target = [*named, *(code for code in expected if code not in named), SOURCE, TARGET][:2]
    is_pair = "source" in record
    pairs = {record["source"]: record["target"]} if is_pair else record.get("terms") or record["proper"]
    for text, translations in pairs.items():
        texts = [
            (source, text),
            *((target, t) for t in ([translations] if isinstance(translations, str) else translations)),
        ]
        entry = Entry([Term(language, bare) for language, text in texts if (bare := clean(cell_text(text)))])
        if is_pair:
            for name in ("domain", "definition", "do_not_translate"):
                set_field(entry, name, cell_text(record.get(name) or ""))
            for term in entry.terms[:1]:
                set_field(term, "pos", cell_text(record.get("pos")))
        yield entry
