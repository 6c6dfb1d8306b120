"""What changed between two releases."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from django.db.models import QuerySet

from aligner.errors import UserError
from termbank.exports import files
from termbank.exports.models import Output
from termbank.formats.writers import PROFILES
from termbank.formats.writers.fields import HEADINGS, as_text, headed
from termbank.formats.writers.profile import Glossary
from termbank.glossary.entries import Entry, Term
from termbank.glossary.status import by_language, in_force
from termbank.wording import gettext as _

SOURCE, TARGET = "source", "target"
_SIGNATURE = (HEADINGS[Term]["approved_by"], HEADINGS[Term]["approved_on"])  # signing changes no term


@dataclass
class Difference:
    change: Literal["added", "removed", "changed"]
    source: str
    target: str
    fields: list[tuple[str, str, str]]  # name, before, after


def save_contents(release: Output, glossary: Glossary) -> None:
    """A line for each entry or source term, so that a comparison parses only the lines that differ."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    with files.writing(release, files.CONTENTS) as file:
        file.writelines(f"{encode(row)}\n".encode() for row in _contents(glossary))


def _contents(glossary: Glossary) -> Iterator[tuple[str, dict[str, str]]]:
    """The fields of each entry by its id, or of each source term by its text."""
    yield from ((entry.id, _fields(entry)) for entry in glossary.entries)
    found: dict[str, dict[str, str]] = {}
    for pair in glossary.pairs:
        fields = found.setdefault(pair.source.text, {SOURCE: pair.source.text, TARGET: ""})
        fields[TARGET] = "; ".join(filter(None, (fields[TARGET], pair.target.text)))
    yield from found.items()


def _llm_details(line: str) -> tuple[str, dict[str, str]]:
    record = json.loads(line)
    headings = HEADINGS[Term] | HEADINGS[Entry]
    return record["source"], {headings[name]: as_text(value) for name, value in record.items() if name in headings}


def _omegat_details(line: str) -> tuple[str, dict[str, str]]:
    source, _target, comment = [*line.rstrip("\n").split("\t"), "", ""][:3]
    return source, {"comment": comment}


# What a line of a file of pairs says besides its pair. The file itself is read, so every release has it.
_DETAILS = {"llm": _llm_details, "omegat": _omegat_details}


def _pairs_with_details(release: Output) -> dict[str, dict[str, str]]:
    with files.read(release, files.CONTENTS) as file:
        contents: dict[str, dict[str, str]] = dict(map(json.loads, file))
    details: dict[tuple[str, str], dict[str, None]] = {}
    with files.read(release, files.RESULT) as file:
        for source, values in map(_DETAILS[release.format], map(bytes.decode, file)):
            for name, value in values.items():
                if value:
                    details.setdefault((source, name), {})[value] = None
    for (source, name), texts in details.items():
        contents[source][name] = "; ".join(texts)
    return contents


def _own_contents(release: Output, other: Output) -> dict[str, dict[str, str]]:
    """Without what the other release has word for word."""
    with files.read(other, files.CONTENTS) as file:
        shared = set(map(hash, file))
    with files.read(release, files.CONTENTS) as file:
        return dict(json.loads(line) for line in file if hash(line) not in shared)


def _fields(entry: Entry) -> dict[str, str]:
    fields = {"id": entry.id, **dict(headed(entry)), **entry.extra}
    for language, section in entry.sections.items():
        fields |= {f"{language}: {label}": value for label, value in (*headed(section), *section.extra.items())}
    for language, terms in by_language(entry).items():
        fields[language] = "; ".join(term.text for term in terms)
        for term in terms:
            own = {label: value for label, value in headed(term) if label not in _SIGNATURE} | term.extra
            if in_force(term):  # as are all the terms of a release that does not say
                own.pop("approval", None)
            fields |= {f"{term.text} ({language}): {label}": value for label, value in own.items() if value}
    return {label: value for label, value in fields.items() if value}


def comparable(release: Output) -> QuerySet[Output]:
    """The earlier releases that hold the same kind of thing, latest first."""
    earlier = release.bank.outputs.filter(kind=Output.Kind.RELEASE, pk__lt=release.pk).exclude(finished_at=None)
    whole = [name for name, profile in PROFILES.items() if profile.holds == "concepts"]
    if release.holds_concepts:
        return earlier.filter(format__in=whole)
    return earlier.exclude(format__in=whole).filter(
        source_language=release.source_language, target_language=release.target_language
    )


def predecessor(release: Output, choices: Sequence[Output]) -> Output:
    """The latest release of the same part of the bank, in the same format if there is one."""

    def distance(other: Output) -> tuple[bool, bool, bool, bool]:
        limited = other.search not in ("", release.search) or other.domain not in ("", release.domain)
        limited |= other.selection not in (None, release.selection)
        narrowed_alike = (other.search, other.selection) == (release.search, release.selection)
        return limited, not narrowed_alike, other.domain != release.domain, other.format != release.format

    return min(choices, key=distance)


def differences(release: Output, earlier: Output) -> list[Difference]:
    if not release.finished_at or not comparable(release).filter(pk=earlier.pk).exists():
        raise UserError(_("A release can be compared with an earlier one of the same kind and direction."))
    if release.format == earlier.format and release.format in _DETAILS:
        before, after = _pairs_with_details(earlier), _pairs_with_details(release)
    else:
        before, after = _own_contents(earlier, release), _own_contents(release, earlier)
    source, target = release.languages if release.holds_concepts else (SOURCE, TARGET)
    found = []
    for key in before | after:
        old, new = before.get(key, {}), after.get(key, {})
        if old == new:
            continue
        texts = (new or old).get(source, ""), (new or old).get(target, "")
        if old and new:
            changes = [(name, old.get(name, ""), new.get(name, "")) for name in old | new]
            found.append(Difference("changed", *texts, [change for change in changes if change[1] != change[2]]))
        else:
            found.append(Difference("added" if new else "removed", *texts, []))
    return sorted(found, key=lambda difference: (difference.change, difference.source))
