"""Queries, from the command line or from a file."""

from typing import Annotated

from typer import BadParameter, Option

_AT_ONCE = 256

QueryFile = Annotated[
    str | None,
    Option(metavar="FILE", help="A query a line, as text or JSON; - is standard input."),
]


def text_of(words: list[str]) -> str:
    return " ".join(words).encode(errors="replace").decode()


def batches_of(
    words: list[str] | None, file: str | None, encoding: str | None, argument: str
) -> list[tuple[list[str | None], list[str]]]:
    """Return the ids and the texts of the queries, some at a time."""
    if bool(words) == (file is not None):
        raise BadParameter(f"give either a {argument} or --queries FILE.")
    if file is None:
        return [([None], [text_of(words or [])])]
    from phil.readers import read_queries

    queries = list(read_queries(file, encoding=encoding))
    batches = (queries[first : first + _AT_ONCE] for first in range(0, len(queries), _AT_ONCE))
    return [([each.id for each in some], [each.text for each in some]) for some in batches]
