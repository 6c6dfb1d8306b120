"""One round of the word links' hidden Markov models, as compiled loops.

Rows are padded with zeros to whole vector registers, since sentences are too short for a loop with a remainder.
"""

import numba
import numpy as np

LONGEST_SEGMENT = 250  # tokens; longer segments get no links
REACH = 6  # longer jumps are all equally likely
NO_LINK = np.float32(0.15)
SURE = 255  # a probability of one, in a byte

_LANES = 32
_ROOM = LONGEST_SEGMENT + _LANES + 2 * REACH
_F = np.float32


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def expect(
    first: int,
    last: int,
    starts: np.ndarray,
    source: np.ndarray,
    source_bounds: np.ndarray,
    target: np.ndarray,
    target_bounds: np.ndarray,
    cell: np.ndarray,
    forward: np.ndarray,
    backward: np.ndarray,
    counts: np.ndarray,
    source_linked: np.ndarray,
    target_linked: np.ndarray,
    source_alone: np.ndarray,
    target_alone: np.ndarray,
    jumps: np.ndarray,
    ordered: bool,
) -> np.ndarray:
    """Renew the link tables of some segments, and return how often each jump was taken."""
    taken = np.zeros(jumps.shape)
    disowned = _F((0.9 if ordered else 0.5) / SURE)
    there, back = np.zeros((_ROOM, _ROOM), _F), np.zeros((_ROOM, _ROOM), _F)
    position, linked = np.zeros((_ROOM, _ROOM), _F), np.zeros((_ROOM, _ROOM), _F)
    for segment in range(first, last):
        if starts[segment] == starts[segment + 1]:
            continue
        a = source[source_bounds[segment] : source_bounds[segment + 1]]
        b = target[target_bounds[segment] : target_bounds[segment + 1]]
        per_source, per_target = _F(1) / (source_linked[a] + _F(3)), _F(1) / (target_linked[b] + _F(3))
        n = np.uint64(starts[segment])
        for i in range(len(a)):
            for j in range(len(b)):
                count = counts[np.uint32(cell[n])] - disowned * np.sqrt(_F(forward[n]) * _F(backward[n]))
                count = max(count, _F(1e-6))
                there[j, i], back[i, j] = count * per_source[i], count * per_target[j]
                n += np.uint64(1)
        if ordered:
            _in_order(there, len(a), NO_LINK * target_alone[b], jumps[0], taken[0], position, linked)
            _in_order(back, len(b), NO_LINK * source_alone[a], jumps[1], taken[1], position, linked)
        else:
            _in_any_order(there, len(a), NO_LINK * target_alone[b])
            _in_any_order(back, len(b), NO_LINK * source_alone[a])
        n = np.uint64(starts[segment])
        for i in range(len(a)):
            for j in range(len(b)):
                forward[n], backward[n] = int(there[j, i] * _F(SURE) + _F(0.5)), int(back[i, j] * _F(SURE) + _F(0.5))
                n += np.uint64(1)
    return taken


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _in_any_order(emission: np.ndarray, places: int, alone: np.ndarray) -> None:
    """Turn each word's likelihood at each place into the chance that it comes from there, in place."""
    for t in range(len(alone)):
        total = alone[t] * _F(places)
        for i in range(places):
            total += emission[t, i]
        for i in range(places):
            emission[t, i] /= total


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _in_order(
    emission: np.ndarray,
    places: int,
    alone: np.ndarray,
    jumps: np.ndarray,
    taken: np.ndarray,
    position: np.ndarray,
    linked: np.ndarray,
) -> None:
    """The same, where each word is likely to stand near the one before. The last two arrays are room to work in."""
    steps, width = len(alone), (places + _LANES - 1) // _LANES * _LANES
    far = jumps[-1]
    near = jumps[:-1] - far
    near_reversed = near[::-1].copy()
    mass, spread = np.zeros(width + 2 * REACH, _F), np.zeros(width, _F)
    scale, ahead, totals = np.zeros(width, _F), np.ones(width, _F), np.empty(steps, _F)
    mass[REACH : REACH + places] = 1
    _spread(mass, far * _F(places), near, spread)
    for i in range(places):
        scale[i] = (_F(1) - NO_LINK) / spread[i]
        spread[i] = jumps[min(i + 1 + REACH, len(jumps) - 1)]  # the first word jumps from before the first place
    spread *= (_F(1) - NO_LINK) / spread[:places].sum()
    emission[:steps, places:width] = 0
    position[0, :width] = 0
    position[0, 0] = 1
    for t in range(steps):
        if t:
            leaving = _F(0)
            for i in range(width):
                mass[i + REACH] = position[t, i] * scale[i]
                leaving += mass[i + REACH]
            _spread(mass, far * leaving, near_reversed, spread)
        total = alone[t]
        for i in range(width):
            total += spread[i] * emission[t, i]
        totals[t] = total
        # A word with no link leaves the position where it was.
        for i in range(width):
            linked[t, i] = spread[i] * emission[t, i] / total
            position[t + 1, i] = linked[t, i] + position[t, i] * (alone[t] / total)
    for t in range(steps - 1, -1, -1):
        moved, arriving, total = _F(0), _F(0), totals[t]
        for i in range(width):
            mass[i + REACH] = emission[t, i] * ahead[i] / total
            arriving += mass[i + REACH]
        for i in range(width):
            emission[t, i] = linked[t, i] * ahead[i]
            moved += emission[t, i]
        # Every fourth word is sample enough for a dozen numbers.
        if t % 4 == 1:
            for jump in range(2 * REACH + 1):
                flow = _F(0)
                for i in range(width):
                    flow += position[t, i] * scale[i] * mass[i + jump]
                taken[jump] += flow * jumps[jump]
                moved -= flow * jumps[jump]
            taken[-1] += max(moved, 0)
        _spread(mass, far * arriving, near, spread)
        staying = alone[t] / total
        for i in range(width):
            ahead[i] = spread[i] * scale[i] + ahead[i] * staying


@numba.njit(cache=True, nogil=True, fastmath=True, inline="always")
def _spread(mass: np.ndarray, everywhere: np.float32, near: np.ndarray, result: np.ndarray) -> None:
    """Gather at each place what every jump brings there. `mass` has `REACH` zeros on each side."""
    for i in range(len(result)):
        total = everywhere
        for k in range(2 * REACH + 1):
            total += mass[i + k] * near[k]
        result[i] = total
