"""From texts to a network, with no store."""

import numpy as np

from phil.arrays import Rows
from phil.errors import InputError
from phil.index.model import Model
from phil.index.segment import texts_of
from phil.index.snapshot import Snapshot
from phil.network.learning import PASSES, learn
from phil.network.model import Network, network_of
from phil.progress import Progress, silent
from phil.text.analyzer import Analyzer, Tokens
from phil.text.terminals import learn_vocabulary
from phil.text.vocabulary import Vocabulary

MAX_CONCEPTS = 20_000
SAMPLE_TEXTS, SAMPLE_TOKENS = 64_000, 8_000_000
_FEWEST_SAMPLED = 20
_FEWEST_TRIED, _MOST_TRIED = 32, 2_000  # the second bounds the time that learning takes
_TEXTS_PER_CONCEPT = 6


def check_concepts(concepts: int | None) -> None:
    if concepts is not None and not (isinstance(concepts, int) and 1 <= concepts <= MAX_CONCEPTS):
        raise InputError(f"concepts must be from 1 to {MAX_CONCEPTS:,}, not {concepts!r}")


def learn_from(
    analyzer: Analyzer, documents: Tokens, concepts: int | None, seed: int, progress: Progress
) -> tuple[Vocabulary, Network]:
    """Learn at most so many concepts from some titles and texts."""
    progress("Learning concepts", 0, PASSES)
    vocabulary, texts = learn_vocabulary(analyzer, documents)
    network = learn(
        texts,
        vocabulary.readable(),
        concepts or min(max(texts.height // _TEXTS_PER_CONCEPT, _FEWEST_TRIED), _MOST_TRIED),
        seed,
        on_pass=lambda: progress("Learning concepts", 1, PASSES),
    )
    # The store gives links back in this order, and a rebuilt file must equal the first.
    starts, parents, weights = network.links
    order = np.lexsort((parents, network.links.row_of_each()))
    return vocabulary, network_of(Rows(starts, parents[order], weights[order]), *network[1:4])


def model_from(
    analyzer: Analyzer,
    documents: Tokens,
    concepts: int | None,
    seed: int,
    progress: Progress = silent,
) -> Model:
    """Learn from a sample of any number of titles and texts."""
    count = len(documents.starts) // 2
    size = sample_size(len(documents.words) / max(count, 1), SAMPLE_TEXTS)
    chosen = np.sort(np.random.default_rng(seed).permutation(count)[:size])
    sample = documents.take(texts_of(chosen))
    return Model.of(analyzer, *learn_from(analyzer, sample, concepts, seed, progress))


def sample_of(snapshot: Snapshot, most: int) -> Tokens:
    return snapshot.sample(sample_size(snapshot.mean_length, most))


def sample_size(mean_length: float, most: int) -> int:
    return min(max(int(SAMPLE_TOKENS / max(mean_length, 1)), _FEWEST_SAMPLED), most)
