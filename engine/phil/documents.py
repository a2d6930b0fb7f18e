"""What a document is, and the checks that every record passes on its way in."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

import msgspec

from phil.errors import InputError
from phil.markup import without_markup

MAX_ID_BYTES = 2_000  # Postgres cannot index a key much longer
MAX_DOCUMENT_BYTES = 64 * 2**20
MAX_NESTING = 64
PAGE_END = "\f"  # in a text, as `pdftotext` writes it

UNSTORABLE = re.compile("[\0\ud800-\udfff]")
OWN_KEYS = frozenset(("id", "title", "text"))  # every other key is a field
_MAPPINGS = (dict, Mapping)  # the first is far quicker to check

T = TypeVar("T")


class Document(NamedTuple):
    """A checked record."""

    id: str
    title: str
    text: str  # everything searched besides the title: the text, then the fields' values
    body: bytes  # the whole record as JSON, which is what is stored and given back
    source: str | None = ""  # the absolute path of its file, if any; None amends the stored one


Text = str | Mapping[str, Any] | Document


def to_document(record: Mapping[str, Any] | Document, source: str | None = "") -> Document:
    """Check a record, or raise an `InputError` that says what is wrong with it."""
    if isinstance(record, Document):
        return record
    if not isinstance(record, _MAPPINGS):
        raise InputError(f"a document must be an object with an id, not {type(record).__name__}")
    stored = {"id": None, **record}  # the id comes first
    key = stored["id"] = to_id(stored["id"] if "id" in record else stored.pop("_id", None))
    title, text = searched(stored.get("title")), searched(stored.get("text"))
    if not stored.keys() <= OWN_KEYS:
        text += "\n" + searched([stored[name] for name in stored if name not in OWN_KEYS])
    try:
        body = _encode(stored)
    except UnicodeError:
        raise InputError("it holds half of a Unicode surrogate pair; remove that") from None
    except TypeError as error:
        raise InputError(f"it cannot be stored as JSON: {error}") from None
    if len(body) > MAX_DOCUMENT_BYTES:
        raise InputError(f"it is larger than {MAX_DOCUMENT_BYTES >> 20} MiB; split it up")
    if "<" in title or "&" in title:
        title = without_markup(title)
    return Document(key, title, shown(key, text), body, source)


def title_and_text(given: Text) -> tuple[str, str]:
    """Return what would be searched of a text, or of a record that need have no id."""
    if isinstance(given, str):
        return "", given
    if not isinstance(given, Mapping | Document):
        raise InputError(f"give a string or a document, not {type(given).__name__}")
    record = given if isinstance(given, Document) else {**given, "id": "-", "_id": None}
    return to_document(record)[1:3]


def as_records(records: Iterable[T], noun: str) -> Iterable[T]:
    """Refuse a lone record or string where several are meant, which would iterate wrongly."""
    if isinstance(records, str | bytes | Mapping) or not isinstance(records, Iterable):
        raise InputError(f"give a list with each {noun} in it, not a {type(records).__name__}")
    if getattr(records, "ndim", 1) != 1:  # a data frame would give the names of its columns
        raise InputError('give one column of a table, or its rows as by .to_dict("records")')
    return records


def checked(records: Iterable[Mapping[str, Any] | Document], noun: str) -> Iterator[Document]:
    """Yield each record as a document, or name the first bad one by its number."""
    for number, record in enumerate(as_records(records, noun), 1):
        try:
            document = to_document(record)
        except InputError as error:
            raise InputError(f"{noun} {number}: {error}") from None
        yield document


def to_id(value: object) -> str:
    """Return an id as the string that it is stored as."""
    if isinstance(value, str) and value:
        if "\0" in value:
            raise InputError("its id holds a NUL character; remove that")
        if 4 * len(value) > MAX_ID_BYTES and len(value.encode(errors="replace")) > MAX_ID_BYTES:
            raise InputError(f"its id is longer than {MAX_ID_BYTES:,} bytes; use a shorter one")
        return value
    if isinstance(value, Integral | UUID) and not isinstance(value, bool):
        return str(value)
    if value is None or value == "":
        raise InputError('it has no "id"; give every document one')
    raise InputError(f"its id must be a string or a whole number, not {value!r:.40}")


def is_one_id(ids: object) -> bool:
    return isinstance(ids, str) or not isinstance(ids, Iterable)


def as_ids(ids: str | Iterable[str]) -> list[str]:
    if isinstance(ids, Mapping):
        raise InputError("give an id or a list of ids, not a document")
    return [
        key if isinstance(key, str) else to_id(key) for key in ([ids] if is_one_id(ids) else ids)
    ]


def from_body(body: bytes | str) -> dict[str, Any]:
    """Return the record that a stored body holds."""
    record: dict[str, Any] = msgspec.json.decode(body)
    return record


def path_of(key: str) -> str | None:
    """Return an id if it is a file's path, as that of a file that is one document is."""
    return key if os.path.isabs(key) and os.path.splitext(key)[1] else None  # noqa: PTH117, PTH122


def shown(key: str, text: str) -> str:
    """Take HTML out of a record's text. A file's reader has left only tags that are to be read."""
    if ("<" not in text and "&" not in text) or (path_of(key) and not text.startswith("<")):
        return text
    return without_markup(text)


def searched(value: object) -> str:
    """Return the text of a field's value."""
    return value if isinstance(value, str) else "\n".join(_leaves(value, MAX_NESTING))


def _leaves(value: object, depth: int) -> Iterator[str]:
    if depth < 0:
        raise InputError(f"its fields nest more than {MAX_NESTING} deep; flatten them")
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from _leaves(inner, depth - 1)
    elif value is not None and not isinstance(value, bool) and value == value:  # not NaN
        yield str(value)


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a field is a {type(value).__name__}")


_encode = msgspec.json.Encoder(enc_hook=_plain).encode
