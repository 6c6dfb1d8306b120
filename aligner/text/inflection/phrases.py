"""A noun phrase as it is cited: its head in the nominative, and the adjectives that agree with it."""

from dataclasses import dataclass

from aligner.text.inflection.model import COMPARED, Inflections, Kind, Reading, Slot, edit
from aligner.text.tags import Case, Gender, Number, Seen, Word

TAGGER = 3.0  # how many times likelier a feature is when the tagger saw it
ALREADY_CITED = 0.25
BOUND = 0.2
LONGEST_ENDING = 7  # of an adjective, in letters
SURE_LEMMA = 0.75
TAGGED_GENDERS = {"m": Gender.MASC, "c": Gender.MASC, "f": Gender.FEM, "n": Gender.NEUT}
_CASES = {Case.NOM: "n", Case.GEN: "g"}


@dataclass
class Part:
    """A word of a phrase, in lower case, with the cells that it may stand in."""

    text: str
    reading: Reading
    slots: dict[Slot, float]
    gender: Gender | None = None  # the tagger's

    @property
    def bare(self) -> str:
        return self.text[len(self.reading.prefix) :]

    def chance(self, **features: str) -> float:
        wanted = [(Slot._fields.index(name), value) for name, value in features.items()]
        return sum(chance for slot, chance in self.slots.items() if all(slot[n] == value for n, value in wanted))


def _tagged_slots(model: Inflections, text: str, reading: Reading, word: Word) -> dict[Slot, float]:
    number, case = "p" if word.number == Number.PLUR else "s", _CASES.get(word.case, "o")
    trust = TAGGER ** model.facts["tags_case"]
    return {
        slot: chance * TAGGER ** (slot.number == number) * trust ** (slot.case == case)
        for slot, chance in model.slots(text, reading).items()
    }


def tagger_fit(model: Inflections, text: str, reading: Reading, word: Word) -> float:
    """A word that the tagger saw in the genitive is less likely to be its own lemma."""
    return sum(_tagged_slots(model, text, reading, word).values())


def part(model: Inflections, text: str, reading: Reading, word: Word) -> Part:
    slots = _tagged_slots(model, text, reading, word)
    total = sum(slots.values())
    return Part(text, reading, {slot: chance / total for slot, chance in slots.items()}, word.gender)


def agreeing(model: Inflections, parts: dict[int, Part], head: int) -> list[int]:
    """The places of the head's adjectives. One that suits another noun beside it better is that noun's."""
    nouns = [place for place, own in parts.items() if own.reading.kind == Kind.NOUN]
    places = []
    for place, adjective in parts.items():
        if place in nouns or place == head or not model.facts["agrees"]:
            continue
        between = [noun for noun in nouns if min(place, head) < noun < max(place, head)]
        beyond = [place + 1] if place > head and place + 1 in nouns else []
        rival = max((_suits(model, adjective, parts[noun]) for noun in between + beyond), default=0)
        if not between + beyond or _suits(model, adjective, parts[head]) > (4 if between else 1) * rival:
            places.append(place)
    return places


def _suits(model: Inflections, adjective: Part, noun: Part) -> float:
    genders = model.genders(noun.reading.lemma)
    return 1e-4 + sum(
        chance * noun.chance(number=slot.number, case=slot.case) * (genders.get(slot.gender, 0.3) + 0.03)
        for slot, chance in adjective.slots.items()
    )


def gender_chances(by_ending: dict[str, float], adjectives: list[Part]) -> dict[str, float]:
    """By the lemma's ending, and by the adjectives that agree with it."""
    chances = dict(by_ending)
    for gender in {slot.gender for adjective in adjectives for slot in adjective.slots} - {"-"}:
        chances[gender] = chances.get(gender, 0) + 0.02
    for adjective in adjectives:
        for gender in chances:
            chances[gender] *= 0.05 + adjective.chance(gender=gender) + adjective.chance(gender="-")
    return {gender: chance / sum(chances.values()) for gender, chance in chances.items()}


def cited(
    model: Inflections, parts: dict[int, Part], head: int, adjectives: list[int], slot: Slot, seen: Seen
) -> dict[int, str] | None:
    """The new form of each word that changes. None if one of them would have to be invented."""
    noun = parts[head]
    number, bound = slot.number, slot.bound if noun.chance(bound="b") > BOUND else "-"
    forms = {head: _form(model, noun, slot._replace(bound=bound), seen)}
    by_ending = {
        gender: chance * (TAGGER if TAGGED_GENDERS[gender] == noun.gender else 1)
        for gender, chance in model.genders(noun.reading.lemma).items()
    }
    genders = gender_chances(by_ending, [parts[place] for place in adjectives])
    gender = max(genders, key=genders.__getitem__, default="-")
    for place in adjectives:
        adjective = parts[place]
        own_bound = "b" if adjective.chance(bound="b") > 0.5 else "-"
        likely = (Slot(own, number, "n", own_bound) for own, chance in genders.items() if chance > 0.1)
        if forms[head] == noun.text and (
            adjective.chance(number=number, case="n") > 0.6
            or noun.chance(number=number) - adjective.chance(number=number) > 0.6  # then one of them is misread
            or any(_form(model, adjective, own, seen) == adjective.text for own in likely)
        ):
            continue
        forms[place] = _form(model, adjective, Slot(gender, number, "n", own_bound), seen)
    made = {place: form for place, form in forms.items() if form}
    return made if len(made) == len(forms) else None


def _form(model: Inflections, word: Part, slot: Slot, seen: Seen) -> str | None:
    lemma, is_noun = word.reading.lemma, word.reading.kind == Kind.NOUN
    fits = word.chance(number=slot.number, case="n", bound=slot.bound)
    if is_noun and slot != Slot() and fits > 0.7:
        return word.bare
    if not (lemma == word.bare or word.reading.chance > SURE_LEMMA or model.is_attested(lemma, seen)):
        return None
    if is_noun and slot == Slot():
        return lemma
    # An adjective only changes its ending: `största` is not `stor`, nor `eerste` `één`.
    stem, ending, _ = edit(word.bare, lemma)
    if not is_noun and (word.chance(case=COMPARED.case) > 0.4 or len(stem) < 2 or len(ending) > LONGEST_ENDING):
        return None
    made = model.form(lemma, Kind.NOUN if is_noun else Kind.ADJECTIVE, slot, seen)
    return made or (word.bare if fits > ALREADY_CITED else None)
