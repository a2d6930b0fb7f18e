"""Draws threads on one time axis, with each document's title beside it."""

import logging
import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from phil.errors import InputError, PhilError

try:
    from matplotlib import dates, font_manager, rc_context
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
except ImportError:
    raise PhilError(
        "plots need matplotlib: install Phil with its extra `plots`, or pip install matplotlib"
    ) from None

if TYPE_CHECKING:
    from phil.threads.finding import Thread

_FORMATS = (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".webp")
_WIDTH, _ROW, _MARGIN = 12.0, 0.16, 0.45  # inches
_DOTS_PER_INCH, _TALLEST = 130, 16_000  # WebP can have no more rows of dots
_TITLE = 70  # characters
_COLOURS = ("#1f6fb2", "#c8500a", "#2a8440", "#b3263a", "#7451a6", "#0e8189", "#8a6212")
_WIDE_FONTS = ("Noto Sans CJK SC", "Hiragino Sans", "Microsoft YaHei", "Arial Unicode MS")
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 8,
    "svg.fonttype": "none",  # text stays text, in the viewer's fonts
    "svg.hashsalt": "phil",
}
_UNDATED = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}  # so that a run repeats

_log = logging.getLogger("phil")


def check_target(target: str | os.PathLike[str]) -> None:
    path = Path(target)
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"cannot draw in {path}; end its name with one of {', '.join(_FORMATS)}")
    if not path.parent.is_dir():
        raise InputError(f"cannot draw in {path}; there is no folder {path.parent}")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"cannot draw in {path}; name a file that may be written")


def draw(threads: "Sequence[Thread]", target: str | os.PathLike[str]) -> None:
    installed, suffix = font_manager.get_font_names(), Path(target).suffix.lower()
    fonts = ["DejaVu Sans", *(name for name in _WIDE_FONTS if name in installed), "sans-serif"]
    with (
        rc_context(_STYLE | {"font.family": fonts}),
        warnings.catch_warnings(record=True, action="always") as caught,
    ):
        figure = _figure(threads)
        sharpness = min(_DOTS_PER_INCH, _TALLEST / figure.get_figheight())
        figure.savefig(target, dpi=sharpness, metadata=_UNDATED.get(suffix))
    if suffix != ".svg" and any("Glyph" in str(each.message) for each in caught):
        _log.warning("no font has some of the titles' characters; an .svg file would show them")


def _figure(threads: "Sequence[Thread]") -> Figure:
    rows = sum(len(thread.documents) + 2 for thread in threads)
    height = _ROW * max(rows, 1) + 2 * _MARGIN
    figure = Figure((_WIDTH, height))
    if not threads:
        figure.text(0.5, 0.5, "No threads were found.", ha="center")
        return figure
    axes = figure.add_axes((0.03, _MARGIN / height, 0.44, 1 - 2 * _MARGIN / height))
    row = 0
    for number, thread in enumerate(threads):
        _draw_thread(axes, thread, number, row)
        row += len(thread.documents) + 2
    locator = dates.AutoDateLocator(minticks=3, maxticks=9)  # type: ignore[no-untyped-call]
    formatter = dates.ConciseDateFormatter(locator)  # type: ignore[no-untyped-call]
    axes.xaxis.set(major_locator=locator, major_formatter=formatter)
    axes.set(xlim=_span(threads), ylim=(rows - 1, -1), yticks=[])
    axes.tick_params(labeltop=True, length=0)
    axes.grid(axis="x", color="0.88")
    axes.set_frame_on(False)
    return figure


def _times(thread: "Thread") -> NDArray[np.datetime64]:
    return np.array([date.removesuffix("Z") for date in thread.dates], "datetime64[s]")


def _span(threads: "Sequence[Thread]") -> NDArray[np.datetime64]:
    """Return the ends of the time axis, which matplotlib wants apart and in the years 1 to 9999."""
    times = np.concatenate([*map(_times, threads)])
    margin = np.ptp(times) // 25 + np.timedelta64(5 if np.ptp(times) else 86_400, "s")
    limits = np.array(["0001-01-02", "9999-12-30"], "datetime64[s]")
    return np.array([max(times.min() - margin, limits[0]), min(times.max() + margin, limits[1])])


def _draw_thread(axes: Axes, thread: "Thread", number: int, top: int) -> None:
    colour, beside = _COLOURS[number % len(_COLOURS)], axes.get_yaxis_transform()
    times = _times(thread)
    rows = range(top + 1, top + 1 + len(times))
    axes.axhspan(top - 0.8, rows[-1] + 0.8, 0, 2.17, color=colour, alpha=0.06, lw=0, clip_on=False)
    axes.plot(times, rows, "o-", color=colour, markersize=4.5, linewidth=1.4)
    label = _shown(f"{number + 1}. {thread.label}")
    axes.text(1.02, top, label, transform=beside, color=colour, size=10, weight="bold", va="center")
    for row, date, title in zip(rows, thread.dates, thread.titles, strict=True):
        axes.text(1.02, row, date[:10], transform=beside, color="0.4", va="center")
        axes.text(1.17, row, _shown(title), transform=beside, va="center")


def _shown(text: str) -> str:
    line = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    return line if len(line) <= _TITLE else line[: _TITLE - 1] + "…"
