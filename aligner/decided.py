"""The verdicts on a term itself. One on `can` or `good` is none on `CAN` or `goods`."""

from collections.abc import Sequence

from aligner.records import Decision, Verdict
from aligner.text.spellings import Spellings, same_spelling


class Verdicts:
    """Of several decisions, the last counts."""

    def __init__(self, decisions: Sequence[Decision]) -> None:
        self._filed = Spellings((decision.source, decision) for decision in reversed(decisions))
        self._found: dict[str, list[Decision]] = {}

    def _latest_first(self, source: str) -> list[Decision]:
        if source not in self._found:
            self._found[source] = list(self._filed.find(source))
        return self._found[source]

    def is_term(self, source: str) -> bool | None:
        return next((decision.verdict != Verdict.NOT_A_TERM for decision in self._latest_first(source)), None)

    def is_right(self, source: str, target: str) -> bool | None:
        for decision in self._latest_first(source):
            if decision.verdict != Verdict.NOT_A_TERM and same_spelling(decision.target, target):
                return decision.verdict == Verdict.ACCEPT
        return None

    def rule_out(self, source: str, target: str) -> bool:
        return self.is_term(source) is False or self.is_right(source, target) is False
