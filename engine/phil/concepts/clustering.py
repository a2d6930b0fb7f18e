"""Groups a collection by the angles between its concept vectors, with FAISS's spherical k-means."""

from dataclasses import dataclass
from typing import Any

import faiss
import numpy as np

from phil.arrays import Floats, Ints, Rows
from phil.errors import InputError
from phil.index.model import Model, label_of
from phil.index.snapshot import Snapshot
from phil.kernels import thread_count
from phil.sparse import main_axes, product, strongest, summed
from phil.text.bags import count_terms

# Vectors are projected on their main axes, so that neighbouring concepts count as alike.
_AXES_PER_CLUSTER, _FEWEST_AXES, _MOST_AXES = 2, 8, 128
_SAMPLE = 30_000  # documents that the axes and the centres are fitted to
_RESTARTS = 8
_CHOICES = (*range(2, 13), 14, 16, 18, 20, 24, 28, 32, 40, 48)
_TRIED_ON = 4_000  # documents
_NEARLY = 0.97  # of the best silhouette; the fewest clusters that reach it are chosen
_NAMED_FROM, _CANDIDATE_WORDS = 300, 12  # documents of a cluster, and words for its label


@dataclass(frozen=True)
class Cluster:
    id: int
    label: str
    size: int
    documents: list[str]  # ids, the most typical first


def cluster(snapshot: Snapshot, model: Model, k: int | None, seed: int) -> list[Cluster]:
    """Return clusters that hold each document once, largest first."""
    if not snapshot.documents:
        return []
    if k is not None and k > snapshot.documents:
        raise InputError(f"k may be at most the number of documents, {snapshot.documents:,}")
    faiss.omp_set_num_threads(thread_count())
    rng, positions, width = np.random.default_rng(seed), snapshot.by_id(), model.network.concepts
    vectors = snapshot.concepts(positions)
    sample = rng.permutation(len(positions))[:_SAMPLE]
    axes = main_axes(vectors.take(sample), width, _axes_for(k or max(_CHOICES)), rng)
    points = product(vectors, axes)
    k = k or _chosen_count(points[sample[:_TRIED_ON]], rng)
    points = _on_sphere(points[:, : _axes_for(k)])
    cosines, groups = _centres(points[sample], k, _RESTARTS if k <= _MOST_AXES else 1, rng).search(
        points, 1
    )
    order = np.lexsort((-cosines[:, 0], groups[:, 0]))
    members = np.split(positions[order], np.flatnonzero(np.diff(groups[order, 0])) + 1)
    members.sort(key=len, reverse=True)
    named = zip(_labels(snapshot, model, members), members, strict=True)
    return [
        Cluster(number, label, len(some), snapshot.ids(some)[:-1])
        for number, (label, some) in enumerate(named)
    ]


def _axes_for(k: int) -> int:
    return min(max(_AXES_PER_CLUSTER * k, _FEWEST_AXES), _MOST_AXES)


def _on_sphere(points: Floats) -> Floats:
    """Scale to unit length. The documents with no concept get an axis to themselves."""
    points = np.column_stack([points, np.zeros(len(points), np.float32)])
    points[:, -1] = ~points.any(axis=1)
    return np.asarray(points / np.linalg.norm(points, axis=1, keepdims=True))


def _centres(points: Floats, k: int, restarts: int, rng: np.random.Generator) -> Any:
    means = faiss.Kmeans(
        points.shape[1], min(k, len(points)), niter=20, nredo=restarts, spherical=True,
        seed=int(rng.integers(2**30)), min_points_per_centroid=1, max_points_per_centroid=1_000,
        init_method=faiss.ClusteringInitMethod_KMEANS_PLUS_PLUS,
    )  # fmt: skip
    means.train(points)
    return means.index


def _chosen_count(points: Floats, rng: np.random.Generator) -> int:
    """Choose by the silhouette: how much nearer documents are to their centre than to the next."""
    points, silhouettes = _on_sphere(points), {}
    for k in _CHOICES:
        if k == _CHOICES[0] or 5 * k <= len(points):
            cosines = _centres(points, k, 2, rng).search(points, 2)[0]
            own, other = np.arccos(cosines.clip(-1, 1)).T
            silhouettes[k] = float(np.mean((other - own) / (other + 1e-3)))
    return next(k for k, each in silhouettes.items() if each >= _NEARLY * max(silhouettes.values()))


def _labels(snapshot: Snapshot, model: Model, clusters: list[Ints]) -> list[str]:
    """Name each cluster by the words that its documents have far more often than the others."""
    samples = [some[:: len(some) // _NAMED_FROM + 1] for some in clusters]
    sizes, counts = (np.array([len(some) for some in each]) for each in (clusters, samples))
    keys, _, starts = snapshot.texts(np.concatenate(samples), np.zeros(0, np.uint64))
    bags = Rows(*count_terms(model.terminals_of(keys), starts, len(model.keys)))
    owners = np.repeat(np.arange(len(clusters)), counts)[bags.row_of_each()]
    shares = summed(owners, bags.columns, 1 / counts[owners], len(clusters), len(model.keys))
    overall = np.bincount(shares.columns, shares.values * sizes[shares.row_of_each()]) / sizes.sum()
    lifts = np.log(1.05 * shares.values / overall[shares.columns])
    worth = (shares.values * lifts * model.readability[shares.columns]).astype(np.float32)
    best = strongest(shares._replace(values=worth), _CANDIDATE_WORDS)
    words = (model.spellings(best.row(row).columns) for row in range(len(clusters)))
    return [label_of(some) or "no known words" for some in words]
