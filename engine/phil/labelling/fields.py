"""Which of a record's fields a classifier reads."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from phil.documents import searched, to_id
from phil.errors import InputError
from phil.readers.columns import WORDINGS, find, find_first, listed

Record = Mapping[str, Any]

_IDS = ("id", "_id")
_CODE = re.compile(r"(?:\w++://|www\.|/)\S++|[-+\d.,]++[eE][-+]?\d++")  # an address or a number


def text_fields_of(records: Sequence[Record], label_field: str) -> tuple[str, ...]:
    if not (chosen := _prose_fields(records, label_field)):
        raise InputError(
            f"no field holds the text (the fields: {listed(_names_in(records))}); "
            "name it with --text-field"
        )
    return chosen


def fields_like(
    trained: Sequence[str], are_named: bool, records: Sequence[Record], label_field: str
) -> tuple[str, ...]:
    """Return the fields to read of records that may have other ones than the examples had."""
    names = _names_in(records)
    missing = [name for name in trained if not find(name, names)]
    if len(missing) == len(trained):
        return (*trained, *text_fields_of(records, label_field))
    if any(name.casefold() != "title" for name in missing):
        return (*trained, *_prose_fields(records, label_field))
    text = (
        None
        if are_named
        else find_first(WORDINGS, [n for n in names if not find(n, [label_field])])
    )
    return (*trained, text) if text else tuple(trained)


def check_fields(
    names: Sequence[str], records: Sequence[Record], label_field: str
) -> tuple[str, ...]:
    for name in names:
        if find(name, [label_field]):
            raise InputError(f'"{name}" holds the label, so it cannot be a --text-field too')
        if not any(key_of(name, record) for record in records):
            fields = listed(_strings(tuple(records[0])))
            raise InputError(f'no record has a "{name}" (the fields: {fields}); check --text-field')
    return tuple(names)


def read_fields(record: Record, names: tuple[str, ...]) -> tuple[str, str]:
    """Return the title and the text that some fields make."""
    title, texts = _plan(names, tuple(record))
    text = "\n".join([searched(record[key]) for key in texts])
    return searched(record[title]) if title else "", text


def key_of(name: str, record: Record) -> str | None:
    """Return a field's name as the record spells it."""
    return name if name in record else _found(name, tuple(record))


def id_of(record: Record) -> str | None:
    key = key_of("id", record) or key_of("_id", record)
    return None if key is None or record[key] in (None, "") else to_id(record[key])


@lru_cache(maxsize=256)  # most records have the same keys
def _plan(names: tuple[str, ...], keys: tuple[Any, ...]) -> tuple[str | None, list[str]]:
    """Where a record has none of the fields, its title and its text or query stand in."""
    found = [_found(name, keys) for name in names]
    if not any(found):
        found = [_found("title", keys), find_first(WORDINGS, _strings(keys))]
    present = list(dict.fromkeys(filter(None, found)))
    title = find("title", present)
    return title, [key for key in present if key != title]


@lru_cache(maxsize=256)
def _found(name: str, keys: tuple[Any, ...]) -> str | None:
    return find(name, _strings(keys))


def _strings(keys: tuple[Any, ...]) -> list[str]:
    return [key for key in keys if isinstance(key, str)]


def _names_in(records: Sequence[Record]) -> list[str]:
    return _strings(tuple({name: None for record in records for name in record}))


def _prose_fields(records: Sequence[Record], label_field: str) -> tuple[str, ...]:
    """Choose the title and the text or, where there is no text, the fields of varied words.

    Other fields are left alone, since a `label_name` or a URL would give the answer away.
    """
    values = {
        name: found
        for name in _names_in(records)
        if not find(name, (label_field, *_IDS)) and (found := _worded(records, name))
    }
    title, text = find("title", values), find_first(WORDINGS, values)
    varied = [name for name, found in values.items() if 2 * len(set(found)) > len(records)]
    others = [text] if text else varied or list(values) * (len(values) == 1)
    return tuple(dict.fromkeys(filter(None, (title, *others))))


def _worded(records: Sequence[Record], name: str) -> list[str]:
    texts = (searched(record.get(name)) for record in records)
    return [text for text in texts if any(map(str.isalpha, text)) and not _CODE.fullmatch(text)]
