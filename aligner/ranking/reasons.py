"""Evidence in words that a translator reads."""

from functools import lru_cache

from aligner.messages import Message, say
from aligner.records import Term

_NOUNS = {"noun", "proper-noun"}
_PARTS_OF_SPEECH = dict.fromkeys(_NOUNS, say("noun")) | {
    "verb": say("verb"),
    "adjective": say("adjective"),
    "adverb": say("adverb"),
}
MOST_REASONS = 3
FROM_DECISIONS = say("built from accepted terms")


def reasons(source: Term, target: Term, evidence: dict[str, float]) -> list[str]:
    def signal(name: str) -> float:
        return evidence.get(name, 0.0)

    def both(name: str) -> float:
        return min(signal(f"{name}_source"), signal(f"{name}_target"))

    linked = round(signal("linked"))
    found = {
        say("already in your glossary"): signal("known"),
        _linked(linked, int(signal("sentences"))): linked,
        say("not found in the text"): signal("absent"),
        say("left untranslated"): signal("untranslated"),
        say("spelled alike"): both("spelling") > 4,
        say("partly spelled alike"): both("spelling") <= 4 and signal("best_spelling") > 7,
        say("very close in meaning"): signal("meaning") > 0.75,
        say("close in meaning"): 0.5 < signal("meaning") <= 0.75,
        say("matches word for word"): both("alike") > 0.7 and signal("words") > 0.5,
        say("built like other pairs"): both("lexicon") > 0.35,
        say("used among similar words"): signal("contexts") > 0.35,
    }
    said = [reason for reason, holds in found.items() if holds][:MOST_REASONS] or [say("loosely related")]
    if signal("target_free") < -3 and signal("odds") < 0:
        said.append(say("fits another term better"))
    if shifts_category(source, target):
        said.append(say("part of speech differs: %(shift)s", shift=shift(source, target)))
    return list(said)


@lru_cache(maxsize=10_000)
def _linked(linked: int, sentences: int) -> Message:
    return say(
        "linked in %(linked)s of %(count)s sentence",
        "linked in %(linked)s of %(count)s sentences",
        linked=linked,
        count=sentences,
    )


def part_of_speech(pos: str) -> str:
    return _PARTS_OF_SPEECH.get(pos, pos)


def shift(source: Term, target: Term) -> Message:
    return say("%(source)s → %(target)s", source=part_of_speech(source.pos), target=part_of_speech(target.pos))


def shifts_category(source: Term, target: Term) -> bool:
    kinds = {source.pos, target.pos}
    return len(kinds) == 2 and not kinds & {"", "other"} and kinds != _NOUNS
