"""Setha and Aliane: an encoder–decoder, trained on the seeds, turns a term's word vectors into its translation's."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import nn

from aligner.arithmetic import unit
from aligner.encoder.device import device
from aligner.messages import say
from aligner.methods import elmo
from aligner.methods.task import Scores, Task
from aligner.methods.training import fit, padded, repeatable, tensor
from aligner.methods.vectors import Spaces, Vectors

HIDDEN = 128
EPOCHS, BATCH, MOST_STEPS = 30, 32, 2000
RIVALS = 512  # words that each step's right ones must beat
SHARPNESS = 10.0
LONGEST = 6


def from_elmo(task: Task) -> Scores:
    spaces = Spaces(task)
    return _translate(task, spaces.trained("ELMo", elmo.train), spaces.seeds)


def from_fasttext(task: Task) -> Scores:
    spaces = Spaces(task)
    return _translate(task, spaces.fasttext(), spaces.seeds)


class Translator(nn.Module):
    """The decoder gives vectors rather than words, so it can reach a word that is in no seed."""

    def __init__(self, source_size: int, target_size: int) -> None:
        super().__init__()
        self.encoder = nn.GRU(source_size, HIDDEN, batch_first=True)
        self.decoder = nn.GRU(target_size, HIDDEN, batch_first=True)
        self.dropout = nn.Dropout(0.3)
        self.word = nn.Linear(HIDDEN + source_size, target_size, bias=False)
        self.is_last = nn.Linear(HIDDEN, 1)
        nn.init.normal_(self.word.weight, std=0.01)

    def encode(self, words: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The words, which are zeros past a term's end, with the encoder's states and its last one."""
        states = self.encoder(self.dropout(words))[0]
        last = (words.any(dim=2).sum(dim=1) - 1).clamp(min=0)
        return words, states, states[torch.arange(len(words)), last][None]

    def decode(
        self, words: torch.Tensor, states: torch.Tensor, hidden: torch.Tensor, previous: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The next word's vector, the log odds that it is the last, and the decoder's state."""
        outputs, hidden = self.decoder(previous, hidden)
        attention = (outputs @ states.transpose(1, 2)).masked_fill(~words.any(dim=2)[:, None], -1e4).softmax(dim=2)
        vectors = self.word(self.dropout(torch.cat([outputs, attention @ words], dim=2)))
        return nn.functional.normalize(vectors, dim=2), self.is_last(outputs)[..., 0], hidden

    def translate(self, words: torch.Tensor) -> torch.Tensor:
        """The sum of the vectors that the decoder gives for each term."""
        words, states, hidden = self.encode(words)
        previous = words.new_zeros(len(words), 1, self.decoder.input_size)
        total, going = torch.zeros_like(previous), words.any(dim=2).any(dim=1, keepdim=True)
        for _ in range(LONGEST):
            previous, is_last, hidden = self.decode(words, states, hidden, previous)
            total += previous * going[..., None]
            going &= is_last < 0
        return total[:, 0]


def _translate(task: Task, spaces: Sequence[Vectors], seeds: list[tuple[str, str]]) -> Scores:
    # Place -1 is a row of zeros, which fills out short terms.
    source, target = (tensor(np.pad(space.table, ((0, 1), (0, 0)))) for space in spaces)

    def places(terms: Sequence[str], side: int) -> torch.Tensor:
        return padded([spaces[side].places(term, task.languages[side])[:LONGEST] or [-1] for term in terms], -1)

    asked, wanted = (places([pair[side] for pair in seeds], side) for side in (0, 1))
    with repeatable() as random:
        model = Translator(source.shape[1], target.shape[1]).to(device())

        def loss(_step: int) -> torch.Tensor:
            batch = tensor(random.integers(len(seeds), size=BATCH))
            right, there = target[wanted[batch]], wanted[batch] >= 0
            previous = nn.functional.pad(right, (0, 0, 1, -1))
            vectors, is_last, _ = model.decode(*model.encode(source[asked[batch]]), previous)
            rivals = target[tensor(random.integers(len(target) - 1, size=RIVALS))]
            cosines = torch.cat([(vectors * right).sum(dim=2)[there][:, None], vectors[there] @ rivals.T], dim=1)
            ends = ~nn.functional.pad(there, (-1, 1))
            stopping = nn.functional.binary_cross_entropy_with_logits(is_last[there], ends[there].float())
            return stopping - (SHARPNESS * cosines).log_softmax(dim=1)[:, 0].mean()

        steps = int(np.clip(EPOCHS * len(seeds) / BATCH, 150, MOST_STEPS))
        fit(model, loss, steps, 0.002, partial(task.monitor.progress, say("Training the encoder–decoder")), decay=0.5)
        with torch.inference_mode():
            parts = [model.translate(source[part]).cpu().numpy() for part in places(task.spellings(0), 0).split(2048)]
    return task.nearest(unit(np.concatenate(parts)), spaces[1].terms(task.spellings(1), task.languages[1]))
