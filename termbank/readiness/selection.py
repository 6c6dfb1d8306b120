"""Choose the one target that an MT glossary gives each source term, or hold the term back."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from termbank.formats.writers.profile import Notice, Pair, Profile
from termbank.readiness.blocking import over_limit, several_targets, suggested, word_findings
from termbank.readiness.evidence import Evidence
from termbank.readiness.findings import EXCLUDE, RULES, Finding, Ruling, Rulings, finding, settles
from termbank.usage.direction import Direction, Source
from termbank.usage.words import acronyms

ROW_BYTES = 3  # a separator and a line end


@dataclass
class Selection:
    pairs: list[Pair] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # blocking ones, settled or not


def select(
    direction: Direction,
    profile: Profile | None = None,
    *,
    evidence: Mapping[str, Evidence] | None = None,
    rulings: Rulings | None = None,
    keep: Collection[str] = (),
) -> Selection:
    """`keep` names the rules that are overridden for every term."""
    evidence = evidence or {}
    ruled: dict[str, dict[str, Ruling]] = {}
    for (key, rule), ruling in (rulings or {}).items():
        ruled.setdefault(key, {})[rule] = ruling
    selection = Selection(notices=list(direction.notices))
    sources = [source for source in direction.sources if source.pairs]
    skip_words = {"general", "rivals", "part-of-speech"} <= set(keep)
    for source, acronym in zip(sources, acronyms([source.term for source in sources]), strict=True):
        seen, own = evidence.get(source.key), ruled.get(source.key, {})
        findings = [] if skip_words else list(word_findings(source, direction.source_language, seen, acronym))
        pair = suggested(source, seen)[0]
        if ambiguity := several_targets(source, seen):
            findings.append(ambiguity)
            pair = _committed(source, own.get("targets")) or pair
        if profile and (refusal := over_limit(source, pair, profile)):
            findings.append(refusal)
            pair = _committed(source, own.get("limit")) or pair
        selection.findings += findings
        if held := list(_reasons_to_hold(source, pair, profile, findings, own, keep)):
            reason = " ".join(reason for _, reason in held)
            selection.notices += [Notice(source.text, other.target.text, held[0][0], reason) for other in source.pairs]
            continue
        selection.pairs.append(pair)
        selection.notices += [
            Notice(source.text, other.target.text, "synonym", f"An engine takes one target, here “{pair.target.text}”.")
            for other in source.pairs
            if other is not pair
        ]
    if profile and profile.limits.file_bytes:
        _fit_file(selection, sources, profile, profile.limits.file_bytes)
    return selection


def _committed(source: Source, ruling: Ruling | None) -> Pair | None:
    if not ruling or ruling.action != "commit":
        return None
    return next((pair for pair in source.pairs if pair.target.text == ruling.target), None)


def _reasons_to_hold(
    source: Source,
    pair: Pair,
    profile: Profile | None,
    findings: list[Finding],
    rulings: dict[str, Ruling],
    keep: Collection[str],
) -> Iterator[tuple[str, str]]:
    for rule, ruling in rulings.items():
        if ruling.action == "exclude" and rule != "limit":  # another engine may take what one refuses
            yield "excluded", f"{ruling.by or 'The team'} left it out of MT: {RULES[rule].lower()}."
    for found in findings:
        if found.rule == "limit":
            if profile and (refusal := profile.limits.refusal(pair.source.text, pair.target.text)):
                yield found.rule, f"{found.reason} {refusal}"
        elif found.rule not in keep and not settles(rulings.get(found.rule), found):
            yield found.rule, found.reason


def _fit_file(selection: Selection, sources: list[Source], profile: Profile, limit: int) -> None:
    """When the file would be too large, the rarest terms go."""
    sizes = [_row_size(pair) for pair in selection.pairs]
    excess = sum(sizes) + 32 - limit  # room for a header
    if excess <= 0:
        return
    reason = f"{profile.label} takes a file of {limit:,} bytes, and commoner terms fill it."
    dropped, owners = set(), {pair: source for source in sources for pair in source.pairs}
    for place in sorted(range(len(sizes)), key=lambda place: (selection.pairs[place].source.frequency or 0, -place)):
        if excess <= 0:
            break
        pair = selection.pairs[place]
        selection.notices.append(Notice(pair.source.text, pair.target.text, "limit", reason))
        evidence = f"It occurs {pair.source.frequency or 0:,} times. To keep it, export one domain at a time."
        selection.findings.append(finding("limit", owners[pair], reason, [evidence], [EXCLUDE], pair))
        dropped.add(place)
        excess -= sizes[place]
    selection.pairs = [pair for place, pair in enumerate(selection.pairs) if place not in dropped]


def _row_size(pair: Pair) -> int:
    text = pair.source.text + pair.target.text
    quoting = text.count('"') + 4 if '"' in text or "," in text else 0
    return len(text.encode()) + quoting + ROW_BYTES
