"""Turns a stream of bytes into text."""

import codecs
import io
import json
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass

from phil.documents import MAX_DOCUMENT_BYTES
from phil.errors import InputError

_BLOCK_BYTES = 2**18
# What Windows and spreadsheets save. Rarer code pages win by chance on short samples.
_CODE_PAGES = [*(f"cp{page}" for page in range(1250, 1257)), "cp932", "cp949", "cp950", "gb18030"]
_COHERENCE_TIE = 0.02  # the margin within which charset-normalizer's own ranking sees a tie
_PASSAGE = re.compile(rb"[^\r\n]{0,40}[\x80-\xff][^\r\n]*")
_SIGNATURE, _CONTROL = re.compile(r"[\0-\x08]|%PDF-"), re.compile(r"[\x01-\x08\x0e-\x1a]")
_ADVICE = "save it as UTF-8 text, or name its encoding with --encoding"
_NOT_TEXT = f"it is not text: it holds NUL bytes or other binary data; {_ADVICE}"


@dataclass
class Decoder:
    """Decodes one file. With no encoding given, the first block that is not ASCII decides."""

    name: str
    encoding: str | None

    def decode(self, stream: io.BufferedIOBase) -> Iterator[str]:
        chunks = filter(None, self._decode_blocks(stream))
        first = next(chunks, "").removeprefix("\ufeff")
        if _is_binary(first):
            raise InputError(_NOT_TEXT)
        yield first
        yield from chunks

    def _decode_blocks(self, stream: io.BufferedIOBase) -> Iterator[str]:
        check_encoding(self.encoding)
        at_start = True
        while (block := stream.read1(_BLOCK_BYTES)) and self.encoding is None:
            if not block.isascii() or b"\0" in block:
                if not block.endswith(b"\n"):  # do not judge by half a character
                    block += stream.readline(MAX_DOCUMENT_BYTES)
                self.encoding = _unicode_form(block, at_start) or self._guess_code_page(block)
                break
            at_start = False
            yield block.decode()
        decoder = codecs.getincrementaldecoder(self.encoding or "ascii")()
        while block:
            yield decoder.decode(block)
            block = stream.read1(_BLOCK_BYTES)
        yield decoder.decode(b"", final=True)

    def _guess_code_page(self, sample: bytes) -> str:
        if _is_binary(sample.decode("latin-1")):
            raise InputError(_NOT_TEXT)
        if not (guess := _code_page(sample)):
            raise InputError(f"it is not text in any encoding that can be recognised; {_ADVICE}")
        warning = "%s is not UTF-8 and was read as %s; if that is wrong, give --encoding"
        logging.getLogger("phil").warning(warning, self.name, guess)
        return guess


def check_encoding(encoding: str | None) -> None:
    """Raise unless the user's encoding, if there is one, turns bytes into text."""
    try:
        "".encode("utf-8" if encoding is None else encoding)
    except LookupError:
        raise InputError(
            f'there is no encoding "{encoding}"; give --encoding a name such as utf-8 or cp1252'
        ) from None


def _is_binary(text: str) -> bool:
    """Git takes any NUL among the first 8,000 bytes for a sign, but exports leave a stray one."""
    start = text[:8000]
    nuls = start.count("\0")
    is_stray = 10 * nuls <= len(start) and not _CONTROL.search(start)
    return bool(_SIGNATURE.match(start) or (nuls and not is_stray))


def _unicode_form(sample: bytes, at_start: bool) -> str | None:
    # charset-normalizer is not asked about Unicode: it rejects valid UTF-8 that looks messy.
    if at_start and (marked := json.detect_encoding(sample)) != "utf-8":
        return marked  # by the byte-order mark or the zero bytes
    kept = len(sample.decode(errors="ignore").encode())
    # A few broken bytes among good characters are damage to report, not another encoding.
    good, broken = kept - len(sample.decode("ascii", "ignore")), len(sample) - kept
    return "utf-8" if good >= broken else None


def _code_page(sample: bytes) -> str | None:
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import any_specified_encoding

    usual = any_specified_encoding(sample) or "cp1252"  # wins ties, as in a web browser
    passages = b"\n".join(_PASSAGE.findall(sample))  # plain ASCII would drown the evidence
    matches = from_bytes(passages, cp_isolation=[usual, *_CODE_PAGES])
    if (best := matches.best()) is None:
        return None
    for match in matches:
        tied = match.chaos <= best.chaos and match.coherence >= best.coherence - _COHERENCE_TIE
        if tied and usual in match.could_be_from_charset:
            return usual
    return best.encoding
