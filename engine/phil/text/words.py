"""Kernels that split normalized UTF-8 into words and number them.

A name such as `XR-2040/B` is a chain of parts. It gives each part, each two neighbouring parts
joined, and all of them joined, so it is found however it is typed. Scripts that are written
without spaces give each character and each pair of characters.
"""

import numpy as np

from phil.arrays import Bytes, Flags, Ints
from phil.kernels import helper, int64, kernel

END = b"\xff"  # closes each text; UTF-8 never holds this byte

_END, _SPACE = END[0], ord(" ")
_DOT, _COMMA, _PLUS, _SHARP, _SLASH = b".,+#/"
_BEFORE_NAME = tuple(b" \n(" + END)
_GAP, _LETTER, _DIGIT, _JOINER, _IDEOGRAPH, _SYLLABLE, _HANGUL = range(7)

_BYTE_KINDS = np.full(256, _GAP, np.uint8)
_BYTE_KINDS[[byte for byte in range(128) if chr(byte).isalpha()]] = _LETTER
_BYTE_KINDS[128:_END] = _LETTER
_BYTE_KINDS[list(b"0123456789")] = _DIGIT
_BYTE_KINDS[list(b"-_&./,")] = _JOINER
_LOWER = np.frombuffer(bytes(range(256)).lower(), np.uint8)


@kernel
def split_words(data: bytes, as_query: bool) -> Bytes:
    """Return the words of texts that each end in END, with a space after every word."""
    stream = np.empty(7 * len(data), np.uint8)  # "a1a1…" is the worst case
    size = at = int64(0)
    while at < len(data):
        kind = _kind(data, at)
        if kind >= _IDEOGRAPH:
            at, size = _write_unspaced(data, at, stream, size, as_query)
        elif kind == _LETTER or kind == _DIGIT:  # noqa: SIM109
            at, size = _write_chain(data, at, stream, size)
        else:
            stream[size] = _END
            size += data[at] == _END
            at += 1
    return stream[:size]


@kernel
def number_words(stream: Bytes) -> tuple[Bytes, Ints, Ints]:
    """Return the distinct words, every token's word, and where each text's tokens start.

    This overwrites `stream`, which is laid out as by `split_words`.
    """
    count = texts = 0
    for byte in stream:
        count += byte == _SPACE
        texts += byte == _END
    tokens, starts = np.empty(count, np.uint32), np.zeros(texts + 1, np.int64)
    mask = 7
    while mask < count + count // 2:
        mask = 2 * mask + 1
    slots = np.zeros((mask + 1, 2), np.uint32)  # a word's number plus one, and its place
    size = at = token = text = words = int64(0)
    while at < len(stream):
        if stream[at] == _END:
            text += 1
            starts[text] = token
            at += 1
            continue
        code, stop = np.uint32(2166136261), at  # FNV-1a
        while stream[stop] != _SPACE:
            code = np.uint32((code ^ stream[stop]) * np.uint32(16777619))
            stop += 1
        stop += 1
        slot = int(code ^ code >> 15) & mask
        while slots[slot, 0] and not _same(stream, int(slots[slot, 1]), at, stop):
            slot = (slot + 1) & mask
        if not slots[slot, 0]:
            words += 1
            slots[slot, 0], slots[slot, 1] = words, size
            for source in range(at, stop):
                stream[size] = stream[source]
                size += 1
        tokens[token] = slots[slot, 0] - 1
        token += 1
        at = stop
    return stream[:size].copy(), tokens, starts


def word_starts(lexicon: Bytes) -> Ints:
    return np.append(0, np.flatnonzero(lexicon == _SPACE) + 1)


def unspaced(lexicon: Bytes) -> Flags:
    """Flag the words of scripts that are written without spaces."""
    return _unspaced(lexicon.tobytes(), word_starts(lexicon)[:-1])


@kernel
def _unspaced(data: bytes, starts: Ints) -> Flags:
    flags = np.empty(len(starts), np.bool_)
    for word, start in enumerate(starts):
        flags[word] = _kind(data, start) >= _IDEOGRAPH
    return flags


@helper
def _same(stream: Bytes, known: int, start: int, stop: int) -> bool:
    while start < stop and stream[known] == stream[start]:
        known += 1
        start += 1
    return start == stop


@helper
def _kind(data: bytes, at: int) -> int:
    lead = data[at]
    if lead < 0xE0 or lead == _END:
        return int(_BYTE_KINDS[lead])
    if lead >= 0xF0:
        return _IDEOGRAPH if lead == 0xF0 and data[at + 1] >= 0xA0 else _LETTER
    code = (lead & 0x0F) << 12 | (data[at + 1] & 0x3F) << 6 | data[at + 2] & 0x3F
    if 0x3400 <= code < 0xA000 or 0xF900 <= code < 0xFB00 or 0x3005 <= code < 0x3008:
        return _IDEOGRAPH
    if 0xAC00 <= code < 0xD7A4:
        return _HANGUL
    kana, thai_or_lao = 0x3040 <= code < 0x3100, 0x0E00 <= code < 0x0F00
    burmese_or_khmer = 0x1000 <= code < 0x10A0 or 0x1780 <= code < 0x1800
    return _SYLLABLE if kana or thai_or_lao or burmese_or_khmer else _LETTER


