import re

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.filter
def quotations(text: str) -> SafeString:
    """Isolate what a message quotes, so that Arabic does not reorder the words around it.

    A sentence quoted after a colon takes a line of its own, in its own direction.
    """
    marked = re.sub(r": [“«]\s?(.*?)\s?[”»]$", r':<bdi class="quoted">\1</bdi>', escape(text))
    return mark_safe(re.sub(r"([“«]\s?)([^”»<]*?)(\s?[”»])", r"\1<bdi>\2</bdi>\3", marked))
