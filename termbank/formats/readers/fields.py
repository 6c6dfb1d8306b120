"""The many names and values that glossaries give to one field, and where each goes in an entry."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from aligner.messages import say
from aligner.text.normalize import clean, fold
from termbank.formats.writers.fields import CAPTION, CARRIED, EXTRA, HEADINGS, Part, as_text
from termbank.glossary.entries import RELATIONS, Approval, Entry, Section, Status, Term
from termbank.glossary.fields import Field, Kind, clean_prose

ENTRY_FIELDS, SECTION_FIELDS, TERM_FIELDS = CARRIED[Entry], CARRIED[Section], CARRIED[Term]

# What a column of a table can hold. A definition or its source is a language's own when the column has a language.
COLUMN_FIELDS = {
    "term": say("Term"),
    "id": say("Entry id"),
    **{name: field.label for name, field in (SECTION_FIELDS | TERM_FIELDS | ENTRY_FIELDS).items()},
    "language_note": say("Note on the language"),
    "translatable": say("Translatable (yes or no)"),
    "forbidden": say("Forbidden (yes or no, or the terms)"),
    "deprecated": say("Deprecated (yes or no, or the terms)"),
    "preferred": say("Preferred (yes or no)"),
    "term_info": say("memoQ flags"),
    "language": say("The row's language"),
    "extra": say("Keep as it is named"),
    "language_extra": say("Keep as it is named, on the language"),
    "ignore": say("Leave out"),
}


@lru_cache(maxsize=4096)
def squeeze(name: str) -> str:
    """`Part of Speech`, `part_of_speech` and `partOfSpeech` are one name."""
    return re.sub(r"[\W_]+", "", fold(name))


def _aliases(**names: str) -> dict[str, str]:
    return {
        squeeze(alias): name.replace("__", "-") for name, aliases in names.items() for alias in [name, *aliases.split()]
    }


_OWN_NAMES = {squeeze(n): name for level in HEADINGS.values() for name, one in level.items() for n in (name, one)}
FIELDS = _OWN_NAMES | _aliases(
    id="conceptId entryId CID concept identifiant identifier",
    domain="subjectField subject entryDomain entrySubject domains domaine domaines topic thème rubrique Fachgebiet "
    "dominio ámbito المجال مجال область тематика 领域 領域 分野",
    definition="def définition definición description definizione definição التعريف تعريف определение 定义 定義",
    definition_source="sourceOfDefinition sourceOfTheDefinition sourceDeLaDéfinition defSource مصدرالتعريف",
    note="notes comment comments commentaire commentaires remark remarks remarque usageNote entryNote termNote "
    "translatorComments observations remarques Kommentar Anmerkung nota notas comentario observaciones ملاحظة ملاحظات "
    "примечание комментарий 备注 備註 備考 비고",
    language_note="",
    do_not_translate="DNT untranslatable nonTranslatable nePasTraduire",
    translatable="traduisible",
    pictures="xGraphic image images illustration graphic imageUrl صورة",
    lemma="lemme",
    pos="wordClass catégorieGrammaticale nature Wortart",
    gender="grammaticalGender genre Genus",
    status="administrativeStatus evaluation usageStatus termStatus normativeAuthorization statut état الحالة статус",
    approval="approved approvalStatus processStatus elementWorkingStatus workflowStatus reviewStatus validation "
    "validationStatus validated validé validée approuvé approbation étatDeValidation statutDeValidation Freigabe "
    "aprobado validado الاعتماد معتمد المصادقة утверждено",
    approved_by="approver validatedBy validéPar approuvéPar",
    approved_on="approvalDate dateApproved validéLe approuvéLe dateDeValidation",
    region="geographicalUsage région المنطقة регион",
    forbidden="doNotUse notThis avoid àÉviter",
    deprecated="",
    preferred="",
    case_sensitive="case matchCase",
    type="TType",
    frequency="freq fréquence",
    corpus_idf="IDF",
    example="context examples exampleOfUse termExample usageExample exemple contexte Beispiel مثال пример контекст",
    term_info="",
)
_OTHER_VALUES = {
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
        acronym="initialism sigle acronyme",
        abbreviation="abbr abbrev abbreviatedForm abréviation",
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
    "approval": _aliases(
        approved="finalized finalised final validated confirmed verified reviewed accepted done ok published "
        "consolidatedElement validé validée approuvé approuvée confirmé vérifié définitif freigegeben "
        "aprobado validado معتمد مصادقعليه утверждён утверждено",
        draft="unprocessed provisionallyProcessed provisional proposed suggested candidate pending new unapproved "
        "notApproved unverified notVerified unconfirmed notValidated toValidate toBeValidated toReview toBeReviewed "
        "toCheck toConfirm toApprove inReview underReview needsReview inProgress pendingApproval pendingReview "
        "awaitingApproval starterElement workingElement importedElement àValider àVérifier àRevoir àConfirmer "
        "àApprouver àArbitrer nonValidé nonValidée nonApprouvé enAttente enAttenteDeValidation "
        "enCours enCoursDeValidation "
        "brouillon proposé provisoire Entwurf ungeprüft borrador pendiente مسودة مقترح غيرمعتمد قيدالمراجعة "
        "للمراجعة черновик наПроверке",
    ),
}
_VALUES = {
    name: {squeeze(value): value for value in field.choices} | _OTHER_VALUES.get(name, {})
    for name, field in TERM_FIELDS.items()
    if field.kind is Kind.CHOICE
}
_YES = {squeeze(word) for word in ("1", "x", "y", "yes", "true", "oui", "vrai", "ja", "wahr", "نعم", "да", "истина")}
_NO = {squeeze(word) for word in ("0", "n", "no", "false", "non", "faux", "nein", "falsch", "لا", "нет", "ложь")}
_PICTURE = re.compile(r"https?://|[^|]*\.(?:png|jpe?g|gif|svg|webp|bmp|tiff?)\b", re.IGNORECASE)


def field_named(name: str) -> str:
    return FIELDS.get(squeeze(name), "")


def choice(field: str, value: str) -> str:
    """Our value for a file's, or ""."""
    return _VALUES[field].get(squeeze(value), "")


