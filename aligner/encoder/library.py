"""Any other model, run by sentence-transformers."""

from pathlib import Path
from typing import Any

import torch
import transformers
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer
from torch import Tensor

from aligner.encoder.bert import Batch
from aligner.encoder.device import device


class _LayerReached(Exception):
    """Carries a layer's states out of the model, so that the layers after it never run."""


class LibraryModel:
    def __init__(self, folder: Path) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.model = SentenceTransformer(
            str(folder), device=str(device()), local_files_only=True, model_kwargs={"use_safetensors": True}
        ).eval()
        self.transformer = self.model[0].auto_model
        self.tokenizer: Tokenizer = self.model.tokenizer.backend_tokenizer
        self.prompt = self.model.prompts.get(self.model.default_prompt_name) or ""
        # With its length, by which some models leave it out of their mean.
        sample = self.model.preprocess(["a"], prompt=self.prompt) if self.prompt else {}
        self.prompted = {name: sample[name] for name in ["prompt_length"] if name in sample}
        self.tokenizer.no_padding()
        self.layers = next(part for part in self.transformer.modules() if isinstance(part, torch.nn.ModuleList))

    def pieces(self, ids: Tensor) -> Tensor:
        return self.transformer.get_input_embeddings().weight.detach()[ids.to(device())]

    def states(self, batch: Batch, depth: int) -> Tensor:
        def stop(_module: Any, _inputs: Any, output: Any) -> None:
            raise _LayerReached(output[0] if isinstance(output, tuple) else output)

        def run(ids: Tensor) -> Tensor:
            try:
                return self.transformer(**_inputs(ids)).last_hidden_state
            except _LayerReached as reached:
                return reached.args[0]

        with self.layers[min(depth, len(self.layers)) - 1].register_forward_hook(stop), _halved_on_gpu():
            return torch.cat([run(ids).flatten(0, 1) for ids in batch]).float()

    def meanings(self, batch: Batch) -> Tensor:
        with _halved_on_gpu():
            return torch.cat([self.model(_inputs(ids) | self.prompted)["sentence_embedding"] for ids in batch]).float()


def _inputs(ids: Tensor) -> dict[str, Tensor]:
    return {"input_ids": ids.to(device()), "attention_mask": torch.ones_like(ids, device=device())}


def _halved_on_gpu() -> torch.autocast:
    return torch.autocast(device().type, torch.float16, enabled=device().type == "cuda")
