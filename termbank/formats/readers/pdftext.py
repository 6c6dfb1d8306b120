"""Where a PDF page draws its text.

pdfminer reads the file's objects and fonts. Its own interpreter builds an object for every glyph and every path, which
is most of its time, so the few operators that place text are followed here.
"""

import re
import unicodedata
import zlib
from contextlib import suppress
from typing import Any, NamedTuple

from pdfminer.pdffont import PDFFont, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream, dict_value, list_value, resolve1, stream_value
from pdfminer.psparser import literal_name
from pdfminer.utils import Matrix, decode_text, mult_matrix

from termbank.formats import limits

UNKNOWN = "\ufffd"
WORD_GAP = 0.17  # in ems

_IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)
_ROTATIONS: dict[int, Matrix] = {90: (0, -1, 1, 0, 0, 0), 180: (-1, 0, 0, -1, 0, 0), 270: (0, 1, -1, 0, 0, 0)}
_MOST_FORMS = 20_000  # on one page; forms that draw each other would never end

_LITERAL = rb"\((?:[^()\\]++|\\.)*+\)?"
for _ in range(4):  # a string may hold balanced brackets
    _LITERAL = rb"\((?:[^()\\]++|\\.|" + _LITERAL + rb")*+\)?"
_STRING = rb"<[0-9A-Fa-f\s]*+>|" + _LITERAL
_OPERATION = re.compile(
    rb"((?:[-+.\d\s\[\]]++|" + _STRING + rb"|<<|>>|/[^\s/<>\[\]()%]*+|true|false|null)*+)"
    rb"(ID\s.*?(?:\sEI(?=\s)|\Z)|[A-Za-z][A-Za-z*]*+|%[^\r\n]*+|.|\Z)",
    re.DOTALL,
)
_SHOWN = re.compile(rb"(" + _STRING + rb")|([-+]?(?:\d+\.?\d*|\.\d+))", re.DOTALL)
_ACTUAL_TEXT = re.compile(rb"/ActualText\s*(" + _STRING + rb")", re.DOTALL)
_NAME = re.compile(rb"/([^\s/<>\[\]()%]*)")
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|\r\n|.)", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f", b"\n": b"", b"\r": b"", b"\r\n": b""}


class Run(NamedTuple):
    """Glyphs that follow each other from left to right with no gap. A mark is a run of its own."""

    left: float
    right: float
    baseline: float
    size: float
    glyphs: list[str]
    widths: list[float]  # in proportion


def is_mark(text: str) -> bool:
    return text >= "\u0300" and all(map(unicodedata.combining, text))


class _Glyphs(NamedTuple):
    texts: list[str]
    widths: list[float]  # in ems
    width: float
    spaces: int
    has_marks: bool


class _Font:
    def __init__(self, font: PDFFont) -> None:
        self.font, self.vertical = font, font.is_vertical()
        self.texts: dict[int, str] = {}
        self.widths: dict[int, float] = {}
        self.marks: set[int] = set()
        self.strings: dict[bytes, _Glyphs] = {}

    def glyphs(self, token: bytes) -> _Glyphs:
        codes = list(self.font.decode(_bytes(token)))
        for code in set(codes).difference(self.texts):
            self._learn(code)
        widths = list(map(self.widths.__getitem__, codes))
        spaces = 0 if self.font.is_multibyte() else codes.count(32)
        texts = list(map(self.texts.__getitem__, codes))
        found = _Glyphs(texts, widths, sum(widths), spaces, not self.marks.isdisjoint(codes))
        if len(codes) < 5:  # kerned text comes in small pieces, and the same ones
            self.strings[token] = found
        return found

    def _learn(self, code: int) -> None:
        try:
            text = self.font.to_unichr(code).strip("\0")
        except PDFUnicodeNotDefined:
            text = UNKNOWN
        bare = unicodedata.normalize("NFKC", text).replace(" ", "").replace("ـ", "")  # a mark's presentation form
        if text >= "\u0300" and is_mark(bare):
            text = bare
            self.marks.add(code)
        self.texts[code], self.widths[code] = text, abs(self.font.char_width(code))


def _bytes(token: bytes) -> bytes:
    if token[:1] == b"<":
        digits = b"".join(token[1:-1].split())
        return bytes.fromhex(digits.decode() + "0" * (len(digits) % 2))
    return _ESCAPE.sub(_unescaped, token[1:-1]) if b"\\" in token else token[1:-1]


