"""Sentences that define a term, by the turns of phrase of laws, standards and textbooks."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import regex

from aligner.text.lemmas import term_key
from aligner.text.normalize import base_language, unvowelled
from aligner.text.sentences import split_sentences

LONGEST_TERM = 7  # words
SHORTEST = 3  # words of a definition that says it is one
SHORTEST_PLAIN = 6  # words after a plain "is a"
LONGEST = 600  # characters


@dataclass(frozen=True)
class Wording:
    """Each is a regular expression, in which a space stands for any."""

    before: str  # stands before the term, which the definition follows
    between: str  # stands between a term that opens its clause and the definition
    plain: str  # the same, but it says many things that are no definition
    qualified: str  # so that one needs this: what sets the term apart from others of its kind
    opening: str  # what a definition starts with where nothing else marks the term's end
    naming: str  # articles and words such as "the term"
    opinion: str  # what a judgement has in its first words, and a definition has not


_WORDINGS = {
    "fr": Wording(
        before=r"on (?:entend|désigne) (?:ici )?par|on (?:appelle|nomme)|(?:il faut|il convient d')\s*entendre par",
        between=r"désigne(?:nt)?|signifie(?:nt)?(?! qu)|s'entend(?:ent)? (?:de|comme)|se défini(?:t|ssent) comme"
        r"|(?:est|sont|peut être) définie?s? comme(?: étant)?|on (?:entend|désigne)",
        plain=r"est(?= une? )|sont(?= des )",
        qualified=r"\b(?:qui|dont|où|(?:le|la|les|du|au)quel(?:le)?s?"
        r"|\p{L}{3,}(?:ant|ée?s?) (?:à|de|par|pour|en|dans))\b",
        opening=r"(?:les?|la|une?|des|toute?s?|tous) |l'",
        naming=r"(?:par )?(?:(?:les?|la|une?|des) |l')?(?:(?:termes?|expression|mot|notion de) )?",
        opinion=r"\b(?:très|plus|moins|trop|autre|bon(?:ne)?|important\w*"
        r"|essentiel\w*|majeur\w*|clé|exemple|des principa\w+|excellent\w*)\b",
    ),
    "en": Wording(
        before=r"we (?:define|call)",
        between=r"(?:shall mean|means)(?! (?:that|of|to|for|by|are|is|and)\b)|refers? to|denotes?"
        r"|(?:is|are|can be|may be) defined as|we mean|is meant",
        plain=r"is(?= an? )",
        qualified=r"\b(?:that|which|who|whose|where|whereby|\p{L}{2,}(?:ed|ing) (?:to|by|for|in|of|with|from|as))\b",
        opening=r"(?:as )?(?:the|an?|any) |as ",
        naming=r"(?:by )?(?:(?:the|an?) )?(?:(?:term|expression|word) )?",
        opinion=r"\b(?:very|more|most|less|good|important|essential|major|key|example|excellent|crucial|significant)\b",
    ),
    "ar": Wording(
        before=r"[وف]?(?:[يتن]قصد|يراد|نعني|المقصود) (?=ب)|[وف]?[يت]عني (?=مصطلح|تعبير|عبارة|كلمة|لفظ)",
        between=r"[يت]عني(?! [أا]ن)|(?:يقصد|يراد) بها?|[يت]شير [إا]لى(?! [أا]ن)"
        r"|(?:[يت]عرف |(?<=[يت]عرف [^،.]{3,80}))(?:ب|على )[أا]نها?",
        plain=r"هو|هي|(?:هو |هي )?عبارة عن",
        qualified=r"\b(?:الذي|التي|الذين|[يت]\p{L}{2,})\b",
        opening=r"\p{L}",
        naming=r"(?:[وف]?[يت]عرف )?(?:ب?(?:مصطلح|تعبير|عبارة|كلمة|لفظ) |بـ\s*|[وب](?=ال))?",
        opinion=r"\b(?:[أا]حد|[إا]حدى|[أا]هم|ال[أا]كثر|[أا]كثر|[أا]فضل|مهم\w*|مثال|[أا]ن|الذي|التي|ما|من)\b",
    ),
}
_QUOTES = "«»\"“”‘’'„ \u00a0\u202f"
_CLAUSE = regex.compile(r"(?:^|[,،;؛:])\s*(?:[-–•*]|\(?\w{1,3}[.)])?\s*")
_WORD = regex.compile(r"\S+")
_ASIDE = regex.compile(r"\s*\([^()]*\)\s*$")  # an acronym or a translation


class Definition(NamedTuple):
    text: str
    place: int  # of the text that gives it
    is_stated: bool  # the sentence says that it defines


@dataclass(frozen=True)
class _Patterns:
    cue: regex.Pattern[str]
    qualified: regex.Pattern[str]
    opening: regex.Pattern[str]
    naming: regex.Pattern[str]
    opinion: regex.Pattern[str]


@cache
def _patterns(language: str) -> _Patterns:
    wording = _WORDINGS[language]
    cue = rf"(?<!\w)(?P<before>{wording.before})|(?P<between>(?<!\w)(?:{wording.between})\b)"
    cue += rf"|\b(?P<plain>{wording.plain})\b"
    sources = (cue, wording.qualified, wording.opening, wording.naming, wording.opinion)
    return _Patterns(
        *(regex.compile(one.replace("'", "['’]").replace(" ", r"\s"), regex.IGNORECASE) for one in sources)
    )


def find_definitions(texts: Sequence[str], language: str, keys: Container[str]) -> dict[str, Definition]:
    """For each `term_key` among `keys`, the first text that says it defines the term, or else the first that does."""
    found: dict[str, Definition] = {}
    if (base := base_language(language)) not in _WORDINGS:
        return found
    patterns = _patterns(base)
    for place, text in enumerate(map(unvowelled, texts) if base == "ar" else texts):
        for sentence in split_sentences(text, language) if patterns.cue.search(text) else ():
            for term, definition, is_stated in _readings(sentence, patterns):
                if (key := term_key(term, language)) in keys:
                    if key not in found or is_stated > found[key].is_stated:
                        found[key] = Definition(definition, place, is_stated)
                    break
    return found


def _readings(sentence: str, patterns: _Patterns) -> Iterator[tuple[str, str, bool]]:
    """Each way to take the sentence as a term and its definition, longest term first."""
    if sentence.rstrip().endswith(("?", "؟")):
        return
    for cue in patterns.cue.finditer(sentence):
        head, tail = sentence[: cue.start()], sentence[cue.end() :]
        splits = _after_cue(tail.lstrip(), patterns) if cue["before"] else [(_subject(head), tail)]
        for subject, rest in splits:
            subject = _ASIDE.sub("", subject).strip(_QUOTES + ",،")
            term = patterns.naming.sub("", subject, count=1).strip(_QUOTES)
            definition = rest.lstrip(" ,،:").rstrip(" ;؛,،")
            if 0 < len(term.split()) <= LONGEST_TERM and _defines(definition, patterns, is_plain=bool(cue["plain"])):
                yield term, definition[0].upper() + definition[1:], not cue["plain"]


def _subject(head: str) -> str:
    head = _ASIDE.sub("", head.rstrip(" ,،"))
    return head[list(_CLAUSE.finditer(head))[-1].end() :]


def _after_cue(tail: str, patterns: _Patterns) -> Iterator[tuple[str, str]]:
    """A quotation mark or a comma ends the term. Without one, any word may that a definition could follow."""
    ends = [word.end() for word in _WORD.finditer(tail[:200])][: LONGEST_TERM + 3]
    if marked := next((end for end in ends if tail[end - 1] in '»”",،:' and end > 1), None):
        yield tail[:marked].rstrip(":"), tail[marked:]
        if tail[marked - 1] not in ",،":
            return
    for end in reversed(ends):
        if patterns.opening.match(rest := tail[end:].lstrip()):
            yield tail[:end], rest.removeprefix("as ")


def _defines(definition: str, patterns: _Patterns, *, is_plain: bool) -> bool:
    words = definition.split()
    if (
        not (SHORTEST_PLAIN if is_plain else SHORTEST) <= len(words)
        or len(definition) > LONGEST
        or definition[-1] == ":"
    ):
        return False
    return not is_plain or (
        definition.endswith(".")
        and bool(patterns.qualified.search(" ".join(words[1:])))
        and not patterns.opinion.search(" ".join(words[:4]))
    )
