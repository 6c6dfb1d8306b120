import unicodedata

import pytest

from aligner.errors import UserError
from termbank.formats.files import as_file
from termbank.formats.markup import plain_segment
from termbank.formats.readers import read_pairs
from termbank.formats.readers.pairs import file_pairs
from termbank.formats.screening import Screen
from termbank.formats.sides import parallel_sides
from termbank.glossary.languages import direction, parse_language
from tests.importing.builders import PAIRS, STORY, tmx, tmx_of, tsv, unit, xlsx


def pairs(path, source="fr", target="ar"):
    return list(read_pairs(path, source, target))


@pytest.mark.parametrize(
    ("written", "code"),
    [
        ("FR_fr", "fr-FR"),
        ("French", "fr"),
        ("français", "fr"),
        ("ara", "ar"),
        ("العربية", "ar"),
        ("English_United_States", "en-US"),
        ("zh-hant", "zh-Hant"),
    ],
)
def test_a_language_is_known_however_it_is_written(written, code):
    assert parse_language(written) == code


def test_what_is_no_language_is_refused():
    with pytest.raises(UserError, match="French fries"):
        parse_language("French fries")
    assert (direction("ar-DZ"), direction("fr")) == ("rtl", "ltr")


SAVED = {
    "plain.tsv": tsv(),
    "bom-crlf.tsv": tsv().replace("\n", "\r\n").encode("utf-8-sig"),
    "excel-unicode.txt": tsv().encode("utf-16"),
    "windows.tsv": tsv().encode("cp1256"),
    "semicolons.csv": "sep=;\nFR_fr;AR\n" + tsv(delimiter=";"),
    "titled.csv": "Corpus du client\n\nFrench,Arabic\n\n" + tsv(delimiter=",") + ",\n",
    "swapped.tsv": tsv([pair[::-1] for pair in PAIRS]),
    "numbered.tsv": tsv([(str(number), *pair) for number, pair in enumerate(PAIRS)]),
    "decomposed.tsv": unicodedata.normalize("NFD", tsv()),
    "marks.tsv": tsv().replace("\t", "\t\u200f").replace("لأ", "\ufef7"),
    "memory.tmx": tmx(),
    "memoq.tmx": tmx(encoding="UTF-16").encode("utf-16"),
    "regions.tmx": tmx(languages=("FR-fr", "ar_DZ")),
    "misnamed.txt": tmx(),
    "book.xlsx": xlsx(Notes=[["Read me"]], Text=[["Corpus"], [], ["Arabe", "Français"], *(p[::-1] for p in PAIRS)]),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_gives_the_same_pairs(save, name):
    assert pairs(save(name, SAVED[name])) == PAIRS


def test_in_a_tsv_corpus_a_quote_is_text_and_only_a_newline_ends_a_line(save):
    rows = [('"Le tapis', '"الزربية'), ("la laine\u2028rouge", 'الصوف\fالأحمر"')]
    assert pairs(save("c.tsv", tsv(rows))) == [('"Le tapis', '"الزربية'), ("la laine rouge", 'الصوف الأحمر"')]


def test_tmx_codes_go_and_the_text_around_them_stays(save):
    text = 'Le <bpt i="1">&lt;b></bpt>grand<ept i="1">&lt;/b></ept> <hi>tapis</hi><ph>&lt;br/></ph>rouge&#xB;vif'
    assert pairs(save("m.tmx", tmx_of(unit(("fr", text), ("ar", "زربية"))))) == [("Le grand tapis rouge vif", "زربية")]


@pytest.mark.parametrize(
    ("segment", "expected"),
    [
        ("Supprimer %(name)s et %s ou %1$d fichiers", "Supprimer et ou fichiers"),
        ("Ouvrir {0} avec {{ app }} dans %PRODUCTNAME $(ARG1)", "Ouvrir avec dans"),
        ('Un <a href="x">lien</a>, du <b>gr</b>as<br/>et R&amp;D', "Un lien, du gras et R&D"),
        ("En~registrer sous", "Enregistrer sous"),
        ("5%de plus, 20 % sur p < 0,05 et x > 2 pour ~3 mois", "5%de plus, 20 % sur p < 0,05 et x > 2 pour ~3 mois"),
    ],
)
def test_placeholders_go_and_prose_stays(segment, expected):
    assert plain_segment(segment) == expected


def test_languages_are_chosen_by_code_and_a_missing_one_is_not_borrowed(save):
    body = unit(("de", "Teppich"), ("ar", "زربية"), ("fr", "tapis")) + unit(("fr", "laine"), ("de", "Wolle"))
    assert pairs(save("m.tmx", tmx_of(body))) == [("tapis", "زربية")]


def test_the_exact_region_wins(save):
    path = save("m.tmx", tmx_of(unit(("en-GB", "colour"), ("en-US", "color"), ("fr", "couleur"))))
    assert pairs(path, "en-US", "fr") == [("color", "couleur")]
    assert pairs(path, "en-US", "en-GB") == [("color", "colour")]


def test_xliff_keeps_wrapped_words_and_skips_suggestions_and_rejected_sentences(save):
    xliff = """<xliff version="1.2" xmlns:sdl="sdl"><file source-language="fr" target-language="ar"><body>
    <trans-unit><source>Le <g id="1">tapis</g> rouge<x/></source><target>زربية <g>حمراء</g></target>
      <alt-trans><source>non</source><target>لا</target></alt-trans></trans-unit>
    <group translate="no"><trans-unit><source>code</source><target>رمز</target></trans-unit></group>
    <trans-unit><source>Un. Deux.</source>
      <seg-source><mrk mtype="seg" mid="1">Un.</mrk> <mrk mtype="seg" mid="2">Deux.</mrk></seg-source>
      <target><mrk mtype="seg" mid="2">ثلاثة.</mrk> <mrk mtype="seg" mid="1">واحد.</mrk></target>
      <sdl:seg-defs><sdl:seg id="2" conf="RejectedTranslation"/></sdl:seg-defs></trans-unit>
    </body></file></xliff>"""
    assert pairs(save("x.sdlxliff", xliff)) == [("Le tapis rouge", "زربية حمراء"), ("Un.", "واحد.")]


def test_xliff_2(save):
    xliff = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="ar" trgLang="fr"><file><group><unit>
    <segment><source><pc id="1">صوف</pc><ph id="2"/></source><target>laine<cp hex="21"/></target></segment>
    <ignorable><source>و</source><target>et</target></ignorable></unit></group></file></xliff>"""
    assert pairs(save("x.xlf", xliff)) == [("laine!", "صوف")]


def test_po_skips_fuzzy_and_obsolete_messages(save):
    catalogue = (
        'msgid ""\nmsgstr "Language: fr\\n"\n\nmsgid "&Open %s"\nmsgstr "&Ouvrir %s"\n\n'
        '#, fuzzy\nmsgid "Close"\nmsgstr "Ouvrir"\n\n#~ msgid "Old"\n#~ msgstr "Vieux"\n\n'
        'msgid "key"\nmsgid_plural "keys"\nmsgstr[0] "clé"\nmsgstr[1] "clés"\n'
    )
    assert pairs(save("fr.po", catalogue), "en", "fr") == [("Open", "Ouvrir"), ("key", "clé")]


def test_po_is_read_in_the_charset_of_its_header(save):
    catalogue = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=ISO-8859-15\\n"\n\nmsgid "heart"\nmsgstr "cœur"\n'
    assert pairs(save("fr.po", catalogue.encode("iso-8859-15")), "en", "fr") == [("heart", "cœur")]


def test_useless_segments_are_counted_and_set_aside(save):
    rows = [*PAIRS, PAIRS[0], ("12", "12"), ("Bonjour", ""), ("Timgad", "Timgad"), ("Oui.", " ".join(PAIRS[0][1] * 3))]
    screen = Screen("fr", "ar")
    assert list(screen.passed(file_pairs(as_file(save("c.tsv", tsv(rows))), "fr", "ar"))) == PAIRS
    assert screen.counts == {"duplicate": 1, "empty": 1, "untranslated": 2, "misaligned": 1}
    assert screen.report()["duplicate"]["examples"] == [[*PAIRS[0], 6]]


ENGLISH = [(f"This is the house that the people of the town built in {year}.", STORY[0][1]) for year in range(9)]
WRONG = {
    "empty.tmx": (b"", "is empty"),
    "picture.tsv": (bytes(range(256)) * 4, "is not text"),
    "broken.tmx": (tmx().replace("</seg>", "", 1), "line 3: the XML is broken"),
    "cut.tmx": (tmx()[:-30], "the XML is broken"),
    "german.tmx": (tmx(languages=("en-US", "de")), r"it holds English \(United States\) \(en-US\) and German"),
    "english.tsv": (tsv(ENGLISH), r"seems to hold English \(en\) and Arabic"),
    "headed.csv": ("en,de\nhouse,Haus\n", "it holds English"),
    "one-column.tsv": ("tapis\nlaine\n", "one column"),
    "untranslated.tmx": (tmx([("tapis", "")]), r"no usable sentence pairs \(1 untranslated\)"),
    "page.xml": ("<rss><item/></rss>", "root <rss>"),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_file_gets_a_message_that_names_the_cause(save, name):
    content, message = WRONG[name]
    with pytest.raises(UserError, match=message):
        pairs(save(name, content))


def test_xml_never_reads_another_file(save):
    secret = save("secret.txt", "secret")
    doctype = f'<!DOCTYPE tmx [<!ENTITY x SYSTEM "{secret.as_uri()}">]>\n<tmx '
    with pytest.raises(UserError, match="the XML is broken") as refusal:
        pairs(save("m.tmx", tmx_of(unit(("fr", "le &x;"), ("ar", "سر"))).replace("<tmx ", doctype)))
    assert "secret" not in str(refusal.value).partition("m.tmx")[2]


def test_xml_never_loads_its_dtd(save):
    dtd = save("tmx.dtd", "this would not parse")
    assert pairs(save("m.tmx", tmx().replace("<tmx ", f'<!DOCTYPE tmx SYSTEM "{dtd}">\n<tmx '))) == PAIRS


def test_entities_cannot_multiply_without_end(save):
    entities = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(8))
    text = tmx_of(unit(("fr", "&e8;"), ("ar", "ها"))).replace("<tmx ", f"<!DOCTYPE tmx [{entities}]><tmx ")
    with pytest.raises(UserError, match="the XML is broken"):
        pairs(save("m.tmx", text))


def test_pairs_come_before_the_file_has_been_read(save):
    file = as_file(save("m.tmx", tmx([(f"phrase {number}", f"جملة {number}") for number in range(20_000)])))
    stream = read_pairs(file, "fr", "ar")
    assert next(stream) == ("phrase 0", "جملة 0")
    assert file.fraction_read < 0.1


def test_two_line_aligned_files_in_either_order(save):
    french, arabic = (save(f"text.{at}", "\n".join(pair[at] for pair in PAIRS) + "\n" * at * 3) for at in (0, 1))
    source, target = parallel_sides([arabic, french], "fr", "ar")
    assert list(zip(source.texts, target.texts, strict=True)) == PAIRS
    short = save("short.txt", "\n".join(pair[1] for pair in PAIRS[1:]))
    with pytest.raises(UserError, match=r"has 5 lines and .* has 4"):
        parallel_sides([french, short], "fr", "ar")


def test_of_several_files_a_bad_one_fails_alone(save):
    warnings = []
    paths = [save("a.tmx", tmx()[:-20]), save("b.tsv", tsv()), save("c.tmx", tmx(STORY))]
    source, _ = parallel_sides(paths, "fr", "ar", warnings.append)
    assert source.texts == [pair[0] for pair in STORY]
    assert "a.tmx" in warnings[0]
    assert warnings[1] == "Set aside: 5 duplicate."
