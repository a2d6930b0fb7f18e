"""Files of queries, and of another engine's results to rerank."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from phil.documents import checked, to_id
from phil.errors import InputError
from phil.readers.columns import Columns, Record, find_first, listed
from phil.readers.formats import check_kind
from phil.readers.json_files import (
    JSON_START,
    as_object,
    filled,
    parse_line,
    parse_lines,
    read_json,
)
from phil.readers.query_tables import IDS, TEXTS, table_of_queries
from phil.readers.source import AnyPath, Place, Source
from phil.repeats import Repeats
from phil.search.options import MAX_QUERY_CHARACTERS, QUERY_TOO_LONG


class Query(NamedTuple):
    id: str
    text: str


class Request(NamedTuple):
    id: str
    query: str
    candidates: list[dict[str, Any]]


def read_queries(path: AnyPath, *, encoding: str | None = None) -> Iterator[Query]:
    """Yield a query a line or row, from JSON, a table or plain text. Its default id is its line."""
    repeats, firsts = Repeats("both are answered"), dict[str, tuple[Place, int]]()
    with Source(path, encoding) as source:
        for part, line, query in queries_of(source):
            if len(query.text) > MAX_QUERY_CHARACTERS:
                raise part.error(QUERY_TOO_LONG, line)
            place = part.place, line
            if (first := firsts.setdefault(query.id, place)) is not place:
                repeats.note(query.id, part.place.at(line), Place.at(*first))
            yield query
    repeats.finish()


def queries_of(source: Source) -> Iterator[tuple[Source, int, Query]]:
    """Yield each query after its file or sheet, and its line."""
    check_kind(source)
    for part, number, record in table_of_queries(source) or _lines(source):
        try:
            query = _to_query(record, number)
        except InputError as error:
            raise part.error(error, number) from None
        yield part, number, query


def _lines(source: Source) -> Iterator[tuple[Source, int, Any]]:
    is_json = source.suffix in (".jsonl", ".ndjson", ".json")
    may_be_whole = source.suffix == ".json" or source.head().lstrip().startswith("[")
    if is_json and may_be_whole and JSON_START.match(source.head()):
        records = list(read_json(source, Columns(keyed=False)))
        share_lines = len({line for line, _ in records}) < len(records)
        for position, (number, record) in enumerate(records, 1):
            is_numbered = share_lines and not find_first(IDS, record)
            yield source, number, {**record, "id": position} if is_numbered else record
        return
    for number, line in filled(source.lines()):
        is_record = _is_json_query(line, is_json)
        record = parse_line(source, number, line) if is_record else {"text": line.strip()}
        yield source, number, record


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
        return line.lstrip().startswith(("{", "[", "//", "```"))  # the last two are no queries
    # Among plain queries, code that only looks like JSON is something to search for.
    return line.lstrip().startswith("{") and bool(
        find_first(("text", "query"), as_object(line) or {})
    )


def _to_query(record: Any, line: int) -> Query:
    if not isinstance(record, dict):
        raise InputError('it is not a JSON object; write one {"id": …, "text": …} a line')
    text = record[key] if (key := find_first(TEXTS, record)) else None
    if not isinstance(text, str):
        raise InputError(
            f'it has no "text" or "query" string (its keys: {listed(record)}); add one'
        )
    key = find_first(IDS, record)
    return Query(to_id(record[key] if key else line), text)


def _candidates(record: Any) -> list[Record]:
    candidates = record.get("candidates") if isinstance(record, dict) else None
    if not isinstance(candidates, list):
        raise InputError(
            'it has no list of "candidates"; write {"id": …, "query": …, "candidates": […]}'
        )
    list(checked(candidates, "candidate"))
    return candidates
