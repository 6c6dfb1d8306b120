"""TMX 1.1 to 1.4."""

from collections.abc import Iterator
from functools import lru_cache

from termbank.formats.files import InputFile
from termbank.formats.readers.units import Unit
from termbank.formats.readers.xmlstream import XML_LANG, inline_text, records
from termbank.glossary.languages import declared_language


def read_tmx(file: InputFile) -> Iterator[Unit]:
    for unit in records(file, "tu"):
        codes, texts = [], []
        for variant in unit:
            for child in variant:
                if child.tag.endswith("seg"):
                    codes.append(variant.get(XML_LANG) or variant.get("lang"))
                    texts.append(inline_text(child) if len(child) else child.text or "")
        yield Unit(_languages(*codes), texts, unit.sourceline or 0)


@lru_cache(maxsize=1024)
def _languages(*codes: str | None) -> tuple[str, ...]:
    return tuple(map(declared_language, codes))
