"""Small files in each format, built in memory."""

import io
import sqlite3
import zipfile
from contextlib import closing
from xml.sax.saxutils import escape

import openpyxl

ODF_SPACES = ("office", "text", "table", "style")
PAIRS = [
    ("La Casbah d'Alger est un site du patrimoine mondial.", "قصبة الجزائر موقع من مواقع التراث العالمي."),
    ("Les potiers façonnent l'argile à la main.", "يشكل الخزافون الطين باليد."),
    ("Le couscous est préparé pour les fêtes de famille.", "يحضر الكسكس في الأعياد العائلية."),
    ("Les tapis de Ghardaïa sont tissés en laine.", "تنسج زرابي غرداية من الصوف."),
    ("Ce tapis ancien vient du musée national.", "جاءت هذه الزربية القديمة من المتحف الوطني."),
]
STORY = [
    *PAIRS,
    ("Le train part de la gare à huit heures du matin.", "يغادر القطار المحطة في الساعة الثامنة صباحا."),
    ("Il pleut beaucoup en hiver dans les montagnes.", "تمطر كثيرا في الشتاء في الجبال."),
    ("Les enfants jouent au football dans la rue.", "يلعب الأطفال كرة القدم في الشارع."),
    ("Le médecin soigne les malades à l'hôpital.", "يعالج الطبيب المرضى في المستشفى."),
    ("Le prix du pétrole a augmenté cette année.", "ارتفع سعر النفط هذا العام."),
    ("Ma sœur étudie les mathématiques à l'université.", "تدرس أختي الرياضيات في الجامعة."),
    ("Les pêcheurs rentrent au port avant la nuit.", "يعود الصيادون إلى الميناء قبل الليل."),
]


def tsv(pairs=PAIRS, delimiter="\t"):
    return "".join(delimiter.join(pair) + "\n" for pair in pairs)


def tmx_of(body, encoding="UTF-8"):
    return f'<?xml version="1.0" encoding="{encoding}"?>\n<tmx version="1.4"><header/><body>\n{body}</body></tmx>'


def unit(*variants):
    return "<tu>" + "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in variants) + "</tu>\n"


def tmx(pairs=PAIRS, languages=("fr", "ar"), encoding="UTF-8"):
    return tmx_of("".join(unit(*zip(languages, map(escape, pair), strict=True)) for pair in pairs), encoding)


def tbx(*entries):
    body = "\n".join(f"<termEntry>{entry}</termEntry>" for entry in entries)
    return f'<martif type="TBX"><text><body>\n{body}\n</body></text></martif>'


def section(language, term, fields=""):
    return f'<langSet xml:lang="{language}"><tig><term>{term}</term>{fields}</tig></langSet>'


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def xlsx(**sheets):
    workbook, out = openpyxl.Workbook(), io.BytesIO()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(out)
    return out.getvalue()


def odf(kind, body, styles=""):
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ODF_SPACES)
    content = f"<office:document-content {spaces}>{styles}<office:body>{body}</office:body></office:document-content>"
    return zipped({"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content})


def odf_table(rows, attributes='table:name="Terms"'):
    def cells(row):
        return "".join(f"<table:table-cell><text:p>{escape(text)}</text:p></table:table-cell>" for text in row)

    body = "".join(row if isinstance(row, str) else f"<table:table-row>{cells(row)}</table:table-row>" for row in rows)
    return f"<table:table {attributes}>{body}</table:table>"


def pptx(*slides):
    """The slides are stored in the reverse of the order they are shown in."""
    relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    numbers = range(len(slides), 0, -1)
    order = "".join(f'<sldId r:id="r{number}"/>' for number in numbers)
    links = "".join(
        f'<Relationship Id="r{n}" Type="{relations}/slide" Target="slides/slide{n}.xml"/>' for n in numbers[::-1]
    )
    parts = {f"ppt/slides/slide{n}.xml": f"<sld>{slide}</sld>" for n, slide in zip(numbers, slides, strict=True)}
    parts["ppt/presentation.xml"] = f'<presentation xmlns:r="{relations}">{order}</presentation>'
    parts["ppt/_rels/presentation.xml.rels"] = f"<Relationships>{links}</Relationships>"
    return zipped({"[Content_Types].xml": "<Types/>", **parts})


def sdltm(pairs=PAIRS):
    def segment(text, language):
        first, _, rest = escape(text).partition(" ")
        parts = f"<Text><Value>{first}</Value></Text><Tag><Type>Start</Type></Tag><Text><Value> {rest}</Value></Text>"
        return f"<Segment><Elements>{parts}</Elements><CultureName>{language}</CultureName></Segment>"

    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE translation_units (id INTEGER PRIMARY KEY, source_segment, target_segment)")
        rows = [(segment(source, "fr-FR"), segment(target, "ar-SA")) for source, target in pairs]
        database.executemany("INSERT INTO translation_units VALUES (NULL, ?, ?)", rows)
        database.commit()
        return database.serialize()


def pdf(*pages, letters=()):
    """A page is its lines, or its own operators. With `letters`, the codes of A, B, C… stand for those."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    if letters:
        names = "".join(f"/uni{text.encode('utf-16-be').hex().upper()}" for text in letters)
        widths = f"/FirstChar 65/Widths[{'500 ' * len(letters)}]"
        font = f"<</Type/Font/Subtype/Type1/BaseFont/Other{widths}/Encoding<</Differences[65{names}]>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        content = "BT /F 10 Tf 14 TL 40 800 Td " + " ".join(f"<{line.encode('cp1252').hex()}> Tj T*" for line in lines)
        content = f"BT /F 10 Tf {lines}" if isinstance(lines, str) else content
        page = f"/Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F {font}>>>>"
        objects += [f"<<{page}/Contents {len(objects) + 2} 0 R>>"]
        objects += [f"<</Length {len(content) + 3}>>\nstream\n{content} ET\nendstream"]
    text, table = "%PDF-1.4\n", ""
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF"
    return f"{text}xref\n0 {size}\n0000000000 65535 f \n{table}{trailer}".encode()
