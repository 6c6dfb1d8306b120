"""TBX-Basic, in its 2008 (v2) and 2019 (v3, DCA style) editions."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Any, BinaryIO

from termbank.formats.writers.fields import pack_note
from termbank.formats.writers.markup import attribute, escape, legal, legal_entry
from termbank.formats.writers.profile import Glossary, Profile
from termbank.glossary.entries import Entry, Term
from termbank.glossary.status import by_language

_XML_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_PARTS_OF_SPEECH = {name: name for name in ("noun", "verb", "adjective", "adverb", "other")}
_GENDERS = {name: name for name in ("masculine", "feminine", "neuter", "other")}
_TYPES = {"full-form": "fullForm", "short-form": "shortForm"} | {
    name: name for name in ("acronym", "abbreviation", "variant", "phrase")
}
_STATUSES = {name: f"{name}Term-admn-sts" for name in ("preferred", "admitted", "deprecated")}
# The nearest value that TBX has. The real one travels in the note.
_STAND_INS = {"forbidden": "deprecatedTerm-admn-sts", "proper-noun": "noun"}


@dataclass(frozen=True)
class Edition:
    root: str
    attributes: str
    encoding: str
    entry: str
    language: str
    term: str
    parts_of_speech: dict[str, str]


V2 = Edition(
    root="martif",
    attributes='type="TBX-Basic"',
    encoding='<encodingDesc><p type="XCSURI">TBXBasicXCSV02.xcs</p></encodingDesc>',
    entry="termEntry",
    language="langSet",
    term="tig",
    parts_of_speech=_PARTS_OF_SPEECH | {"proper-noun": "properNoun"},
)
V3 = Edition(
    root="tbx",
    attributes='xmlns="urn:iso:std:iso:30042:ed-2" type="TBX-Basic" style="dca"',
    encoding="",
    entry="conceptEntry",
    language="langSec",
    term="termSec",
    parts_of_speech=_PARTS_OF_SPEECH,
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
    for number, entry in enumerate(glossary.entries, 1):
        text = _entry(edition, entry, _xml_id(entry.id, number, used))
        out.write(legal_entry(text, entry, glossary).encode())
    out.write(f"</body></text>\n</{root}>\n".encode())


def _xml_id(entry_id: str, number: int, used: set[str]) -> str:
    name = entry_id if _XML_NAME.fullmatch(entry_id) else f"c{entry_id}"
    if not entry_id or not _XML_NAME.fullmatch(name) or name in used:
        name = f"entry-{number}"
    while name in used:
        name += "_"
    used.add(name)
    return name


def _entry(edition: Edition, entry: Entry, xml_id: str) -> str:
    parts = [f'<{edition.entry} id="{xml_id}">\n']
    if entry.domain:
        parts.append(f'  <descrip type="subjectField">{escape(entry.domain)}</descrip>\n')
    if entry.definition:
        parts.append(f'  <descrip type="definition">{escape(entry.definition)}</descrip>\n')
    rest: dict[str, Any] = {} if entry.id in ("", xml_id) else {"id": entry.id}
    if entry.do_not_translate:
        rest["do_not_translate"] = True
    parts += _notes(entry, rest, "  ")
    for language, terms in by_language(entry).items():
        parts.append(f'  <{edition.language} xml:lang="{attribute(language)}">\n')
        for term in terms:
            parts += _term(edition, term)
        parts.append(f"  </{edition.language}>\n")
    parts.append(f"</{edition.entry}>\n")
    return "".join(parts)


def _term(edition: Edition, term: Term) -> list[str]:
    parts = [f"    <{edition.term}>\n      <term>{escape(term.text)}</term>\n"]
    rest: dict[str, Any] = {"lemma": term.lemma} if term.lemma else {}
    for name, value, category, picklist in (
        ("pos", term.pos, "partOfSpeech", edition.parts_of_speech),
        ("gender", term.gender, "grammaticalGender", _GENDERS),
        ("type", term.type, "termType", _TYPES),
        ("status", term.status, "administrativeStatus", _STATUSES),
    ):
        if not value:
            continue
        if value not in picklist:
            rest[name] = value
        if written := picklist.get(value) or _STAND_INS.get(value):
            parts.append(f'      <termNote type="{category}">{written}</termNote>\n')
    if term.example:
        parts.append(f'      <descrip type="context">{escape(term.example)}</descrip>\n')
    if term.origin:
        parts.append(f'      <admin type="source">{escape(term.origin)}</admin>\n')
    if term.case_sensitive:
        rest["case_sensitive"] = True
    for name in ("frequency", "corpus_idf", "general_idf"):
        if (number := getattr(term, name)) is not None:
            rest[name] = number
    parts += _notes(term, rest, "      ")
    parts.append(f"    </{edition.term}>\n")
    return parts


def _notes(item: Entry | Term, rest: dict[str, Any], indent: str) -> list[str]:
    if item.extra:
        rest["extra"] = item.extra
    return [f"{indent}<note>{escape(note)}</note>\n" for note in (item.note, rest and pack_note(rest)) if note]


TBX2 = Profile(
    name="tbx2",
    label="TBX-Basic v2",
    holds="concepts",
    suffix=".tbx",
    media_type="application/xml",
    summary="The 2008 edition, which most CAT tools read.",
    write=partial(write, V2),
)
TBX3 = Profile(
    name="tbx3",
    label="TBX-Basic v3",
    holds="concepts",
    suffix=".tbx",
    media_type="application/xml",
    summary="The 2019 edition. Crowdin reads it; OmegaT and Weblate do not.",
    write=partial(write, V3),
)
