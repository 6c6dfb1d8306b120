"""Severini et al.'s seq2seqTr: a transliterator that learns from an ordinary dictionary, cleaning it as it goes.

One encoder reads both languages, and the decoder writes whichever it is asked for. So the encoder's last state, the
orthography embedding, is alike for a word and its transliteration.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import nn

from aligner.arithmetic import unit
from aligner.encoder.device import device
from aligner.methods.training import END, PADDING, START, Alphabet, fit, repeatable, tensor

LETTER_SIZE, HIDDEN = 32, 128
LONGEST = 24
PAIRS_IN_BATCH = 32
MOST_STEPS, EPOCHS = 1500, 40
CLEANINGS = 6
KEPT_EACH_TIME = 0.7
JUDGED = 10_000  # the most seeds that it trains on
READ_AT_ONCE = 1024


class Network(nn.Module):
    def __init__(self, letters: int) -> None:
        super().__init__()
        self.letters, self.languages = nn.Embedding(letters, LETTER_SIZE), nn.Embedding(2, LETTER_SIZE)
        self.encoder = nn.ModuleList(nn.GRU(LETTER_SIZE, HIDDEN // 2, batch_first=True) for _direction in range(2))
        self.decoder = nn.GRU(LETTER_SIZE, HIDDEN, batch_first=True)
        self.query = nn.Linear(HIDDEN, HIDDEN, bias=False)
        self.output = nn.Sequential(nn.Linear(2 * HIDDEN, HIDDEN), nn.Tanh(), nn.Linear(HIDDEN, letters))

    def encode(self, codes: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Each letter's state, where there is padding, and the last states of both directions."""
        last, rows = (codes != PADDING).sum(dim=1) - 1, torch.arange(len(codes), device=codes.device)
        # Reversing each word within its own length is much quicker on a CPU than packing the batch.
        mirror = (last[:, None] - torch.arange(codes.shape[1], device=codes.device)).clamp(min=0)
        forward = self.encoder[0](self.letters(codes))[0]
        backward = self.encoder[1](self.letters(codes.gather(1, mirror)))[0]
        states = torch.cat([forward, backward[rows[:, None], mirror]], dim=2)
        return states, codes == PADDING, torch.cat([forward[rows, last], backward[rows, last]], dim=1)

    def decode(
        self,
        states: torch.Tensor,
        padding: torch.Tensor,
        hidden: torch.Tensor,
        previous: torch.Tensor,
        side: torch.Tensor,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        outputs, hidden = self.decoder(self.letters(previous) + self.languages(side)[:, None], hidden[None])
        attention = (self.query(outputs) @ states.transpose(1, 2)).masked_fill(padding[:, None], -1e4).softmax(dim=2)
        return self.output(torch.cat([outputs, attention @ states], dim=2)), hidden[0]

    def likelihood(self, encoded: Sequence[torch.Tensor], wanted: torch.Tensor, side: torch.Tensor) -> torch.Tensor:
        """The mean log probability of each wanted word's letters."""
        states, padding, hidden = encoded
        logits, _ = self.decode(states, padding, hidden, nn.functional.pad(wanted, (1, -1), value=START), side)
        losses = nn.functional.cross_entropy(
            logits.flatten(0, 1), wanted.flatten(), ignore_index=PADDING, reduction="none"
        )
        return -losses.view_as(wanted).sum(dim=1) / (wanted != PADDING).sum(dim=1)


class Transliterator:
    def __init__(self, seeds: Sequence[tuple[str, str]], report: Callable[[float], None]) -> None:
        self.alphabet = Alphabet((word for pair in seeds for word in pair), most=400, longest=LONGEST)
        with repeatable() as random:
            seeds = [seeds[place] for place in random.permutation(len(seeds))[:JUDGED]]
            self.seeds = self.kept = sorted(seeds, key=lambda pair: max(map(len, pair)))
            self.network = Network(len(self.alphabet)).to(device())
            steps = int(np.clip(EPOCHS * len(seeds) / PAIRS_IN_BATCH, 200, MOST_STEPS))
            cleanings = set(np.linspace(0.25 * steps, 0.75 * steps, CLEANINGS).astype(int).tolist())

            def loss(step: int) -> torch.Tensor:
                if step in cleanings:
                    self._clean(random)
                return self._loss(random)

            fit(self.network, loss, steps, 0.006, report)
        self.centres = [self._last_states(words).mean(axis=0) for words in zip(*self.kept, strict=True)]

    def _loss(self, random: np.random.Generator) -> torch.Tensor:
        # The pairs are in order of length, so neighbours need little padding.
        near = random.integers(len(self.kept)) + random.integers(-300, 300, PAIRS_IN_BATCH)
        pairs = [self.kept[place] for place in np.abs(near) % len(self.kept)]
        codes = self.alphabet.codes([pair[side] for side in (0, 1) for pair in pairs])
        # Most words are transliterated, and the others copied.
        written = (np.arange(len(codes)) + len(pairs) * (random.random(len(codes)) < 0.8)) % len(codes)
        encoded = self.network.encode(codes)
        return -self.network.likelihood(encoded, codes[tensor(written)], tensor(written // len(pairs))).mean()

    def _clean(self, random: np.random.Generator) -> None:
        """Drop the least likely pairs, but none that is clearly likelier than words paired at random."""
        sources, targets = ([pair[side] for pair in self.seeds] for side in (0, 1))
        scores = self.likelihoods(sources, targets)
        some = random.integers(len(sources), size=500)
        others = (some + random.integers(1, len(sources), size=len(some))) % len(sources)
        chance = self.likelihoods([sources[n] for n in some], [targets[n] for n in others])
        count = max(int(KEPT_EACH_TIME * len(self.kept)), int((scores > np.quantile(chance, 0.99)).sum()), 10)
        self.kept = [self.seeds[place] for place in np.sort(np.argsort(-scores, kind="stable")[:count])]

    def _parts(self, words: Sequence[str]) -> Iterator[np.ndarray]:
        order = np.argsort([len(word) for word in words], kind="stable")
        return (order[start : start + READ_AT_ONCE] for start in range(0, len(words), READ_AT_ONCE))

    def _encoded(self, words: Sequence[str], part: np.ndarray) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        return self.network.encode(self.alphabet.codes([words[place] for place in part]))

    @torch.no_grad()
    def likelihoods(self, sources: Sequence[str], targets: Sequence[str]) -> np.ndarray:
        """For each pair, the geometric mean of the probabilities of the target's letters."""
        result = np.zeros(len(sources), np.float32)
        for part in self._parts(targets):
            wanted = self.alphabet.codes([targets[place] for place in part])
            means = self.network.likelihood(self._encoded(sources, part), wanted, torch.ones_like(wanted[:, 0]))
            result[part] = means.exp().cpu().numpy()
        return result

    def embeddings(self, words: Sequence[str], side: int) -> np.ndarray:
        """Unit vectors, without what all the words of one script share."""
        return unit(self._last_states(words) - self.centres[side])

    @torch.no_grad()
    def _last_states(self, words: Sequence[str]) -> np.ndarray:
        result = np.zeros((len(words), HIDDEN), np.float32)
        for part in self._parts(words):
            result[part] = nn.functional.normalize(self._encoded(words, part)[2]).cpu().numpy()
        return result

    @torch.no_grad()
    def transliterate(self, sources: Sequence[str]) -> list[str]:
        result = [""] * len(sources)
        for part in self._parts(sources):
            states, padding, hidden = self._encoded(sources, part)
            written = [tensor(np.full((len(part), 1), START))]
            for _ in range(min(2 * states.shape[1], LONGEST) + 1):
                logits, hidden = self.network.decode(
                    states, padding, hidden, written[-1], torch.ones_like(written[0][:, 0])
                )
                written.append(logits.argmax(dim=2))
            for place, row in zip(part, torch.cat(written, dim=1).tolist(), strict=True):
                result[place] = "".join(self.alphabet.letters[code] for code in row[: [*row, END].index(END)])
        return result
