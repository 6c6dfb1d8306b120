import re

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.filter
def quotations(text: str) -> SafeString:
    """Isolate the terms that a message quotes, so that Arabic ones do not reorder the words around them."""
    return mark_safe(re.sub("“([^”]*)”", r"“<bdi>\1</bdi>”", escape(text)))
