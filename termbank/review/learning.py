"""A bank's decisions, as the aligner learns from them."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from aligner import records
from termbank.banks.models import Bank
from termbank.jobs.services import enqueue
from termbank.review.models import Action, Decision, DecisionQuerySet

# A term that is kept with no translation is a term, and has no right pair.
_VERDICTS = {verdict.value: verdict for verdict in records.Verdict} | {
    Action.UNTRANSLATED.value: records.Verdict.WRONG_TRANSLATION
}


def standing_decisions(bank: Bank, source: str, target: str) -> DecisionQuerySet:
    """The decisions in force for a language pair, whatever its regions."""
    return Decision.objects.standing().filter(
        _in_language("source_language", source), _in_language("target_language", target), bank=bank
    )


def decisions_for(bank: Bank, source: str, target: str) -> list[records.Decision]:
    """Oldest first. "Do not translate" counts as accepting the source as its own target.

    Bulk actions are left out: they trust the confidence, so learning from them would only make it surer of itself.
    """
    single = standing_decisions(bank, source, target).filter(bulk=False)
    rows = single.order_by("pk").values_list("source", "target", "verdict")
    return [
        records.Decision(term, term, records.Verdict.ACCEPT)
        if verdict == Action.DO_NOT_TRANSLATE
        else records.Decision(term, translation, _VERDICTS[verdict])
        for term, translation, verdict in rows
    ]


def _in_language(field: str, language: str) -> Q:
    primary = language.partition("-")[0]
    return Q(**{field: primary}) | Q(**{f"{field}__startswith": f"{primary}-"})


def request_rerank(bank: Bank, source: str, target: str, user: User | None = None) -> None:
    """Have the queue learn from the decisions. However often this is asked, one job at a time does it."""
    payload = {"source": source, "target": target}
    jobs = bank.jobs.filter(kind="rerank", payload__source=source, payload__target=target)
    with transaction.atomic():
        if not jobs.active().update(result={"again": True}):
            jobs.delete()
            enqueue("rerank", bank, user, payload)
