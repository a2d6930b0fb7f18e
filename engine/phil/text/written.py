"""Tells the words that people wrote from the tokens that the analyzer made up.

Those are the joined forms ("six-cylinder" gives six, cylinder, sixcylinder) and the plain spellings
that follow accented words. Both are told by the tokens just before them.
"""

import numpy as np

from phil.arrays import Bytes, Flags, Ints
from phil.kernels import guarded, guarded_helper
from phil.text.analyzer import Tokens
from phil.text.folding import strip_accents


def written(tokens: Tokens) -> Flags:
    """Flag the tokens that are words of the text."""
    return _written(*letters_of(tokens.lexicon), tokens.words, tokens.starts)


def letters_of(lexicon: Bytes) -> tuple[Ints, Ints]:
    """Return the code points of a lexicon without its accents, and where each word starts."""
    letters = code_points(lexicon.tobytes())
    return letters, np.append(0, np.flatnonzero(letters == ord(" ")) + 1)


def code_points(words: bytes) -> Ints:
    plain = words if words.isascii() else strip_accents(words)
    return np.frombuffer(bytearray(plain.decode(), "utf-32-le"), np.uint32)


@guarded
def _written(letters: Ints, starts: Ints, words: Ints, text_starts: Ints) -> Flags:
    flags, sizes = np.zeros(len(words), np.bool_), np.empty(len(starts) - 1, np.uint8)
    for word in range(len(sizes)):
        sizes[word] = min(starts[word + 1] - starts[word] - 1, 255)
    for text in range(len(text_starts) - 1):
        first, stop = text_starts[text], text_starts[text + 1]
        _flag_text(letters, starts, sizes, words[first:stop], flags[first:stop])
    return flags


@guarded_helper
def _flag_text(letters: Ints, starts: Ints, sizes: Bytes, tokens: Ints, flags: Flags) -> None:
    """The chain a-b-c gives a, b, ab, c, bc, abc: a joined form ends in the token before it."""
    last = part = part_before = -1
    for at, word in enumerate(tokens):
        head = int(sizes[word]) - int(sizes[last])  # the letters before the last token's
        is_pair = last == part and part_before >= 0 and head == sizes[part_before]
        may_end_so = last >= 0 and word != last and (is_pair or head == 0 or last != part)
        if head < 0 or not (may_end_so and _holds(letters, starts, word, head, last)):
            made_up = False
        elif head == 0:
            continue  # the same word without its accents
        else:
            made_up = not is_pair or _holds(letters, starts, word, 0, part_before)
        if not made_up:
            flags[at] = True
            part_before, part = part, word
        last = word


@guarded_helper
def _holds(letters: Ints, starts: Ints, word: int, offset: int, piece: int) -> bool:
    at, stop, shift = starts[piece], starts[piece + 1] - 1, starts[word] + offset - starts[piece]
    while at < stop and letters[at] == letters[at + shift]:
        at += 1
    return bool(at == stop)
