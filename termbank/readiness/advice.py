"""The findings that only advise."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from hashlib import blake2b
from itertools import chain
from typing import Any

from aligner.messages import in_quotes, listed, packed, say, unpacked
from aligner.records import Side
from aligner.terms import candidates
from aligner.text.corpus import analyze
from aligner.text.matcher import Matcher
from aligner.text.tags import CONTENT, NOMINAL
from termbank.formats.writers.profile import Pair
from termbank.glossary.derived import guessed
from termbank.glossary.entries import Term
from termbank.readiness.findings import EXCLUDE, Edit, Finding, Fix, edit, finding, finding_of, row_of
from termbank.readiness.forms import citation_forms, without_notes
from termbank.readiness.vocabulary import Vocabulary
from termbank.usage.direction import Direction, Source
from termbank.usage.near import Span, is_function_word, overlaps, words_of
from termbank.usage.targets import Targets, Translation, target_traits

WORDY = 5  # content words
_LACKS = {
    "pos": say("“%(term)s” has no part of speech."),
    "lemma": say("“%(term)s” has no lemma."),
    "pos lemma": say("“%(term)s” has no part of speech and no lemma."),
}


Advice = dict[str, list[dict[str, Any]]]  # findings as JSON, by a digest of all that they depend on


def advise(direction: Direction, vocabulary: Vocabulary | None = None, earlier: Advice | None = None) -> list[Finding]:
    """`earlier` is from a call with the same vocabulary. It spares the unchanged terms, and is brought up to date."""
    sources = [source for source in direction.sources if source.pairs]
    nested = _nested(sources, direction.source_language)
    each = partial(_on_each, direction=direction, vocabulary=vocabulary)
    mixed = partial(inconsistent, nested=nested, language=direction.target_language)
    if earlier is None:
        return [*each(sources), *mixed(list(nested))]
    known = dict(earlier)
    earlier.clear()
    return [
        *_recalled({source: _digest(source) for source in sources}, each, known, earlier),
        *_recalled({source: _digest(source, inner) for source, inner in nested.items()}, mixed, known, earlier),
    ]


def _recalled(
    digests: dict[Source, str], look: Callable[[list[Source]], Iterable[Finding]], known: Advice, now: Advice
) -> Iterable[Finding]:
    """Looks only at the sources that are not `known`, and notes them all in `now`."""
    now |= {digest: known.get(digest, []) for digest in digests.values()}
    findings = {source.text: list(map(finding_of, unpacked(now[digest]))) for source, digest in digests.items()}
    new = {source.text: digest for source, digest in digests.items() if digest not in known}
    for found in look([source for source in digests if source.text in new]):
        now[new[found.source]].append(packed(row_of(found)))
        findings[found.source].append(found)
    return chain.from_iterable(findings.values())


def _digest(source: Source, inner: Sequence[Source] = ()) -> str:
    pair = source.leaders[0]
    entries = [entry.id for entry in (pair.entry, *source.entries)]
    grounds: list[object] = [source.terms, pair.source.id, pair.target, pair.entry.do_not_translate, entries]
    grounds += [(one.text, one.leaders[0].target.text, target_traits(one)) for one in inner]
    return blake2b(repr(grounds).encode(), digest_size=10).hexdigest()


def _on_each(sources: list[Source], direction: Direction, vocabulary: Vocabulary | None) -> Iterator[Finding]:
    if not sources:
        return
    pairs = [source.leaders[0] for source in sources]
    forms = citation_forms(pairs, direction.source_language, direction.target_language)
    for source, pair, cited in zip(sources, pairs, forms, strict=True):
        if vocabulary and (found := outside_vocabulary(source, pair, vocabulary)):
            yield found
        if not pair.entry.do_not_translate:
            written = with_notes(source, pair) or not_in_citation_form(source, pair, cited)
            yield from filter(None, (wordy(source), written, missing_metadata(source, pair)))


def shorter_terms(text: str, language: str) -> list[str]:
    """The shortest phrases inside a term that are shaped like terms, and the nouns that none of them holds."""
    analyzed = analyze(Side(language, [text]), None)
    shaped, content = candidates(analyzed), [tag in CONTENT for tag in analyzed.tag]
    spans = sorted(zip(shaped.first.tolist(), shaped.last.tolist(), strict=True))
    kept: list[Span] = []
    for size in (2, 3, 1):
        fitting = [span for span in spans if sum(content[slice(*span)]) == size]
        kept += [
            span for span in fitting if not overlaps(span, kept) and (size > 1 or analyzed.tag[span[0]] in NOMINAL)
        ]
    return list(dict.fromkeys(analyzed.surface(*span) for span in sorted(kept)))


def wordy(source: Source) -> Finding | None:
    if len(source.text) < 4 * WORDY or source.term.pos == "proper-noun":
        return None
    language = source.term.language
    words = [word for word, _, _ in words_of(without_notes(source.text)[0][0], language)]
    if sum(not is_function_word(word, language) for word in words) < WORDY and len(words) < WORDY + 3:
        return None
    parts = shorter_terms(source.text, language)
    reason = say(
        "An engine seldom meets all %(count)s words together. Shorter terms match more sentences.", count=len(words)
    )
    lines = [say("It holds %(terms)s.", terms=list(map(in_quotes, parts)))] if parts else []
    split = [Fix("split", say("Send the shorter pairs to review"), parts)] if parts else []
    return finding("wordy", source, reason, lines, [*split, EXCLUDE])


def with_notes(source: Source, pair: Pair) -> Finding | None:
    edits = []
    for term in (pair.source, pair.target):
        spellings, note = without_notes(term.text)
        if spellings != [term.text]:
            edits += _everywhere(source, pair, term, spellings, note)
    reason = say(
        "An engine takes brackets and slashes literally, so it would not find the term, or would write them out."
    )
    return _respelling("notes", source, reason, edits, say("Tidy the entry"))


def not_in_citation_form(source: Source, pair: Pair, cited: Sequence[str]) -> Finding | None:
    edits = [
        one
        for term, form in zip((pair.source, pair.target), cited, strict=True)
        if form != term.text
        for one in _everywhere(source, pair, term, [form])
    ]
    reason = say("An engine inflects a term from its dictionary form, and may not recognise another.")
    return _respelling("form", source, reason, edits, say("Use the citation form"))


def _everywhere(source: Source, pair: Pair, term: Term, spellings: Sequence[str], note: str = "") -> list[Edit]:
    """A source that only one of its entries respelled would become two, and the choice among its targets be lost."""
    if term is not pair.source:
        return [edit(pair.entry, term, spellings, note)]
    return [edit(entry, twin, spellings, note) for entry, twin in zip(source.entries, source.terms, strict=True)]


def _respelling(rule: str, source: Source, reason: str, edits: list[Edit], label: str) -> Finding | None:
    lines: list[str] = [
        (
            say("“%(term)s” becomes %(spellings)s, with the note “%(note)s”.")
            if one.note
            else say("“%(term)s” becomes %(spellings)s.")
        )
        % {"term": one.text, "spellings": listed(map(in_quotes, one.spellings)), "note": one.note}
        for one in edits
    ]
    return (
        finding(rule, source, reason, list(dict.fromkeys(lines)), [Fix("edit", label, edits=edits)]) if edits else None
    )


def missing_metadata(source: Source, pair: Pair) -> Finding | None:
    """Where Fill in has made a guess, it has nothing more to give."""
    lines = []
    for term in (pair.source, pair.target):
        blank = [name for name in ("pos", "lemma") if not getattr(term, name) and name not in guessed(term.derived)]
        if blank:
            lines.append(_LACKS[" ".join(blank)] % {"term": term.text})
    reason = say(
        "A lemma and a part of speech let a system find the term when it is inflected, and skip its homographs."
    )
    return (
        finding("metadata", source, reason, lines, [Fix("enrich", say("Fill in the bank's metadata"))])
        if lines
        else None
    )


def outside_vocabulary(source: Source, pair: Pair, vocabulary: Vocabulary) -> Finding | None:
    words = dict.fromkeys(vocabulary.unknown_words(f"{pair.source.text} {pair.target.text}"))
    lines = [say("No pieces of the vocabulary spell “%(word)s”.", word=word) for word in words]
    reason = say("Your MT system has not learned the pieces that it is made of.")
    return finding("vocabulary", source, reason, lines, [EXCLUDE]) if lines else None


def _nested(sources: Sequence[Source], language: str) -> dict[Source, list[Source]]:
    """For each term that holds others, the longest of those."""
    matcher = Matcher([source.text for source in sources], language)
    nested = {}
    for source in sources:
        if " " not in source.text:
            continue
        spans = [
            match
            for match in matcher.find(source.text, overlapping=True)
            if match.end - match.start < len(source.text) and sources[match.term].entry is not source.entry
        ]
        longest = [a for a in spans if not any(b.start <= a.start and a.end <= b.end and b[1:] != a[1:] for b in spans)]
        if longest and not source.leaders[0].entry.do_not_translate:
            nested[source] = [sources[term] for term in dict.fromkeys(match.term for match in longest)]
    return nested


def inconsistent(sources: list[Source], nested: dict[Source, list[Source]], language: str) -> Iterator[Finding]:
    """`brake pedal cover` should be translated with the target of `brake pedal`."""
    targets = Targets([other for source in sources for other in nested[source]], language)
    for source in sources:
        pair, inner = source.leaders[0], nested[source]
        translation = Translation(pair.target.text, targets)
        lines = [
            say(
                "“%(term)s” is “%(its_target)s”, which “%(target)s” does not hold.",
                term=other.text,
                its_target=other.leaders[0].target.text,
                target=pair.target.text,
            )
            for other in inner
            if not translation.usable(other)
        ]
        if lines:
            review = Fix("review", say("Send to review"), [pair.target.text])
            reason = say("A shorter term inside it is translated another way, which gives an engine mixed signals.")
            yield finding("inconsistent", source, reason, lines, [review])
