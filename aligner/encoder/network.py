"""A loaded transformer, run in batches with no padding."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import groupby
from json import JSONDecodeError
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch
from safetensors import SafetensorError
from torch.nn.functional import normalize

from aligner.encoder import SKETCH
from aligner.encoder.batching import Batching, one_thread
from aligner.encoder.bert import Batch, Bert, is_plain_bert
from aligner.encoder.cache import Text
from aligner.encoder.device import device
from aligner.encoder.sketch import sketches
from aligner.errors import UserError
from aligner.messages import say

if TYPE_CHECKING:
    from aligner.encoder.library import LibraryModel

TOKENS_PER_BATCH = {"cpu": 640, "cuda": 65_536}
LONGEST_TERM = 64
LONGEST_SENTENCE = 256

Report = Callable[[float], None]


def _model(folder: Path) -> "Bert | LibraryModel":
    if is_plain_bert(folder):
        return Bert(folder)
    from aligner.encoder.library import LibraryModel

    return LibraryModel(folder)


class Network:
    def __init__(self, folder: Path) -> None:
        try:
            with one_thread():
                self.model = _model(folder)
        except (SafetensorError, JSONDecodeError) as error:
            raise UserError(
                say("The model's files in %(folder)s are damaged; download or copy them again.", folder=folder)
            ) from error
        except MemoryError:
            raise
        except Exception as error:  # the libraries raise every kind, and no user's text is in it yet
            cause: str = say("it needs code from its repository, which is never run")
            if "trust_remote_code" not in str(error):
                cause = " ".join(f"{type(error).__name__}: {error}".split())[:300].rstrip(".")
            raise UserError(
                say("The model in %(folder)s cannot be loaded: %(cause)s.", folder=folder, cause=cause)
            ) from error
        self.batching = Batching(TOKENS_PER_BATCH[device().type])

    def vectors(self, texts: Sequence[Text], layer: int | None, report: Report) -> list[np.ndarray]:
        """In half precision, as they are stored."""
        if layer == SKETCH:
            self.model.tokenizer.enable_truncation(LONGEST_TERM)
            encodings = self.model.tokenizer.encode_batch(texts, add_special_tokens=False)
            with one_thread():
                return list(sketches(encodings, self.model.pieces))
        return self._meanings(texts, report) if layer is None else self._word_states(texts, layer, report)

    def _meanings(self, texts: Sequence[Text], report: Report) -> list[np.ndarray]:
        self.model.tokenizer.enable_truncation(LONGEST_TERM)
        prompted = [f"{self.model.prompt}{text}" for text in texts]
        pieces = [encoding.ids for encoding in self.model.tokenizer.encode_batch_fast(prompted)]
        batches = self._batches(pieces, lambda batch: normalize(self.model.meanings(batch)).half(), report)
        places, vectors = zip(*batches, strict=True)
        return list(np.concatenate(vectors)[np.argsort(np.concatenate(places))])

    def _word_states(self, sentences: Sequence[Text], layer: int, report: Report) -> list[np.ndarray]:
        self.model.tokenizer.enable_truncation(LONGEST_SENTENCE)
        encodings = self.model.tokenizer.encode_batch([list(words) for words in sentences], is_pretokenized=True)
        pieces = [encoding.ids for encoding in encodings]
        vectors: list[np.ndarray] = [np.empty(0)] * len(sentences)
        for places, states in self._batches(pieces, lambda batch: self.model.states(batch, layer), report):
            for place, rows in zip(places, np.split(states, np.cumsum([len(pieces[n]) for n in places])), strict=False):
                owners = np.array([-1 if word is None else word for word in encodings[place].word_ids])
                members = (owners == np.arange(len(sentences[place]))[:, None]).astype(np.float32)
                vectors[place] = (members @ rows / members.sum(1, keepdims=True).clip(1)).astype(np.float16)
        return vectors

    def _batches(
        self, pieces: list[list[int]], run: Callable[[Batch], torch.Tensor], report: Report
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The places of each batch's texts, shortest first, and what `run` made of them."""
        lengths = np.array([len(ids) for ids in pieces])
        order = np.argsort(lengths, kind="stable")

        def work(part: slice) -> torch.Tensor:
            by_length = groupby((pieces[n] for n in order[part]), len)
            return run([torch.from_numpy(np.array(list(alike))) for _, alike in by_length])

        shares = np.cumsum(lengths[order]) / lengths.sum()
        # Closed at once when a report cancels the job, so that the batches still waiting never run.
        with closing(self.batching.run(work, lengths[order])) as batches:
            for part, output in batches:
                yield order[part], output
                report(float(shares[part.stop - 1]))
