"""Choose the one target that an MT glossary gives each source term, or hold the term back."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from aligner.messages import in_a_row, say
from termbank.formats.writers.profile import Notice, Pair, Profile
from termbank.readiness.blocking import WORD_RULES, over_limit, several_targets, suggested, word_findings
from termbank.readiness.evidence import Evidence
from termbank.readiness.findings import EXCLUDE, RULES, Finding, finding
from termbank.readiness.rulings import NO_RULINGS, Ruling, Rulings
from termbank.usage.direction import Direction, Source
from termbank.usage.words import acronyms

ROW_BYTES = 3  # a separator and a line end
HEADER_BYTES = 32


@dataclass
class Selection:
    pairs: list[Pair] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # blocking ones, settled or not


@dataclass(slots=True)
class Verdict:
    pair: Pair
    findings: list[Finding]  # on its targets
    held: list[tuple[str, str]]  # each rule that holds it back, with the reason


def select(
    direction: Direction,
    profile: Profile | None = None,
    *,
    evidence: Mapping[str, Evidence] | None = None,
    rulings: Rulings = NO_RULINGS,
    keep: Collection[str] = (),
) -> Selection:
    """`keep` names the rules that are overridden for every term."""
    evidence = evidence or {}
    selection = Selection(notices=list(direction.notices))
    sources = [source for source in direction.sources if source.pairs]
    skip_words = set(WORD_RULES) <= set(keep)
    for source, acronym in zip(sources, acronyms([source.term for source in sources]), strict=True):
        seen = evidence.get(source.text)
        findings = [] if skip_words else list(word_findings(source, direction.source_language, seen, acronym))
        faults = {found.rule: found.reason for found in findings}
        verdict = judge(source, faults, rulings.on(source), profile, seen, keep)
        selection.findings += findings + verdict.findings
        if verdict.held:
            rule, reason = verdict.held[0][0], " ".join(reason for _, reason in verdict.held)
            selection.notices += [Notice(source.text, other.target.text, rule, reason) for other in source.pairs]
            continue
        selection.pairs.append(pair := verdict.pair)
        selection.notices += [
            Notice(
                source.text,
                other.target.text,
                "synonym",
                say("An engine takes one target, here “%(target)s”.", target=pair.target.text),
            )
            for other in source.pairs
            if other is not pair
        ]
    if profile and profile.limits.file_bytes:
        _fit_file(selection, sources, profile, profile.limits.file_bytes)
    return selection


def judge(
    source: Source,
    faults: Mapping[str, str],
    rulings: Mapping[str, Ruling],
    profile: Profile | None,
    evidence: Evidence | None = None,
    keep: Collection[str] = (),
) -> Verdict:
    """Whether one term goes into the file. `faults` has the reasons of its `word_findings`, which no ruling changes."""
    verdict = Verdict(suggested(source, evidence)[0], [], [])
    for rule, ruling in rulings.items():
        if ruling.action == "exclude" and rule != "limit":  # another engine may take what one refuses
            reason = (
                say("%(person)s left it out of MT: %(rule)s.")
                if ruling.by
                else say("The team left it out of MT: %(rule)s.")
            )
            verdict.held.append(("excluded", reason % {"person": ruling.by, "rule": RULES[rule]}))
    verdict.held += [(rule, reason) for rule, reason in faults.items() if rule not in keep and rule not in rulings]
    if ambiguity := several_targets(source, evidence):
        verdict.findings.append(ambiguity)
        if chosen := _chosen(source, rulings.get("targets")):
            verdict.pair = chosen
        elif "targets" not in keep:
            verdict.held += [] if "targets" in rulings else [("targets", ambiguity.reason)]
            return verdict
    if profile and (excess := over_limit(source, verdict.pair, profile)):
        verdict.findings.append(excess)
        verdict.pair = pair = _chosen(source, rulings.get("limit")) or verdict.pair
        if refusal := profile.limits.refusal(pair.source.text, pair.target.text):
            verdict.held.append(("limit", in_a_row([excess.reason, refusal])))
    return verdict


def _chosen(source: Source, ruling: Ruling | None) -> Pair | None:
    return ruling.choice(source) if ruling else None


def could_overflow(direction: Direction, profile: Profile) -> bool:
    """Whether some rulings would fill the file, so that one term's coming in could push another out."""
    sizes = (max(map(_row_size, source.pairs)) for source in direction.sources if source.pairs)
    return profile.limits.file_bytes is not None and sum(sizes) + HEADER_BYTES > profile.limits.file_bytes


def _fit_file(selection: Selection, sources: list[Source], profile: Profile, limit: int) -> None:
    """When the file would be too large, the rarest terms go."""
    sizes = [_row_size(pair) for pair in selection.pairs]
    excess = sum(sizes) + HEADER_BYTES - limit
    if excess <= 0:
        return
    reason = say(
        "%(format)s takes a file of %(count)s bytes, and commoner terms fill it.", format=profile.label, count=limit
    )
    dropped, owners = set(), {pair: source for source in sources for pair in source.pairs}
    for place in sorted(range(len(sizes)), key=lambda place: (selection.pairs[place].source.frequency or 0, -place)):
        if excess <= 0:
            break
        pair = selection.pairs[place]
        selection.notices.append(Notice(pair.source.text, pair.target.text, "limit", reason))
        evidence = say(
            "It occurs %(count)s time. To keep it, export one domain at a time.",
            "It occurs %(count)s times. To keep it, export one domain at a time.",
            count=pair.source.frequency or 0,
        )
        selection.findings.append(finding("limit", owners[pair], reason, [evidence], [EXCLUDE], pair))
        dropped.add(place)
        excess -= sizes[place]
    selection.pairs = [pair for place, pair in enumerate(selection.pairs) if place not in dropped]


def _row_size(pair: Pair) -> int:
    text = pair.source.text + pair.target.text
    quoting = text.count('"') + 4 if '"' in text or "," in text else 0
    return len(text.encode()) + quoting + ROW_BYTES
