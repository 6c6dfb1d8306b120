"""Fit the lexical taggers and the encoders' tagging heads on a folder of treebanks.

python scripts/fit_tagger.py TREEBANKS [--only lexical|heads] [--languages fr ar]
"""

import argparse
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy, dropout
from treebanks import HELD_OUT, UNLABELLED, read_treebanks, token_labels

from aligner.encoder import Encoder
from aligner.monitor import SILENT
from aligner.text.stream import TokenStream, token_stream
from aligner.text.tagging.features import form_features, shape_features
from aligner.text.tagging.head import HEADS, passage_vectors
from aligner.text.tagging.lexical import REACH, neighbours
from aligner.text.tagging.outputs import ANY_LANGUAGE, GROUPS, WEIGHTS, WIDTH

Labelled = tuple[TokenStream, np.ndarray]
EMBEDDING, LEXICAL_HIDDEN, HEAD_HIDDEN = 32, 64, 256


def train(
    parameters: list[torch.Tensor],
    scores: Callable[[torch.Tensor], torch.Tensor],
    labels: torch.Tensor,
    batches: list[torch.Tensor],
    rate: float,
) -> None:
    optimizer = torch.optim.AdamW(parameters, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, total_steps=len(batches), pct_start=0.1)
    for batch in batches:
        output = scores(batch)
        losses = [
            cross_entropy(output[:, group], labels[batch, n], ignore_index=UNLABELLED, reduction="sum")
            for n, group in enumerate(GROUPS)
        ]
        optimizer.zero_grad()
        ((losses[0] + 0.4 * sum(losses[1:])) / len(batch)).backward()
        optimizer.step()
        schedule.step()


def shuffled(size: int, epochs: int) -> list[torch.Tensor]:
    return [batch for _ in range(epochs) for batch in torch.randperm(size).split(256)]


def fit_lexical(name: str, data: list[Labelled], features: Callable[[str, str], list[str]], epochs: int) -> None:
    described, windows, seen = [], [], Counter()
    for stream, _ in data:
        near = neighbours(stream, np.arange(len(stream.form))).T
        windows.append(np.where(near < 0, -1, near + len(described)))
        for form, times in zip(stream.forms, np.bincount(stream.form), strict=True):
            described.append(features(form, stream.language))
            seen.update(dict.fromkeys(described[-1], times))
    # Row 0 is the edge of a text.
    names = ["edge", *sorted(feature for feature, times in seen.items() if times > 2)]
    rows = {feature: row for row, feature in enumerate(names)}
    bags = [torch.tensor([rows[f] for f in form if f in rows], dtype=torch.long) for form in [*described, ["edge"]]]
    table = nn.utils.rnn.pad_sequence(bags, batch_first=True, padding_value=-1)
    window_forms = torch.from_numpy(np.concatenate(windows))

    embeddings = (0.02 * torch.randn(len(names), EMBEDDING)).requires_grad_()
    window = nn.Linear(len(REACH) * EMBEDDING, LEXICAL_HIDDEN)
    output, direct = nn.Linear(LEXICAL_HIDDEN, WIDTH, bias=False), nn.Linear(EMBEDDING, WIDTH, bias=False)
    # A rare feature is dropped often, since new text is full of words that have none of them.
    kept = torch.tensor([1.0] + [0.9 * seen[feature] / (seen[feature] + 4) for feature in names[1:]])

    def scores(batch: torch.Tensor) -> torch.Tensor:
        forms, places = window_forms[batch].unique(return_inverse=True)
        ids = table[forms]
        keep = (ids >= 0) & (torch.rand(ids.shape) < kept[ids])
        sizes = keep.sum(1)
        vectors = nn.functional.embedding_bag(ids[keep], embeddings, sizes.cumsum(0) - sizes, mode="sum")
        vectors = dropout(nn.functional.embedding(places, vectors), 0.25)
        return output(dropout(window(vectors.flatten(1)).relu(), 0.2)) + direct(vectors[:, REACH.index(0)])

    labels = torch.from_numpy(np.concatenate([labels for _, labels in data]))
    parameters = [embeddings, *window.parameters(), output.weight, direct.weight]
    train(parameters, scores, labels, shuffled(len(labels), epochs), rate=0.01)
    learned = array(embeddings * kept[:, None])
    scale = np.abs(learned).max() / 15
    np.savez_compressed(
        WEIGHTS / f"lexical-{name}.npz",
        features=np.frombuffer("\n".join(names).encode(), np.uint8),
        embeddings=np.round(learned / scale).astype(np.int8),
        scale=scale,
        window=array(window.weight).T.reshape(len(REACH), EMBEDDING, LEXICAL_HIDDEN),
        bias=array(window.bias),
        output=array(output.weight).T,
        direct=array(direct.weight).T,
    )


