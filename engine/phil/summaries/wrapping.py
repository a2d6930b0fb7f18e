"""Tells the line breaks that end a paragraph from those that only wrap it."""

import re
from collections.abc import Iterator

from phil.summaries.stops import STOPS, has_stop

BULLET = re.compile(r"\s*(?:[-*+•‣◦▪]|\d{1,2}[.)])\s+")

# In bytes, so that a line of Chinese counts about as one of English does. Set by judgement.
_WRAPPED_WIDTHS = range(30, 200)
_FULL = 0.8  # of the width; less than 1 for text that was wrapped in a proportional font
_FULL_FIRST = 0.95  # a block's first line must be fuller, as it may be a headline
_FEWEST_CUT = 0.3  # in wrapped text, so many breaks are plainly in mid-sentence
_FEW_LINES = 3  # too few to tell by

_STOP = re.compile(f"[{STOPS}](?!\\d)")
_HANGING = re.compile(r"(?:[,，、]|\w-| (?:the|an?|of|and|or|by|from|than))\s*$")
_OPENER = re.compile(r"(?:The|An?|It|This|These|There|He|She|They|We|My)\b(?![-.])")


class Block:
    """Lines with no blank one between them. `indents` is whether indents mark paragraphs."""

    def __init__(self, text: str, indents: bool) -> None:
        self.lines = lines = text.split("\n")
        # Where no sentence has a stop, the line breaks are all that there is to go by.
        self._may_wrap = len(lines) > 1 and bool(_STOP.search(text) or BULLET.match(text))
        self.breaks, self.cuts, self._indents = len(lines) - 1, 0, False
        if not self._may_wrap:
            return
        self._stops = [*map(has_stop, lines)]
        self._lower = [line.lstrip()[:1].islower() for line in lines]
        self._full, is_narrow = _full_lines(lines)
        self._indents = indents and is_narrow
        breaks = range(self.breaks)
        # A stop before lower case is a sign of a review a line, typed in haste.
        hasty = (at for at in breaks if self._stops[at] and self._lower[at + 1])
        self._hasty = sum(not self._ends_in_name(at) for at in hasty)
        self.cuts = sum(map(self._is_cut, breaks)) - self._hasty

    def starts(self, is_text_wrapped: bool) -> Iterator[int]:
        """Yield the lines that start a paragraph."""
        start, is_wrapped = 0, is_text_wrapped or self._indents or are_wrapped([self])
        yield start
        for at in range(self.breaks):
            if not (self._may_wrap and self._runs_on(at, start, is_wrapped)):
                yield (start := at + 1)

    def _is_cut(self, at: int) -> bool:
        if self._stops[at] or not self._full[at]:
            return False
        return self._hangs(at) or self._ends_in_name(at) or not self.lines[at + 1][:1].isupper()

    def _ends_in_name(self, at: int) -> bool:
        return self.lines[at].rstrip().rpartition(" ")[2][:1].isupper()

    def _hangs(self, at: int) -> bool:
        return bool(_HANGING.search(self.lines[at].rstrip()[-8:]))

    def _runs_on(self, at: int, start: int, is_wrapped: bool) -> bool:
        line, following = self.lines[at], self.lines[at + 1]
        may_be_wrapped = is_wrapped or (len(self.lines) <= _FEW_LINES and self._stops[-1])
        if self._stops[at] and not may_be_wrapped:
            return False
        is_full, is_lower = self._full[at] and may_be_wrapped, self._lower[at + 1]
        at_margin, in_list = not following[:1].isspace(), bool(BULLET.match(self.lines[start]))
        if BULLET.match(following):  # or a line that happens to start so: "on May\n31. Sales rose"
            return is_full and not (in_list or self._stops[at] or line.endswith(":"))
        if self._stops[at]:  # the splitter knows whether the stop is an abbreviation's
            is_indented = not (at_margin or in_list or line[:1].isspace())
            return (is_full or (is_lower and is_wrapped)) and not is_indented
        if at == 0 and line.isupper() and not (is_lower or following.isupper()):  # a headline
            return False
        if self._hangs(at) or (self._indents and at_margin) or (in_list and not at_margin):
            return True
        if is_lower and not (is_wrapped or is_full):  # a stray break, as <br> makes
            return not (self._hasty or self._lower[start]) and self._reaches_stop(at + 1)
        return is_lower or (is_full and not _OPENER.match(following))

    def _reaches_stop(self, at: int) -> bool:
        """Whether the next few lines go on in lower case up to a stop."""
        for line, is_lower in zip(self.lines[at : at + 5], self._lower[at : at + 5], strict=True):
            if not is_lower or _STOP.search(line):
                return is_lower
        return False


def are_wrapped(blocks: list[Block]) -> bool:
    return sum(each.cuts for each in blocks) > _FEWEST_CUT * sum(each.breaks for each in blocks)


def _full_lines(lines: list[str]) -> tuple[list[bool], bool]:
    """Return whether each line lacks room for the next word, and whether the lines are narrow."""
    sizes = [len(line.encode(errors="replace")) for line in lines]
    # A tenth of the lines may stick out, and so may a URL on a line of its own.
    spaced = [size for size, line in zip(sizes, lines, strict=True) if " " in line.strip()]
    width = sorted(spaced or sizes)[-1 - len(spaced) // 10]
    is_narrow = width in _WRAPPED_WIDTHS
    next_words = (line.lstrip().partition(" ")[0] for line in lines[1:])
    reaches = [size + 1 + len(word) for size, word in zip(sizes, next_words, strict=False)]
    full = [is_narrow and reach > _FULL * width for reach in reaches]
    full[0] &= reaches[0] > _FULL_FIRST * width
    return full, is_narrow
