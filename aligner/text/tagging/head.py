"""The tagger that reads in context: a small network on an early layer of the encoder."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from aligner.encoder import LABSE, MINILM, Encoder
from aligner.messages import say
from aligner.monitor import Monitor
from aligner.text.normalize import unvowelled
from aligner.text.stream import TokenStream
from aligner.text.tagging.outputs import ANY_LANGUAGE, WEIGHTS

LAYER = 4
HEADS = {LABSE: "head-labse.npz", MINILM: "head-minilm.npz"}
STAGE = say("Tagging parts of speech")


@dataclass
class Head:
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray

    def scores(self, vectors: np.ndarray) -> np.ndarray:
        return np.maximum(vectors @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias


@cache
def head_for(identity: str, language: str) -> Head | None:
    """None for an encoder that no head was fitted on."""
    if not (file_name := HEADS.get(identity)):
        return None
    with np.load(WEIGHTS / file_name) as file:
        languages = file["languages"].tolist()
        own = languages.index(language if language in languages else ANY_LANGUAGE)
        arrays = file["hidden"], file["hidden_bias"][own], file["output"][own], file["output_bias"][own]
    return Head(*(array.astype(np.float32) for array in arrays))


def passage_vectors(stream: TokenStream, passages: list[np.ndarray], encoder: Encoder, monitor: Monitor) -> np.ndarray:
    """A vector for each token of each run of tokens."""
    words = [[unvowelled(stream.forms[form])[:40] for form in stream.form[tokens]] for tokens in passages]
    return encoder.word_vectors(words, LAYER, monitor, STAGE)
