from collections.abc import Sequence

from termbank.glossary.entries import Term
from termbank.glossary.languages import closest


def keep_regions(terms: Sequence[Term], languages: Sequence[str]) -> None:
    """Where an entry tells `fr-CA` from `fr-FR` and a bank has only `fr`, each term's region says which it was."""
    regional = [term for term in terms if "-" in term.language and term.language not in languages]
    for term in regional:
        home = closest(term.language, languages)
        if any(other.language != term.language and closest(other.language, languages) == home for other in terms):
            term.region = term.region or term.language.partition("-")[2]
