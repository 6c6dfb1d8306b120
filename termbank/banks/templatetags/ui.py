"""Tags that every template has. They are the only way users' text gets a language, a direction or highlights."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlencode

from django import template
from django.conf import settings
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.urls import reverse
from django.utils import timezone
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language_bidi

from aligner.messages import COMMA, Message, language_name, say
from termbank.glossary import languages
from termbank.glossary.entries import CONCEPT_FIELDS, SECTION_FIELDS, TERM_FIELDS
from termbank.wording import gettext as _
from termbank.wording.choosing import PARAMETER

register = template.Library()
register.filter("direction", languages.direction)
register.filter("language_name", language_name)


def _marked(text: str, spans: Iterable[Any]) -> SafeString:
    """Spans are (start, end) pairs or matches. They may overlap and come in any order."""
    pieces, done = [], 0
    for start, end in sorted((span.start, span.end) if hasattr(span, "start") else tuple(span) for span in spans):
        start = max(start, done)
        if end > start:
            pieces += [escape(text[done:start]), format_html("<mark>{}</mark>", text[start:end])]
            done = end
    return mark_safe("".join([*pieces, escape(text[done:])]))


def _in_language(kind: str, text: str, language: str, spans: Iterable[Any] | None) -> SafeString:
    return format_html(
        '<span class="{}" lang="{}" dir="{}">{}</span>',
        kind,
        language,
        languages.direction(language),
        _marked(text, spans or ()),
    )


@register.simple_tag
def term(text: str, language: str, spans: Iterable[Any] | None = None) -> SafeString:
    return _in_language("term", text, language, spans)


@register.simple_tag
def sentence(text: str, language: str, spans: Iterable[Any] | None = None) -> SafeString:
    return _in_language("sentence", text, language, spans)


@register.simple_tag
def lang_attrs(language: str) -> SafeString:
    return format_html('lang="{}" dir="{}"', language, languages.direction(language))


@register.simple_tag(takes_context=True)
def interface_languages(context: template.Context) -> list[tuple[str, str, str]]:
    """Each one's code, its own name for itself, and the address of this page in it."""
    query = dict(context["request"].GET.lists()) if "request" in context else {}
    return [(code, name, f"?{urlencode(query | {PARAMETER: [code]}, doseq=True)}") for code, name in settings.LANGUAGES]


@register.simple_tag
def arrow() -> str:
    """From a source to its target, the way that the page reads."""
    return "←" if get_language_bidi() else "→"


@register.simple_tag
def colon() -> str:
    """After a label. French puts a space before it, as Django's own catalogue knows."""
    return str(Message(":"))


@register.simple_tag
def comma() -> str:
    return str(COMMA)


@register.filter
def worded(stored: Any) -> Any:
    """0.1.0 stored plain sentences, which are worded once they are taken for messages."""
    return list(map(worded, stored)) if isinstance(stored, list) else _(stored)


@register.filter
def field_label(column: str) -> str:
    """A field's name for the reader, from its heading in files."""
    fields = (field for table in (TERM_FIELDS, SECTION_FIELDS, CONCEPT_FIELDS) for field in table.values())
    return _("Term") if column == "term" else next((one.label for one in fields if one.column == column), column)


@register.filter
def against_the_page(language: str) -> bool:
    """Whether its lines start where the page's end."""
    return (languages.direction(language) == "rtl") != get_language_bidi()


@register.filter
def ago(when: datetime) -> str:
    """Django's own wording lacks Arabic's plural forms."""
    if not when or (age := timezone.now() - when) < -timedelta(minutes=1):
        return naturaltime(when)
    spans = [
        (age.days // 365, say("a year ago", "%(count)s years ago")),
        (age.days // 30, say("a month ago", "%(count)s months ago")),
        (age.days, say("a day ago", "%(count)s days ago")),
        (age // timedelta(hours=1), say("an hour ago", "%(count)s hours ago")),
        (age // timedelta(minutes=1), say("a minute ago", "%(count)s minutes ago")),
    ]
    return next((text % {"count": count} for count, text in spans if count > 0), _("just now"))


@register.filter
def percent(fraction: float | None) -> str:
    return "" if fraction is None else _("%(number)s%%") % {"number": round(100 * fraction)}


@register.filter
def pairs(mapping: dict | None) -> Iterable[tuple]:
    """For a dict whose keys users chose: `mapping.items` would find a key named "items"."""
    return (mapping or {}).items()


@register.simple_tag(takes_context=True)
def bank_tab(context: template.Context, url_name: str, label: str, *sections: str) -> SafeString:
    """A tab is current on its own page, on those below it, and in these other sections."""
    bank, path = context["bank"], context["request"].path
    url = reverse(url_name, args=[bank.slug])
    current = _section(path) in (_section(url), *sections)
    return format_html('<a href="{}"{}>{}</a>', url, mark_safe(' aria-current="page"' if current else ""), label)


def _section(path: str) -> str:
    return path.split("/")[3]  # /banks/<slug>/<section>/
