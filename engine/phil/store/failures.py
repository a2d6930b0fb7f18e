"""The failures of a database that the store tells apart."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from sqlalchemy import Engine, event
from sqlalchemy.engine import ExceptionContext

from phil.errors import StoreError

P = ParamSpec("P")
T = TypeVar("T")


class BusyError(StoreError):
    """Another connection holds a lock on the file."""


class DamagedError(StoreError):
    """The file is not a sound SQLite database."""


class DroppedError(StoreError):
    """A connection to the server was lost."""


class UnreachableError(StoreError):
    """No connection to the server could be made."""


def retried(read: Callable[P, T]) -> Callable[P, T]:
    """Run a read once more if its connection is lost half way."""

    @wraps(read)
    def run(*given: P.args, **named: P.kwargs) -> T:
        try:
            return read(*given, **named)
        except DroppedError:
            return read(*given, **named)

    return run


def translate_errors(engine: Engine, failure: Callable[[ExceptionContext], StoreError]) -> None:
    """Replace errors where they arise, so that those of a caller's own database stay its own."""

    @event.listens_for(engine, "handle_error")
    def translate(context: ExceptionContext) -> StoreError | None:
        drivers = engine.dialect.loaded_dbapi.Error, UnicodeDecodeError
        return failure(context) if isinstance(context.original_exception, drivers) else None


def cause_of(error: BaseException) -> str:
    return " ".join(str(error).partition("\n")[0].split()).rstrip(".")
