"""Nearest neighbours among dense or sparse rows, in blocks: the matrix of all pairs is never held."""

import numba
import numpy as np
from scipy import sparse

from aligner.encoder.device import WORTH_TORCH, device
from aligner.evidence.pairs import Pairs
from aligner.threads import in_parts

CELLS_PER_BLOCK = {"cpu": 1 << 24, "cuda": 1 << 28}
TYPICAL = 500  # queries, from which eight-bit products take their scale
SPARE = 12  # more items than asked for, since rounding may have swapped some


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1)).clip(1e-9)
    return sparse.csr_array(sparse.diags_array(1 / lengths) @ matrix, dtype=np.float32)


def nearest(
    queries: np.ndarray, items: np.ndarray, count: int, penalty: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The products and places of each query's best items, best first, less a penalty for each item."""
    count = min(count, len(items))
    penalty = np.zeros(len(items), np.float32) if penalty is None else penalty.astype(np.float32)
    queries, items = (np.ascontiguousarray(rows, np.float32) for rows in (queries, items))
    if len(queries) * len(items) >= WORTH_TORCH:
        places = _roughly_nearest(queries, items, min(count + SPARE, len(items)), penalty)
    else:
        blocks = np.array_split(queries, len(queries) * len(items) // CELLS_PER_BLOCK["cpu"] + 1)
        places = np.concatenate(
            [np.argpartition(penalty - rows @ items.T, count - 1)[:, :count].copy() for rows in blocks]
        )
    values = products(queries, items, row_pairs(places)).reshape(places.shape) - penalty[places]
    best = np.lexsort((places, -values))[:, :count]
    return np.take_along_axis(values, best, 1), np.take_along_axis(places, best, 1)


def _roughly_nearest(queries: np.ndarray, items: np.ndarray, count: int, penalty: np.ndarray) -> np.ndarray:
    """In the encoder's precision and on its device. The caller orders them exactly, so that devices agree."""
    import torch

    from aligner.encoder.batching import Batching
    from aligner.encoder.linear import Int8, fastest

    scores = fastest()(torch.from_numpy(items), torch.from_numpy(-penalty))
    if isinstance(scores, Int8):
        scores.fit(torch.from_numpy(queries[:: len(queries) // TYPICAL + 1]))

    def best(rows: slice) -> torch.Tensor:
        return scores(torch.from_numpy(queries[rows]).to(device())).topk(count, sorted=False).indices

    blocks = Batching(CELLS_PER_BLOCK[device().type]).run(best, np.full(len(queries), len(items)))
    return np.concatenate([places for _, places in blocks])


def row_pairs(places: np.ndarray) -> Pairs:
    """Each row's number with each of the places in it."""
    return Pairs(np.repeat(np.arange(len(places)), places.shape[1]), places.ravel())


def sparse_nearest(queries: sparse.csr_array, items: sparse.csr_array, count: int) -> tuple[Pairs, np.ndarray]:
    """Each query's best items by product, among those with which it shares a column."""
    rows, columns = sparse.csr_array(queries), sparse.csr_array(items.T)
    parts = in_parts(_sparse_top, rows.shape[0], *_arrays(rows), *_arrays(columns), items.shape[0], count)
    places, values = map(np.concatenate, zip(*parts, strict=True))
    found = values.ravel() > 0
    return row_pairs(places)[found], values.ravel()[found]


def products(left: np.ndarray, right: np.ndarray, pairs: Pairs) -> np.ndarray:
    """The product of the two rows of each pair."""
    rows = np.ascontiguousarray(left), np.ascontiguousarray(right)
    return np.concatenate(in_parts(lambda a, b: _products(*rows, pairs.source[a:b], pairs.target[a:b]), len(pairs)))


def sparse_products(left: sparse.csr_array, right: sparse.csr_array, pairs: Pairs) -> np.ndarray:
    """The same for sparse rows; quickest when pairs with one source stand together."""
    return _sparse_products(*_arrays(left), *_arrays(right), left.shape[1], pairs.source, pairs.target)


def _arrays(matrix: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    # Fixed types, so that each loop is compiled once.
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data.astype(np.float32)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _products(left: np.ndarray, right: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    result = np.empty(len(sources), np.float32)
    for n in range(len(sources)):
        one, other, total = left[sources[n]], right[targets[n]], np.float32(0)
        for k in range(len(one)):
            total += one[k] * other[k]
        result[n] = total
    return result


@numba.njit(cache=True, nogil=True)
def _sparse_products(
    left_starts: np.ndarray,
    left_columns: np.ndarray,
    left_values: np.ndarray,
    right_starts: np.ndarray,
    right_columns: np.ndarray,
    right_values: np.ndarray,
    width: int,
    sources: np.ndarray,
    targets: np.ndarray,
) -> np.ndarray:
    result, row, loaded = np.zeros(len(sources), np.float32), np.zeros(width, np.float32), -1
    for n in range(len(sources)):
        if sources[n] != loaded:
            if loaded >= 0:
                for k in range(left_starts[loaded], left_starts[loaded + 1]):
                    row[left_columns[k]] = 0
            loaded = sources[n]
            for k in range(left_starts[loaded], left_starts[loaded + 1]):
                row[left_columns[k]] = left_values[k]
        for k in range(right_starts[targets[n]], right_starts[targets[n] + 1]):
            result[n] += row[right_columns[k]] * right_values[k]
    return result


@numba.njit(cache=True, nogil=True)
def _sparse_top(
    first: int,
    last: int,
    query_starts: np.ndarray,
    query_columns: np.ndarray,
    query_values: np.ndarray,
    column_starts: np.ndarray,
    column_items: np.ndarray,
    column_values: np.ndarray,
    item_count: int,
    count: int,
) -> tuple[np.ndarray, np.ndarray]:
    places = np.zeros((last - first, count), np.int64)
    values = np.zeros((last - first, count), np.float32)
    sums, touched = np.zeros(item_count, np.float32), np.empty(item_count, np.int32)
    seen_by = np.full(item_count, -1, np.int32)
    for query in range(len(places)):
        filled = 0
        for k in range(query_starts[first + query], query_starts[first + query + 1]):
            for m in range(column_starts[query_columns[k]], column_starts[query_columns[k] + 1]):
                item = column_items[m]
                if seen_by[item] != query:
                    seen_by[item], touched[filled], sums[item] = query, item, 0
                    filled += 1
                sums[item] += query_values[k] * column_values[m]
        for item in touched[:filled]:
            if sums[item] > values[query, count - 1]:
                place = count - 1
                while place and values[query, place - 1] < sums[item]:
                    values[query, place], places[query, place] = values[query, place - 1], places[query, place - 1]
                    place -= 1
                values[query, place], places[query, place] = sums[item], item
    return places, values
