"""BERT, which both supported encoders are, run straight from its files.

The libraries take five seconds to import and build it, pad its batches, and compute states that nothing reads.
"""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from aligner.encoder.device import device
from aligner.encoder.known import LABSE, known_as
from aligner.encoder.linear import Float32, Int8, Linear, Precision, fastest

Batch = list[Tensor]  # token ids: a matrix for each length of text, with a row a text

TYPICAL_TEXTS = [
    "water pump",
    "freinage d'urgence à air comprimé",
    "الطاقة الشمسية المتجددة",
    "электрическое напряжение",
    "Windkraftanlage",
    "数据库管理系统",
    "The court ruled on 12 May, after a long debate.",
    "pH",
]
# [CLS] and [SEP] are a third of a term's tokens. Up to this layer their states hardly depend on the text.
STEADY_MARKS: dict[str | None, int] = {LABSE: 8}
_WORDS = "embeddings.word_embeddings.weight"
_STAGES = (
    ["Transformer", "Pooling"],
    ["Transformer", "Pooling", "Normalize"],
    ["Transformer", "Pooling", "Dense", "Normalize"],
)


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else {}


def is_plain_bert(folder: Path) -> bool:
    """Whether `Bert` computes for this model all that sentence-transformers would."""
    config, modules = _json(folder / "config.json"), _json(folder / "modules.json")
    pooling = {name for name, value in _json(folder / "1_Pooling/config.json").items() if value is True}
    dense = _json(folder / "2_Dense/config.json")
    return (
        config.get("architectures") == ["BertModel"]
        and (config.get("hidden_act"), config.get("position_embedding_type", "absolute")) == ("gelu", "absolute")
        and [module["type"].rpartition(".")[2] for module in modules] in _STAGES
        and pooling - {"include_prompt"} in ({"pooling_mode_cls_token"}, {"pooling_mode_mean_tokens"})
        and (not dense or (dense["bias"] and dense["activation_function"].endswith(".Tanh")))
        and not _json(folder / "sentence_bert_config.json").get("do_lower_case")
        and not _json(folder / "config_sentence_transformers.json").get("default_prompt_name")
        and all((folder / name).exists() for name in ("tokenizer.json", "model.safetensors"))
        and "embeddings.LayerNorm.weight" in load_file(folder / "model.safetensors")
    )


class _Norm:
    def __init__(self, weights: dict[str, Tensor], name: str, epsilon: float) -> None:
        self.parts = [
            weights[f"{name}.LayerNorm.{part}"].to(device(), torch.float32, copy=True) for part in ("weight", "bias")
        ]
        self.epsilon = epsilon

    def __call__(self, rows: Tensor) -> Tensor:
        weight, bias = self.parts
        return functional.layer_norm(rows, weight.shape, weight, bias, self.epsilon)


class _Layer:
    def __init__(self, weights: dict[str, Tensor], name: str, config: dict[str, Any], precision: Precision) -> None:
        def linear(*parts: str) -> Linear:
            matrices, biases = ([weights[f"{name}.{part}.{kind}"] for part in parts] for kind in ("weight", "bias"))
            return precision(torch.cat(matrices) if len(parts) > 1 else matrices[0], torch.cat(biases))

        self.heads = config["num_attention_heads"]
        self.roles = linear("attention.self.query", "attention.self.key", "attention.self.value")
        self.mix, self.widen, self.narrow = (
            linear(f"{part}.dense") for part in ("attention.output", "intermediate", "output")
        )
        self.norms = [
            _Norm(weights, f"{name}.{part}", config["layer_norm_eps"]) for part in ("attention.output", "output")
        ]

    def __call__(self, states: Tensor, batch: Batch, first_only: bool = False, held: Tensor | None = None) -> Tensor:
        """`states` has a row for each token. With `first_only`, the result has one for each text's first token.

        `held` has the roles of further tokens that every text attends to.
        """
        attended = []
        for roles in _by_length(self.roles(states), batch):
            asking = 1 if first_only else roles.shape[1]
            if held is not None:
                roles = torch.cat([roles, held.expand(len(roles), -1, -1)], 1)
            query, key, value = roles.unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
            seen = functional.scaled_dot_product_attention(query[:, :, :asking], key, value)
            attended.append(seen.transpose(1, 2).reshape(-1, states.shape[1]))
        if first_only:
            states = torch.cat([texts[:, 0] for texts in _by_length(states, batch)])
        states = self.norms[0](states + self.mix(torch.cat(attended)))
        return self.norms[1](states + self.narrow(functional.gelu(self.widen(states))))


