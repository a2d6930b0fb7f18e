"""Relevance judgements in BEIR's layout."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, dropwhile
from pathlib import Path

from phil.errors import InputError
from phil.readers.grids import BINARY_SUFFIXES, SUFFIXES, Grid, data_rows, read_grids
from phil.readers.queries import Query, read_queries
from phil.readers.source import AnyPath, Source
from phil.readers.tables import DELIMITERS, Layout, find_header, read_rows
from phil.repeats import Repeats

_COLUMNS = ["queryid", "corpusid", "score"]


def read_test_set(folder: Path) -> tuple[list[Query], dict[str, dict[str, int]]]:
    """Return the queries that have a relevant document, and the judgements."""
    qrels = ["qrels.tsv", "qrels/test.tsv", *(f"qrels{suffix}" for suffix in SUFFIXES)]
    judgements = read_judgements(_first_of(folder, *qrels))
    suffixes = [".jsonl", ".jsonl.gz", ".json", *SUFFIXES]
    asked = read_queries(_first_of(folder, *(f"queries{suffix}" for suffix in suffixes)))
    answerable = {query for query, judged in judgements.items() if max(judged.values()) > 0}
    queries = [query for query in asked if query.id in answerable]
    if not queries:
        raise InputError(f"no query in {folder} has a relevant document; check that the ids agree")
    return queries, judgements


def read_judgements(path: AnyPath) -> dict[str, dict[str, int]]:
    """Return each query's judged documents and their scores, from a table such as `qrels.tsv`."""
    judgements: dict[str, dict[str, int]] = {}
    repeats = Repeats()
    with Source(path) as source:
        for grid in _grids(source):
            header = [*map(_key, grid.header)]
            for line, cells in data_rows(grid):
                with grid.source.blame(line):
                    query, document, score = _judgement(header, cells)
                if document in judgements.setdefault(query, {}):
                    repeats.note(document, grid.source.place.at(line), f"the query {query!r}")
                judgements[query][document] = score
    repeats.finish()
    return judgements


def _grids(source: Source) -> Iterator[Grid]:
    """Yield the file's tables. Where the header is missing or in other words, supply it."""
    if source.suffix in BINARY_SUFFIXES or find_header(source.head(), _is_header)[0].has_id:
        grids = read_grids(source, _is_header)
    else:
        delimiter = next((mark for mark in "\t;" + DELIMITERS if mark in source.head()), " ")
        grids = [Grid(source, 0, [], read_rows(source, Layout(delimiter, spaced=True)))]
    for grid in grids:
        if not _is_header(grid.header):
            rows = chain([(grid.line, grid.header)], grid.body)
            body = dropwhile(lambda row: not re.search(r"\d", "".join(row[1])), rows)
            grid = grid._replace(header=_COLUMNS, body=body)
        yield grid


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def _is_header(cells: list[str]) -> bool:
    return set(_COLUMNS) <= set(map(_key, cells))


def _first_of(folder: Path, *names: str) -> Path:
    return next((folder / name for name in names if (folder / name).exists()), folder / names[0])


def _judgement(header: list[str], cells: list[str]) -> tuple[str, str, int]:
    named = dict(zip(header, map(str.strip, cells), strict=False))
    query, document, score = (named.get(name) for name in _COLUMNS)
    if len(cells) > len(header) or not (query and document and score):
        raise InputError("it is not a judgement; write query-id, corpus-id and score between tabs")
    with suppress(ValueError):
        if (number := float(score.replace(",", "."))).is_integer():
            return query, document, int(number)
    raise InputError(f'its score is "{score:.40}"; give a whole number')
