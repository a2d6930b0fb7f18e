"""Finds threads: dates, then a graph of links, then paths through it, then their names."""

import logging
import os
from dataclasses import dataclass
from typing import Any

from phil.documents import title_and_text
from phil.errors import check_whole
from phil.index.snapshot import Snapshot
from phil.threads.choosing import choose_paths
from phil.threads.dating import in_time_order, record_at
from phil.threads.naming import label_of
from phil.threads.profiles import profiles_of
from phil.threads.shortfall import shortfall

_OPENING = 100  # the characters of a text that stand in for a title

_log = logging.getLogger("phil")


@dataclass(frozen=True)
class Thread:
    label: str
    documents: list[str]  # ids, in time order
    dates: list[str]  # ISO 8601, as exact as the collection's dates are
    titles: list[str]


def find_threads(
    snapshot: Snapshot,
    date_field: str,
    k: int,
    length: int,
    date_order: str | None,
    plot: str | os.PathLike[str] | None,
    seed: int,
) -> list[Thread]:
    check_whole("k", k)
    check_whole("length", length, least=2)
    check_whole("the seed", seed)
    if plot is not None:
        from phil.threads import plotting

        plotting.check_target(plot)
    positions, times, spellings, _ = dated = in_time_order(snapshot, date_field, date_order)
    profiles = profiles_of(snapshot, positions, spellings)
    threads = [
        Thread(
            label_of(snapshot, positions, profiles, path),
            snapshot.ids(positions[path])[:-1],
            dated.shown(path),
            [_title(record_at(snapshot, position)) for position in positions[path].tolist()],
        )
        for path in choose_paths(profiles, times, k, length, seed)
    ]
    if len(threads) < k:
        _log.warning(shortfall(len(threads), profiles, times, k, length, seed))
    if plot is not None:
        plotting.draw(threads, plot)
    return threads


def _title(record: dict[str, Any]) -> str:
    title, text = title_and_text({name: record.get(name) for name in ("title", "text")})
    title, text = title.strip(), text if text.strip() else title_and_text(record)[1]
    opening = " ".join(text[: 10 * _OPENING].split())
    return title or opening[: _OPENING - 1] + "…" * (len(opening) >= _OPENING)
