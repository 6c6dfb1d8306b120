"""What a team has ruled on findings, and which of it binds a source term."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from aligner.text.normalize import fold
from termbank.formats.writers.profile import Pair
from termbank.glossary.entries import Term
from termbank.readiness.scope import in_domain
from termbank.usage.direction import Source

# Which targets a term has depends on the domain, so each domain answers these for itself.
BY_DOMAIN = ("targets", "limit")


@dataclass(frozen=True, slots=True)
class Ruling:
    rule: str
    action: str  # override, commit or exclude
    sources: Sequence[Term]  # the source term in each entry, as it is spelled now
    target: Term | None = None
    domain: str = ""
    by: str = ""
    id: int | None = None

    def choice(self, source: Source) -> Pair | None:
        return source.pair_with(self.target) if self.target else None


class Rulings:
    """The rulings of one direction, latest first, as an export of one domain or of all follows them."""

    def __init__(self, rulings: Iterable[Ruling] = (), domain: str = "") -> None:
        self.domain = domain
        self._by_fold: dict[str, list[Ruling]] = {}
        for ruling in rulings:
            for key in {fold(term.text) for term in ruling.sources}:
                self._by_fold.setdefault(key, []).append(ruling)

    def on(self, source: Source) -> dict[str, Ruling]:
        """The one that binds it for each rule."""
        if not (alike := self._by_fold and self._by_fold.get(fold(source.text))):
            return {}
        by_rule: dict[str, list[Ruling]] = {}
        for ruling in alike:
            if any(map(source.stands_for, ruling.sources)) and not _has_lapsed(ruling, source):
                by_rule.setdefault(ruling.rule, []).append(ruling)
        binding = {rule: self._closest(rulings, source) for rule, rulings in by_rule.items()}
        # Terms that were joined can bring rulings that disagree. Leaving out is the safe one.
        return {rule: min(some, key=lambda one: one.action != "exclude") for rule, some in binding.items() if some}

    def _closest(self, rulings: list[Ruling], source: Source) -> list[Ruling]:
        """This domain's own; or else those for the whole bank; or those of domains that had the same choice to make."""
        for domain in (self.domain, ""):
            if own := [ruling for ruling in rulings if same_domain(ruling.domain, domain)]:
                return own
        others = [one for one in rulings if all(in_domain(pair.entry.domain, one.domain) for pair in source.leaders)]
        return others if len({ruling.choice(source) for ruling in others}) == 1 else []


NO_RULINGS = Rulings()


def same_domain(one: str, other: str) -> bool:
    return fold(one) == fold(other)


def _has_lapsed(ruling: Ruling, source: Source) -> bool:
    """A choice holds while its target is usable, and the choice of a preferred term while it is that."""
    if ruling.action != "commit":
        return False
    return ruling.choice(source) not in (source.leaders if ruling.rule == "preferred" else source.pairs)
