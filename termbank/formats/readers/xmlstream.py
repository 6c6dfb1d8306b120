"""Stream the records of an XML file in constant memory, reading no other file and no address."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

from aligner.messages import say
from aligner.text.normalize import clean
from termbank.formats.files import InputFile

Element: TypeAlias = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

_CHUNK = 1 << 16
# Translation tools write control characters that XML forbids, such as Word's vertical tab. The optional
# NUL bytes let one pattern serve UTF-16 too.
_FORBIDDEN_REFERENCE = re.compile(
    rb"&\0?#\0?(?:x\0?(?:0\0?)*(?:[0-8bcef]|1\0?[0-9a-f])|(?:0\0?)*(?:[0-8]|1\0?[124-9]|2\0?\d|3\0?[01]))\0?;",
    re.IGNORECASE,
)
_BLANK_CONTROLS = bytes(32 if 0 < byte < 32 and byte not in b"\t\n\r" else byte for byte in range(256))
_BLANK_ALL = bytes([0] + [32] * 255)


def records(file: InputFile, *names: str) -> Iterator[Element]:
    """Each element with one of these names, in any namespace, once it is complete. It is emptied afterwards."""
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in names],
        resolve_entities="internal",
        no_network=True,
        load_dtd=False,
        huge_tree=True,  # sdlxliff holds the whole original document in one text node
        remove_comments=True,
        remove_pis=True,
    )
    try:
        for chunk in _chunks(file):
            parser.feed(chunk)
            for _, element in parser.read_events():
                yield element
                element.clear()
                parent = element.getparent()
                while parent is not None and element.getprevious() is not None:
                    del parent[0]
        parser.close()
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+, column \d+.*", "", error.msg or "", flags=re.DOTALL).strip()
        cause = clean(cause)[:200]
        if "encoding" in cause.lower():
            cause = say("it was saved in another encoding than its first line declares; correct that line")
        raise file.error(say("the XML is broken (%(cause)s)", cause=cause), error.lineno or 1) from error


def _chunks(file: InputFile) -> Iterator[bytes]:
    wide = b"\0" in file.head[:100]
    with file.open() as stream:
        # Blank lines above the declaration are harmless, but a parser must refuse them.
        data = stream.read(_CHUNK) if wide else stream.read(_CHUNK).lstrip()
        while data:
            more = stream.read(_CHUNK)
            cut = data.rfind(b"&", -24) if more else -1  # never part a reference
            if cut > 0:
                data, more = data[:cut], data[cut:] + more
            data = _FORBIDDEN_REFERENCE.sub(lambda match: match[0].translate(_BLANK_ALL), data)
            yield data if wide else data.translate(_BLANK_CONTROLS)
            data = more


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


_PAIRED_CODES = frozenset({"bpt", "ept", "it", "ut", "bx", "ex", "sc", "ec", "sm", "em"})
_LONE_CODES = frozenset({"ph", "x"})
_DEEPEST = 100


def inline_text(element: Element, depth: int = 0) -> str:
    """The words of a segment: native codes go, while the text inside wrapping tags and after every tag stays."""
    text = element.text or ""
    for child in element:
        name = local_name(child)
        if name in _LONE_CODES:
            text += " "  # often a line break or a tab
        elif name == "cp":
            text += _code_point(child.get("hex", ""))
        elif name not in _PAIRED_CODES and child.get("mtype") != "x-sdl-deleted":
            text += inline_text(child, depth + 1) if depth < _DEEPEST else "".join(child.itertext())
        text += child.tail or ""
    return text


def _code_point(digits: str) -> str:
    valid = re.fullmatch(r"[0-9a-fA-F]{1,5}", digits) and not 0xD800 <= int(digits, 16) <= 0xDFFF
    return chr(int(digits, 16)) if valid else " "
