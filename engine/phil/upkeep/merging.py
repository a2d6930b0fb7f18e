"""Merges segments, so that there are few however many writes there have been."""

import numpy as np

from phil.index.images import is_undamaged
from phil.index.snapshot import Part
from phil.store.ledger import Revision
from phil.upkeep.names import Span
from phil.upkeep.state import SEGMENT_BYTES, Deriver

_GROWTH = 3  # a segment joins the later ones unless it is this many times their size
_MOST_DELETED = 0.25  # of a segment's documents, before it is written again without them


def merge(deriver: Deriver, parts: dict[Span, Part], revision: Revision) -> dict[Span, Part]:
    """Return parts with the same documents. A document is rewritten about log(size) times."""
    runs: list[list[Span]] = []
    sizes: list[float] = []
    for span, part in parts.items():
        run, size = [span], len(part.segment.bodies) * part.size / max(part.segment.size, 1)
        while runs and sizes[-1] <= _GROWTH * size and sizes[-1] + size <= 2 * SEGMENT_BYTES:
            run, size = runs.pop() + run, sizes.pop() + size
        runs.append(run)
        sizes.append(size)
    merged: dict[Span, Part] = {}
    for run in runs:
        if len(run) > 1 or _needs_rewriting(run[0], parts[run[0]], revision):
            merged |= _rewrite(deriver, {span: parts[span] for span in run}, revision)
        else:
            merged[run[0]] = parts[run[0]]
    return merged


def _needs_rewriting(span: Span, part: Part, revision: Revision) -> bool:
    # A file must hold just the documents of its revision, so a new one may have none deleted.
    allowed = 0 if span.revision == revision else _MOST_DELETED
    return part.segment.size - part.size > allowed * part.segment.size


def _rewrite(deriver: Deriver, run: dict[Span, Part], revision: Revision) -> dict[Span, Part]:
    first, last = min(run).first, max(run).last
    live = {span: part for span, part in run.items() if part.size}
    if not all(is_undamaged(part.segment.numbers) for part in live.values()):
        return deriver.rebuild(first, last, revision)  # damage must not get a new checksum
    batches = [part.segment.batch(np.flatnonzero(part.alive)) for part in live.values()]
    span = Span(first, last, revision)
    return {span: deriver.publish(span, batches)}
