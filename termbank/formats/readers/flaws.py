"""Terms that cannot be what their author wrote."""

import re

from termbank.formats.files import InputFile, quoted
from termbank.glossary.entries import MAX_TERM_LENGTH, Entry

# What is left when a program saves letters that its code page lacks: no letter at all, or marks inside a word.
_DESTROYED = re.compile(r"^[\W\d]*\?[\W\d]*$|^[^/=]*[^\W\d_]\?+[^\W\d_][^/=]*$|(?:^|\s)\?\?|\ufffd")
_GARBLED = re.compile("Ã[\u00a0-\u00bf]|(?:[ØÙÐÑ][\u00a0-\u00bf\u0152-\u2122]){2}")
_FAILED_FORMULA = re.compile(r"#(?:N/A|(?:REF|VALUE|VALEUR|WERT|DIV/0|NUM|NULL)!|(?:NAME|NOM)\?)")


def drop_flawed(file: InputFile, entry: Entry, *, trusted: bool = False) -> None:
    """What Termbank itself exported is `trusted` to hold question marks on purpose."""
    for term in list(entry.terms):
        text = term.text
        if len(text) > MAX_TERM_LENGTH:
            problem = f"is longer than the limit of {MAX_TERM_LENGTH} characters for a term"
        elif text[0] == "#" and _FAILED_FORMULA.fullmatch(text):
            problem = "is a formula's error"
        elif ("?" in text or "\ufffd" in text) and not trusted and _DESTROYED.search(text):
            problem = "has question marks for letters, as when a file is not saved as UTF-8"
        else:
            if not text.isascii() and _GARBLED.search(text):
                file.note(f"Some text, such as {quoted(text)}, was garbled before it was saved.", "garbled")
            continue
        file.set_aside(f"{quoted(text)} {problem}", entry.line)
        file.lost.add(term.language)
        entry.terms.remove(term)
