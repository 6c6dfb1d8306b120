"""The findings that hold a term back from an MT glossary."""

from collections.abc import Iterator
from math import exp

from aligner.messages import in_quotes, listed, say
from aligner.ranking.reasons import part_of_speech
from aligner.text.grammar import grammar
from aligner.text.idf import general_idf
from aligner.text.lemmas import lemma
from aligner.text.lexicon import zipf
from aligner.text.normalize import base_language, unvowelled
from termbank.formats.writers.profile import Pair, Profile
from termbank.glossary.entries import PARTS_OF_SPEECH, STATUSES
from termbank.glossary.status import rank
from termbank.readiness.evidence import Evidence
from termbank.readiness.findings import EXCLUDE, Finding, Fix, edit, finding
from termbank.usage.direction import Source

WORD_RULES = ("general", "part-of-speech", "rivals", "preferred")
# One general sentence in 1,600, or about the 3,000 commonest words of a language.
GENERAL_WORD_IDF = 7.4
# A phrase's frequency is only estimated from its words, and `power line` is a term, so a phrase must be far commoner.
GENERAL_PHRASE_IDF = 5.5
COMMON_ZIPF = 5.3  # no phrase with a rarer word comes under that
RIVAL_SHARE = 0.25
OUTNUMBERED = 2  # a synonym that is used this many times as often calls the preferred target into question
OTHER_USE_SHARE = 0.2
VERB_SHARES = (0.1, 1.0)


def word_findings(source: Source, language: str, evidence: Evidence | None, acronym: bool) -> Iterator[Finding]:
    """The findings of `WORD_RULES`: what general language and the corpus say about a term."""
    if source.entry.do_not_translate and len(source.pairs) == 1:
        return
    if not acronym:
        if found := too_general(source, language):
            yield found
        if source.text.isalpha() and (found := unclear_part_of_speech(source, language, evidence)):
            yield found
    if evidence and (found := rival_translations(source, evidence)):
        yield found
    if evidence and (found := little_used(source, evidence)):
        yield found


def too_general(source: Source, language: str) -> Finding | None:
    """Judged on general language alone: a term that is all over its own domain is still a term."""
    base, words = base_language(language), source.text.replace("-", " ").split()
    if len(words) > 1:
        if any(zipf(unvowelled(word), base) < COMMON_ZIPF for word in words):
            return None
        forms, limit = [source.text], GENERAL_PHRASE_IDF
    else:
        root = lemma(source.text, language)
        # An article that is written onto the word halves the count of either form.
        forms, limit = [source.text, root, grammar(language).with_article(root) or root], GENERAL_WORD_IDF
    if not unvowelled(source.text).replace("-", "").replace(" ", "").isalpha():
        return None  # `C++` and `3D` are not their letters
    values = [idf for form in dict.fromkeys(forms) if (idf := general_idf(form, language)) is not None]
    idf = min(values, default=source.term.general_idf)
    if idf is None or idf > limit:
        return None
    reason = say("It is common in general language, so an engine would force this target on sentences from any field.")
    sentences = round(exp(idf), -1) or 2
    evidence = say(
        "It stands in about one general sentence in %(number)s: IDF %(idf)s, where a term has over %(limit)s.",
        number=int(sentences),
        idf=round(idf, 1),
        limit=limit,
    )
    return finding("general", source, reason, [evidence], [EXCLUDE])


def suggested(source: Source, evidence: Evidence | None) -> list[Pair]:
    """The targets by status, then by use in the corpus."""
    if len(source.pairs) == 1:
        return source.pairs

    def merit(pair: Pair) -> tuple[bool, int, int, int]:
        used = evidence.targets[pair.target.text] if evidence else 0
        return pair not in source.leaders, rank(pair.target), -used, -(pair.target.frequency or 0)

    return sorted(source.pairs, key=merit)


def several_targets(source: Source, evidence: Evidence | None) -> Finding | None:
    """An entry's preferred target settles the matter, unless another entry prefers another."""
    if len(source.leaders) < 2:
        return None
    pairs = suggested(source, evidence)
    lines = [_facts(pair, evidence) for pair in pairs]
    reason = say("It has %(count)s targets and an engine takes one.", count=len(pairs))
    return finding("targets", source, reason, lines, [*map(_commit, pairs), EXCLUDE], pairs[0])


