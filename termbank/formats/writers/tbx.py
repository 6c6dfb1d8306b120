"""TBX-Basic of 2008 (v2) and 2019 (v3, DCA style), and the default dialect of 2008, which has a place for approval.

A value goes into its standard element wherever the edition's schema allows. What is left, or cannot be told exactly
there, goes into one note at its level, which readers apply last.
"""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from itertools import compress
from operator import attrgetter
from typing import Any, BinaryIO

from aligner.messages import say
from aligner.text.normalize import clean
from termbank.formats.bundles import write_bundle
from termbank.formats.writers.fields import CARRIED, Part, pack_note
from termbank.formats.writers.markup import attribute, escape, legal, legal_entry
from termbank.formats.writers.profile import Glossary, Profile
from termbank.glossary.entries import Entry, Section, Term
from termbank.glossary.fields import Kind
from termbank.glossary.status import by_language

Values = dict[str, Any]

_XML_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_IN_ADDRESS = r"(?:[^\s%#\[\]]|%[0-9A-Fa-f]{2})*"
_ADDRESS = re.compile(rf"https?://[\w.-]+(?::\d{{1,5}})?(?:[/?]{_IN_ADDRESS})?(?:#{_IN_ADDRESS})?")
_DATE = re.compile(r"(\d{4}-\d\d-\d\d)(T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-](?:0\d|1[0-3]):\d\d)?)?", re.ASCII)
_GETTERS = {level: attrgetter(*fields) for level, fields in CARRIED.items()}
_NUMBERS = {
    level: [name for name, field in fields.items() if field.kind in (Kind.COUNT, Kind.FIGURE)]
    for level, fields in CARRIED.items()
}

_CATEGORIES = {"pos": "partOfSpeech", "gender": "grammaticalGender", "type": "termType"}
_CATEGORIES["status"] = "administrativeStatus"
_CATEGORIES["approval"] = "processStatus"
_PICKLISTS = {
    name: {value: re.sub("-(.)", lambda found: found[1].upper(), value) for value in CARRIED[Term][name].choices}
    for name in _CATEGORIES
}
_PICKLISTS["status"] = {name: f"{name}Term-admn-sts" for name in ("preferred", "admitted", "deprecated")}
_PICKLISTS["approval"] = {}  # TBX-Basic has no such element
_DEFAULT_PICKLISTS = _PICKLISTS | {
    "gender": _PICKLISTS["gender"] | {"other": "otherGender"},
    "type": _PICKLISTS["type"] | {"phrase": "phraseologicalUnit"},
    "approval": {"approved": "finalized", "draft": "provisionallyProcessed"},
}
# The nearest value that TBX has. The real one travels in the note.
_STAND_INS = {"forbidden": "deprecatedTerm-admn-sts", "proper-noun": "noun"}
_SUBSETS = ("customerSubset", "projectSubset")
_LOCATIONS = "checkBox comboBox comboBoxElement dialogBox groupBox informativeMessage interactiveMessage menuItem "
_LOCATIONS += "progressBar pushButton radioButton slider spinBox tab tableText textBox toolTip user-definedType"


@dataclass(frozen=True)
class Edition:
    version: int
    root: str
    attributes: str
    encoding: str
    entry: str
    language: str
    term: str
    is_basic: bool = True


V2 = Edition(
    version=2,
    root="martif",
    attributes='type="TBX-Basic"',
    encoding='<encodingDesc><p type="XCSURI">TBXBasicXCSV02.xcs</p></encodingDesc>',
    entry="termEntry",
    language="langSet",
    term="tig",
)
V2_DEFAULT = replace(
    V2,
    attributes='type="TBX"',
    encoding='<encodingDesc><p type="XCSURI">TBXXCSV02.xcs</p></encodingDesc>',
    is_basic=False,
)
V3 = Edition(
    version=3,
    root="tbx",
    attributes='xmlns="urn:iso:std:iso:30042:ed-2" type="TBX-Basic" style="dca"',
    encoding="",
    entry="conceptEntry",
    language="langSec",
    term="termSec",
)


def write(edition: Edition, glossary: Glossary, out: BinaryIO) -> None:
    root = edition.root
    out.write(
        f'<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<{root} {edition.attributes} xml:lang="{attribute(glossary.languages[0])}">\n'
        f"<{root}Header><fileDesc><titleStmt><title>{escape(legal(glossary.title))}</title></titleStmt>"
        f"<sourceDesc><p>Exported from Termbank</p></sourceDesc></fileDesc>{edition.encoding}</{root}Header>\n"
        f"<text><body>\n".encode()
    )
    used: set[str] = set()
    named = [(_xml_id(entry.id, number, used), entry) for number, entry in enumerate(glossary.entries, 1)]
    targets = {pair[1].id: pair for pair in reversed(named)}
    for xml_id, entry in named:
        out.write(legal_entry(_entry(edition, entry, xml_id, targets), entry, glossary).encode())
    out.write(f"</body></text>\n</{root}>\n".encode())


