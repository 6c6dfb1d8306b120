from importlib.resources import files

import pytest

from aligner.encoder import MINILM, Encoder
from aligner.pipeline import align
from aligner.records import Kind, Request, Side


@pytest.fixture(scope="session")
def encoder():
    return Encoder(MINILM)


@pytest.fixture(scope="session")
def heritage():
    """The sample's French and Arabic sides."""
    lines = (files("termbank") / "sample" / "heritage.fr-ar.tsv").read_text(encoding="utf-8").splitlines()
    french, arabic = zip(*(line.split("\t") for line in lines), strict=True)
    return Side("fr", list(french)), Side("ar", list(arabic))


@pytest.fixture(scope="session")
def parallel_cards(encoder, heritage):
    return align(Request(Kind.PARALLEL, *heritage), encoder)
