"""Parts of speech and grammatical features, as in Universal Dependencies."""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

Tag = IntEnum("Tag", "NOUN PROPN ADJ VERB ADV AUX ADP DET PRON CCONJ SCONJ PART NUM X PUNCT", start=0)
Gender = IntEnum("Gender", "MASC FEM NEUT", start=0)
Number = IntEnum("Number", "SING PLUR", start=0)
Case = IntEnum("Case", "NOM GEN DAT ACC LOC INS", start=0)

NOMINAL = (Tag.NOUN, Tag.PROPN, Tag.X)
CONTENT = (*NOMINAL, Tag.ADJ, Tag.VERB, Tag.ADV)
POS_NAMES = {
    Tag.NOUN: "noun",
    Tag.X: "noun",
    Tag.PROPN: "proper-noun",
    Tag.ADJ: "adjective",
    Tag.VERB: "verb",
    Tag.ADV: "adverb",
}
GENDER_NAMES = {Gender.MASC: "masculine", Gender.FEM: "feminine", Gender.NEUT: "neuter"}


class Word(NamedTuple):
    """A token with the tagger's best guesses. The features mean nothing in a language that lacks them."""

    text: str
    tag: Tag = Tag.NOUN
    gender: Gender = Gender.MASC
    number: Number = Number.SING
    case: Case = Case.NOM


Seen = Mapping[str, int]  # how often a text has each form, in lower case
NOTHING_SEEN: Seen = {}
