"""How much a reader would want each document in a thread."""

from typing import NamedTuple

import numpy as np

from phil.arrays import Flags, Floats, Rows
from phil.sparse import cosines_to_centroid, row_sums, strongest, summed
from phil.threads.pairs import Comparer
from phil.threads.profiles import Profiles, width_of

# A phrase is half as fresh if so many others have it: this share of the root of their number.
_STOCK, _LEAST_STOCK = 0.05, 4
_FRESHNESS, _PROMINENCE = 2, 0.5  # powers; chosen on Reuters, newsgroups and changelogs
_LEAST = 0.01  # so that a collection of nothing but notices still has threads


class Interest(NamedTuple):
    prose: Floats  # by the wording alone
    overall: Floats


def interest_of(profiles: Profiles, compare: Comparer) -> Interest:
    """Favour prose in its own words on the collection's main subjects. A copy gets zero."""
    terms, phrases = profiles.terms, profiles.phrases
    is_original = ~_copies(phrases, compare)
    holders = np.bincount(phrases.columns, is_original[phrases.row_of_each()])
    stock = max(_STOCK * np.sqrt(phrases.height), _LEAST_STOCK)
    fresh = 1 / (1 + ((holders - 1) / stock) ** 2)
    freshness = row_sums(phrases._replace(values=fresh[phrases.columns]))
    freshness *= profiles.wordiness / np.diff(phrases.starts).clip(1)
    # Among many documents, full reports make better threads than one-line flashes.
    prose, report = (
        (each + _LEAST) ** _FRESHNESS * is_original
        for each in (freshness, freshness * profiles.fullness)
    )
    # Notices are many and alike, so they get next to no say in what the main subjects are.
    prominence = cosines_to_centroid(*terms, width_of(terms), (report / report.max()) ** 2)
    return Interest(prose, report * prominence**_PROMINENCE)


def _copies(phrases: Rows, compare: Comparer) -> Flags:
    """Compare each document with the earlier one that brought in the most of its phrases."""
    documents, size = phrases.row_of_each(), phrases.height
    origins = np.full(width_of(phrases), size, np.uint32)
    np.minimum.at(origins, phrases.columns, documents)
    origins = origins[phrases.columns]
    old = origins < documents
    suspects = strongest(summed(documents[old], origins[old], phrases.values[old], size, size), 1)
    copies, later = np.zeros(size, np.bool_), suspects.row_of_each()
    copies[later] = compare(later, suspects.columns).is_copy
    return copies
