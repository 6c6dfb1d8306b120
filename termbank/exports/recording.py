"""Record and withdraw rulings. Every report in their direction follows at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.contrib.auth.models import User

from termbank.banks.keys import folded
from termbank.banks.locking import locked
from termbank.banks.models import Bank
from termbank.exports import models
from termbank.exports.following import follow_rulings
from termbank.exports.rulings import resolved, rows_about
from termbank.exports.scope import Scope
from termbank.glossary.entries import Term
from termbank.glossary.identity import same_term, twin_of
from termbank.readiness.rulings import BY_DOMAIN, same_domain
from termbank.usage.direction import Source

State = models.Finding.State


def record(
    scope: Scope,
    sources: Sequence[Source],
    rule: str,
    action: str,
    user: User,
    *,
    target: Term | None = None,
    reason: str = "",
) -> None:
    """It takes the place of the earlier answer to the same question. Call it with the bank locked."""
    bank, domain = scope.bank, scope.domain if rule in BY_DOMAIN else ""
    texts = [source.text for source in sources]
    rows = [row for row in rows_about(bank, texts, **scope.pair, rule=rule) if same_domain(row.domain, domain)]
    earlier = list(zip(rows, resolved(bank, rows), strict=True))
    with _followed(bank, scope.pair, [*texts, *(term.text for _, ruling in earlier for term in ruling.sources)]):
        for row, ruling in earlier:
            # A term that has been respelled in one entry only keeps its answer.
            others = [term.id for term in ruling.sources if not any(one.stands_for(term) for one in sources)]
            if not others:
                _delete(row)
            elif len(others) < len(ruling.sources):
                row.terms = others
                row.save(update_fields=["terms"])
        bank.rulings.create(
            **scope.pair,
            rule=rule,
            action=action,
            domain=domain,
            terms=[term.id for source in sources for term in source.terms],
            source=sources[0].text,
            chosen=target.id if target else None,
            target=target.text if target else "",
            reason=reason,
            user=user,
            username=user.username,
        )


def withdraw(ruling: models.Ruling) -> None:
    bank, pair = ruling.bank, {"source_language": ruling.source_language, "target_language": ruling.target_language}
    with locked(bank):
        present = resolved(bank, list(bank.rulings.filter(pk=ruling.pk)))
        with _followed(bank, pair, [term.text for one in present for term in one.sources]):
            _delete(ruling)


def tie_to(bank: Bank, term: Term) -> None:
    """Before a term is respelled: rulings that reach it, or a twin in another entry, by spelling alone take the ids."""
    alike = bank.terms.filter(folded=folded(term.text))
    twins = [twin.pk for twin in alike if same_term(twin, term)]
    rows = list(bank.rulings.all())
    for row, ruling in zip(rows, resolved(bank, rows), strict=True):
        if twin_of(term, ruling.sources):
            row.terms = list(dict.fromkeys([*row.terms, *twins]))
            row.save(update_fields=["terms"])
        elif ruling.target and not ruling.target.id and same_term(term, ruling.target):
            row.chosen = term.id
            row.save(update_fields=["chosen"])


def _delete(ruling: models.Ruling) -> None:
    ruled = ruling.findings.filter(state__in=models.Ruling.Action.values)
    ruled.filter(sent=True).update(state=State.SENT)
    ruled.update(state=State.OPEN)
    models.Ruling.objects.filter(pk=ruling.pk).delete()


@contextmanager
def _followed(bank: Bank, pair: dict[str, str], texts: Sequence[str]) -> Iterator[None]:
    """Around a change to the rulings on terms with these spellings."""
    before = resolved(bank, rows_about(bank, texts, **pair))
    yield
    after = resolved(bank, rows_about(bank, texts, **pair))
    for report in bank.outputs.filter(kind=models.Output.Kind.READINESS, **pair).exclude(finished_at=None):
        follow_rulings(report, before, after, texts)
