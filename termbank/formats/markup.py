"""Take tags and placeholders out of a segment, so that none ends up in a term."""

import html
import re

from aligner.text.normalize import clean

_HINT = re.compile(r"[<%{&$\\~]")
_ATTRIBUTE = r"""\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)"""
_FORMATTING = re.compile(
    rf"</?(?:[abiugs]\d*|em|strong|span|font|sub|sup|emph|small|mark|\d+)(?:{_ATTRIBUTE})*\s*>"
    r"|(?<![\d/])~(?=[^\W\d_])",  # the key that opens a menu item
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    rf"</?[A-Za-z\d][\w:.-]*(?:{_ATTRIBUTE})*\s*/?>"
    r"|%\(\w+\)[-+#0]?\d*(?:\.\d+)?[a-z]"  # %(name)s
    r"|(?<!\d)(?<!\d )%(?:\d\$)?[-+#0]?\d*(?:\.\d+)?(?:l{0,2}[sdifuxr](?![^\W\d])|@)"  # %s, %1$d, but not "5%de"
    r"|(?<!\d)%[A-Z][A-Z_\d]{2,}%?|(?<!\w)%\d\b(?![.,]?\d)"  # %PRODUCTNAME, %1
    r"|[$%]?\{\{?\s*[\w.$]*(?:[:!][^{}\s]*)?\s*\}\}?"  # {0}, {{ name }}, ${name}
    r"|\$\([A-Za-z]\w*\)|\$[A-Za-z]\w*\$"  # $(ARG1), $name$
    r"|\\n(?![a-z]\w*\\)"
)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,7}|#x[\da-fA-F]{1,6});")


def plain_segment(text: str) -> str:
    if _HINT.search(text):
        text = _ENTITY.sub(lambda match: html.unescape(match[0]), text)
        text = _PLACEHOLDER.sub(" ", _FORMATTING.sub("", text))
    return clean(text)
