"""Average-link clustering, by chains of nearest neighbours."""

import numpy as np

from phil.arrays import Floats, Ints
from phil.kernels import kernel


@kernel
def average_link(similarity: Floats, cut: float) -> Ints:
    """Join groups while their mean similarity is above `cut`. Name each by its first item."""
    size = len(similarity)
    between, groups = similarity.copy(), np.arange(size)
    members, chain = np.ones(size, np.float32), np.empty(size, np.int64)
    closed = np.zeros(size, np.float32)  # -inf for a group that is merged away, or can join no more
    for item in range(size):
        between[item, item] = -np.inf
    for seed in range(size):
        length = 0
        while not closed[seed]:
            if not length:
                chain[0], length = seed, 1
            tip, behind = chain[length - 1], chain[max(length - 2, 0)]
            row = between[tip]
            nearest, best = behind, row[behind]
            for other in range(seed, size):
                if row[other] + closed[other] > best:
                    nearest, best = other, row[other]
            if not best > cut:  # merging others can only lower its similarities
                closed[tip] = -np.inf
                length -= 1
            elif nearest != behind:
                chain[length] = nearest
                length += 1
            else:
                kept, gone = min(tip, nearest), max(tip, nearest)
                share = members[kept] / (members[kept] + members[gone])
                for other in range(seed, size):
                    mean = share * between[kept, other] + (1 - share) * between[gone, other]
                    between[kept, other] = between[other, kept] = mean
                members[kept] += members[gone]
                groups[gone], closed[gone] = kept, -np.inf
                length -= 2
    for item in range(size):
        groups[item] = groups[groups[item]]
    return groups
