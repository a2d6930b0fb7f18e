"""Which reader a file gets."""

from collections.abc import Callable, Iterator

from phil.readers import grids
from phil.readers.columns import Columns, Record
from phil.readers.json_files import JSON_START, read_json, read_json_lines
from phil.readers.pdf_files import read_pdf
from phil.readers.prose import read_markdown, read_text
from phil.readers.source import Source
from phil.readers.table_records import read_grid, read_parquet
from phil.readers.tables import is_table
from phil.readers.web_pages import read_html
from phil.readers.word_files import read_word

# A reader yields each record after the number of its first line, if it has one.
Records = Iterator[tuple[int | None, Record]]
Reader = Callable[[Source, Columns], Records]

_READERS: dict[str, Reader] = {
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".json": read_json,
    ".txt": read_text,
    ".text": read_text,
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".html": read_html,
    ".htm": read_html,
    ".xhtml": read_html,
    ".pdf": read_pdf,
    ".docx": read_word,
}
SUFFIXES = frozenset((*_READERS, *grids.SUFFIXES))

_REMEDIES = {
    "save it as .docx or PDF": ".doc .docm .dot .dotx .odt .rtf .pages .wpd",
    "save it as PDF": ".ppt .pptx .pps .ppsx .odp .key .epub .mobi .xps .djvu .ps .msg .one",
    "save it as .xlsx or CSV": ".numbers .accdb .mdb .sqlite .feather .arrow .orc .avro",
    "unpack it first": ".zip .tar .tgz .7z .rar .bz2 .xz .zst",
    "make a PDF with text of it by OCR": ".png .jpg .jpeg .gif .tif .tiff .webp .heic .bmp",
}
_UNREAD = {suffix: remedy for remedy, suffixes in _REMEDIES.items() for suffix in suffixes.split()}


def read_parts(source: Source, columns: Columns) -> Iterator[tuple[Source, Records]]:
    """Yield the records of a file, or of each of its sheets, after what names their place."""
    check_kind(source)
    if source.suffix == ".parquet":
        yield source.part(), read_parquet(source.part(), columns)
    elif reader := _READERS.get(source.suffix) or _reader_by_content(source, columns):
        yield source, reader(source, columns)
    else:
        for grid in grids.read_grids(source, columns.header_signs):
            yield grid.source, read_grid(grid, columns)


def check_kind(source: Source) -> None:
    if remedy := _UNREAD.get(source.suffix):
        raise source.error(f"Phil does not read {source.suffix} files; {remedy}")


def is_plain_text(source: Source) -> bool:
    return source.suffix not in SUFFIXES or _READERS.get(source.suffix) is read_text


def holds_records(source: Source, columns: Columns) -> bool:
    """Tell by the suffix, or for a pipe by the content."""
    check_kind(source)
    return (_READERS.get(source.suffix) or _reader_by_content(source, columns)) is not read_text


def _reader_by_content(source: Source, columns: Columns) -> Reader | None:
    """Return None for a table."""
    if source.suffix in grids.SUFFIXES:
        return None
    head = source.head()  # first, since it explains a path that cannot be read
    if not source.is_pipe:
        return read_text
    if JSON_START.match(head):
        return read_json
    return None if is_table(head, columns) else read_text