def fit_head(encoder_name: str, data: dict[str, Labelled]) -> None:
    """One network for all languages, with a correction for each language that has a treebank."""
    encoder = Encoder(encoder_name)
    parts = [
        passage_vectors(stream, np.split(np.arange(len(stream.form)), stream.bounds[1:-1]), encoder, SILENT)
        for stream, _ in data.values()
    ]
    vectors = torch.from_numpy(np.concatenate(parts))
    mean, spread = vectors.mean(0), vectors.std(0)
    vectors = (vectors - mean) / spread
    language = torch.cat([torch.full((len(part),), n + 1) for n, part in enumerate(parts)])
    hidden, output = nn.Linear(vectors.shape[1], HEAD_HIDDEN), nn.Linear(HEAD_HIDDEN, WIDTH)
    shapes = (HEAD_HIDDEN,), (HEAD_HIDDEN, WIDTH), (WIDTH,)
    own_hidden, own_output, own_bias = (torch.zeros(len(data) + 1, *shape, requires_grad=True) for shape in shapes)

    def scores(batch: torch.Tensor) -> torch.Tensor:
        # Some tokens go without their language, so that the shared part serves languages with no treebank.
        own = nn.functional.one_hot(language[batch] * (torch.rand(len(batch)) > 0.25), len(data) + 1).float()
        states = dropout((hidden(dropout(vectors[batch], 0.25)) + own @ own_hidden).relu(), 0.2)
        return (
            output(states)
            + torch.einsum("blw,bl->bw", torch.einsum("bh,lhw->blw", states, own_output), own)
            + own @ own_bias
        )

    labels = torch.from_numpy(np.concatenate([labels for _, labels in data.values()]))
    parameters = [*hidden.parameters(), *output.parameters(), own_hidden, own_output, own_bias]
    train(parameters, scores, labels, shuffled(len(labels), 6), rate=0.002)
    weights = hidden.weight / spread
    arrays = {
        "hidden": weights.T,
        "hidden_bias": hidden.bias - weights @ mean + own_hidden,
        "output": output.weight.T + own_output,
        "output_bias": output.bias + own_bias,
    }
    halved = {name: array(values).astype(np.float16) for name, values in arrays.items()}
    np.savez_compressed(WEIGHTS / HEADS[encoder_name], languages=[ANY_LANGUAGE, *data], **halved)


def array(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().numpy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path)
    parser.add_argument("--only", choices=["lexical", "heads"])
    parser.add_argument("--languages", nargs="+", help="refit the lexical taggers of these alone")
    args = parser.parse_args()
    torch.manual_seed(0)
    data = {}
    for language, sentences in read_treebanks(
        args.treebanks, args.languages if args.only == "lexical" else None
    ).items():
        stream = token_stream([sentence.text for sentence in sentences[:-HELD_OUT]], language)
        data[language] = stream, token_labels(sentences[:-HELD_OUT], stream)
    if args.only != "heads":
        for language in args.languages or [*data, ANY_LANGUAGE]:
            if language == ANY_LANGUAGE:
                fit_lexical(language, list(data.values()), shape_features, epochs=2)
            else:
                fit_lexical(language, [data[language]], form_features, epochs=20)
    if args.only != "lexical":
        for encoder_name in HEADS:
            fit_head(encoder_name, data)


if __name__ == "__main__":
    main()
