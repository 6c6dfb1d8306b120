import pytest

from aligner.errors import UserError
from aligner.records import Decision, Verdict
from termbank.formats.readers import read_decisions, read_glossary, read_term_list
from tests.importing.builders import section, tbx, tmx, tsv, xlsx

TERMS = [("tapis noué", "زربية"), ("laine", "صوف"), ("métier à tisser", "منسج"), ("poterie", "فخار")]


def texts(entries):
    return [[(term.language, term.text) for term in entry.terms] for entry in entries]


def read(path):
    return read_glossary(path, "fr", "ar")


SAVED = {
    "plain.csv": "fr,ar\n" + tsv(TERMS, ","),
    "no-header.tsv": tsv(TERMS),
    "swapped.csv": tsv([pair[::-1] for pair in TERMS], ","),
    "excel.csv": ("Glossaire;\n;\nTerme (français);Terme (arabe)\n" + tsv(TERMS, ";")).encode("cp1256"),
    "sides.csv": "N°,SOURCE,Target\n" + tsv([(str(n), *pair) for n, pair in enumerate(TERMS)], ","),
    "numbers.csv": "No,fr-FR,ar_DZ\n" + tsv([(str(n), *pair) for n, pair in enumerate(TERMS)], ","),
    "omegat.txt": ("# -*- coding: utf-8 -*-\n" + tsv(TERMS)).encode("utf-16"),
    "sheets.xlsx": xlsx(Cover=[["Client", "Musée"]], Terms=[[None, "French", "Arabic"], *([None, *p] for p in TERMS)]),
    "long.csv": "id,language,term\n" + "".join(f"{n},fr,{a}\n{n},ar,{b}\n" for n, (a, b) in enumerate(TERMS)),
    "terms.xml": tbx(*(section("FR-fr", first) + section("ar", second) for first, second in TERMS)),
    "deepl.csv": tsv([(*pair, "FR", "AR") for pair in TERMS], ","),
    "odd-header.csv": "Col A,Col B\n" + tsv(TERMS, ","),
    "arabic-header.csv": "المصطلح الفرنسي,المصطلح بالعربية\n" + tsv(TERMS, ","),
    "amazon.tmx": tmx(TERMS),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_glossary_as_people_save_it_gives_the_same_entries(save, name):
    assert texts(read(save(name, SAVED[name]))) == [[("fr", first), ("ar", second)] for first, second in TERMS]


def test_commas_quotes_and_apostrophes_stay_as_they_are(save):
    path = save("g.csv", 'fr,ar\n"vis, ""écrou"" & l\'axe <b>",برغي\n')
    assert read(path)[0].terms[0].text == 'vis, "écrou" & l\'axe <b>'


def test_a_third_language_is_kept_and_never_stands_in_for_a_missing_one(save):
    path = save(
        "g.tbx", tbx(section("de", "Wolle") + section("fr", "laine"), section("fr", "soie") + section("ar", " "))
    )
    assert texts(read(path)) == [[("fr", "laine"), ("de", "Wolle")], [("fr", "soie")]]


@pytest.mark.parametrize(
    "term",
    [
        "<tig><term>laine</term>{}</tig>",
        "<ntig><termGrp><term>laine</term>{}</termGrp></ntig>",
        "<termSec>{}<term>\n lai<hi>ne</hi>\v</term></termSec>",
    ],
)
def test_every_shape_of_tbx_term_with_status_aliases_and_unknown_fields(save, term):
    fields = '<termNote type="Status">notRecommended</termNote><termNote type="partOfSpeech">nom</termNote>'
    fields += '<descrip type="Usage note">rare</descrip><termNote type="register">familier</termNote>'
    content = f'<langSet xml:lang="fr"><descrip type="definition">Poil.</descrip>{term.format(fields)}</langSet>'
    (entry,) = read(save("g.tbx", tbx(content + '<descrip type="subjectField">Textile</descrip>')))
    (found,) = entry.terms
    assert (entry.domain, entry.sections["fr"].definition) == ("Textile", "Poil.")
    assert (found.text, found.status, found.pos, found.note) == ("laine", "deprecated", "noun", "rare")
    assert found.extra == {"register": "familier"}


def test_repeated_column_names_belong_to_the_term_before_them(save):
    text = "Forbidden,Domain,fr,Notes,ar,Notes,Client\nTRUE,Textile,laine,brute,صوف|وبر,خام|ناعم,Musée\n"
    (entry,) = read(save("g.csv", text))
    assert [(term.text, term.note, term.status) for term in entry.terms] == [
        ("laine", "brute", "forbidden"),
        ("صوف", "خام", "forbidden"),
        ("وبر", "ناعم", "forbidden"),
    ]
    assert (entry.domain, entry.extra) == ("Textile", {"Client": "Musée"})


def test_a_row_that_names_a_language_is_no_header(save):
    rows = [("arabe", "العربية"), *TERMS]
    assert len(read(save("g.tsv", tsv(rows)))) == len(rows)


WRONG = {
    "other.tbx": (tbx(section("en", "wool") + section("de", "Wolle")), "it holds English .en. and German"),
    "russian.tsv": ("laine\tшерсть\ntapis\tковёр\nsoie\tшёлк\n", "where Arabic .ar. was expected"),
    "header-only.csv": ("fr,ar\n", "holds no terms"),
    "long.csv": ("fr,ar\n" + "mot " * 200 + ",كلمة\n", "Line 2: .* longer than the limit of 500"),
    "nameless.tbx": (tbx("<langSet><tig><term>laine</term></tig></langSet>"), "Line 2: a term has no language"),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_glossary_gets_a_message_that_names_the_cause(save, name):
    content, message = WRONG[name]
    with pytest.raises(UserError, match=message):
        read(save(name, content))


def test_a_list_keeps_each_line_whole(save):
    lines = ["arabe", "Dupont, Jean", '"ksar"', "vis ; écrou", "a|b", "# 1"]
    assert read_term_list(save("l.txt", "\r\n\r\n".join([*lines, "arabe"])), "fr") == lines


def test_a_list_can_come_from_any_glossary(save):
    assert read_term_list(save("g.tsv", tsv(TERMS)), "ar") == [second for _, second in TERMS]
    assert read_term_list(save("e.tsv", "source\tconfidence\nlaine\t0.9\n"), "fr") == ["laine"]
    with pytest.raises(UserError, match="where Arabic"):
        read_term_list(save("l.txt", "laine\nsoie\ncoton\n"), "ar")


def test_decisions(save):
    text = "Verdict;Source;Target\nAccept;laine;صوف\n\nnot a term;les;\n"
    assert read_decisions(save("d.csv", text)) == [
        Decision("laine", "صوف", Verdict.ACCEPT),
        Decision("les", "", Verdict.NOT_A_TERM),
    ]
    with pytest.raises(UserError, match="Line 2: the verdict “maybe”"):
        read_decisions(save("d.tsv", "source\ttarget\tverdict\nlaine\tصوف\tmaybe\n"))
