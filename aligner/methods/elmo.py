"""A small ELMo: a language model that reads words by their letters, and sentences in both directions."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import nn

from aligner.encoder.device import device
from aligner.methods.training import Alphabet, fit, repeatable, tensor
from aligner.methods.vectors import Vectors, recurring
from aligner.methods.words import Sentences

SIZE = 64
FILTER_WIDTHS = (3, 5)
PREDICTED = 1500  # only the commonest words are predicted, which keeps the softmax cheap
LENGTH, BATCH = 16, 32  # words in a row, and rows in a step
MOST_STEPS, EPOCHS = 800, 15
MOST_ROWS_READ = 60_000


class LanguageModel(nn.Module):
    def __init__(self, letters: int, predicted: int) -> None:
        super().__init__()
        self.letters = nn.Embedding(letters, 16, padding_idx=0)
        self.filters = nn.ModuleList(nn.Conv1d(16, SIZE, width, padding="same") for width in FILTER_WIDTHS)
        found = SIZE * len(FILTER_WIDTHS)
        self.highway, self.projection = nn.Linear(found, 2 * found), nn.Linear(found, SIZE)
        self.directions = nn.ModuleList(
            nn.ModuleList(nn.LSTM(SIZE, SIZE, batch_first=True) for _layer in range(2)) for _direction in range(2)
        )
        self.prediction = nn.Linear(SIZE, predicted)

    def read(self, codes: torch.Tensor) -> torch.Tensor:
        letters = self.letters(codes).transpose(1, 2)
        found = torch.cat([convolve(letters).max(dim=2).values for convolve in self.filters], dim=1).relu()
        change, gate = self.highway(found).chunk(2, dim=1)
        return nn.functional.layer_norm(self.projection(torch.lerp(found, change.relu(), gate.sigmoid())), [SIZE])

    def forward(self, spellings: torch.Tensor, rows: torch.Tensor) -> list[list[torch.Tensor]]:
        """For each direction, the states of the letters' layer and of both LSTM layers."""
        distinct, places = rows.unique(return_inverse=True)
        words = self.read(spellings[distinct])[places]
        forward, backward = [words], [words.flip(1)]
        for states, (first, second) in zip((forward, backward), self.directions, strict=True):
            states.append(first(states[0])[0])
            states.append(states[1] + second(states[1])[0])
        return [forward, [layer.flip(1) for layer in backward]]

    def contextual(self, spellings: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        layers = [torch.cat(both, dim=2) for both in zip(*self(spellings, rows), strict=True)]
        return sum(nn.functional.normalize(layer, dim=2) for layer in layers)


def train(text: Sentences, rare: Sequence[str], report: Callable[[float], None]) -> Vectors:
    """A word's vector is the mean of its contextual vectors. A word that the text lacks is read alone."""
    common = list(recurring(text))
    words = list(dict.fromkeys([*common, *rare, "", *(word for sentence in text for word in sentence)]))
    numbers = {word: number for number, word in enumerate(words)}
    stream = [numbers[word] for sentence in text for word in (*sentence, "")]
    rows = tensor(np.array(stream + [numbers[""]] * (-len(stream) % LENGTH)).reshape(-1, LENGTH))
    alphabet, predicted = Alphabet(words, most=300, longest=15), min(PREDICTED, len(common))
    spellings = alphabet.codes(words)
    with repeatable() as random:
        model = LanguageModel(len(alphabet), predicted).to(device())

        def loss(_step: int) -> torch.Tensor:
            batch = rows[tensor(random.integers(len(rows), size=BATCH))]
            (*_, forward), (*_, backward) = model(spellings, batch)
            states, wanted = torch.cat([forward[:, :-1], backward[:, 1:]]), torch.cat([batch[:, 1:], batch[:, :-1]])
            asked = wanted < predicted
            return nn.functional.cross_entropy(model.prediction(states[asked]), wanted[asked], reduction="sum") / BATCH

        fit(model, loss, int(np.clip(EPOCHS * len(rows) / BATCH, 100, MOST_STEPS)), 0.01, report)
        with torch.inference_mode():
            sums = np.zeros((len(words), 2 * SIZE), np.float32)
            alone = tensor(np.setdiff1d(np.arange(len(words)), rows[:MOST_ROWS_READ].cpu().numpy()))[:, None]
            for batch in (*rows[:MOST_ROWS_READ].split(256), *alone.split(2048)):
                report(1)
                if len(batch):
                    np.add.at(sums, batch.cpu().numpy(), model.contextual(spellings, batch).cpu().numpy())
    wanted = len(common) + len(rare)
    return Vectors.of(words[:wanted], sums[:wanted], len(common))
