"""FAISS over concept vectors.

The inverted lists are the concepts themselves, so there is nothing to train: a document is filed
under its strongest concepts, and a query probes its own. The lists hold 8-bit projections, which
only shortlist documents for exact scoring.
"""

from typing import Any

import faiss
import numpy as np

from phil.arrays import Bytes, Floats, Ints, Rows
from phil.kernels import guarded

_DIMENSIONS = 128
_FILINGS = 3  # lists that each document is in
_CODES_SCANNED = 3_000  # for each query; keeps the recall@10 on gcide above 0.95
_SPARE = 30  # codes shortlisted beyond those asked for, since the projection misorders a few
_RANGE = 380.0  # a unit vector's parts rarely pass a third, which becomes the end of a byte


def projection_for(concepts: int) -> Floats:
    """Return a direction for each concept: rows of Hadamard matrices, with random signs."""
    rows, columns = np.arange(concepts)[:, None], np.arange(_DIMENSIONS)
    hadamard = 1 - 2 * (np.bitwise_count(rows & columns) & 1).astype(np.float32)
    signs = np.random.default_rng(0).choice([-1, 1], (concepts // _DIMENSIONS + 1, _DIMENSIONS))
    return np.asarray(hadamard * signs[rows[:, 0] // _DIMENSIONS], np.float32)


def build_lists(vectors: Rows, projection: Floats) -> tuple[Bytes, Ints]:
    """Return a serialized FAISS index of the vectors, and the size of each list."""
    quantizer = faiss.IndexFlatL2(_DIMENSIONS)  # never consulted
    bytewise = faiss.ScalarQuantizer.QT_8bit_direct
    index = faiss.IndexIVFScalarQuantizer(
        quantizer, _DIMENSIONS, len(projection), bytewise, faiss.METRIC_L2, False
    )
    index.is_trained = True
    codes, documents = _project(*vectors, projection), vectors.row_of_each()
    filed = np.arange(len(documents)) - vectors.starts[documents] < _FILINGS
    lists = vectors.columns[filed]
    sizes = np.bincount(lists, minlength=len(projection))
    members = documents[filed][np.argsort(lists, kind="stable")].astype(np.int64)
    for concept, ids in enumerate(np.split(members, np.cumsum(sizes)[:-1])):
        held = codes[ids]
        index.invlists.add_entries(concept, len(ids), faiss.swig_ptr(ids), faiss.swig_ptr(held))
    index.ntotal = len(members)
    return faiss.serialize_index(index), sizes


class Lists:
    """A FAISS index that reads its codes in place."""

    def __init__(self, data: Bytes, sizes: Ints, projection: Floats) -> None:
        self._data, self._sizes, self._projection = data, sizes, projection
        reader = faiss.ZeroCopyIOReader(faiss.swig_ptr(data), len(data))
        self._index = faiss.read_index(reader, faiss.IO_FLAG_SKIP_PRECOMPUTE_TABLE)
        self._settings: dict[int, Any] = {}

    def shortlist(self, query: Rows, k: int) -> Ints:
        """Return documents among which the `k` nearest are likely to be. Some repeat, or are -1."""
        budget = max(_CODES_SCANNED, 30 * k)
        point, probes = _plan(*query, self._projection, self._sizes, budget)
        count = len(probes)
        if count not in self._settings:
            self._settings[count] = faiss.SearchParametersIVF(nprobe=count)
        found = np.empty(_FILINGS * k + _SPARE, np.int64)
        unused = np.zeros(len(found) + count, np.float32)
        pointer = faiss.swig_ptr
        self._index.search_preassigned_c(
            1, pointer(point), len(found), pointer(probes), pointer(unused[len(found) :]),
            pointer(unused), pointer(found), False, self._settings[count],
        )  # fmt: skip
        return found


@guarded
def _plan(
    starts: Ints, concepts: Ints, values: Floats, projection: Floats, sizes: Ints, budget: int
) -> tuple[Floats, Ints]:
    """Return a query's projection, and the lists that promise the most for the codes they hold."""
    worth, probes = np.empty(len(concepts)), np.empty(len(concepts), np.int64)
    for at, concept in enumerate(concepts):
        worth[at] = values[at] / np.sqrt(sizes[concept] + 100)
    count = 0
    while count < len(probes) and budget > 0:
        best = worth.argmax()
        probes[count], worth[best] = concepts[best], -1
        budget -= sizes[concepts[best]]
        count += 1
    return _project(starts, concepts, values, projection)[0].astype(np.float32), probes[:count]


@guarded
def _project(starts: Ints, concepts: Ints, values: Floats, projection: Floats) -> Bytes:
    codes = np.empty((len(starts) - 1, _DIMENSIONS), np.uint8)
    point = np.zeros(_DIMENSIONS, np.float32)
    for row in range(len(codes)):
        for entry in range(starts[row], starts[row + 1]):
            direction, value = projection[concepts[entry]], values[entry]
            for axis in range(min(len(point), len(direction))):
                point[axis] += value * direction[axis]
        squares = np.float32(1e-12)
        for part in point:
            squares += part * part
        scale, code = np.float32(_RANGE / np.sqrt(squares)), codes[row]
        for axis in range(len(point)):
            code[axis] = min(max(np.int32(np.float32(128.5) + scale * point[axis]), 0), 255)
            point[axis] = 0
    return codes