def set_field(part: Part, name: str, value: str, field: str | None = None) -> None:
    """Put a value where its name says; keep it under that name when this level has no place for it."""
    field, value = field_named(name) if field is None else field, clean_prose(value)
    if value and not _place(part, name, field, value):
        keep(part.extra, name, value)


def section_of(entry: Entry, language: str) -> Section:
    return entry.sections.setdefault(language, Section())


def _place(part: Part, name: str, field: str, value: str) -> bool:
    if isinstance(part, Term):
        if field in ("status", "approval", "forbidden", "deprecated", "preferred", "term_info"):
            return _rate(part, field, value)
    elif isinstance(part, Entry):
        if field in ("pictures", "links"):
            return _add_lines(part, name, field, value)
        if field == "translatable" and (translatable := flag(value)) is not None:
            return _place(part, name, "do_not_translate", "no" if translatable else "yes")
    elif field == "language_note":
        field = "note"
    if not (row := CARRIED[type(part)].get(field)):
        return False
    if row.kind is Kind.LINE or row.kind is Kind.PROSE:
        setattr(part, field, joined(getattr(part, field), clean(value) if row.kind is Kind.LINE else value))
    elif (parsed := _parsed(row, field, value)) is not None:
        setattr(part, field, parsed)
        if parsed is False and not isinstance(part, Section):
            part.denied |= {field}
    else:
        return row.kind is Kind.CHOICE and squeeze(value) == "notselected"
    return True


def _parsed(row: Field, field: str, value: str) -> object:
    if row.kind is Kind.CHOICE:
        return choice(field, value) or None
    return flag(value) if row.kind is Kind.FLAG else _number(value, whole=row.kind is Kind.COUNT)


def _rate(term: Term, field: str, value: str) -> bool:
    """Files keep a term's status and its approval under either name, so the value says which it is."""
    status, approval, yes = choice("status", value), choice("approval", value), flag(value)
    if field == "term_info":  # memoQ's flags
        flags = {squeeze(one) for one in value.split(";")}
        status, term.case_sensitive = "forbidden" * ("nonterm" in flags), "casesense" in flags
    elif field in ("forbidden", "deprecated", "preferred") and yes is not None:
        status = field * yes
    elif field == "approval" and yes is not None:
        approval = (Approval.APPROVED if yes else Approval.DRAFT).value
    elif not status and not approval:
        return squeeze(value) == "notselected"
    if status and term.status != Status.FORBIDDEN:
        term.status = status
    term.approval = approval or term.approval
    return True


def _add_lines(entry: Entry, name: str, field: str, value: str) -> bool:
    lines = list(filter(None, value.split("\n")))
    if field == "links":
        links = {other: relation for relation, _, other in (line.partition(": ") for line in lines)}
        if known := all(other and relation in RELATIONS for other, relation in links.items()):
            entry.links |= links
    elif known := name == HEADINGS[Entry][field] or all(map(_PICTURE.match, lines)):
        entry.pictures |= {address: caption for address, _, caption in (line.partition(CAPTION) for line in lines)}
    return known


def flag(value: str) -> bool | None:
    return True if squeeze(value) in _YES or value in ("✓", "✔") else False if squeeze(value) in _NO else None


def _number(value: str, whole: bool) -> float | None:
    if whole and re.fullmatch(r"\d{1,3}([ ,.']\d{3})+", value):
        value = re.sub(r"\D", "", value)
    try:
        number = float(value.replace(",", "."))
    except ValueError:
        return None
    return (int(number) if whole else number) if math.isfinite(number) and 0 <= number < 2**31 else None


def joined(old: str, new: str) -> str:
    return old if old == new or f"; {new}; " in f"; {old}; " else f"{old}; {new}" if old else new


def keep(extra: dict[str, str], name: str, value: str) -> None:
    name = clean(name.removeprefix(EXTRA))
    extra[name] = joined(extra.get(name, ""), value)


def absorb(part: Entry | Section, other: Entry | Section) -> None:
    """Add what another row, or another region's section, says."""
    for name, row in CARRIED[type(part)].items():
        if value := getattr(other, name):
            own = getattr(part, name)
            is_text = row.kind in (Kind.LINE, Kind.PROSE)
            setattr(part, name, joined(own, value) if is_text else value | own if row.kind is Kind.MAP else value)
    part.extra = other.extra | part.extra


def rename_sections(entry: Entry, names: Mapping[str, str]) -> None:
    sections, entry.sections = entry.sections, {}
    for language, section in sections.items():
        absorb(section_of(entry, names.get(language, language)), section)


def set_packed(part: Part, values: Mapping[str, Any]) -> None:
    """The values of our own note replace what stood in for them, and are held to the same rules as any other."""
    fields = CARRIED[type(part)]
    for name, value in values.items():
        if isinstance(value, dict):
            texts = {clean(key): clean_prose(str(text)) for key, text in value.items()}
            if name == "extra":
                part.extra |= texts
            elif name in fields and fields[name].kind is Kind.MAP:
                setattr(part, name, {key: text for key, text in texts.items() if name != "links" or text in RELATIONS})
        elif name in fields:
            setattr(part, name, fields[name].blank())
            set_field(part, name, as_text(value), name)
