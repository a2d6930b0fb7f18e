"""How long work reports its progress."""

from collections.abc import Callable

# Called with a stage's name, the steps just done, and the stage's total if that is known.
Progress = Callable[[str, int, int | None], object]


def silent(stage: str, steps: int, total: int | None) -> None:
    """Report nothing."""
