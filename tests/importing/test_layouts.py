"""Tables as people and their tools lay them out. The layouts are seen in public glossaries; the rows are our own."""

import json

import pytest

from aligner.errors import UserError
from termbank.formats.files import as_file
from termbank.formats.readers import read_glossary, read_pairs
from termbank.formats.readers.glossary import read_entries
from termbank.formats.readers.layout import Layout, guess_layout
from tests.importing.builders import PAIRS, tmx, tsv, xlsx

WORDS = {
    "en": ["wool", "knotted carpet", "loom", "pottery", "silk thread"],
    "fr": ["laine", "tapis noué", "métier à tisser", "poterie", "fil de soie"],
    "ar": ["صوف", "زربية", "منسج", "فخار", "خيط حرير"],
    "de": ["Wolle", "Teppich", "Webstuhl", "Keramik", "Seidenfaden"],
    "es": ["lana", "alfombra anudada", "telar", "cerámica", "hilo de seda"],
    "tr": ["yün", "düğümlü halı", "dokuma tezgâhı", "çömlek", "ipek iplik"],
    "zh": ["羊毛", "地毯", "织机", "陶器", "丝线"],
    "ru": ["шерсть", "ковёр", "ткацкий станок", "керамика", "шёлковая нить"],
    "vi": ["len", "thảm dệt", "khung cửi", "đồ gốm", "sợi tơ"],
    "tw": ["羊毛料", "地氈", "織機", "陶瓷", "絲線"],
    "n": list("12345"),
    "def": [
        f"A thing that people of the region {verb} by hand." for verb in ("spin", "knot", "build", "shape", "reel")
    ],
    "kind": ["Textile", "Textile", "Textile", "Craft", "Textile"],
    "url": [f"https://example.org/{number}" for number in range(5)],
    "rare": ["", "ask the client", "", "", ""],
}


def table(head, row, tail=""):
    rows = (row.format(**{name: values[at] for name, values in WORDS.items()}) for at in range(5))
    return "".join(f"{line}\n" for line in filter(None, (head, *rows, tail)))


