"""The errors that Phil raises on purpose. Each message names the cause and what to do next."""

from numbers import Integral


class PhilError(Exception):
    """Something the user can put right."""


class InputError(PhilError, ValueError):
    """A document, file or argument cannot be used as given."""


class MissingExtraError(InputError):
    """A file's format needs a library that is not installed."""


class StoreError(PhilError):
    """The store cannot be opened, read or written."""


class NoStoreError(StoreError):
    """The store or the collection has not been made yet."""


def check_whole(name: str, value: object, least: int = 0) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number from {least} up, not {value!r}")


def check_name(what: str, name: object) -> None:
    if not (isinstance(name, str) and name.isprintable() and 0 < len(name) <= 200):
        raise InputError(f"{what} must be 1 to 200 printable characters")
