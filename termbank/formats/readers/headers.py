"""What the words of a header row mean. `content` says what the cells below it hold."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import langcodes

from aligner.text.normalize import base_language, clean
from termbank.formats.readers.fields import ENTRY_FIELDS, field_named, squeeze
from termbank.formats.writers.fields import EXTRA, SECTION_EXTRA
from termbank.glossary.languages import common_language, common_tag, same_language

# Stand-ins for a language, until the reader knows which the file's two sides are.
SOURCE, TARGET = "source", "target"
SIDES = (SOURCE, TARGET)


@dataclass
class Column:
    name: str = ""
    field: str = "extra"  # one of fields.COLUMN_FIELDS
    language: str = ""  # of the term that the column holds or describes; "" for the whole entry


def _names(words: str) -> set[str]:
    return set(map(squeeze, words.split()))


_SIDES = dict.fromkeys(
    _names(
        "source src original orijinal origen quelle quell ausgangs ausgangssprache bron kaynak msgid "
        "المصدر الأصل исходный оригинал 原文 원문"
    ),
    SOURCE,
)
_SIDES |= dict.fromkeys(
    _names(
        "target tgt trg dst cible translation translations translated traduction équivalent equivalent ziel "
        "zielsprache übersetzung traducción tradução traduzione vertaling tłumaczenie çeviri karşılık destino msgstr "
        "traductions équivalents equivalents equivalente equivalencia traducente entsprechung doel hedef "
        "الترجمة الهدف المقابل ترجمة перевод переклад 译文 譯文 译名 翻译 翻譯 訳語 訳文 번역"
    ),
    TARGET,
)
_TERM_WORDS = _names(
    "term terms terme termes termeEn termIn text texte segment sentence phrase word mot entry headword name label "
    "string expression libellé intitulé vedette synonym synonyms synonyme synonymes benennung begriff término termo "
    "termine termin terim vocablo stichwort entrée المدخل المصطلح مصطلح الكلمة термин термін 术语 術語 用語 용어"
)
# These say nothing of what a column holds: "Terme en langue source", "T_TERM".
_FILLERS = _names("en in de du the t e concept main preferred proposed approved validé validée proposée retenu retenue")
_LANGUAGE_WORDS = _names("language lang lng langue locale languageCode langCode LCode Sprache idioma اللغة язык 语言")
_ID_OWNERS = _names("e term terme string segment unit record row item")
# Columns that mark a row as a header although no field of an entry holds them.
_OTHER_WORDS = _names("confidence variants evidence verdict location fuzzy subdomain date rank score number key tags")
_BANS = dict.fromkeys(_names("forbidden banned interdit interdits proscrit avoid éviter"), "forbidden")
_BANS |= dict.fromkeys(_names("deprecated obsolete déconseillé"), "deprecated")
# These would be taken for languages' codes.
_SIDE_PAIRS: tuple[dict[str, str], ...] = (
    {"sl": SOURCE, "tl": TARGET},
    {"st": SOURCE, "tt": TARGET},
    {"vo": SOURCE, "vf": TARGET},
)
_SIDE_PAIRS += ({"from": SOURCE, "to": TARGET},)
_WORD = re.compile(r"[A-Z]{2,}(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+|[A-Z]")
_INFLECTED = re.compile(
    r"(?<=ais|ois|and|nol)es?$|(?<=ien)nes?$|(?<=isch)e[rs]?$", re.IGNORECASE
)  # of a language's name
_IN_A_COMPOUND = re.compile(
    "((?<=\\w{4})(?:term|text|begriff|benennung)$|术语|術語|用語|名称|名稱|译名|翻译|原文|译文)"
)


def name_columns(cells: Sequence[str], expected: Sequence[str]) -> list[Column]:
    """The columns of a row that is taken for the header."""
    columns = [
        column or _misspelt(clean(cell)) for cell, column in zip(cells, known_columns(cells, expected), strict=True)
    ]
    _settle_sides(columns)
    return columns


def known_columns(cells: Sequence[str], expected: Sequence[str]) -> list[Column | None]:
    """None for each cell that is no heading that we know."""
    names = [clean(cell[:300]) for cell in cells]
    known = [Column(*found) if (found := _column(name)) else None for name in names]
    bases = {base_language(code) for code in expected}
    keys = [name.lower() for name in names]
    for sides in _SIDE_PAIRS:
        if not bases & sides.keys() and (set(keys) >= sides.keys() or "vo" in sides):
            known = [
                Column(n, "term", sides[k]) if k in sides else c for n, k, c in zip(names, keys, known, strict=True)
            ]
    ids = [at for at, key in enumerate(keys) if key == "id"]
    if len(ids) > 1 or (ids and "id" in bases and not any(c and c.language.startswith("id") for c in known)):
        known[ids[-1]] = Column(names[ids[-1]], "term", "id")  # Indonesian
    return known


def reads_as_header(cells: Sequence[str], expected: Sequence[str]) -> bool:
    """Whether its words alone make this row a header."""
    known = list(filter(None, known_columns(cells, expected)))
    terms = [column for column in known if column.field == "term"]
    if not terms or len(known) < min(sum(bool(cell.strip()) for cell in cells), 2):
        return False
    # Not a language's name beside its translation.
    return not (len(known) == len(terms) > 1 and len({term.language for term in terms}) == 1 and terms[0].language)


def is_other_heading(name: str) -> bool:
    return name.startswith(EXTRA) or squeeze(name) in _OTHER_WORDS


@lru_cache(maxsize=1024)
def _column(name: str) -> tuple[str, str, str] | None:
    if not name or len(name) > 200:
        return None
    key = squeeze(name)
    if is_other_heading(name):
        return name, "extra", ""
    if key in _TERM_WORDS or key in _LANGUAGE_WORDS:
        return name, "term" if key in _TERM_WORDS else "language", ""
    if field := field_named(name):
        return name, field, ""
    owner, _, rest = name.partition(" ")
    for mark, field in ((EXTRA, "extra"), (SECTION_EXTRA, "language_extra")):
        if rest.startswith(mark) and (language := common_tag(owner)):
            return rest.removeprefix(mark), field, language
    *owners, last = list(map(squeeze, _words(name))) or [""]
    if owners and last in ("id", "no", "nr") and not name.endswith((")", "]")):  # neither Indonesian nor Norwegian
        return name, "id" if last == "id" and set(owners) <= _ID_OWNERS else "extra", ""
    # Codes first, as looking up names is slow to start.
    found = _with_language(name, common_tag) or _with_language(name, _language_named) or _by_words(name)
    return (name, *found) if found else None


def _language_named(name: str) -> str:
    """Arabic headers say "in French" or "the French term", and the language's own name is neither."""
    if "\u0600" <= name[:1] <= "\u06ff":
        stem = re.sub("^(?:ب?ال)|[ةه]$", "", re.sub("^(?:ب?ال)?لغة ", "", name))
        stem = re.sub("^[اأإ]ن[جكق]ليز", "إنجليز", stem)
        return common_language(name) or common_language(f"ال{stem}ة")
    return common_language(name) or common_language(_INFLECTED.sub("", name))


