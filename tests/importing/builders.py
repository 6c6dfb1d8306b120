"""Small files in each format, built in memory."""

import io
import zipfile
from xml.sax.saxutils import escape

import openpyxl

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


def pdf(*pages, letters=()):
    """One line for each string of each page. With `letters`, the codes of A, B, C… stand for those."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    if letters:
        names = "".join(f"/uni{text.encode('utf-16-be').hex().upper()}" for text in letters)
        widths = f"/FirstChar 65/Widths[{'500 ' * len(letters)}]"
        font = f"<</Type/Font/Subtype/Type1/BaseFont/Other{widths}/Encoding<</Differences[65{names}]>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        content = "BT /F 10 Tf 14 TL 40 800 Td " + " ".join(f"<{line.encode('cp1252').hex()}> Tj T*" for line in lines)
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
