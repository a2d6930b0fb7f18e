"""Whether the derived files of documents hold what the rows do."""

from collections.abc import Iterator, Mapping
from itertools import zip_longest

import numpy as np

from phil.index.files import Arrays
from phil.index.model import Model
from phil.index.segment import Segment
from phil.index.snapshot import Part
from phil.index.vectors import Vectors
from phil.store.ledger import Ledger
from phil.store.networks import load_network
from phil.store.tidying import network_revision
from phil.upkeep.names import Span, network_file, span_of


def disagreeing_files(ledger: Ledger, files: Mapping[str, Arrays]) -> Iterator[str]:
    """Yield their names. A file of a revision that the ledger lacks is unused, and passed over."""
    spans = {span for name in files if (span := span_of(name))}
    real, network = ledger.revisions({s.revision.number for s in spans}), network_revision(ledger)
    model = None
    if network and (arrays := files.get(network_file(network))):
        model = Model.from_arrays(arrays)
        if not _is_stored_network(ledger, model):
            yield network_file(network)
    for span in sorted(span for span in spans if span.revision in real):
        segment = Segment(*files[span.file])
        if not _has_stored_documents(ledger, span, segment):
            yield span.file
        elif network and model and (name := span.vectors_file(network)) in files:
            vectors = Vectors.from_arrays(model, files[name])
            if {vectors.concepts.height, vectors.beliefs.height} != {segment.size}:
                yield name


def _has_stored_documents(ledger: Ledger, span: Span, segment: Segment) -> bool:
    part = Part.whole(segment).without(ledger.removed_since(span.revision.number, *span[:2]))
    held = (
        (segment.numbers.item(place), segment.body(place))
        for place in np.flatnonzero(part.alive).tolist()
    )
    stored = ((number, body.encode()) for number, body in ledger.scan(span.first, span.last))
    return all(one == other for one, other in zip_longest(held, stored))


def _is_stored_network(ledger: Ledger, model: Model) -> bool:
    vocabulary, stored = load_network(ledger)
    filed = model.network
    pairs = zip([*stored.links, *stored[1:4]], [*filed.links, *filed[1:4]], strict=True)
    return model.spellings(np.arange(len(model.keys))) == vocabulary.words and all(
        one.shape == other.shape and np.allclose(one, other, 1e-5 * (one.dtype.kind == "f"), 1e-7)
        for one, other in pairs
    )