def _with_language(name: str, find: Callable[[str], str]) -> tuple[str, str] | None:
    """`fr`, `French definition`, `lemma_fr`, `Terme (arabe)`, `Source term`."""
    if language := _SIDES.get(squeeze(name)) or find(name):
        return "term", language
    for gap in list(re.finditer(r"[\s_:.(\[-]+", name))[:6]:
        before, after = name[: gap.start()], name[gap.end() :].rstrip(")]")
        for owner, rest in ((before, after), (after, before)):
            words = [squeeze(word) for word in re.findall(r"[^\W_]+", rest)]
            is_term = squeeze(rest) in _TERM_WORDS or all(word in _TERM_WORDS or word in _SIDES for word in words)
            field = "term" if is_term else field_named(rest)
            if not field or field == "id" or squeeze(rest) in _FILLERS:
                continue
            language = _SIDES.get(squeeze(owner)) or find(owner)
            if language and not (language in SIDES and squeeze(rest) in _SIDES):
                return field, language
    return None


def _words(name: str) -> list[str]:
    return _WORD.findall(_IN_A_COMPOUND.sub(r" \1 ", name.title() if name.isupper() else name))


def _parted(name: str) -> tuple[str, list[str]]:
    """The language that a heading mentions, and its other words."""
    words = _words(name)
    if len(words) > 8:
        return "", []
    for size in (3, 2, 1):
        for at in range(len(words) - size + 1):
            run = " ".join(words[at : at + size])
            if not common_tag(run) and (language := _language_named(run)):
                return language, list(map(squeeze, words[:at] + words[at + size :]))
    # A code stands in capitals, in brackets or at an underscore. Otherwise it is a short word.
    for found in re.finditer(r"(?<![^\W_])([A-Za-z]{2}(?:[-_][A-Z]{2}|-[A-Z][a-z]{3})?)(?![^\W_])", name):
        around = name[max(found.start() - 1, 0) : found.start()] + name[found.end() : found.end() + 1]
        is_code = (
            (found[0].isupper() and not name.isupper()) or re.search(r"[_(\[]", around) or found.end() == len(name)
        )
        if is_code and (language := common_tag(found[0])):
            return language, list(map(squeeze, _words(f"{name[: found.start()]} {name[found.end() :]}")))
    return "", list(map(squeeze, words))


