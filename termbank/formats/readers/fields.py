"""The many names and values that glossaries give to one field, and where each goes in an entry."""

import math
import re
from functools import lru_cache

from aligner.text.normalize import clean, fold
from termbank.formats.writers.fields import EXTRA
from termbank.glossary.entries import Entry, Term


@lru_cache(maxsize=4096)
def squeeze(name: str) -> str:
    """`Part of Speech`, `part_of_speech` and `partOfSpeech` are one name."""
    return re.sub(r"[\W_]+", "", fold(name))


def _aliases(**names: str) -> dict[str, str]:
    return {
        squeeze(alias): name.replace("__", "-") for name, aliases in names.items() for alias in [name, *aliases.split()]
    }


ENTRY_FIELDS = {"id", "domain", "definition", "note", "do_not_translate"}
FIELDS = _aliases(
    id="conceptId entryId CID concept identifiant identifier",
    domain="subjectField subject entryDomain entrySubject domaine topic Fachgebiet المجال مجال область тематика",
    definition="def définition definición description التعريف تعريف определение",
    note="notes comment comments commentaire commentaires remark remarks remarque usageNote entryNote termNote "
    "translatorComments Kommentar ملاحظة ملاحظات примечание комментарий",
    do_not_translate="DNT untranslatable nePasTraduire",
    lemma="lemme",
    pos="partOfSpeech wordClass catégorieGrammaticale nature Wortart",
    gender="grammaticalGender genre Genus",
    type="termType",
    status="administrativeStatus usageStatus termStatus normativeAuthorization statut approved الحالة статус",
    forbidden="",
    preferred="",
    case_sensitive="case matchCase",
    frequency="freq fréquence",
    corpus_idf="IDF",
    general_idf="",
    example="context examples exampleOfUse termExample usageExample exemple contexte Beispiel مثال пример контекст",
    origin="",
    term_info="",
)
_VALUES = {
    "pos": _aliases(
        noun="n nom substantif commonNoun nominal Substantiv Nomen sustantivo اسم существительное",
        proper__noun="nomPropre propn name",
        verb="v verbe verbo فعل глагол",
        adjective="adj adjectif Adjektiv adjetivo صفة прилагательное",
        adverb="adv adverbe adverbio ظرف наречие",
        other="autre",
    ),
    "gender": _aliases(
        masculine="m masc masculin مذكر", feminine="f fem féminin مؤنث", neuter="n neut neutre", other="otherGender"
    ),
    "type": _aliases(
        full__form="",
        acronym="initialism sigle acronyme",
        abbreviation="abbr abbreviatedForm abréviation",
        short__form="",
        variant="variante",
        phrase="phraseologicalUnit",
    ),
    "status": _aliases(
        preferred="preferredTerm preferredTerm-admn-sts recommended standardized standardizedTerm "
        "standardizedTerm-admn-sts privilégié préféré recommandé",
        admitted="admittedTerm admittedTerm-admn-sts allowed permitted admis",
        deprecated="deprecatedTerm deprecatedTerm-admn-sts supersededTerm supersededTerm-admn-sts superseded "
        "notRecommended obsolete déconseillé",
        forbidden="prohibited banned rejected doNotUse nonTerm interdit",
    ),
}
_YES = {squeeze(word) for word in ("1", "x", "y", "yes", "true", "oui", "vrai", "ja", "wahr", "نعم", "да", "истина")}
_NO = {squeeze(word) for word in ("0", "n", "no", "false", "non", "faux", "nein", "falsch", "لا", "нет", "ложь")}


def field_named(name: str) -> str:
    return FIELDS.get(squeeze(name), "")


def set_entry_field(entry: Entry, name: str, value: str, field: str | None = None) -> None:
    """Put a value where its name says; keep it under that name when there is no place for it."""
    field, value = field_named(name) if field is None else field, clean(value)
    if not value:
        return
    if field in ("domain", "definition", "note"):
        setattr(entry, field, joined(getattr(entry, field), value))
    elif field == "do_not_translate" and (flag := _flag(value)) is not None:
        entry.do_not_translate = flag
    else:
        keep(entry.extra, name, value)


def set_term_field(term: Term, name: str, value: str, field: str | None = None) -> None:
    field, value = field_named(name) if field is None else field, clean(value)
    if value and not _place(term, field, value):
        keep(term.extra, name, value)


def _place(term: Term, field: str, value: str) -> bool:
    if field in _VALUES:
        known = _VALUES[field].get(squeeze(value), "")
        if known and not (field == "status" and term.status == "forbidden"):
            setattr(term, field, known)
        return bool(known) or squeeze(value) == "notselected"
    if field in ("lemma", "origin", "example", "note"):
        setattr(term, field, joined(getattr(term, field), value))
    elif field in ("forbidden", "preferred", "case_sensitive") and (flag := _flag(value)) is not None:
        if field == "case_sensitive":
            term.case_sensitive = flag
        elif flag and term.status != "forbidden":
            term.status = field
    elif field in ("frequency", "corpus_idf", "general_idf") and (number := _number(value, field)) is not None:
        setattr(term, field, int(number) if field == "frequency" else number)
    elif field == "term_info":  # memoQ's flags
        flags = {squeeze(flag) for flag in value.split(";")}
        term.status = "forbidden" if "nonterm" in flags else term.status
        term.case_sensitive = "casesense" in flags
    else:
        return False
    return True


def _flag(value: str) -> bool | None:
    return True if squeeze(value) in _YES else False if squeeze(value) in _NO else None


def _number(value: str, field: str) -> float | None:
    if field == "frequency" and re.fullmatch(r"\d{1,3}([ ,.']\d{3})+", value):
        value = re.sub(r"\D", "", value)
    try:
        number = float(value.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) and 0 <= number < 2**31 else None


def joined(old: str, new: str) -> str:
    return old if old == new or f"; {new}; " in f"; {old}; " else f"{old}; {new}" if old else new


def keep(extra: dict[str, str], name: str, value: str) -> None:
    name = clean(name.removeprefix(EXTRA))
    extra[name] = joined(extra.get(name, ""), value)


def check_values(term: Term) -> None:
    """Values that came packed in a note are held to the same rules as any other."""
    for field in (*_VALUES, "frequency", "corpus_idf", "general_idf"):
        if value := getattr(term, field):
            setattr(term, field, "" if field in _VALUES else None)
            set_term_field(term, field, str(value), field)
