"""Scores rankings against relevance judgements, as trec_eval does."""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import log2
from statistics import fmean
from urllib.parse import quote

DEPTH = 100

Judged = Mapping[str, int]


def measure(
    rankings: Mapping[str, Sequence[str]], judgements: Mapping[str, Judged]
) -> dict[str, float]:
    """Return mean measures over queries that each have a relevant document."""
    rows = [_measures(ranking, judgements[query]) for query, ranking in rankings.items()]
    return {"queries": len(rows)} | {name: fmean(row[name] for row in rows) for name in rows[0]}


def trec_lines(rankings: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Yield a run. Its scores fall with rank, since trec_eval sorts by them."""
    for query, ranking in rankings.items():
        for rank, key in enumerate(ranking, 1):
            yield f"{_unspaced(query)} Q0 {_unspaced(key)} {rank} {len(ranking) + 1 - rank} phil\n"


def _measures(ranking: Sequence[str], judged: Judged) -> dict[str, float]:
    gains = [max(judged.get(key, 0), 0) for key in ranking[:DEPTH]]
    ideal = sorted((gain for gain in judged.values() if gain > 0), reverse=True)
    ranks = [rank for rank, gain in enumerate(gains, 1) if gain]
    return {
        "ndcg@10": _dcg(gains[:10]) / _dcg(ideal[:10]),
        "mrr@10": 1 / ranks[0] if ranks and ranks[0] <= 10 else 0.0,
        "map@100": sum(found / rank for found, rank in enumerate(ranks, 1)) / len(ideal),
        "recall@100": len(ranks) / len(ideal),
    }


def _dcg(gains: Sequence[int]) -> float:
    return sum(gain / log2(rank + 1) for rank, gain in enumerate(gains, 1))


def _unspaced(key: str) -> str:
    return re.sub(r"\s", lambda space: quote(space[0]), key)
