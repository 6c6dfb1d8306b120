"""The ways to write a sentence with its terms marked. Importing this is cheap."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, BinaryIO, NamedTuple

from aligner.messages import say

_ARABIC_LETTERS = "".join(map(chr, range(0x621, 0x653)))


class Mark(NamedTuple):
    start: int
    end: int
    lemma: str  # the target in citation form
    exact: str  # the target as the glossary or the translation spells it
    avoid: tuple[str, ...] = ()


@dataclass
class Sentence:
    text: str
    marks: Sequence[Mark] = field(default_factory=list)  # in order, none overlapping
    translation: str | None = None  # in training data


@dataclass(frozen=True)
class Layout:
    name: str
    label: str
    suffix: str
    render: Callable[[Sentence, Sequence[str]], str]  # takes the two languages


def _runs(sentence: Sentence, exact: bool) -> Iterator[tuple[str, str]]:
    """Stretches of text with their factor: W for other words, S for a source term, T for its target."""
    done = 0
    for mark in sentence.marks:
        # An Arabic clitic is no word once it is cut off, so it stays on its term.
        before = sentence.text[done : mark.start].rstrip(_ARABIC_LETTERS)
        end = len(sentence.text) - len(sentence.text[mark.end :].lstrip(_ARABIC_LETTERS))
        yield before, "W"
        yield sentence.text[done + len(before) : end], "S"
        yield mark.exact if exact else mark.lemma, "T"
        done = end
    yield sentence.text[done:], "W"


def _factored(sentence: Sentence, exact: bool) -> list[tuple[str, str]]:
    return [(word, factor) for text, factor in _runs(sentence, exact) for word in text.split()]


def _beside(line: str, sentence: Sentence) -> str:
    return line if sentence.translation is None else f"{line}\t{sentence.translation}"


def _inline(exact: bool) -> Callable[[Sentence, Sequence[str]], str]:
    # The closing tag is a backslash and a t, as in the published data.
    frames = {"W": "{}", "S": "<b> {}", "T": "<t> {} <\\t>"}

    def render(sentence: Sentence, languages: Sequence[str]) -> str:
        runs = (frames[factor].format(text.strip()) for text, factor in _runs(sentence, exact))
        return _beside(" ".join(filter(None, runs)), sentence)

    return render


def _factors(exact: bool) -> Callable[[Sentence, Sequence[str]], str]:
    def render(sentence: Sentence, languages: Sequence[str]) -> str:
        words = (f"{word.replace('|', '&#124;')}|{factor}" for word, factor in _factored(sentence, exact))
        return _beside(" ".join(words), sentence)

    return render


def _json(record: dict[str, Any], sentence: Sentence, translation_key: str = "target") -> str:
    if sentence.translation is not None:
        record[translation_key] = sentence.translation
    return json.dumps(record, ensure_ascii=False)


def _sockeye(sentence: Sentence, languages: Sequence[str]) -> str:
    words = _factored(sentence, exact=False)
    record = {"text": " ".join(word for word, _ in words), "factors": [" ".join(factor for _, factor in words)]}
    return _json(record, sentence)


def _constraints(sentence: Sentence, languages: Sequence[str]) -> str:
    wanted = list(dict.fromkeys(mark.exact for mark in sentence.marks))
    # A decoder cannot both write a phrase and avoid a part of it.
    banned = [text for mark in sentence.marks for text in mark.avoid]
    avoid = [text for text in dict.fromkeys(banned) if not any(f" {text} " in f" {target} " for target in wanted)]
    return _json({"text": sentence.text, "constraints": wanted} | ({"avoid": avoid} if avoid else {}), sentence)


def _wmt(sentence: Sentence, languages: Sequence[str]) -> str:
    terms = {sentence.text[mark.start : mark.end]: [mark.lemma] for mark in sentence.marks}
    return _json({languages[0]: sentence.text, "terms": terms}, sentence, languages[1])


LAYOUTS = {
    layout.name: layout
    for layout in (
        Layout("tla", say("Target lemmas, inline"), ".txt", _inline(exact=False)),
        Layout("tla-factors", say("Target lemmas, as word|factor"), ".txt", _factors(exact=False)),
        Layout("tla-json", say("Target lemmas, as Sockeye JSON factors"), ".jsonl", _sockeye),
        Layout("eta", say("Exact targets, inline"), ".txt", _inline(exact=True)),
        Layout("eta-factors", say("Exact targets, as word|factor"), ".txt", _factors(exact=True)),
        Layout("constraints", say("Constrained-decoding JSON"), ".jsonl", _constraints),
        Layout("wmt", say("WMT terminology JSONL"), ".jsonl", _wmt),
    )
}


def write_sentences(sentences: Sequence[Sentence], layout: str, languages: Sequence[str], out: BinaryIO) -> None:
    render = LAYOUTS[layout].render
    out.writelines(f"{render(sentence, languages)}\n".encode() for sentence in sentences)
