"""A noun's gender, stated only where its ending and the text leave little doubt."""

from collections import Counter
from collections.abc import Sequence
from math import exp, log

from aligner.text.inflection import phrases
from aligner.text.inflection.model import Inflections, Kind
from aligner.text.tags import Gender

SURE = 0.975
NAMES = {"m": "masculine", "f": "feminine", "n": "neuter"}  # the bank has no value for the common gender
MARKER, TAGGER = 4.5, 1.6  # log odds


def stated_gender(
    model: Inflections, lemma: str, adjectives: Sequence[str], before: Sequence[str], tagged: Sequence[Gender]
) -> str:
    """`before` has the word before each use, and `tagged` the tagger's sure verdicts. All is in lower case."""
    every = model.genders("")
    # A compound need not have the gender of its last part: `chauve-souris`, `porte-clés`.
    by_ending, tagged = (every, ()) if "-" in lemma else (model.genders(lemma), tagged)
    readings = ((word, [r for r in model.readings(word) if r.kind == Kind.ADJECTIVE]) for word in adjectives)
    parts = [phrases.Part(word, own[0], model.slots(word, own[0])) for word, own in readings if own]
    chances = phrases.gender_chances(by_ending, parts)
    marked, votes = Counter(filter(None, map(model.facts["markers"].get, before))), Counter(tagged)
    odds = {
        gender: exp(
            log(chances.get(gender, 0) + 0.005)
            + MARKER * marked[gender] / (marked.total() + 0.2)
            + TAGGER * votes[phrases.TAGGED_GENDERS[gender]] / (votes.total() + 0.2)
        )
        for gender in every
    }
    best = max(odds, key=odds.__getitem__, default="")
    return NAMES.get(best, "") if best and odds[best] > SURE * sum(odds.values()) else ""