def _by_words(name: str) -> tuple[str, str] | None:
    """`sourceLang`, `Terme en langue cible`, `Traduction anglaise validée`, `Forbidden terms (FR)`."""
    language, words = _parted(name)
    owner = language or next((_SIDES[word] for word in words if word in _SIDES), "")
    telling = [word for word in words if word not in _FILLERS and word not in _SIDES]
    rest = [word for word in telling if word not in _TERM_WORDS and word not in _LANGUAGE_WORDS]
    if ban := next((_BANS[word] for word in rest if word in _BANS), ""):
        return (ban, owner) if len(rest) < 3 else None
    if rest:
        return (field, owner) if (field := field_named("".join(rest))) and field != "id" else None
    if not language and telling and not _TERM_WORDS.intersection(telling):
        return "language", owner
    return ("term", owner) if owner or telling else None


def mentioned(name: str) -> str:
    """The language or the side in a heading that says more than we understand: `FR à relire`."""
    language, words = _parted(name[:200])
    return language or next((_SIDES[word] for word in words if word in _SIDES), "")


def _misspelt(name: str) -> Column:
    """Beside other languages, a word that starts with a language's name is that language."""
    if name.isalpha() and 5 < len(name) < 30:
        try:
            language = str(langcodes.find(name, "en"))
        except LookupError:
            language = ""
        if len(language) == 2 and common_language(name[:-1]):
            return Column(name, "term", language)
    return Column(name[:200], "extra")


def _settle_sides(columns: list[Column]) -> None:
    terms = [column for column in columns if column.field == "term"]
    named = {base_language(column.language) for column in terms} - {*SIDES, ""}
    bare = [column for column in terms if not column.language]
    for column in terms:
        # Beside named languages, or beside "Term", "Source" says where the term was found.
        beside_others = (len(named) > 1 and column is not terms[0]) or (bare and len(terms) > 2)
        if squeeze(column.name) == "source" and beside_others:
            column.field, column.language = "origin", ""
        elif column.language in SIDES and len(named) > 1 and column is not terms[0]:
            column.field, column.language = "extra", ""
    previous = ""
    for column in columns:
        if column.field == "term" and not column.language:
            if squeeze(column.name).startswith("synonym") and previous:
                column.language = previous
            elif len(named) > 1 and previous:
                column.field = "extra"
            else:
                column.language = TARGET if previous or any(c.language == SOURCE for c in columns) else SOURCE
        previous = column.language if column.field == "term" else previous
    ids = sorted((c for c in columns if c.field == "id"), key=lambda c: squeeze(c.name).startswith(("term", "row")))
    for column in ids[1:]:
        column.field = "extra"


def assign_owners(columns: list[Column], source: str) -> None:
    """Say which term each column describes, where only its place tells."""
    places = [at for at, column in enumerate(columns) if column.field == "term"]
    counts = Counter(column.name for column in columns if not column.language)
    repeated = {name for name, count in counts.items() if count > 1}
    grouped = places[-1] - places[0] >= len(places)  # each term is followed by its own fields
    languages = [columns[place].language for place in places]
    main = next((code for code in languages if same_language(code, source)), languages[0])
    before = ""
    for column in columns:
        before = column.language if column.field == "term" else before
        if column.language or column.field == "language":
            continue
        if column.field in ("note", "extra", "definition", "definition_source", "approval"):
            column.language = before if column.name in repeated and column.name else ""
        elif column.field in ("id", "translatable", *ENTRY_FIELDS):
            continue
        elif (grouped and before) or column.field in ("status", "forbidden", "deprecated", "preferred"):
            column.language = before
        elif column.field in ("example", "lemma", "gender", "frequency", "corpus_idf", "general_idf"):
            column.language = main
