"""Nearest neighbours among dense or sparse rows, in blocks: the matrix of all pairs is never held."""

import numba
import numpy as np
from scipy import sparse

from aligner.evidence.pairs import Pairs

CELLS_PER_BLOCK = 1 << 24


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(1e-6)[:, None]


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1)).clip(1e-9)
    return sparse.csr_array(sparse.diags_array(1 / lengths) @ matrix, dtype=np.float32)


def nearest(
    queries: np.ndarray, items: np.ndarray, count: int, penalty: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The products and places of each query's best items, best first, less a penalty for each item."""
    import torch

    from aligner.encoder.device import device

    count = min(count, len(items))
    columns = torch.from_numpy(items).to(device()).T
    offsets = torch.from_numpy(np.zeros(len(items), np.float32) if penalty is None else -penalty).to(device())
    blocks = torch.from_numpy(queries).split(max(1, CELLS_PER_BLOCK // len(items)))
    found = [torch.addmm(offsets, block.to(device()), columns).topk(count) for block in blocks]
    values, places = (torch.cat(parts).cpu().numpy() for parts in zip(*found, strict=True))
    return values, places


def row_pairs(places: np.ndarray) -> Pairs:
    """Each row's number with each of the places in it."""
    return Pairs(np.repeat(np.arange(len(places)), places.shape[1]), places.ravel())


def sparse_nearest(queries: sparse.csr_array, items: sparse.csr_array, count: int) -> tuple[Pairs, np.ndarray]:
    """Each query's best items by product, among those with which it shares a column."""
    rows, columns = sparse.csr_array(queries), sparse.csr_array(items.T)
    places, values = _sparse_top(*_arrays(rows), *_arrays(columns), items.shape[0], count)
    found = values.ravel() > 0
    return row_pairs(places)[found], values.ravel()[found]


def products(left: np.ndarray, right: np.ndarray, pairs: Pairs) -> np.ndarray:
    """The product of the two rows of each pair."""
    return _products(np.ascontiguousarray(left), np.ascontiguousarray(right), pairs.source, pairs.target)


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
    query_starts: np.ndarray,
    query_columns: np.ndarray,
    query_values: np.ndarray,
    column_starts: np.ndarray,
    column_items: np.ndarray,
    column_values: np.ndarray,
    item_count: int,
    count: int,
) -> tuple[np.ndarray, np.ndarray]:
    places = np.zeros((len(query_starts) - 1, count), np.int64)
    values = np.zeros((len(query_starts) - 1, count), np.float32)
    sums, touched = np.zeros(item_count, np.float32), np.empty(item_count, np.int32)
    seen_by = np.full(item_count, -1, np.int32)
    for query in range(len(places)):
        filled = 0
        for k in range(query_starts[query], query_starts[query + 1]):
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