# A name, its languages, the header, the pattern of a row, and what follows the rows.
LAYOUTS = [
    ("facebook.csv", "en fr", "id,sourceLang,targetLang,sourceString,targetString", "{n},en,fr_XX,{en},{fr}"),
    ("google.csv", "en ar", "stringID,sourceLang,targetLang,pos,description,sourceString,targetString",
     "s{n},en,ar,noun,{def},{en},{ar}"),
    ("codes-first.tsv", "en fr", "", "en\tfr\t{en}\t{fr}"),
    ("codes-between.csv", "fr ar", "Langue source;Terme;Langue cible;Terme", "FR;{fr};AR;{ar}"),
    ("language-names.csv", "fr ar", "Source language,Source,Target language,Target", "French,{fr},Arabic,{ar}"),
    ("terms-under-language.csv", "fr ar", "Langue source;Langue cible", "{fr};{ar}"),
    ("deepl-quoted.csv", "en es", "", '"{en}","{es}","EN","ES"'),
    ("target-code.csv", "en zh", "source,target,tgt_lng", "{en},{zh},zh-CN"),
    ("iate.csv", "en fr", "E_ID|E_DOMAINS|L_CODE|T_TERM|T_TYPE|T_RELIABILITY|T_INSTITUTION",
     "IATE-{n}|craft;art|en|{en}|Term|Reliable|Commission\nIATE-{n}|craft;art|fr|{fr}|Term|Reliable|Council"),
    ("row-a-term-bare.tsv", "fr ar", "", "{n}\tfr\t{fr}\n{n}\tar\t{ar}"),
    ("row-a-term-odd.csv", "fr ar", "Fiche;Idiome;Forme", "F{n};fr;{fr}\nF{n};ar;{ar}"),
    ("row-a-term-no-id.csv", "en fr", "Langue;Terme", "en;{en}\nfr;{fr}"),
    ("from-to.csv", "en fr", "from,to", "{en},{fr}"),
    ("compounds.csv", "en de", "Ausgangstext;Zieltext", "{en};{de}"),
    ("one-known-word.csv", "en fr", "Headword;Rendering", "{en};{fr}"),
    ("term-ids.csv", "fr ar", "Term ID,Concept ID,Language,Term", "{n}1,{n},fr,{fr}\n{n}2,{n},ar,{ar}"),
    ("bare-term.csv", "en fr", "term,pos,Agreed,definition,source,comments,ES,FR", "{en},Noun,,{def},{url},,{es},{fr}"),
    ("term-src.tsv", "en fr", "term_src\tes\tfr\tde\tar\tpriority\tnotes", "{en}\t{es}\t{fr}\t{de}\t\t1\t{rare}"),
    ("comments.csv", "fr en", "fr,en\n# Our terms. Prefer long, specific ones: an engine applies them everywhere.",
     "{fr},{en}"),
    ("comments.tsv", "en zh", "# 术语表 v1\n# 格式：原文 <TAB> 译名\n\n# ── 一 ──", "{en}\t{zh}\t", "# 完\n# 注意"),
    ("commented.tsv", "en tr", "# English<TAB>Turkish. Used by the engine.", "{en}\t{tr}"),
    ("suffixes.csv", "en vi", "term_en,abbr,term_vi,status,note", "{en},,{vi},accepted,{rare}"),
    ("crowdin.csv", "en fr", "Term [en-US],Description [en-US],Part of Speech [en-US],Term [fr],Concept Definition",
     "{en},{def},noun,{fr},{def}"),
    ("examples.csv", "en es", "English Term,Part of Speech,Spanish Term,Category,English Example,Cross References",
     "{en},n.,{es},{kind},{def},{rare}"),
    ("snake.csv", "en ru", "source_term,target_term", "{en},{ru}"),
    ("phrase.tsv", "ru en", "phrase\ttranslation\tcomment", "{ru}\t{en}\t{def}"),
    ("turkish.csv", "en tr", "# Yer adları aynen kalır (Aaa, Bbb, Ccc). Yalnızca genel kısımlar çevrilir, hepsi bu.\n"
     "kategori,orijinal_terim,turkce_karsilik,durum,not", "{kind},{en},{tr},Onaylandı,{rare}"),
    ("gettext.tsv", "en tr", "msgid\tmsgstr\tnot", "{en}\t{tr}\t{rare}"),
    ("not-this.tsv", "en ar", "English\tالعربية\tNot this\tNote", "{en}\t{ar}"),
    ("vo.csv", "en fr", "VO;FR retenue;autres variantes (occurrences);occurrences;statut", "{en};{fr};{es} (1);{n};ok"),
    ("countries.csv", "en zh", "english,Taiwan,China", "{en},{tw},{zh}"),
    ("chinese.csv", "zh en", "中文术语,英文术语,领域", "{zh},{en},{kind}"),
    ("hausa.csv", "fr ar", "Kalma,Fassara", "{fr},{ar}"),
    ("finnish.csv", "en fr", "Nro;Hakusana;Vastine", "{n};{en};{fr}"),
    ("french-on-english.csv", "fr en", "Français;Équivalence proposée", "{fr};{en}"),
    ("unknown-french.csv", "fr en", "Notion;Correspondance anglaise", "{fr};{en}"),
    ("unknown-words.csv", "fr en", "Fachwort;Entsprechung;Gruppe", "{fr};{en};{kind}"),
    ("one-language.csv", "en es", "Palabra;Significado", "{en};{es}"),
    ("one-rare-word.csv", "en es", "Voz;Trasunto", "{en};{es}"),
    ("over-german-nouns.csv", "de fr", "Wort;Bedeutung", "{de};{fr}"),
    ("lemma.csv", "en es", "Lemma;Traduzione", "{en};{es}"),
    ("concept.csv", "fr ar", "Concept;Arabe", "{fr};{ar}"),
    ("description.csv", "en fr", "Description;Translation", "{en};{fr}"),
    ("facts-over-sides.csv", "fr ar", "Client :;Musée\nDate :;12/03/2024\nTerme;Traduction", "{fr};{ar}"),
    ("numbered-columns.csv", "en fr", "Column1,Column2", "{en},{fr}"),
    ("arabic-only.csv", "fr ar", "الرقم,المصطلح باللغة الفرنسية,المصطلح باللغة العربية,الشرح", "{n},{fr},{ar},{def}"),
    ("arabic-short.csv", "en ar", "انجليزي,عربي", "{en},{ar}"),
    ("capitals.csv", "fr ar", "TERME FRANCAIS;TERME ARABE", "{fr};{ar}"),
    ("long-french.csv", "fr ar", "Terme en langue source;Terme en langue cible;Domaine", "{fr};{ar};{kind}"),
    ("translation-in.csv", "fr ar", "Terme;Définition;Traduction en arabe", "{fr};{def};{ar}"),
    ("two-rows.csv", "fr ar", "Français;;Arabe;\nTerme;Définition;Terme;Définition", "{fr};{def};{ar};"),
    ("names-then-codes.csv", "fr ar", "French,Arabic\nfr-FR,ar-DZ", "{fr},{ar}"),
    ("facts-above.csv", "fr ar", "Client;Musée\nDate;2024\nFrançais;Arabe", "{fr};{ar}"),
    ("definition-between.tsv", "en fr", "", "{n}\t{kind}\t{en}\t{def}\t{fr}"),
    ("three-languages.tsv", "en fr", "", "{en}\t{de}\t{fr}"),
    ("flashcards.csv", "fr ar", "Term,Definition", "{fr},{ar}"),
    ("total.csv", "fr ar", "fr;ar", "{fr};{ar}", "Total;5"),
    ("total-alone.csv", "fr ar", "N°;fr;ar", "{n};{fr};{ar}", ";TOTAL : 5 termes;"),
    ("project-id.csv", "fr ar", "Project ID,fr,ar", "7,{fr},{ar}"),
    ("typed.txt", "fr ar", "", "{fr} = {ar}"),
    ("dashes.txt", "en fr", "", "{en} - {fr}"),
    ("numbered.txt", "en fr", "", "{n}. {en} - {fr}"),
    ("bulleted.txt", "en fr", "", "- {en} = {fr}"),
    ("lined-up.txt", "en fr", "", "  {en:20}{fr}"),
    ("count.csv", "fr ar", "fr;ar", "{fr};{ar}", "Nombre de termes;5"),
    ("total-of.csv", "fr ar", "fr;ar", "{fr};{ar}", "Total des termes;5"),
    ("total-formula.csv", "fr ar", "fr;ar", "{fr};{ar}", "Total;=NBVAL(B2:B6)"),
    ("title.csv", "fr ar", "Glossaire du musée;", "{fr};{ar}"),
    ("swapped.csv", "en fr", "English,French", "{fr},{en}"),
    ("table.md", "fr ar", "# Lexique\n\n| Français | Arabe |\n|---|---|", "| {fr} | {ar} |"),
    ("really-html.xls", "fr ar", "<table><tr><th>fr<th>ar", "<tr><td>{fr}</td><td><b>{ar}</b></td></tr>", "</table>"),
    ("lines.jsonl", "fr ar", "", '{{"translation": {{"fr": "{fr}", "ar": "{ar}"}}}}'),
]  # fmt: skip


