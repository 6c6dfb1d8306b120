"""Take tags and placeholders out of a segment, so that none ends up in a term."""

import html
import re
from collections.abc import Sequence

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
    r"|\{\s*\w+\s*,\s*(?:number|date|time|duration|ordinal|spellout)\b[^{}]*\}"  # {n, number, integer}
    r"|\$\([A-Za-z]\w*\)|\$[A-Za-z]\w*\$"  # $(ARG1), $name$
    r"|\\n(?![a-z]\w*\\)"
)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,7}|#x[\da-fA-F]{1,6});")


_RUBY = re.compile(r"<(r[tp])\b[^<>]*>[^<]*</\1>|</?r(?:uby|b)>")
_CHOICE = re.compile(r"\{\s*[\w.-]+\s*,\s*(?:plural|select|selectordinal)\s*,")
_JAVA_CHOICE = re.compile(r"\{\s*\w+\s*,\s*choice\s*,((?:[^{}]|\{[^{}]*\})*+)\}")
_JAVA_LIMIT = re.compile(r"(?:^|(?<= / ))\s*-?[\d.∞]+\s*[#<≤]")
_MESSAGE_PART = re.compile(rf"({_CHOICE.pattern}|[{{}}#])")
_KEY_IN_BRACKETS = re.compile(r" ?[(（][&_][A-Za-z\d][)）]")  # as Chinese and Japanese menus have it
# After a closing quote or bracket, `&` joins texts in a formula.
_KEYED_WORD = re.compile(r"""(?<![\w&)])(?<![^\s(]")(\w{0,40}?)([&_])([^\W\d_]+)(?![\w;=])""")


def without_access_keys(texts: Sequence[str]) -> Sequence[str]:
    """`bra&ke` and `_Open` lose their marks. `R&D` does not, nor a `file_name` that the translation repeats."""
    if not any("&" in text or "_" in text for text in texts):
        return texts
    found = [_KEYED_WORD.search(text) if text.count("&") + text.count("_") == 1 else None for text in texts]
    plain = []
    for text, key in zip(texts, found, strict=True):
        if key and _is_key(key, [other for other in found if other and other is not key]):
            text = _KEY_IN_BRACKETS.sub("", text).replace(key[2], "")
        plain.append(text)
    return plain


def _is_key(key: re.Match[str], others: list[re.Match[str]]) -> bool:
    before, mark, after = key.groups()
    if not before:
        return True
    if after[0].isupper() or any(other[0].lower() == key[0].lower() for other in others):
        return False
    if mark == "&":  # but not `copier&coller` in a sentence whose translation has no key
        return bool(others) or min(len(before), len(after)) < 4 or key.string.count(" ") < 3
    is_quoted = key.string[key.end() : key.end() + 1] in ('"', "'", "»", "”")  # as a field's name is
    keys = (other for other in others if not other[1] or other[3][0].islower())
    return not is_quoted and any(not other[1] or min(len(other[1]), len(before)) < 4 for other in keys)


def _branches(text: str) -> str:
    """The words of every branch of ICU's `{n, plural, one {…} other {…}}`, parted by slashes."""
    pieces: list[str] = []
    inside: list[str] = []  # for each open brace: a choice, one of its branches, or a placeholder
    for part in _MESSAGE_PART.split(text):
        here = inside[-1] if inside else ""
        if part == "{" and here in ("choice", "chosen"):
            pieces.append(" / " if here == "chosen" else "")
            inside[-1:] = ["chosen", "branch"]
        elif part.startswith("{"):
            inside.append("placeholder" if part == "{" else "choice")
            pieces.append(part if part == "{" else "")
        elif part == "}" and inside:
            pieces.append(part if inside.pop() == "placeholder" else "")
        elif here not in ("choice", "chosen"):
            pieces.append(" " if part == "#" and here == "branch" else part)
    return "".join(pieces)


def plain_segment(text: str) -> str:
    if _HINT.search(text):
        if "choice" in text:  # {0,choice,0#no file|1<{0} files}
            text = _JAVA_CHOICE.sub(lambda match: _JAVA_LIMIT.sub("", match[1].replace("|", " / ")), text)
        text = _RUBY.sub("", _branches(text) if _CHOICE.search(text) else text)
        text = _ENTITY.sub(lambda match: html.unescape(match[0]), text)
        text = _PLACEHOLDER.sub(" ", _FORMATTING.sub("", text))
    return clean(text)
