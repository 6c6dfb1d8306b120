"""A loaded transformer, run in batches with next to no padding."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer

from aligner.encoder.device import device, fast_dtype

TOKENS_PER_BATCH = {"cpu": 1024, "cuda": 65_536}
LONGEST_TERM = 64
LONGEST_SENTENCE = 256

Report = Callable[[float], None]


class _LayerReached(Exception):
    """Carries a layer's states out of the model, so that the layers after it never run."""


class Network:
    def __init__(self, folder: Path) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.device, self.dtype = device(), fast_dtype()
        self.batch_tokens = TOKENS_PER_BATCH[self.device.type]
        self.model = SentenceTransformer(
            str(folder), device=str(self.device), local_files_only=True, model_kwargs={"use_safetensors": True}
        ).eval()
        self.transformer = self.model[0].auto_model
        self.tokenizer: Tokenizer = self.model.tokenizer.backend_tokenizer
        self.tokenizer.no_padding()
        self.padding = self.model.tokenizer.pad_token_id or 0
        self.layers = next(part for part in self.transformer.modules() if isinstance(part, torch.nn.ModuleList))
        # Only the products are halved: the embedding table stays mapped from disk, and sums keep their precision.
        for part in self.model.modules():
            if isinstance(part, torch.nn.Linear):
                part.to(self.dtype)

    def sentence_vectors(self, texts: Sequence[str], report: Report) -> np.ndarray:
        self.tokenizer.enable_truncation(LONGEST_TERM)
        pieces = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(list(texts))]

        def embed(inputs: dict[str, torch.Tensor]) -> torch.Tensor:
            return torch.nn.functional.normalize(self.model(inputs)["sentence_embedding"].float())

        places, vectors = zip(*self._batches(pieces, embed, report, slack=1.0), strict=True)
        return np.concatenate(vectors)[np.argsort(np.concatenate(places))]

    def word_vectors(self, sentences: Sequence[Sequence[str]], layer: int, report: Report) -> list[np.ndarray]:
        self.tokenizer.enable_truncation(LONGEST_SENTENCE)
        encodings = self.tokenizer.encode_batch([list(words) for words in sentences], is_pretokenized=True)

        def stop(_module: Any, _inputs: Any, output: Any) -> None:
            raise _LayerReached(output[0] if isinstance(output, tuple) else output)

        def states(inputs: dict[str, torch.Tensor]) -> torch.Tensor:
            try:
                return self.transformer(**inputs).last_hidden_state
            except _LayerReached as reached:
                return reached.args[0]

        vectors: list[np.ndarray] = [np.empty(0)] * len(sentences)
        with self.layers[min(layer, len(self.layers)) - 1].register_forward_hook(stop):
            for places, batch in self._batches([encoding.ids for encoding in encodings], states, report, slack=1.15):
                for place, rows in zip(places, batch, strict=True):
                    owners = np.array([-1 if word is None else word for word in encodings[place].word_ids])
                    members = (owners == np.arange(len(sentences[place]))[:, None]).astype(np.float32)
                    vectors[place] = members @ rows[: len(owners)] / members.sum(1, keepdims=True).clip(1)
        return vectors

    def _batches(
        self,
        pieces: list[list[int]],
        run: Callable[[dict[str, torch.Tensor]], torch.Tensor],
        report: Report,
        slack: float,
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Run inputs together whose lengths differ by at most the factor `slack`."""
        lengths = np.array([len(ids) for ids in pieces])
        order = np.argsort(lengths, kind="stable")
        lengths = lengths[order]
        done = np.cumsum(lengths) / lengths.sum()
        start = 0
        while start < len(order):
            alike = int(np.searchsorted(lengths, lengths[start] * slack, side="right"))
            end = min(alike, start + max(1, self.batch_tokens // int(lengths[start])))
            places, width = order[start:end], int(lengths[end - 1])
            ids = torch.tensor([pieces[n] + [self.padding] * (width - len(pieces[n])) for n in places])
            mask = torch.arange(width) < torch.from_numpy(lengths[start:end])[:, None]
            try:
                with torch.inference_mode(), torch.autocast(self.device.type, self.dtype, self.dtype != torch.float32):
                    output = run({"input_ids": ids.to(self.device), "attention_mask": mask.long().to(self.device)})
            except torch.OutOfMemoryError:
                if len(places) == 1:
                    raise
                self.batch_tokens = ids.numel() // 2
                continue
            yield places, output.cpu().float().numpy()
            report(float(done[end - 1]))
            start = end
