"""Evidence in words that a translator reads."""

from aligner.records import Term

_NOUNS = {"noun", "proper-noun"}
MOST_REASONS = 3
FROM_DECISIONS = "built from accepted terms"


def reasons(source: Term, target: Term, evidence: dict[str, float]) -> list[str]:
    def signal(name: str) -> float:
        return evidence.get(name, 0.0)

    def both(name: str) -> float:
        return min(signal(f"{name}_source"), signal(f"{name}_target"))

    sentences = int(signal("sentences"))
    found = {
        "already in your glossary": signal("known"),
        f"linked in {signal('linked'):.0f} of {sentences} sentence{'s' * (sentences != 1)}": signal("linked"),
        "not found in the text": signal("absent"),
        "left untranslated": signal("untranslated"),
        "spelled alike": both("spelling") > 4,
        "partly spelled alike": both("spelling") <= 4 and signal("best_spelling") > 7,
        "very close in meaning": signal("meaning") > 0.75,
        "close in meaning": 0.5 < signal("meaning") <= 0.75,
        "matches word for word": both("alike") > 0.7 and signal("words") > 0.5,
        "built like other pairs": both("lexicon") > 0.35,
        "used among similar words": signal("contexts") > 0.35,
    }
    said = [reason for reason, holds in found.items() if holds][:MOST_REASONS] or ["loosely related"]
    if signal("target_free") < -3 and signal("odds") < 0:
        said.append("fits another term better")
    if shifts_category(source, target):
        said.append(f"part of speech differs: {source.pos} → {target.pos}".replace("proper-noun", "noun"))
    return said


def shifts_category(source: Term, target: Term) -> bool:
    kinds = {source.pos, target.pos}
    return len(kinds) == 2 and not kinds & {"", "other"} and kinds != _NOUNS