def pairs_in(entries, source, target):
    return [tuple(t.text for code in (source, target) for t in entry.terms if t.language == code) for entry in entries]


def expected(source, target):
    return list(zip(WORDS[source], WORDS[target], strict=True))


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout[0])
def test_a_layout_gives_its_pairs(save, layout):
    name, languages, *parts = layout
    languages = languages.split()
    assert pairs_in(read_glossary(save(name, table(*parts)), *languages), *languages) == expected(*languages)


@pytest.mark.parametrize(
    ("languages", "first"),
    [
        ("fr ar", "UNESCO,UNESCO"),
        ("fr ar", "acide désoxyribonucléique,DNA"),
        ("fr ar", "système Linux,Linux"),
        ("fr ar", "Algérie,الجزائر"),
        ("fr ar", "total,المجموع"),
        ("fr ar", "définition,تعريف"),
        ("en fr", "Total,Total"),
        ("en fr", "Algeria,Algérie"),
        ("en fr", "French horn,cor d'harmonie"),
        ("en fr", "Polish,Vernis"),
        ("en fr", "English,Anglais"),
        ("en fr", "Source code,Code source"),
        ("en fr", "Date,Date"),
        ("en fr", "name,nom"),
        ("en es", "term,término"),
        ("en fr", "text,texte"),
        ("fr ar", "terme,مصطلح"),
        ("en es", "Aragon,Aragón"),
        ("en fr", "Ewe,Brebis"),
        ("en de", "Algeria,Algerien"),
        ("en fr", "Status,Statut"),
        ("en fr", "Comment,Commentaire"),
        ("en fr", "Software,Logiciel"),
        ("en de", "Target group,Zielgruppe"),
    ],
)
def test_a_first_row_that_is_a_pair_stays_one(save, languages, first):
    source, target = languages.split()
    entries = read_glossary(save("g.csv", table(first, f"{{{source}}},{{{target}}}")), source, target)
    assert pairs_in(entries, source, target) == [tuple(first.split(",")), *expected(source, target)]


