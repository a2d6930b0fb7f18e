"""Makes a short-lived process start and end quickly. A library must not do these things."""

import atexit
import gc
import sys
from importlib import import_module

_BLAS = "scipy.linalg.cython_blas"


def collect_garbage_rarely() -> None:
    """Imports make many lasting objects, which the collector would go over again and again."""
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)


def import_numba_without_blas() -> None:
    """Where SciPy is installed, Numba spends 0.3 s importing it for a BLAS that goes unused."""
    if _BLAS not in sys.modules:
        sys.modules[_BLAS] = None  # type: ignore[assignment]
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules[_BLAS]
