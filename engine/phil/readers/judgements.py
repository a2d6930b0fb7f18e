"""Relevance judgements in BEIR's layout."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from phil.errors import InputError
from phil.readers.columns import listed
from phil.readers.grids import BINARY_SUFFIXES, SUFFIXES, Grid, data_rows, read_grids
from phil.readers.queries import Query, read_queries
from phil.readers.source import AnyPath, Source
from phil.readers.tables import DELIMITERS, Layout, find_header, read_rows
from phil.repeats import Repeats

_SPELLINGS = (  # of each column, the surest first
    "queryid qid topicid questionid query topic question",
    "corpusid docid documentid docno did pid passageid productid itemid doc document passage",
    "score relevance rel relevancescore relevancy relevant judgement judgment grade rating label",
)
_COLUMNS = ["query-id", "corpus-id", "score"]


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
            places = _places(grid.header)
            for line, cells in data_rows(grid):
                with grid.source.blame(line):
                    query, document, score = _judgement(grid, places, cells)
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
        rows = read_rows(source, Layout(delimiter, spaced=True))
        grids = [Grid(source, *first, rows, delimiter) for first in islice(rows, 1)]
    return (grid if _is_header(grid.header) else _headed(grid) for grid in grids)


def _headed(grid: Grid) -> Grid:
    rows = chain([(grid.line, grid.header)], grid.body)
    for line, cells in rows:
        if _is_header(cells):
            return grid._replace(header=cells, body=rows)
        if re.search(r"\d", "".join(cells)):
            rows = chain([(line, cells)], rows)
            break
        if len(cells) > 2 and any(
            at not in (None, usual) for usual, at in enumerate(_places(cells))
        ):
            cause = f"it is not clear which column is which (its columns: {listed(cells)})"
            raise grid.source.error(f"{cause}; name them query-id, corpus-id and score", line)
    # With no header to go by, a fourth cell may be the score.
    return grid._replace(header=_COLUMNS, body=rows, delimiter=grid.delimiter or "\t")


def _places(header: list[str]) -> list[int | None]:
    """Return the columns of the query, the document and the score."""
    keys = [re.sub(r"[\W_]", "", name).casefold() for name in header]
    found = ([keys.index(name) for name in names.split() if name in keys] for names in _SPELLINGS)
    places = [next(iter(each), None) for each in found]
    if len(keys) == 3 and places.count(None) == 1 and all(map(str.isalpha, keys)):
        places[places.index(None)] = ({0, 1, 2} - set(places)).pop()
    return places


def _is_header(cells: list[str]) -> int:
    return 0 if None in _places(cells) else 2


def _first_of(folder: Path, *names: str) -> Path:
    return next((folder / name for name in names if (folder / name).exists()), folder / names[0])


def _judgement(grid: Grid, places: list[int | None], cells: list[str]) -> tuple[str, str, int]:
    query, document, score = map(
        dict[int | None, str](enumerate(map(str.strip, cells))).get, places
    )
    is_too_wide = grid.delimiter and len(cells) > len(grid.header)
    if is_too_wide or not (query and document and score):
        raise InputError("it is not a judgement; write query-id, corpus-id and score between tabs")
    with suppress(ValueError):
        if (number := float(score.replace(",", "."))).is_integer():
            return query, document, int(number)
    raise InputError(f'its score is "{score:.40}"; give a whole number')