def _unescaped(found: re.Match[bytes]) -> bytes:
    return bytes([int(found[1], 8) % 256]) if found[1][0] in b"01234567" else _ESCAPED.get(found[1], found[1])


class _State:
    """What `q` saves."""

    matrix = _IDENTITY
    font: _Font | None = None
    size = leading = letter_spacing = word_spacing = 0.0
    scale = 1.0

    def copy(self) -> "_State":
        other = _State()
        vars(other).update(vars(self))
        return other


class Painter:
    """Follows the pages of one document."""

    def __init__(self) -> None:
        self.manager = PDFResourceManager()
        self.fonts: dict[int, _Font] = {}
        self.runs: list[Run] = []
        self.forms = 0

    def paint(self, page: PDFPage) -> list[Run]:
        self.runs, self.forms = [], 0
        state = _State()
        state.matrix = _ROTATIONS.get(page.rotate, _IDENTITY)
        content = b"\n".join(_unpacked(stream_value(stream)) for stream in list_value(page.contents))
        self._follow(content, dict_value(page.resources), state, ())
        return self.runs

    def _follow(self, content: bytes, resources: dict[str, Any], state: _State, forms: tuple[int, ...]) -> None:
        saved: list[_State] = []
        spans: list[tuple[int, bytes]] = []
        fonts: dict[bytes, _Font | None] = {}
        # The text matrix, where the line starts in its space, and how far along the line we are.
        text, placed = _IDENTITY, state.matrix
        x = y = along = 0.0
        for operands, operator in map(re.Match.groups, _OPERATION.finditer(content)):
            try:
                if operator in (b"Tj", b"TJ"):
                    along = self._show(operands, state, placed, x, y, along)
                elif operator in (b"Td", b"TD"):
                    right, up = map(float, operands.split())
                    x, y, along = x + right, y + up, 0.0
                    if operator == b"TD":
                        state.leading = -up
                elif operator in (b"BDC", b"BMC"):
                    spans.append((len(self.runs), operands))
                elif operator == b"EMC":
                    self._replace(*spans.pop())
                elif operator in (b"BT", b"Tm"):
                    text = _matrix(operands.split()) if operator == b"Tm" else _IDENTITY
                    placed, x, y, along = mult_matrix(text, state.matrix), 0.0, 0.0, 0.0
                elif operator == b"Tf":
                    name, size = operands.split()
                    if name not in fonts:
                        fonts[name] = self._font(_resource(resources, "Font", name))
                    state.font, state.size = fonts[name], float(size)
                elif operator in (b"T*", b"'", b'"'):
                    if operator == b'"':
                        words, letters, operands = re.split(rb"\s+|(?=[(<])", operands.strip(), maxsplit=2)
                        state.word_spacing, state.letter_spacing = float(words), float(letters)
                    y -= state.leading
                    along = self._show(operands, state, placed, x, y, 0.0)
                elif operator in _SETTINGS:
                    setattr(state, _SETTINGS[operator], float(operands) / (100 if operator == b"Tz" else 1))
                elif operator == b"q":
                    saved.append(state.copy())
                elif operator == b"Q":
                    state = saved.pop()
                    placed = mult_matrix(text, state.matrix)
                elif operator == b"cm":
                    state.matrix = mult_matrix(_matrix(operands.split()), state.matrix)
                    placed = mult_matrix(text, state.matrix)
                elif operator == b"Do":
                    self._draw(_resource(resources, "XObject", operands), resources, state.copy(), forms)
            except (ValueError, IndexError):  # as in a viewer, a faulty operation does nothing
                continue

    def _font(self, reference: Any) -> _Font | None:
        if reference is None:
            return None
        number = getattr(reference, "objid", None)
        font = self.fonts.get(number or 0) or _Font(self.manager.get_font(number, dict_value(reference)))
        if number:
            self.fonts[number] = font
        return font

    def _draw(self, reference: Any, resources: dict[str, Any], state: _State, forms: tuple[int, ...]) -> None:
        form, number = stream_value(reference), getattr(reference, "objid", 0)
        if literal_name(resolve1(form.get("Subtype", ""))) != "Form" or number in forms:
            return
        self.forms += 1
        if self.forms > _MOST_FORMS:
            raise OverflowError
        state.matrix = mult_matrix(
            _matrix(list(map(resolve1, list_value(form.get("Matrix", _IDENTITY))))), state.matrix
        )
        self._follow(_unpacked(form), dict_value(form.get("Resources", resources)), state, (*forms, number))

    def _show(self, operands: bytes, state: _State, placed: Matrix, x: float, y: float, along: float) -> float:
        """Add the runs of a string, or of an array of strings and moves. Gives the place along the line after it."""
        if (font := state.font) is None:
            return along
        a, b, c, d, e, f = placed
        if font.vertical:
            origin, pace, baseline, size = -(b * x + d * y + f), d, a * x + c * y + e, a
        elif abs(a) >= abs(b):
            origin, pace, baseline, size = a * x + c * y + e, a, b * x + d * y + f, d
            if a < 0 and d < 0:  # upside down
                origin, pace = -origin, -pace
        else:  # a line that runs up or down the page
            origin, pace, baseline, size = (b * x + d * y + f) * (1 if b > 0 else -1), abs(b), a * x + c * y + e, c
        em, spacing = state.size, state.letter_spacing
        pace, size, near = pace * state.scale, abs(size * em), abs(WORD_GAP * em)
        pieces: list[list[Any]] = []  # start, end, glyphs, widths
        last: list[Any] = []  # the piece that the next string may join
        apart, word_spacing, strings, step = (
            abs(spacing) > near or pace * em < 0,
            state.word_spacing,
            font.strings,
            em / 1000,
        )
        for token, move in _SHOWN.findall(operands):
            if move:
                along -= float(move) * step
                continue
            texts, widths, width, spaces, has_marks = strings.get(token) or font.glyphs(token)
            if has_marks or apart:
                for glyph, width in zip(texts, widths, strict=True):
                    pieces.append([along, along + width * em, [glyph], [width]])
                    along += width * em + spacing + word_spacing * (spaces > 0 and glyph == " ")
                last = []
                continue
            end = along + width * em + spacing * len(texts) + word_spacing * spaces
            if last and -near < along - last[1] < near:
                last[1] = end
                last[2] += texts
                last[3] += widths
            elif texts:
                pieces.append(last := [along, end, texts[:], widths[:]])
            along = end
        for start, end, glyphs, widths in pieces:
            start, end = origin + pace * start, origin + pace * end
            self.runs.append(Run(min(start, end), max(start, end), baseline, size, glyphs, widths))
        return along

    def _replace(self, start: int, properties: bytes) -> None:
        """/ActualText says what a ligature or a composed letter stands for."""
        if (drawn := self.runs[start:]) and (actual := _ACTUAL_TEXT.search(properties)):
            widest = max(drawn, key=lambda run: run.right - run.left)
            # A letter's dots and marks may be drawn beside it.
            solid = [run for run in drawn if run.right > run.left] or drawn
            left, right = min(run.left for run in solid), max(run.right for run in solid)
            text = decode_text(_bytes(actual[1]))
            self.runs[start:] = [Run(left, right, widest.baseline, widest.size, [text], [1.0])] if text else []


_SETTINGS = {b"Tc": "letter_spacing", b"Tw": "word_spacing", b"TL": "leading", b"Tz": "scale"}


def _unpacked(stream: PDFStream) -> bytes:
    """pdfminer unpacks a stream whatever its size."""
    packed = stream.get_rawdata() or b""
    if len(packed) > limits.PAGE_SIZE // 1100:  # less cannot unpack to that
        with suppress(zlib.error):
            if len(zlib.decompressobj().decompress(packed, limits.PAGE_SIZE)) == limits.PAGE_SIZE:
                raise OverflowError
    return stream.get_data()


def _matrix(numbers: list[Any]) -> Matrix:
    a, b, c, d, e, f = map(float, numbers)
    return a, b, c, d, e, f


def _resource(resources: dict[str, Any], kind: str, operands: bytes) -> Any:
    name = re.sub(rb"#([0-9A-Fa-f]{2})", lambda found: bytes([int(found[1], 16)]), _NAME.findall(operands)[0])
    named = dict_value(resources.get(kind, {}))
    return named.get(name.decode(errors="replace")) or named.get(str(name))