@helper
def _write(data: bytes, start: int, stop: int, stream: Bytes, size: int) -> int:
    for at in range(start, stop):
        stream[size] = _LOWER[data[at]]
        size += 1
    stream[size] = _SPACE
    return size + 1


@helper
def _write_chain(data: bytes, start: int, stream: Bytes, size: int) -> tuple[int, int]:
    at = previous = start
    parts = 0
    while True:
        part, kind = at, _kind(data, at)
        while _kind(data, at) == kind:
            at += 1
        parts += 1
        signs = at
        if kind == _LETTER and (data[at] == _PLUS or data[at] == _SHARP):
            signs = _after_signs(data, at)
        if signs == at or at - part > 1:  # "Disney+" is also Disney, but C++ is not C
            size = _write(data, part, at, stream, size)
        if signs > at:
            return signs, _write(data, part, signs, stream, size)
        if parts > 1:
            size = _write_joined(data, previous, at, stream, size)
        elif part and data[part - 1] == _DOT and kind == _LETTER and _opens_name(data, part - 1):
            size = _write(data, part - 1, at, stream, size)  # .NET
        following = _kind(data, at)
        if following == _JOINER and _joins(data, part, at):
            at += 1
        elif following != _LETTER and following != _DIGIT:
            return at, _write_joined(data, start, at, stream, size) if parts > 2 else size
        previous = part


@helper
def _opens_name(data: bytes, dot: int) -> bool:
    return dot == 0 or data[dot - 1] in _BEFORE_NAME


@helper
def _after_signs(data: bytes, at: int) -> int:
    """Return the end of the `++`, `+` or `#` of a name, or `at` if they only part two words."""
    if data[at] == _PLUS and data[at + 1] == _PLUS:
        return at + 2
    return at if _kind(data, at + 1) in (_LETTER, _DIGIT) else at + 1


@helper
def _joins(data: bytes, part: int, at: int) -> bool:
    """Say whether the joiner at `at` carries the chain on."""
    before, after = _BYTE_KINDS[data[at - 1]], _kind(data, at + 1)
    if after != _LETTER and after != _DIGIT:
        return False
    if data[at] == _COMMA:
        return bool(before == _DIGIT and after == _DIGIT)
    if data[at] == _DOT or data[at] == _SLASH:  # in U.S.A. and 3.5, but not in "and/or"
        return bool(before == _DIGIT or after == _DIGIT or at - part == 1)
    return True


@helper
def _write_joined(data: bytes, start: int, stop: int, stream: Bytes, size: int) -> int:
    """Write parts without their joiners, but keep a decimal point, so that 3.5 is not 35."""
    for at in range(start, stop):
        byte = data[at]
        if _BYTE_KINDS[byte] == _JOINER:
            in_number = _BYTE_KINDS[data[at - 1]] == _BYTE_KINDS[data[at + 1]] == _DIGIT
            if not in_number or not (byte == _DOT or (byte == _COMMA and _is_decimal(data, at))):
                continue
            byte = _DOT
        stream[size] = _LOWER[byte]
        size += 1
    stream[size] = _SPACE
    return size + 1


@helper
def _is_decimal(data: bytes, comma: int) -> bool:
    stop = comma + 1
    while _BYTE_KINDS[data[stop]] == _DIGIT:
        stop += 1
    return stop - comma != 4


@helper
def _write_unspaced(
    data: bytes, start: int, stream: Bytes, size: int, as_query: bool
) -> tuple[int, int]:
    """Write characters and pairs. A query leaves out the characters that mean little alone."""
    at = previous = start
    kind = _kind(data, at)
    while kind >= _IDEOGRAPH:
        stop = at + (4 if data[at] >= 0xF0 else 3)
        following = _kind(data, stop)
        first, last = at == start, following < _IDEOGRAPH
        if kind == _IDEOGRAPH:  # it stands for a word, unless the query is one word of two
            second_is_last = following == _IDEOGRAPH and _kind(data, stop + 3) < _IDEOGRAPH
            closes_pair = last and previous == start and _kind(data, start) == _IDEOGRAPH
            telling = not (first and second_is_last) and not closes_pair
        else:  # a Korean word of one syllable may carry a particle
            telling = first and kind == _HANGUL
        if telling or (first and last) or not as_query:
            size = _write(data, at, stop, stream, size)
        if not first:
            size = _write(data, previous, stop, stream, size)
        previous, at, kind = at, stop, following
    return at, size
