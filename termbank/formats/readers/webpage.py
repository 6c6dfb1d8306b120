"""The prose and the tables of HTML and Markdown."""

import re

from lxml import etree

from aligner.messages import say
from aligner.text.normalize import clean
from termbank.formats.files import InputFile
from termbank.formats.readers.units import MAX_COLUMNS, Row

# Ruby readings repeat their word in another script.
_NOT_PROSE = {"head", "script", "style", "noscript", "template", "nav", "pre", "svg", "select", "iframe", "rt", "rp"}
_BLOCKS = """address article aside blockquote br button caption dd div dt figcaption footer h1 h2 h3 h4 h5 h6 header hr
    li main p section summary table td th tr"""
_BLOCK_TAGS = frozenset(_BLOCKS.split())
_DEEPEST = 10_000  # the parser goes through every open tag for each one that closes
_TALL_COLUMNS = 40  # each costs a cell in every row below it


def _span(text: str) -> int:
    return max(int(text), 1) if text.isdecimal() and len(text) < 4 else 1


class Page:
    """Takes the parser's events. A tree would silently end where unclosed tags pile up."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.paragraphs: list[str] = []
        self.tables: list[list[Row]] = []
        self._open_tables: list[list[Row]] = []
        self._tall: list[dict[int, tuple[int, list[str]]]] = []  # for each open table, by column: last row, cells
        self._cells: list[tuple[int, int, int]] = []  # for each open one, its first paragraph, columns and rows
        self._pieces: list[str] = []
        self._depth = self._hidden = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise self.file.error(
                say(
                    "%(file)s has tags nested deeper than the limit of %(count)s; save it again as DOCX or TXT.",
                    count=_DEEPEST,
                )
            )
        self._hidden += tag in _NOT_PROSE
        if tag in _BLOCK_TAGS:
            self.close()
        if tag == "table":
            self._open_tables.append([])
            self._tall.append({})
            self.tables.append(self._open_tables[-1])
        elif tag == "tr" and self._open_tables:
            self._open_tables[-1].append(Row(len(self._open_tables[-1]) + 1, []))
            self._repeat_tall_cells()
        elif tag in ("td", "th"):
            width, height = (_span(attributes.get(name, "")) for name in ("colspan", "rowspan"))
            self._cells.append((len(self.paragraphs), min(width, 20), height))

    def end(self, tag: str) -> None:
        self._depth -= 1
        self._hidden -= tag in _NOT_PROSE
        if tag in _BLOCK_TAGS:
            self.close()
        if tag == "table" and self._open_tables:
            self._open_tables.pop()
            self._tall.pop()
            if self._cells:  # a cell that holds a table does not repeat its text
                self._cells[-1] = len(self.paragraphs), *self._cells[-1][1:]
        elif tag in ("td", "th") and self._cells:
            first, width, height = self._cells.pop()
            if self._open_tables and (rows := self._open_tables[-1]) and len(rows[-1].cells) < MAX_COLUMNS:
                cells = ["\n".join(self.paragraphs[first:]), *[""] * (width - 1)]
                if height > 1 and len(rows[-1].cells) < _TALL_COLUMNS:
                    self._tall[-1][len(rows[-1].cells)] = len(rows) + height - 1, cells
                rows[-1].cells.extend(cells)
                self._repeat_tall_cells()

    def _repeat_tall_cells(self) -> None:
        """A cell that spans rows stands in each of them, or the cells after it would slide into its column."""
        line, cells = self._open_tables[-1][-1]
        while (tall := self._tall[-1].get(len(cells))) and tall[0] >= line:
            cells.extend(tall[1])

    def data(self, text: str) -> None:
        if not self._hidden:
            self._pieces.append(text)

    def close(self) -> None:
        if paragraph := "".join(self._pieces).strip():
            self.paragraphs.append(paragraph)
        self._pieces.clear()


def read_page(file: InputFile, kind: str) -> Page:
    text = file.text() if kind == "html" else _rendered(file.text())
    page = Page(file)
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
    etree.fromstring(clean(text).encode() or b" ", parser)
    return page


def _rendered(markdown: str) -> str:
    from markdown_it import MarkdownIt

    markdown = re.sub(r"\A---\n.*?\n---\n", "", markdown, flags=re.DOTALL)
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)
