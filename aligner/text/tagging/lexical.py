"""The tagger that needs no encoder: a small network over the features of five neighbouring word forms."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from aligner.text.normalize import base_language
from aligner.text.stream import TokenStream
from aligner.text.tagging.features import form_features, shape_features
from aligner.text.tagging.outputs import ANY_LANGUAGE, WEIGHTS, probabilities
from aligner.text.tags import Tag

REACH = (-2, -1, 0, 1, 2)
POSSIBLE = 0.05
_TAGS_OF_POS = {
    "noun": [Tag.NOUN, Tag.PROPN, Tag.X],
    "proper-noun": [Tag.NOUN, Tag.PROPN, Tag.X],
    "verb": [Tag.VERB, Tag.AUX],
    "adjective": [Tag.ADJ],
    "adverb": [Tag.ADV],
}


class Model:
    def __init__(self, language: str) -> None:
        path = WEIGHTS / f"lexical-{language}.npz"
        self.language, self.has_treebank = language, path.exists()
        self.features = form_features if self.has_treebank else shape_features
        with np.load(path if self.has_treebank else WEIGHTS / f"lexical-{ANY_LANGUAGE}.npz") as file:
            self.rows = {name: row for row, name in enumerate(file["features"].tobytes().decode().split("\n"))}
            self.embeddings = (file["embeddings"] * file["scale"]).astype(np.float32)
            self.window, self.bias, self.output, self.direct = (file[n] for n in ("window", "bias", "output", "direct"))

    def embed(self, word: str) -> np.ndarray:
        rows = [row for name in self.features(word, self.language) if (row := self.rows.get(name)) is not None]
        return self.embeddings[rows].sum(0)


@cache
def _model(language: str) -> Model:
    return Model(language)


@lru_cache(maxsize=200_000)
def _embedded(word: str, language: str) -> np.ndarray:
    return _model(language).embed(word)


class LexicalTagger:
    """Each form's share of the work is done once, so a token costs five look-ups and one small product."""

    def __init__(self, stream: TokenStream) -> None:
        self.stream, self.model = stream, _model(stream.language)
        # The last row stands for what lies beyond a text's edge.
        vectors = np.array([*(_embedded(form, stream.language) for form in stream.forms), self.model.embeddings[0]])
        self.by_place = vectors @ self.model.window
        self.by_place[0] += self.model.bias
        self.direct = vectors @ self.model.direct

    def scores(self, tokens: np.ndarray) -> np.ndarray:
        near = neighbours(self.stream, tokens)
        hidden = self.by_place[0].take(near[0], axis=0)
        for table, forms in zip(self.by_place[1:], near[1:], strict=True):
            hidden += table.take(forms, axis=0)
        return np.maximum(hidden, 0, out=hidden) @ self.model.output + self.direct.take(
            self.stream.form[tokens], axis=0
        )


def neighbours(stream: TokenStream, tokens: np.ndarray) -> np.ndarray:
    """The forms around each token, a row for each place in `REACH`; -1 beyond the text."""
    text = stream.text_number[tokens]
    places = tokens + np.array(REACH)[:, None]
    inside = (places >= stream.bounds[text]) & (places < stream.bounds[text + 1])
    return np.where(inside, stream.form.take(places, mode="clip"), -1)


def possible_pos(words: Sequence[str], language: str) -> list[set[str]]:
    """For each token of one text, the parts of speech that it may well have."""
    places = np.arange(len(words))
    stream = TokenStream(base_language(language), list(words), places, places, places, np.array([0, len(words)]))
    rows = probabilities(LexicalTagger(stream).scores(places))
    return [{pos for pos, tags in _TAGS_OF_POS.items() if row[tags].sum() > POSSIBLE} for row in rows]
