"""Two made-up languages that say the same things, so that what a method should find is known."""

import random
from dataclasses import dataclass

import pytest

from aligner.records import Kind, Request, Side

LATIN, CYRILLIC = "bdgklmnprstvzaeiou", "бдгклмнпрствзаеиоу"
RESPELL = str.maketrans(LATIN, CYRILLIC)


def made_up_words(count, seed):
    draw, words = random.Random(seed), {}
    while len(words) < count:
        syllables = (draw.choice(LATIN[:13]) + draw.choice(LATIN[13:]) for _ in range(2))
        words["".join(syllables) + draw.choice("bkmnprt") + draw.choice("aou") + draw.choice("kmnt")] = None
    return list(words)


@dataclass
class World:
    """Each word has a place on a ring, and keeps company with its neighbours there."""

    pairs: list[tuple[str, str]]

    @property
    def asked(self):
        return self.pairs[::4]

    @property
    def seeds(self):
        return [pair for place, pair in enumerate(self.pairs) if place % 4]

    def side(self, side, sentences, seed):
        draw, texts = random.Random(seed), []
        for _ in range(sentences):
            centre = draw.randrange(len(self.pairs))
            texts.append(" ".join(self.pairs[(centre + draw.randint(-2, 2)) % len(self.pairs)][side] for _ in range(6)))
        return Side(("en", "ru")[side], texts)

    def texts(self, sentences=500, seed=0):
        return self.side(0, sentences, seed), self.side(1, sentences, seed + 1)

    def lists(self, method, **options):
        sources, targets = zip(*self.asked, strict=True)
        sides = Side("en", list(sources)), Side("ru", sorted(targets))
        return Request(Kind.LISTS, *sides, method=method, **{"seeds": self.seeds, **options})

    def accuracy(self, cards):
        first = {card.source.text: card.proposals[0].target.text for card in cards if card.proposals}
        return sum(first.get(source) == target for source, target in self.asked) / len(self.asked)


@pytest.fixture(scope="session")
def world():
    """Translations that share no spelling. Chance finds one in thirty."""
    return World(list(zip(made_up_words(120, 1), [w.translate(RESPELL) for w in made_up_words(120, 2)], strict=True)))


@pytest.fixture(scope="session")
def names():
    return [(word, word.translate(RESPELL)) for word in made_up_words(200, 3)]