def with_pictures(profile: Profile, glossary: Glossary) -> Profile:
    """A TBX file that names pictures which are at hand goes into a ZIP with them."""
    return zipped(profile) if glossary.pictures else profile


def zipped(profile: Profile) -> Profile:
    """Any other format is left as it is."""
    if profile not in (TBX2, TBX3, TBX_DEFAULT):
        return profile

    def write_zip(glossary: Glossary, out: BinaryIO) -> None:
        write_bundle({"termbase.tbx": partial(profile.write, glossary)}, glossary.pictures, out)

    return replace(profile, suffix=".zip", media_type="application/zip", write=write_zip)


def _xml_id(entry_id: str, number: int, used: set[str]) -> str:
    name = entry_id if _XML_NAME.fullmatch(entry_id) else f"c{entry_id}"
    if not entry_id or not _XML_NAME.fullmatch(name) or name in used:
        name = f"entry-{number}"
    while name in used:
        name += "_"
    used.add(name)
    return name


def _values(part: Part) -> Values:
    """A level's filled fields. Each is taken out as it finds its element, and the note gets the rest."""
    names, values = CARRIED[type(part)], _GETTERS[type(part)](part)
    rest = dict(compress(zip(names, values, strict=True), values))
    for name in _NUMBERS[type(part)]:
        if getattr(part, name) == 0:
            rest[name] = getattr(part, name)
    if part.extra:
        rest["extra"] = dict(part.extra)
    return rest


def _element(tag: str, category: str, text: str, target: str = "") -> str:
    target = target and f' target="{attribute(target)}"'
    return f'<{tag} type="{category}"{target}>{escape(text)}</{tag}>'


def _entry(edition: Edition, entry: Entry, xml_id: str, targets: dict[str, tuple[str, Entry]]) -> str:
    rest = _values(entry)
    if entry.id not in ("", xml_id):
        rest["id"] = entry.id
    lines = [_element("descrip", "subjectField", rest.pop("domain"))] if entry.domain else []
    lines += _definition(rest)
    if entry.pictures:
        shown = [one for one in entry.pictures.items() if edition.version == 2 or _ADDRESS.fullmatch(one[0])]
        lines += [_element("xref", "xGraphic", caption, address) for address, caption in shown]
        if len(shown) == len(entry.pictures):
            del rest["pictures"]
    if entry.links:
        present = [targets[other] for other in entry.links if other in targets]
        lines += [_element("ref", "crossReference", other.terms[0].text, name) for name, other in present]
        if entry.links == {name: "see-also" for name, _ in present}:
            del rest["links"]
    groups = by_language(entry)
    if edition.version == 2 and entry.extra:  # it has subsets on terms alone
        lent = [name for name in _SUBSETS if name in entry.extra and not any(name in t.extra for t in entry.terms)]
        if lent:
            rest["on_terms"], values = lent, {name: rest["extra"].pop(name) for name in lent}
            groups = {code: [replace(t, extra=t.extra | values) for t in terms] for code, terms in groups.items()}
    if termless := {code: _values(section) for code, section in entry.sections.items() if code not in groups}:
        rest["sections"] = termless
    lines += _closing(edition, Entry, rest)
    for language, terms in groups.items():
        lines.append(f'<{edition.language} xml:lang="{attribute(language)}">')
        if language in entry.sections:
            rest = _values(entry.sections[language])
            lines += [f"  {line}" for line in (*_definition(rest), *_closing(edition, Section, rest))]
        lines += [_term(edition, term) for term in terms]
        lines.append(f"</{edition.language}>")
    return f'<{edition.entry} id="{xml_id}">\n  ' + "\n  ".join(lines) + f"\n</{edition.entry}>\n"


def _sourced(category: str, text: str, source: str) -> str:
    element = _element("descrip", category, text)
    return f"<descripGrp>{element}{_element('admin', 'source', source)}</descripGrp>" if source else element


def _definition(rest: Values) -> list[str]:
    if "definition" not in rest:
        return []
    return [_sourced("definition", rest.pop("definition"), rest.pop("definition_source", ""))]


