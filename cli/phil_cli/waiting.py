"""Shows a person at a terminal what they are waiting for."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import phil
from phil.progress import silent
from phil_cli.output import console, tell
from phil_cli.starting import import_numba_without_blas

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


class Bars:
    """A bar for each stage of the work, which appear only once there is some."""

    def __init__(self) -> None:
        self._display: Progress | None = None
        self._tasks: dict[str, TaskID] = {}

    def __call__(self, stage: str, steps: int, total: int | None) -> None:
        display = self._display or self._start()
        if stage not in self._tasks:
            for task in display.tasks:
                display.update(task.id, total=task.completed)
            self._tasks[stage] = display.add_task(stage, total=total)
        display.advance(self._tasks[stage], steps)

    def clear(self) -> None:
        if self._display:
            self._display.stop()
        self._display, self._tasks = None, {}

    def _start(self) -> "Progress":
        from rich import progress

        self._display = progress.Progress(
            progress.TextColumn("{task.description}"),
            progress.BarColumn(),
            progress.TextColumn("{task.completed:,.0f}"),
            progress.TimeElapsedColumn(),
            console=console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._display.start()
        return self._display


bars = Bars()


@contextmanager
def opened(store: str, collection: str) -> Iterator["phil.Collection"]:
    progress = bars if sys.stderr.isatty() else silent
    try:
        with compiling_announced(), phil.open(store, collection, progress) as opened:
            yield opened
    finally:
        bars.clear()


@contextmanager
def compiling_announced() -> Iterator[None]:
    import_numba_without_blas()
    from numba.core import event

    class Notice(event.Listener):  # type: ignore[misc]
        is_due = sys.stderr.isatty()

        def on_start(self, compilation: Any) -> None:
            if self.is_due:
                self.is_due = False
                tell("Compiling for this machine; later runs skip this.")

        def on_end(self, compilation: Any) -> None:
            pass

    with event.install_listener("numba:compile", Notice()):
        yield
