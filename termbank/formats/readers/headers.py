"""What the cells of a header row mean."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import langcodes

from aligner.text.normalize import base_language, clean
from termbank.formats.readers.fields import ENTRY_FIELDS, field_named, squeeze
from termbank.formats.writers.fields import EXTRA, SECTION_EXTRA
from termbank.glossary.languages import common_language, common_tag, same_language

# Stand-ins for a language, until the reader knows which the file's two sides are.
SOURCE, TARGET = "source", "target"


@dataclass
class Column:
    name: str = ""
    field: str = "extra"  # "term", "language", "extra", "ignore", or another of fields.COLUMN_FIELDS
    language: str = ""  # of the term that the column holds or describes; "" for the whole entry


def _names(words: str) -> set[str]:
    return set(map(squeeze, words.split()))


_SIDES = dict.fromkeys(_names("source src original quelle المصدر исходный оригинал"), SOURCE)
_SIDES |= dict.fromkeys(
    _names("target tgt trg cible translation traduction équivalent equivalent ziel übersetzung الترجمة الهدف перевод"),
    TARGET,
)
_TERM_WORDS = _names(
    "term terms terme termes termeEn termIn text texte segment sentence phrase word mot entry headword name label "
    "synonym synonyms synonyme synonymes benennung término المصطلح مصطلح термин"
)
_LANGUAGE_WORDS = _names("language lang langue locale languageCode")
# Columns that mark a row as a header although no field of an entry holds them.
_OTHER_WORDS = _names("confidence variants evidence verdict location fuzzy subdomain date rank score number")


def read_header(cells: Sequence[str], expected: Sequence[str]) -> list[Column] | None:
    """The columns that this row names, or None if it is not a header."""
    names = [clean(cell) for cell in cells]
    known = [_column(name) for name in names]
    if any(column and column.field == "term" for column in known):  # "Traduction proposée" beside "Terme"
        for at, name in enumerate(names):
            if not known[at] and _SIDES.get(squeeze(name.partition(" ")[0])) == TARGET:
                known[at] = Column(name, "term", TARGET)
    ids = [at for at, name in enumerate(names) if name.lower() == "id"]
    if len(ids) > 1 or (ids and "id" in expected and not any(c and c.language.startswith("id") for c in known)):
        known[ids[0]] = Column(names[ids[0]], "term", "id")  # Indonesian
    terms = [column for column in known if column and column.field == "term"]
    filled = sum(map(bool, names))
    recognised = sum(column is not None for column in known)
    if not terms or recognised < min(filled, 2):
        return None
    if recognised == len(terms) > 1 and len({term.language for term in terms}) == 1 and terms[0].language:
        return None  # a language's name beside its translation
    columns = [column or _misspelt(name) for name, column in zip(names, known, strict=True)]
    _settle_sides(columns)
    return columns


def _column(name: str) -> Column | None:
    if not name or len(name) > 200:
        return None
    key = squeeze(name)
    if name.startswith(EXTRA) or key in _OTHER_WORDS:
        return Column(name)
    if key in _LANGUAGE_WORDS:
        return Column(name, "language")
    if key.removesuffix("uage").removesuffix("lang") in (SOURCE, TARGET) and "lang" in key:
        return Column(name, "language", key[: len(SOURCE)])
    if key in _TERM_WORDS:
        return Column(name, "term")
    if field := field_named(name):
        return Column(name, field)
    owner, _, rest = name.partition(" ")
    for mark, field in ((EXTRA, "extra"), (SECTION_EXTRA, "language_extra")):
        if rest.startswith(mark) and (language := common_tag(owner)):
            return Column(rest.removeprefix(mark), field, language)
    # Codes first, as looking up names is slow to start.
    return _with_language(name, common_tag) or _with_language(name, _language_named)


def _language_named(name: str) -> str:
    """Arabic headers say "in French" or "the French term", and the language's own name is neither."""
    bare = name.removeprefix("ب") if name.startswith("بال") else name
    return common_language(bare + "ة" if bare.startswith("ال") and bare.endswith("ي") else bare)


def _with_language(name: str, find: Callable[[str], str]) -> Column | None:
    """`fr`, `French definition`, `lemma_fr`, `Terme (arabe)`, `Source term`."""
    if language := _SIDES.get(squeeze(name)) or find(name):
        return Column(name, "term", language)
    for gap in list(re.finditer(r"[\s_:.(\[-]+", name))[:6]:
        before, after = name[: gap.start()], name[gap.end() :].rstrip(")]")
        for owner, rest in ((before, after), (after, before)):
            words = [squeeze(word) for word in re.findall(r"[^\W_]+", rest)]
            is_term = squeeze(rest) in _TERM_WORDS or all(word in _TERM_WORDS or word in _SIDES for word in words)
            field = "term" if is_term else field_named(rest)
            if field and (language := _SIDES.get(squeeze(owner)) or find(owner)):
                if language in (SOURCE, TARGET) and squeeze(rest) in _SIDES:
                    continue
                return Column(name, field, language)
    return None


def _misspelt(name: str) -> Column:
    """Beside other languages, a word that starts with a language's name is that language."""
    if name.isalpha() and len(name) > 5:
        try:
            language = str(langcodes.find(name, "en"))
        except LookupError:
            language = ""
        if len(language) == 2 and common_language(name[:-1]):
            return Column(name, "term", language)
    return Column(name, "extra")


def _settle_sides(columns: list[Column]) -> None:
    terms = [column for column in columns if column.field == "term"]
    named = {base_language(column.language) for column in terms} - {SOURCE, TARGET, ""}
    bare = [column for column in terms if not column.language]
    for column in terms:
        # Beside named languages, or beside "Term", "Source" says where the term was found.
        if squeeze(column.name) == "source" and (len(named) > 1 or (bare and len(terms) > 2)):
            column.field, column.language = "origin", ""
        elif column.language in (SOURCE, TARGET) and len(named) > 1:
            column.field, column.language = "extra", ""
    previous = ""
    for column in columns:
        if column.field == "term" and not column.language:
            if squeeze(column.name).startswith("synonym") and previous:
                column.language = previous
            elif len(named) > 1:
                column.field = "extra"
            else:
                column.language = TARGET if previous or any(c.language == SOURCE for c in columns) else SOURCE
        previous = column.language if column.field == "term" else previous


def assign_owners(columns: list[Column], source: str) -> None:
    """Say which term each column describes, where only its place tells."""
    places = [at for at, column in enumerate(columns) if column.field == "term"]
    counts = Counter(column.name for column in columns if not column.language)
    repeated = {name for name, count in counts.items() if count > 1}
    grouped = places[-1] - places[0] >= len(places)  # each term is followed by its own fields
    languages = [columns[place].language for place in places]
    main = next((code for code in languages if same_language(code, source)), languages[0])
    for at, column in enumerate(columns):
        before = next((columns[place].language for place in reversed(places) if place < at), "")
        if column.language:
            continue
        if column.field in ("note", "extra", "definition", "definition_source", "approval"):
            column.language = before if column.name in repeated and column.name else ""
        elif column.field in ("id", "translatable", *ENTRY_FIELDS):
            continue
        elif (grouped and before) or column.field in ("status", "forbidden", "preferred"):
            column.language = before
        elif column.field in ("example", "lemma", "gender", "frequency", "corpus_idf", "general_idf"):
            column.language = main