def test_a_cell_that_spans_rows_keeps_its_column(save):
    page = "<table><tr><th>Domaine<th>fr<th>ar<tr><td rowspan=3>Textile<td rowspan=2>tapis<td>زربية<tr><td>سجادة"
    entries = read_glossary(save("g.html", f"{page}<tr><td>laine<td>صوف<tr><td>Art<td>poterie<td>فخار"), "fr", "ar")
    assert pairs_in(entries, "fr", "ar") == [
        ("tapis", "زربية"),
        ("tapis", "سجادة"),
        ("laine", "صوف"),
        ("poterie", "فخار"),
    ]
    assert [entry.domain for entry in entries] == ["Textile", "Textile", "Textile", "Art"]


def test_a_row_of_field_names_under_a_whole_header_is_data(save):
    entries = read_glossary(save("g.csv", "fr,ar,fr status\nmot,كلمة,preferred\n"))
    assert pairs_in(entries, "fr", "ar") == [("mot", "كلمة")]


JSON = {
    "object": dict(expected("fr", "ar")),
    "lists": {source: [target] for source, target in expected("fr", "ar")},
    "rows": expected("fr", "ar"),
    "records": [{"id": n, "ar": b, "fr": a} for n, (a, b) in enumerate(expected("fr", "ar"))],
    "wrapped": {"version": 2, "entries": [{"source": a, "target": b} for a, b in expected("fr", "ar")]},
    "keyed": {f"term.{n}": {"fr": a, "ar": b} for n, (a, b) in enumerate(expected("fr", "ar"))},
    "described": {a: {"translation": b, "note": "x"} for a, b in expected("fr", "ar")},
    "nested": [{"terms": [{"lang": "fr", "text": a}, {"lang": "ar", "text": b}]} for a, b in expected("fr", "ar")],
    "columns": {"fr": WORDS["fr"], "ar": WORDS["ar"]},
    "bundles": {code: dict(zip("abcde", WORDS[code], strict=True)) for code in ("fr", "ar")},
}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("shape", JSON)
def test_json_in_any_shape(save, shape, indent):
    entries = read_glossary(save("g.json", json.dumps(JSON[shape], indent=indent)), "fr", "ar")
    assert pairs_in(entries, "fr", "ar") == expected("fr", "ar")


def read(path, *languages):
    file = as_file(path)
    return pairs_in(read_glossary(file, *languages), *languages), " ".join(file.notes)


