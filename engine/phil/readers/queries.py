"""Files of queries, and of another engine's results to rerank."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from phil.documents import checked, to_id
from phil.errors import InputError
from phil.readers.columns import Columns, Record, find, listed
from phil.readers.json_files import as_object, filled, parse_line, parse_lines
from phil.readers.source import AnyPath, Source


class Query(NamedTuple):
    id: str
    text: str


class Request(NamedTuple):
    id: str
    query: str
    candidates: list[dict[str, Any]]


def read_queries(path: AnyPath, *, encoding: str | None = None) -> Iterator[Query]:
    """Yield a query a line, from JSON or from plain text, whose id is its line number."""
    with Source(path, encoding) as source:
        yield from queries_of(source)


def queries_of(source: Source) -> Iterator[Query]:
    is_json = source.suffix in (".jsonl", ".ndjson", ".json")
    for number, line in filled(source.lines()):
        if _is_json_query(line, is_json):
            record = parse_line(source, number, line)
            with source.blame(number):
                query = _to_query(record, number)
        else:
            query = Query(str(number), line.strip())
        yield query


def read_requests(path: AnyPath, *, encoding: str | None = None) -> Iterator[Request]:
    """Yield a request a line, from `{"id", "query", "candidates": [document…]}`."""
    with Source(path, encoding) as source:
        for number, record in parse_lines(source, filled(source.lines())):
            with source.blame(number):
                candidates = _candidates(record)
                request = Request(*_to_query(record, number), candidates)
            yield request


def _is_json_query(line: str, in_json_file: bool) -> bool:
    if in_json_file:
        return line.lstrip().startswith(("{", "["))
    # Among plain queries, code that only looks like JSON is something to search for.
    return line.lstrip().startswith("{") and bool(_text_key(as_object(line) or {}))


def _text_key(record: Record) -> str | None:
    return find("text", record) or find("query", record)


def _to_query(record: Any, line: int) -> Query:
    if not isinstance(record, dict):
        raise InputError('it is not a JSON object; write one {"id": …, "text": …} a line')
    text = record[key] if (key := _text_key(record)) else None
    if not isinstance(text, str):
        raise InputError(
            f'it has no "text" or "query" string (its keys: {listed(record)}); add one'
        )
    key = Columns().find_id(record)
    return Query(to_id(record[key] if key else line), text)


def _candidates(record: Any) -> list[Record]:
    candidates = record.get("candidates") if isinstance(record, dict) else None
    if not isinstance(candidates, list):
        raise InputError(
            'it has no list of "candidates"; write {"id": …, "query": …, "candidates": […]}'
        )
    list(checked(candidates, "candidate"))
    return candidates
