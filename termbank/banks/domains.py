"""A bank's list of domains, which has every domain that one of its entries has."""

from collections.abc import Iterable

from aligner.text.normalize import fold
from termbank.banks.models import Bank
from termbank.glossary.entries import domains_of


def list_domains(bank: Bank, values: Iterable[str]) -> None:
    """Add those that the list lacks. Each value is an entry's, and may hold several. Call it when `locked`."""
    names = {name for value in values for name in domains_of(value)}
    if not names.issubset(bank.domains):
        set_domains(bank, names.union(Bank.objects.values_list("domains", flat=True).get(pk=bank.pk)))


def set_domains(bank: Bank, names: Iterable[str]) -> None:
    bank.domains = sorted(set(names), key=lambda name: (fold(name), name))
    Bank.objects.filter(pk=bank.pk).update(domains=bank.domains)
