"""The marks that end a sentence."""

import re

STOPS = ".!?…。！？．؟۔।։።"
CLOSERS = "\"'”’“»«)）」』*_"

_ENDINGS = tuple(STOPS)
_FOOTNOTES = re.compile(r"(?:\[\w{1,4}\]){0,9}\]?$")


def has_stop(line: str) -> bool:
    """Say whether a line ends as a sentence does."""
    bare = _FOOTNOTES.sub("", line[-80:]) if line.endswith("]") else line
    return bare.rstrip(CLOSERS + " ").endswith(_ENDINGS)
