"""Terms that cannot be what their author wrote."""

import re

from aligner.messages import say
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
            problem = say("%(term)s is longer than the limit of %(count)s characters for a term", count=MAX_TERM_LENGTH)
        elif text[0] == "#" and _FAILED_FORMULA.fullmatch(text):
            problem = say("%(term)s is a formula's error")
        elif ("?" in text or "\ufffd" in text) and not trusted and _DESTROYED.search(text):
            problem = say("%(term)s has question marks for letters, as when a file is not saved as UTF-8")
        else:
            if not text.isascii() and _GARBLED.search(text):
                file.note(
                    say("Some text, such as %(text)s, was garbled before it was saved.", text=quoted(text)), "garbled"
                )
            continue
        file.set_aside(problem % {"term": quoted(text)}, entry.line)
        file.lost.add(term.language)
        entry.terms.remove(term)
