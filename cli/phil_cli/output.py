"""Standard output and error. Text from users is never read as markup or as terminal codes."""

import logging
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from rich.console import Console

T = TypeVar("T")

# Control characters, and those that reverse the text around them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    return _UNSAFE.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


@cache
def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def write_json(value: object) -> None:
    import msgspec

    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")


def show_each(items: Iterable[T], line_of: Callable[[T], str], as_json: bool) -> None:
    for item in items:
        if as_json:
            write_json(item)
        else:
            print(plain(line_of(item)))


def show_figures(figures: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        write_json(figures)
        return
    width = max(12, *(len(name) + 2 for name in figures))
    for name, value in figures.items():
        form = {int: ",", float: ".4f"}.get(type(value), "")
        print(f"{name:<{width}}{plain(format(value, form))}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def tell(message: str) -> None:
    print(plain(message), file=sys.stderr)


class Warnings(logging.Handler):
    """Shows each of the library's warnings once."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._shown: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._shown:
            self._shown.add(message)
            tell(f"warning: {message}")
