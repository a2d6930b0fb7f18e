"""Tells the line breaks that end a paragraph from those that only wrap it."""

import re
from collections.abc import Iterator
from itertools import pairwise

# In bytes, so that a line of Chinese counts about as one of English does. Set by judgement.
_WRAPPED_WIDTHS = range(30, 200)
_FULL = 0.8  # of the width; less than 1 for text that was wrapped in a proportional font
_FULL_FIRST = 0.95  # a block's first line must be fuller, as it may be a headline
_FEW_LINES = 12  # a block of more, with no blank line, may well have a sentence a line
_FEWEST_CUT = 0.3  # if such a block is wrapped, so many lines are full and end in mid-sentence
_MOST_INDENTED = 0.9  # of the lines; with more, an indent marks nothing

_NOT_PROSE = re.compile(
    r"""^[ \t]*(?:
        ```+[^`'\n]*\n(?s:.*?)(?:^[ \t]*```+|\Z)  # code
        | \|.*\|                                  # a table's row
        | [-=*_~]{3,}                             # a rule, or a heading's underline
    )[ \t]*$""",
    re.MULTILINE | re.VERBOSE,
)
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]+(.*)", re.MULTILINE)
_QUOTING = re.compile(r"^(?:> ?)+", re.MULTILINE)
_BULLET = re.compile(r"\s*(?:[-*+•‣◦▪]|\d{1,2}[.)])\s+")
_BLANK_LINES = re.compile(r"\n(?:[^\S\n]*\n)+")
_INDENT_AFTER_STOP = re.compile(r'[.!?"]\n+[ \t]+\w')
_STOPS, _CLOSERS = tuple(".!?…。！？．؟۔।։።"), "\"'”’“»«)）」』*_ "
_STOP = re.compile(f"[{''.join(_STOPS)}](?!\\d)")
_FOOTNOTES = re.compile(r"(?:\[\w{1,4}\]){0,9}\]?$")


def paragraphs_of(text: str) -> Iterator[str]:
    """Yield each paragraph, heading and list item on one line, with single spaces."""
    text = _NOT_PROSE.sub("", _QUOTING.sub("", "\n".join(text.splitlines())))
    has_margin = text.count("\n ") < _MOST_INDENTED * text.count("\n")
    indents = has_margin and bool(_INDENT_AFTER_STOP.search(text))
    for block in _BLANK_LINES.split(_HEADING.sub(r"\n\1\n", text)):
        lines = block.strip("\n").split("\n")
        may_wrap = len(lines) > 1 and _has_stops_or_bullet(block)
        starts = _Block(lines, indents).starts() if may_wrap else range(len(lines))
        for start, stop in pairwise([*starts, len(lines)]):
            paragraph = " ".join(lines[start:stop])
            bullet = _BULLET.match(paragraph)
            if words := paragraph[bullet.end() if bullet else 0 :].split():
                yield " ".join(words)


def has_stop(line: str) -> bool:
    """Say whether a line ends as a sentence does."""
    bare = _FOOTNOTES.sub("", line[-80:]) if line.endswith("]") else line
    return bare.rstrip(_CLOSERS).endswith(_STOPS)


def _has_stops_or_bullet(block: str) -> bool:
    """Where no sentence has a stop, the line breaks are all that there is to go by."""
    return bool(_STOP.search(block) or _BULLET.match(block))


class _Block:
    """Lines with no blank one between them. `indents` is whether indents mark paragraphs."""

    def __init__(self, lines: list[str], indents: bool) -> None:
        self._lines = lines
        sizes = [len(line.encode(errors="replace")) for line in lines]
        # A tenth of the lines may stick out, and so may a URL on a line of its own.
        spaced = [size for size, line in zip(sizes, lines, strict=True) if " " in line.strip()]
        width = sorted(spaced or sizes)[-1 - len(spaced) // 10]
        is_narrow = width in _WRAPPED_WIDTHS
        next_words = (line.lstrip().partition(" ")[0] for line in lines[1:])
        reaches = [size + 1 + len(word) for size, word in zip(sizes, next_words, strict=False)]
        self._full = [is_narrow and reach > _FULL * width for reach in reaches]
        self._full[0] &= reaches[0] > _FULL_FIRST * width
        self._indents = indents and is_narrow
        cut = sum(
            full and not has_stop(line) for full, line in zip(self._full, lines, strict=False)
        )
        self._is_prose = self._indents or len(lines) <= _FEW_LINES or cut > _FEWEST_CUT * len(lines)

    def starts(self) -> Iterator[int]:
        """Yield the lines that start a paragraph."""
        in_list = False
        for at, line in enumerate(self._lines):
            if not (at and self._is_prose and self._runs_on(at - 1, in_list)):
                in_list = bool(_BULLET.match(line))
                yield at

    def _runs_on(self, at: int, in_list: bool) -> bool:
        line, following, is_full = self._lines[at], self._lines[at + 1], self._full[at]
        at_margin = not following[:1].isspace()
        is_lower = following.lstrip()[:1].islower()
        if _BULLET.match(following):  # or a line that happens to start so: "on May\n31. Sales rose"
            return is_full and not (in_list or has_stop(line) or line.endswith(":"))
        if has_stop(line):  # the splitter knows whether the stop is an abbreviation's
            is_indented = not (at_margin or in_list or line[:1].isspace())
            return (is_full or is_lower) and not is_indented
        if at == 0 and line.isupper() and not (is_lower or following.isupper()):  # a headline
            return False
        return is_full or is_lower or line.endswith(",") or (self._indents and at_margin)
