import numpy as np
import pytest

from phil.arrays import rows_from
from phil.network.embedding import WIDTH, embed


@pytest.mark.parametrize("concepts", [1, WIDTH, WIDTH + 1, 500])
@pytest.mark.parametrize("spread", [0, 0.01, 1, 10])
def test_a_vector_has_the_strongest_concepts_in_order(concepts, spread):
    strengths = np.random.default_rng(0).lognormal(0, spread, concepts).astype(np.float32)
    loadings = rows_from(np.zeros(concepts, int), np.arange(concepts), strengths, height=1)
    texts = rows_from(np.array([0, 2]), np.zeros(2), np.ones(2), height=3)
    vectors = embed(loadings, np.ones(1, np.float32), concepts, texts)
    best = np.argsort(-strengths, kind="stable")[:WIDTH]
    assert np.diff(vectors.starts).tolist() == [len(best), 0, len(best)]
    assert vectors.row(2).columns.tolist() == best.tolist()
    unit = strengths[best] / np.linalg.norm(strengths[best].astype(float))
    assert vectors.row(2).values == pytest.approx(unit, rel=1e-5)
