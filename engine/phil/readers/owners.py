"""Turns records into documents, and watches for ids that come twice."""

from collections.abc import Iterable, Iterator

from phil.documents import Document, to_document
from phil.errors import InputError
from phil.readers.columns import Columns
from phil.readers.formats import read_parts
from phil.readers.source import Place, Source, storable
from phil.repeats import Repeats

Placed = tuple[int, int | None, Document]  # after the numbers of its file or sheet, and its line


class Owners:
    """Stops one file's documents from replacing another's, as when each numbers its rows from 1."""

    def __init__(self, columns: Columns) -> None:
        self._columns, self.repeats = columns, Repeats()
        self._parts: list[Place] = []
        self.ids: dict[str, tuple[int, int | None, int]] = {}  # the first part, line and content
        self.passed_over: dict[str, str] = {}  # what to say of each such sheet or file, by origin

    def read(self, source: Source, origin: str) -> Iterator[Placed]:
        """Yield a file's documents, which are to be stored as coming from `origin`."""
        quoted, sheets, row = self._columns.quoted, set(), 0
        for part, records in read_parts(source, self._columns):
            number = len(self._parts)
            self._parts.append(part.place)
            sheets.add(part.sheet)
            place = _origin_of(origin, part.sheet)
            for row, (line, record) in enumerate(records, 1):
                if quoted and record.get("id") in (None, ""):
                    record["id"] = f"{part.storable_name}, row {row}"
                try:
                    document = to_document(record, place)
                except InputError as error:
                    raise part.error(error, line) from None
                yield number, line, document
        for sheet in set(source.sheets) - sheets:
            cause = f"{source.part(sheet).name} is hidden, empty or without its header"
            self.passed_over[_origin_of(origin, sheet)] = cause
        # A table with no header, or any file with no bytes, may be in the middle of being saved.
        if origin and not (row or source.sheets) and not (sheets and _has_bytes(source)):
            self.passed_over[origin] = f"{source.name} is empty"

    def claim(self, documents: Iterable[Placed]) -> Iterator[Document]:
        for number, line, document in documents:
            place = number, line, hash(document.body)
            is_new = self.ids.setdefault(document.id, place) is place
            yield document if is_new else self._repeated(document, self._parts[number], line)

    def _repeated(self, document: Document, part: Place, line: int | None) -> Document:
        number, first_line, content = self.ids[document.id]
        first = self._parts[number]
        is_rival = first is not part and content != hash(document.body)
        if self._columns.quoted:
            renamed = f"{storable(part.name)}, id {document.id}"
            return document._replace(id=renamed) if is_rival else document
        if is_rival:
            raise InputError(
                f"{part.name}: the id {document.id!r} is another document's in "
                f"{first.at(first_line)}; make the ids differ, "
                "or index the files one by one if the later should replace the earlier"
            )
        if line:  # else a file that is one document was reached twice, as through a link
            self.repeats.note(document.id, part.at(line), first.at(first_line))
        return document


def _origin_of(file: str, sheet: str | None) -> str:
    """A sheet lies in its workbook as a file does in a folder."""
    return f"{file}/sheet {sheet}" if file and sheet else file


def _has_bytes(source: Source) -> bool:
    try:
        return source.path.stat().st_size > 0
    except OSError:
        return False
