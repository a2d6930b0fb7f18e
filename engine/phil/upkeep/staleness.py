"""The rule by which a collection's network is learned again: it has grown, shrunk or drifted."""

import numpy as np

from phil.arrays import Ints, Rows
from phil.index.snapshot import Snapshot
from phil.store.networks import Learned
from phil.text.analyzer import STOP_KEYS
from phil.text.bags import count_terms, number_keys

FEWEST_DOCUMENTS = 20
_LOOKS = 10  # drift is looked for each time that another tenth of the collection is new
_SAMPLE = 500  # new documents
_SURGE, _FEWEST_USES = 5, 4  # a term surges if it is so many times as common, in so many documents
_DRIFT = 0.2  # the share of the new documents' terms that must have surged


def is_due(snapshot: Snapshot, learned: Learned | None, written: int) -> bool:
    """Say whether to learn, after a write that added or replaced so many documents."""
    last_number, documents = (learned.last_number, learned.documents) if learned else (0, 0)
    new = [
        base + first + np.flatnonzero(part.alive[first:])
        for part, base in zip(snapshot.parts, snapshot.bases, strict=False)
        for first in [part.segment.numbers.searchsorted(last_number, side="right")]
    ]
    unseen, total = sum(map(len, new)), snapshot.documents
    if total >= FEWEST_DOCUMENTS and 2 * (total - unseen) < documents:
        return True
    if unseen < FEWEST_DOCUMENTS or 2 * unseen >= total:
        return unseen >= FEWEST_DOCUMENTS
    step = max(total // _LOOKS, FEWEST_DOCUMENTS)
    is_time = unseen // step > max(unseen - written, 0) // step
    return is_time and _surging(snapshot, np.concatenate(new)) >= _DRIFT


def _surging(snapshot: Snapshot, new: Ints) -> float:
    """Return the share of the new documents' terms that are far commoner there than before."""
    sample = new[:: len(new) // _SAMPLE + 1]
    keys, _, starts = snapshot.texts(sample, np.zeros(0, np.uint64))
    terms, firsts = number_keys(keys)
    uses = np.bincount(Rows(*count_terms(terms, starts, len(firsts))).columns, None, len(firsts))
    uses[keys[firsts] < STOP_KEYS] = 0
    everywhere = (snapshot.documents + 1) * np.exp(-snapshot.idf(keys[firsts])) - 0.5
    share = uses / len(sample)
    before = (everywhere - share * len(new)) / (snapshot.documents - len(new))
    surged = (uses >= _FEWEST_USES) & (share > _SURGE * before)
    return float(uses[surged].sum() / max(uses.sum(), 1))
