"""The entries that cards are to fill. A card holds a term's id, which lasts through merges, splits and respelling."""

from collections import defaultdict
from collections.abc import Iterable

from termbank.banks.models import Term
from termbank.glossary.status import best_first, is_usable
from termbank.review.models import Card


def entries_to_fill(cards: Iterable[Card]) -> dict[int, list[Term]]:
    """By card: its own term as that is now, then the entry's other usable ones. A deleted term's card is left out."""
    wanted = {card.pk: card.fills for card in cards if card.fills}
    if not wanted:
        return {}
    homes = Term.objects.filter(pk__in=wanted.values()).values("concept")
    by_id, by_entry = {}, defaultdict(list)
    for term in best_first(Term.objects.filter(concept__in=homes).select_related("concept").order_by("pk")):
        by_id[term.pk] = term
        by_entry[term.concept_id].append(term)
    return {
        card: [own, *(term for term in by_entry[own.concept_id] if term != own and is_usable(term))]
        for card, pk in wanted.items()
        if (own := by_id.get(pk))
    }