def _term(edition: Edition, term: Term) -> str:
    rest = _values(term)
    extra = rest.get("extra", {})
    lines = [f"  <{edition.term}>", f"<term>{escape(term.text)}</term>"]
    picklists = _PICKLISTS if edition.is_basic else _DEFAULT_PICKLISTS
    for name, category in _CATEGORIES.items():
        if value := rest.get(name):
            written = None if value == "proper-noun" and edition.version == 3 else picklists[name].get(value)
            if written:
                del rest[name]
            if written := written or _STAND_INS.get(value):
                lines.append(f'<termNote type="{category}">{written}</termNote>')
    if term.region:
        lines.append(_element("termNote", "geographicalUsage", rest.pop("region")))
    if "termLocation" in extra and (edition.version == 2 or extra["termLocation"] in _LOCATIONS.split()):
        lines.append(_element("termNote", "termLocation", extra.pop("termLocation")))
    if term.example:
        lines.append(_sourced("context", rest.pop("example"), extra.pop("context source", "")))
    if term.origin:
        lines.append(_element("admin", "source", rest.pop("origin")))
    # Any term that does not say otherwise is approved. One that is signed says so, for a bank that requires sign-off.
    if rest.get("approval") == "approved" and not term.approved_by:
        del rest["approval"]
    if rest:
        lines += _closing(edition, Term, rest)
    return "\n      ".join(lines) + f"\n    </{edition.term}>"


def _closing(edition: Edition, level: type[Part], rest: Values) -> list[str]:
    """The standard fields among a level's `extra`, its note, and the note with all that is left."""
    lines = _standard_extras(edition, level, rest["extra"]) if "extra" in rest else []
    if "note" in rest:
        lines.append(f"<note>{escape(rest.pop('note'))}</note>")
    if not rest.get("extra", True):
        del rest["extra"]
    return [*lines, f"<note>{escape(pack_note(rest))}</note>"] if rest else lines


def _standard_extras(edition: Edition, level: type[Part], extra: dict[str, str]) -> list[str]:
    """Takes out of `extra` what the elements tell exactly."""
    lines = []
    for name, value in list(extra.items()):
        if (name == "source" and level is not Term) or (
            name in _SUBSETS and (level is Term or (level is Entry and edition.version == 3))
        ):
            elements, exact = [_element("admin", name, value)], True
        elif name == "externalCrossReference" and (level is not Section or edition.version == 3):
            elements, exact = _references(value)
        elif name in ("origination", "modification"):
            elements, exact = _transactions(edition, name, value)
        else:
            continue
        lines += elements
        if exact:
            del extra[name]
    return lines


def _references(value: str) -> tuple[list[str], bool]:
    """From `label address; label address`."""
    parts = [part.rpartition(" ") for part in value.split("; ")]
    valid = dict.fromkeys(part for part in parts if _ADDRESS.fullmatch(part[2]))
    elements = [_element("xref", "externalCrossReference", label, address) for label, _, address in valid]
    return elements, len(valid) == len(parts)


def _transactions(edition: Edition, kind: str, value: str) -> tuple[list[str], bool]:
    """From `person date; person date`."""
    parts = value.split("; ")
    elements, exact = [], len(set(parts)) == len(parts) and all(part == clean(part) for part in parts)
    for part in parts:
        person, _, date = part.rpartition(" ")
        if not (found := _as_date(date)):
            person, date = part, ""
        elif found[2] and edition.version == 2:  # which has no time of day
            date, exact = found[1], False
        who = person and _element("transacNote", "responsibility", person)
        when = date and f"<date>{date}</date>"
        elements.append(f"<transacGrp>{_element('transac', 'transactionType', kind)}{who}{when}</transacGrp>")
    return elements, exact


def _as_date(text: str) -> re.Match[str] | None:
    try:
        datetime.fromisoformat(text)
    except ValueError:
        return None
    return _DATE.fullmatch(text)


TBX2 = Profile(
    name="tbx2",
    label="TBX-Basic v2",
    holds="concepts",
    suffix=".tbx",
    media_type="application/xml",
    summary=say("The 2008 edition, which most CAT tools read."),
    write=partial(write, V2),
)
TBX3 = Profile(
    name="tbx3",
    label="TBX-Basic v3",
    holds="concepts",
    suffix=".tbx",
    media_type="application/xml",
    summary=say("The 2019 edition. Crowdin reads it; OmegaT and Weblate do not."),
    write=partial(write, V3),
)
TBX_DEFAULT = replace(
    TBX2,
    name="tbx-default",
    label=say("TBX v2 with approval"),
    summary=say("Says of each term whether it is a draft, which TBX-Basic can say only in a note."),
    write=partial(write, V2_DEFAULT),
)