def _marks(batch: Batch) -> Tensor:
    """Which tokens open or close a text."""
    places = [(torch.arange(ids.shape[1]) % (ids.shape[1] - 1)).repeat(len(ids)) for ids in batch]
    return (torch.cat(places) == 0).to(device())


def _by_length(rows: Tensor, batch: Batch) -> list[Tensor]:
    parts = rows.split([ids.numel() for ids in batch])
    return [part.unflatten(0, ids.shape) for part, ids in zip(parts, batch, strict=True)]


class Bert:
    prompt = ""

    def __init__(self, folder: Path, precision: Precision | None = None) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.file = folder / "model.safetensors"
        config, weights = _json(folder / "config.json"), load_file(self.file)
        self.words_on_gpu = weights[_WORDS].to(device(), torch.float16) if device().type == "cuda" else None
        places = (
            weights["embeddings.position_embeddings.weight"] + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self.places = places.to(device(), torch.float32)
        self.norm = _Norm(weights, "embeddings", config["layer_norm_eps"])
        self.pools_first = bool(_json(folder / "1_Pooling/config.json").get("pooling_mode_cls_token"))
        self.dense = None
        if (folder / "2_Dense").is_dir():
            dense = load_file(folder / "2_Dense/model.safetensors")
            self.dense = Float32(dense["linear.weight"], dense["linear.bias"])
        precision = precision or fastest()
        self.layers = [
            _Layer(weights, f"encoder.layer.{n}", config, precision) for n in range(config["num_hidden_layers"])
        ]
        self.marks: list[tuple[Tensor, Tensor]] = []
        typical = [torch.tensor([encoding.ids]) for encoding in self.tokenizer.encode_batch_fast(TYPICAL_TEXTS)]
        if precision is Int8:
            self.states(typical, len(self.layers))
        self.hold_marks(STEADY_MARKS.get(known_as(folder), 0), typical)

    def hold_marks(self, depth: int, typical: Batch) -> None:
        """From the second layer to this one, take the marks around every text to be as they are around these."""
        states, is_mark, marks = self.states(typical, 1), _marks(typical), []
        for layer in self.layers[1:depth]:
            before, states = states, layer(states, typical)
            entering, leaving = (rows[is_mark].unflatten(0, (-1, 2)).mean(0) for rows in (before, states))
            marks.append((layer.roles(entering), leaving))
        self.marks = marks

    def pieces(self, ids: Tensor) -> Tensor:
        if self.words_on_gpu is not None:
            return self.words_on_gpu[ids.to(device())]
        # The table is most of the file, and a batch reads little of it. Mapped anew each time, it takes no memory.
        with safe_open(self.file, "pt") as file:
            return file.get_tensor(_WORDS)[ids]

    def states(self, batch: Batch, depth: int) -> Tensor:
        """A row for each token, after `depth` layers."""
        words = self.pieces(torch.cat([ids.flatten() for ids in batch])).float()
        states = self.norm(words + torch.cat([self.places[: ids.shape[1]].repeat(len(ids), 1) for ids in batch]))
        states, is_mark, marks = self.layers[0](states, batch), _marks(batch), self.marks[: depth - 1]
        if marks and not is_mark.all():
            rows, inner = states[~is_mark], [ids[:, 1:-1] for ids in batch if ids.shape[1] > 2]
            for layer, (roles, _) in zip(self.layers[1:], marks, strict=False):
                rows = layer(rows, inner, held=roles)
            states[~is_mark] = rows
        if marks:
            states[is_mark] = marks[-1][1].repeat(sum(map(len, batch)), 1)
        for layer in self.layers[1 + len(marks) : depth]:
            states = layer(states, batch)
        return states

    def meanings(self, batch: Batch) -> Tensor:
        """A row for each text."""
        states = self.layers[-1](self.states(batch, len(self.layers) - 1), batch, self.pools_first)
        if not self.pools_first:
            states = torch.cat([texts.mean(1) for texts in _by_length(states, batch)])
        return self.dense(states).tanh() if self.dense else states
