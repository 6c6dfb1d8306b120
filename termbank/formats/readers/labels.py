"""Hold the languages that a file names against the text that it gives them."""

import re
from collections.abc import Mapping, Sequence

from aligner.messages import language_name, say
from aligner.text.normalize import base_language
from termbank.formats import identify
from termbank.glossary.languages import find_pair

_ENOUGH_TEXTS = 3
_ACCENTED = re.compile("[à-öø-ɏ]")


def compare(
    texts: Mapping[str, Sequence[str]], expected: Sequence[str], *, sentences: bool
) -> tuple[dict[str, str], list[str]]:
    """The true language of each label that is swapped, and what the user should know."""
    codes = list(texts)
    if len(expected) > 1:
        codes = [codes[at] for at in find_pair(codes, *expected[:2]) if at is not None]
    samples = {code: identify.sample(texts[code]) for code in codes[:2] if texts[code]}
    if len(samples) == 2 and not _only_the_other_has_accents(samples):
        first, second = samples
        if all(identify.best_language(samples[a], [a, b]) == b for a, b in ((first, second), (second, first))):
            note = say("Its %(first)s and %(second)s are swapped, so they are read the other way round.")
            return {first: second, second: first}, [
                note % {"first": language_name(first), "second": language_name(second)}
            ]
    notes: list[str] = []
    for code, sample in samples.items():
        # Terms have too few common words to tell languages of one script apart.
        doubted = len(texts[code]) >= _ENOUGH_TEXTS and (sentences or identify.script_share(sample, code) < 0.1)
        if doubted and (other := identify.other_language(sample, code)) is not None:
            note = say("What it calls %(language)s seems to be another language.")
            if other:
                note = say("What it calls %(language)s seems to be %(other)s.", other=language_name(other))
            notes.append(note % {"language": language_name(code)})
    return {}, notes


def _only_the_other_has_accents(samples: Mapping[str, str]) -> bool:
    """Beside English, that settles it without loading any list of words."""
    accents = {base_language(code): len(_ACCENTED.findall(sample)) for code, sample in samples.items()}
    return "en" in accents and 5 * accents.pop("en") < sum(accents.values())
