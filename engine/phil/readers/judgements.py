"""Relevance judgements in BEIR's layout."""

import re
from contextlib import suppress
from pathlib import Path

from phil.errors import InputError
from phil.readers.columns import find
from phil.readers.queries import Query, read_queries
from phil.readers.source import AnyPath, Source
from phil.readers.tables import DELIMITERS, Layout, read_rows

_COLUMNS = ["query-id", "corpus-id", "score"]


def read_test_set(folder: Path) -> tuple[list[Query], dict[str, dict[str, int]]]:
    """Return the queries that have a relevant document, and the judgements."""
    judgements = read_judgements(_first_of(folder, "qrels.tsv", "qrels/test.tsv"))
    asked = read_queries(_first_of(folder, "queries.jsonl", "queries.jsonl.gz"))
    answerable = {query for query, judged in judgements.items() if max(judged.values()) > 0}
    queries = [query for query in asked if query.id in answerable]
    if not queries:
        raise InputError(f"no query in {folder} has a relevant document; check that the ids agree")
    return queries, judgements


def read_judgements(path: AnyPath) -> dict[str, dict[str, int]]:
    """Return each query's judged documents and their scores, from a `qrels.tsv`."""
    judgements: dict[str, dict[str, int]] = {}
    header = _COLUMNS
    with Source(path) as source:
        delimiter = next((mark for mark in "\t" + DELIMITERS if mark in source.head()), " ")
        for line, row in read_rows(source, Layout(delimiter, spaced=True)):
            cells = [cell.strip() for cell in row]
            if all(find(name, cells) for name in _COLUMNS):
                header = [cell.casefold() for cell in cells]
            elif judgements or re.search(r"\d", "".join(cells)):  # else a header in other words
                with source.blame(line):
                    query, document, score = _judgement(header, cells)
                judgements.setdefault(query, {})[document] = score
    return judgements


def _first_of(folder: Path, *names: str) -> Path:
    return next((folder / name for name in names if (folder / name).exists()), folder / names[0])


def _judgement(header: list[str], cells: list[str]) -> tuple[str, str, int]:
    named = dict(zip(header, cells, strict=False))
    query, document, score = (named.get(name) for name in _COLUMNS)
    if len(cells) > len(header) or not (query and document and score):
        raise InputError("it is not a judgement; write query-id, corpus-id and score between tabs")
    with suppress(ValueError):
        if (number := float(score)).is_integer():
            return query, document, int(number)
    raise InputError(f'its score is "{score:.40}"; give a whole number')
