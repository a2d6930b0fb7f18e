"""Which reader a file gets."""

from collections.abc import Callable, Iterator

from phil.documents import Document, to_document
from phil.errors import InputError
from phil.readers.columns import Columns, Record
from phil.readers.json_files import JSON_START, read_json, read_json_lines
from phil.readers.prose import read_markdown, read_text
from phil.readers.source import Source
from phil.readers.tables import is_table, read_table
from phil.readers.web_pages import read_html

# A reader yields each record after the number of its first line, if it has one.
Reader = Callable[[Source, Columns], Iterator[tuple[int | None, Record]]]

READERS: dict[str, Reader] = {
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".json": read_json,
    ".csv": read_table,
    ".tsv": read_table,
    ".txt": read_text,
    ".text": read_text,
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".html": read_html,
    ".htm": read_html,
    ".xhtml": read_html,
}


def read_source(source: Source, columns: Columns) -> Iterator[Document]:
    reader = READERS.get(source.suffix) or _reader_by_content(source, columns)
    for row, (line, record) in enumerate(reader(source, columns), 1):
        if columns.quoted and record.get("id") in (None, ""):
            record["id"] = f"{source.storable_name}, row {row}"
        try:
            document = to_document(record)
        except InputError as error:
            raise source.error(error, line) from None
        yield document


def _reader_by_content(source: Source, columns: Columns) -> Reader:
    head = source.head()  # first, since it explains a path that cannot be read
    if not source.is_pipe:
        return read_text
    if JSON_START.match(head):
        return read_json
    return read_table if is_table(head, columns) else read_text
