"""From entries to what one format's file should hold, with a notice for all that it leaves out."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import BinaryIO

from aligner.errors import UserError
from aligner.messages import say
from aligner.monitor import SILENT, Monitor
from termbank.formats.writers.delimited import write_sheet
from termbank.formats.writers.profile import Glossary, Notice, Profile
from termbank.glossary.entries import Entry
from termbank.glossary.status import with_drafts
from termbank.readiness.evidence import Evidence
from termbank.readiness.findings import REASONS
from termbank.readiness.rulings import NO_RULINGS, Rulings
from termbank.usage.direction import Direction, one_direction, terms_in


def prepare(
    entries: Iterable[Entry],
    profile: Profile,
    languages: Sequence[str] = (),
    *,
    title: str = "Glossary",
    evidence: Mapping[str, Evidence] | None = None,
    rulings: Rulings = NO_RULINGS,
    keep: Collection[str] = (),
    drafts: bool = False,
    monitor: Monitor = SILENT,
) -> Glossary:
    """`languages` is the source and the target. Without them, a format that holds concepts gets every language.

    A format that cannot mark drafts leaves them out, unless `drafts` asks for them.
    """
    if drafts and profile.holds != "concepts":
        entries = with_drafts(entries)
    if profile.holds == "concepts":
        glossary = _concepts(list(entries), languages)
    elif profile.holds == "pairs":
        glossary = _usable_pairs(one_direction(entries, *languages), profile)
    else:
        # Frequency lists and lemmas, which the other formats do without.
        from termbank.readiness.selection import select

        direction = one_direction(entries, *languages)
        monitor.progress(say("Choosing the terms"))
        selection = select(direction, profile, evidence=evidence, rulings=rulings, keep=keep)
        glossary = Glossary(list(languages), pairs=selection.pairs, notices=selection.notices)
    glossary.title, glossary.with_drafts = title, drafts
    return glossary


def write(glossary: Glossary, profile: Profile, out: BinaryIO) -> None:
    """No tool takes an empty glossary, so none is written."""
    if not glossary.size:
        rules = Counter(notice.rule for notice in glossary.notices).most_common()
        causes = [say("%(reason)s (%(number)s)", reason=REASONS[rule], number=count) for rule, count in rules]
        raise UserError(
            say("Every term was left out: %(causes)s.", causes=causes)
            if causes
            else say("There are no entries to export.")
        )
    profile.write(glossary, out)


def notice_rows(notices: Iterable[Notice]) -> list[list[str]]:
    rows = [[notice.action, notice.source, notice.target, notice.rule, notice.reason] for notice in notices]
    return [["action", "source", "target", "rule", "reason"], *rows]


def write_notices(notices: Iterable[Notice], out: BinaryIO) -> None:
    write_sheet(notice_rows(notices), out)


def _concepts(entries: list[Entry], languages: Sequence[str]) -> Glossary:
    glossary = Glossary([])
    others: Counter[str] = Counter()
    for entry in entries:
        if languages and any(term.language not in languages for term in entry.terms):
            kept = {id(term): term for code in languages for term in terms_in(entry, code)}
            others.update(term.language for term in entry.terms if id(term) not in kept)
            spoken = {term.language for term in kept.values()}.union(languages)
            sections = {code: section for code, section in entry.sections.items() if code in spoken}
            entry = replace(entry, terms=list(kept.values()), sections=sections)
        if entry.terms:
            glossary.entries.append(entry)
    present = dict.fromkeys(term.language for entry in glossary.entries for term in entry.terms)
    # The source comes first, under the code that the entries give it.
    bases = [code.partition("-")[0] for code in languages]
    glossary.languages = sorted(present, key=lambda code: bases.index(code.partition("-")[0]) if bases else 0)
    glossary.languages += [
        code
        for code, base in zip(languages, bases, strict=True)
        if not any(p.partition("-")[0] == base for p in present)
    ]
    glossary.notices = [
        Notice(
            "",
            "",
            "language",
            say(
                "%(count)s term is in %(language)s, which was not asked for.",
                "%(count)s terms are in %(language)s, which was not asked for.",
                count=count,
                language=code,
            ),
        )
        for code, count in others.items()
    ]
    return glossary


def _usable_pairs(direction: Direction, profile: Profile) -> Glossary:
    glossary = Glossary([direction.source_language, direction.target_language], notices=list(direction.notices))
    for source in direction.sources:
        for pair in source.pairs:
            if refusal := profile.limits.refusal(pair.source.text, pair.target.text):
                glossary.notices.append(Notice(pair.source.text, pair.target.text, "limit", refusal))
            else:
                glossary.pairs.append(pair)
    return glossary