@pytest.mark.parametrize(
    ("row", "left", "said"),
    [
        ("vis, écrou,برغي", [], "Line 7: there are more cells than the header's 2"),
        ('"vis,برغي', [], "Line 7: a cell starts with a quotation mark"),
        ("vis,?????", [("vis",)], "Line 7: “?????” has question marks"),
        ("c?ur,قلب", [("قلب",)], "Line 7: “c?ur” has question marks"),
        ("vis,#N/A", [("vis",)], "Line 7: “#N/A” is a formula's error"),
        ("vis,-", [("vis",)], ""),
        ("برغي,vis", [("vis", "برغي")], "Line 7: its two terms are swapped"),
        ("Ã©crou,صامولة", [("Ã©crou", "صامولة")], "was garbled"),
        ("vis," + "ب" * 200_000, [], "Line 7: a cell is too long"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_one_bad_row_is_named_and_the_rest_are_read(save, row, left, said):
    pairs, notes = read(save("g.csv", table("fr,ar", "{fr},{ar}", f'{row}\n"soie",حرير')), "fr", "ar")
    assert pairs == [*expected("fr", "ar"), *left, ("soie", "حرير")]
    assert said in notes


def test_a_row_in_no_language_is_set_aside_and_an_odd_region_is_read(save):
    rows = table("id,lang,term", "{n},en,{en}\n{n},ES-EM,{es}", "5,mul,Ag")
    pairs, notes = read(save("g.csv", rows), "en", "es")
    assert pairs == expected("en", "es") and "Line 12: a term is in “mul”" in notes


def test_a_column_of_terms_to_avoid_is_forbidden(save):
    (entry,) = read_glossary(save("g.csv", "fr,ar,Forbidden terms (AR)\nlaine,صوف,وبر\n"))
    assert [(term.text, term.status) for term in entry.terms] == [("laine", ""), ("صوف", ""), ("وبر", "forbidden")]


BOOK = xlsx(
    Cover=[["Client", "Museum of crafts"], ["Author", "Translation office"]],
    Textile=[["id", "English", "French"], *([n, *pair] for n, pair in enumerate(expected("en", "fr")[:2]))],
    Craft=[["French", "English", "id"], *([b, a, n] for n, (a, b) in enumerate(expected("en", "fr")[2:3]))],
    More=expected("en", "fr")[3:],
)


def test_every_sheet_of_terms_is_read_and_the_others_are_named(save):
    pairs, notes = read(save("g.xlsx", BOOK), "en", "fr")
    assert pairs == expected("en", "fr")
    assert notes == "“Cover” does not look like the rest, so it is not read."


def test_one_sheet_can_be_chosen(save):
    file = as_file(save("g.xlsx", BOOK))
    assert pairs_in(read_glossary(file, "en", "fr", "More"), "en", "fr") == expected("en", "fr")[3:]
    with pytest.raises(UserError, match="no sheet “Art”; it has “Cover”, “Textile”"):
        read_glossary(file, sheet="Art")
    layout = Layout.from_json(guess_layout(file, "xlsx", ["en", "fr"], sheet="Craft").as_json())
    assert pairs_in(read_entries(file, ["en", "fr"], layout), "en", "fr") == expected("en", "fr")[2:3]


@pytest.mark.parametrize(
    "content",
    [
        tmx([pair[::-1] for pair in PAIRS]),
        "fr\tar\n" + tsv([pair[::-1] for pair in PAIRS]),
        "Texte de départ\tTexte d'arrivée\n" + tsv(),
        "id\tsl\ttl\tsrc\ttgt\n" + tsv([(str(n), "fr", "ar", *pair) for n, pair in enumerate(PAIRS)]),
        xlsx(One=[["fr", "ar"], *PAIRS[:2]], Two=[["fr", "ar"], *PAIRS[2:]]),
        json.dumps([{"fr": a, "ar": b} for a, b in PAIRS]),
        "fr,ar\n" + tsv(PAIRS[:2], ",") + '"laine,صوف\n' + "mot " * 20_000 + ",كلمة\n" + tsv(PAIRS[2:], ","),
    ],
    ids=["swapped memory", "swapped table", "unknown header", "language columns", "sheets", "json", "bad rows"],
)
def test_parallel_text_is_judged_the_same_way(save, content):
    assert list(read_pairs(save("corpus.txt", content), "fr", "ar")) == PAIRS


def test_a_label_that_the_text_belies_is_pointed_out(save):
    assert "What it calls Arabic seems to be Russian" in read(save("g.csv", table("fr,ar", "{fr},{ru}")), "fr", "ar")[1]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("g.yaml", "wool: laine\nloom: métier\n", "is YAML"),
        ("g.properties", "app.save=Save\n", "a program's file of strings"),
        ("g.txt", '"save" = "Enregistrer";\n"open" = "Ouvrir";\n', "a program's strings"),
        ("g.xyz", "wool\nloom\n", "is a .xyz file"),
        ("g.txt", "<resources>\n<string>wool</string>\n</resources>\n", "holds markup"),
        ("g.json", '{"menu.save": "Save", "menu.open": "Open"}', "strings in one language"),
        ("g.json", '{"wool": "laine",\n "loom" }', "line 2: the JSON is broken"),
        ("g.csv", b"\x1f\x8b\x08", "gzip"),
        ("g.sdltb", b"\0\1\0\0Standard Jet DB", "MultiTerm termbase"),
        ("g.html", "<p>wool</p>", "no table of terms"),
    ],
)
def test_an_unknown_format_is_refused_by_name(save, name, content, said):
    with pytest.raises(UserError, match=said):
        read_glossary(save(name, content), "en", "fr")