def _facts(pair: Pair, evidence: Evidence | None) -> str:
    facts = [STATUSES.get(pair.target.status), pair.entry.domain]
    if evidence:
        facts.append(
            say(
                "in %(used)s of %(count)s segment",
                "in %(used)s of %(count)s segments",
                used=evidence.targets[pair.target.text],
                count=evidence.segments,
            )
        )
    if not any(facts):
        return in_quotes(pair.target.text)
    return say("“%(target)s”: %(facts)s", target=pair.target.text, facts=list(filter(None, facts)))


def rival_translations(source: Source, evidence: Evidence) -> Finding | None:
    if sum(count for _, count, _ in evidence.rivals) < max(RIVAL_SHARE * evidence.segments, 1):
        return None
    lines = [
        say(
            "The glossary's target is in %(used)s of %(count)s segment.",
            "The glossary's target is in %(used)s of %(count)s segments.",
            used=evidence.targets.total(),
            count=evidence.segments,
        )
    ]
    lines += [
        say("“%(term)s” in %(number)s: “%(example)s”", term=text, number=count, example=example)
        for text, count, example in evidence.rivals
    ]
    review = Fix("review", say("Send the rivals to review"), [text for text, _, _ in evidence.rivals])
    reason = say("The corpus often translates it another way, so it may have several senses.")
    return finding("rivals", source, reason, lines, [EXCLUDE, review])


def little_used(source: Source, evidence: Evidence) -> Finding | None:
    """A rival that review has accepted is no rival any more, which does not make the old target right."""
    if len(source.leaders) > 1:
        return None
    leader, uses = source.leaders[0], evidence.targets
    least = max(OUTNUMBERED * uses[leader.target.text], 2)
    commoner = [pair for pair in source.pairs if uses[pair.target.text] >= least]
    if not commoner:
        return None
    commoner.sort(key=lambda pair: -uses[pair.target.text])
    lines = [_facts(pair, evidence) for pair in (leader, *commoner)]
    fixes = [Fix("prefer", say("Prefer"), [pair.target.text], target=pair.target.id) for pair in commoner]
    reason = say("The corpus uses a synonym far more than the target that an engine would get. Which is preferred?")
    return finding("preferred", source, reason, lines, [*fixes, EXCLUDE])


def unclear_part_of_speech(source: Source, language: str, evidence: Evidence | None) -> Finding | None:
    """The corpus decides when it holds the word often enough; otherwise general language does, in English."""
    uses = evidence.parts_of_speech if evidence else {}
    if (total := sum(count for count, _ in uses.values())) >= 2:
        real = {pos: use for pos, use in uses.items() if use[0] >= max(2, OTHER_USE_SHARE * total)}
        if len(real) < 2:
            return None
        lines = [
            say(
                "%(pos)s in %(number)s of %(total)s: “%(example)s”",
                pos=PARTS_OF_SPEECH.get(pos, pos),
                number=count,
                total=total,
                example=example,
            )
            for pos, (count, example) in real.items()
        ]
        reason = say(
            "The corpus uses it as %(parts_of_speech)s, and an engine gives every use one target.",
            parts_of_speech=listed(map(part_of_speech, real)),
        )
        return finding("part-of-speech", source, reason, lines, [EXCLUDE])
    if source.term.pos:
        return None
    forms, share = grammar(language).verb_forms(source.text)
    if not VERB_SHARES[0] <= share < VERB_SHARES[1]:
        return None
    labels = {"noun": say("Mark as noun"), "verb": say("Mark as verb"), "adjective": say("Mark as adjective")}
    marks = [Fix("edit", label, edits=[edit(source.entry, source.term, pos=pos)]) for pos, label in labels.items()]
    reason = say("It is also a verb, and the entry does not say which part of speech is meant.")
    lines = [say("“%(first)s” and “%(second)s” are common in general language.", first=forms[0], second=forms[1])]
    return finding("part-of-speech", source, reason, lines, [EXCLUDE, *marks])


def over_limit(source: Source, pair: Pair, profile: Profile) -> Finding | None:
    if not (refusal := profile.limits.refusal(pair.source.text, pair.target.text)):
        return None
    fitting = [other for other in source.pairs if not profile.limits.refusal(other.source.text, other.target.text)]
    reason = say("%(format)s would refuse it.", format=profile.label)
    return finding("limit", source, reason, [refusal], [*map(_commit, fitting), EXCLUDE], pair)


def _commit(pair: Pair) -> Fix:
    return Fix("commit", say("Use"), [pair.target.text], target=pair.target.id)
