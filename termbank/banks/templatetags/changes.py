from django import template

from termbank.banks.differences import Difference, differences
from termbank.banks.models import Change

register = template.Library()


@register.filter
def lines(change: Change) -> list[Difference]:
    return differences(change.before, change.after)
