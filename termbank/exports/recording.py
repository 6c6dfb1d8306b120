"""Record and withdraw rulings. Every report in their direction follows at once."""

from collections.abc import Iterable, Sequence

from django.contrib.auth.models import User

from termbank.banks.keys import folded
from termbank.banks.locking import locked
from termbank.banks.models import Bank
from termbank.exports import models
from termbank.exports.following import follow_rulings
from termbank.exports.rulings import read_rulings, resolved
from termbank.exports.scope import Scope
from termbank.glossary.entries import Term
from termbank.glossary.identity import same_term, twin_of
from termbank.readiness.rulings import BY_DOMAIN, Ruling, Rulings, same_domain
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
    before, domain = read_rulings(scope.bank, **scope.pair), scope.domain if rule in BY_DOMAIN else ""
    earlier = Rulings(before)
    replaced = {
        ruling.id: ruling
        for source in sources
        for ruling in earlier.about(source)
        if ruling.rule == rule and same_domain(ruling.domain, domain)
    }
    remainders = []
    for row in scope.bank.rulings.filter(pk__in=[pk for pk in replaced if pk]):
        ruling = replaced[row.pk]
        # A term that has been respelled in one entry only keeps its answer.
        if others := [term.id for term in ruling.sources if not any(one.stands_for(term) for one in sources)]:
            row.terms = others
            row.save(update_fields=["terms"])
            remainders.append(row)
        else:
            _delete(row)
    row = scope.bank.rulings.create(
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
    made, *left = resolved(scope.bank, [row, *remainders])
    now: dict[int | None, Ruling | None] = dict.fromkeys(replaced) | {ruling.id: ruling for ruling in left}
    after = [made, *filter(None, (now.get(ruling.id, ruling) for ruling in before))]
    _follow(scope.bank, scope.pair, before, after, [made, *replaced.values()])


def withdraw(ruling: models.Ruling) -> None:
    bank, pair = ruling.bank, {"source_language": ruling.source_language, "target_language": ruling.target_language}
    with locked(bank):
        before = read_rulings(bank, **pair)
        gone, after = [one for one in before if one.id == ruling.pk], [one for one in before if one.id != ruling.pk]
        _delete(ruling)
        _follow(bank, pair, before, after, gone)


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


def _follow(
    bank: Bank, pair: dict[str, str], before: Sequence[Ruling], after: Sequence[Ruling], changed: Iterable[Ruling]
) -> None:
    texts = [term.text for ruling in changed for term in ruling.sources]
    for report in bank.outputs.filter(kind=models.Output.Kind.READINESS, **pair).exclude(finished_at=None):
        follow_rulings(report, before, after, texts)
