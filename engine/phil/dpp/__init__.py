"""Determinantal point processes, on NumPy arrays."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from phil.dpp.finite import DPP
    from phil.dpp.learning import learn_quality
    from phil.dpp.paths import PathDPP
    from phil.dpp.projection import project

__all__ = ["DPP", "PathDPP", "learn_quality", "project"]

# These are imported on first use, since a search needs only the greedy choice.
_HOMES = {"DPP": "finite", "PathDPP": "paths", "learn_quality": "learning", "project": "projection"}


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'phil.dpp' has no attribute {name!r}")
    return getattr(import_module(f"phil.dpp.{_HOMES[name]}"), name)
