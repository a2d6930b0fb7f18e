"""PDF: one document, with a form feed after each page."""

import logging
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from typing import IO, Any

from phil.documents import MAX_DOCUMENT_BYTES, PAGE_END
from phil.errors import InputError
from phil.readers.binary import LOCKED, opened_as
from phil.readers.columns import Columns, Record
from phil.readers.prose import stated_title, whole_document
from phil.readers.source import TOO_LARGE, Source

_BREAK = "\x02"  # PDFium puts this for a hyphen and the line end after it
_BROKEN = re.compile(rf"(?<!\w)(\w++){_BREAK}(?=(\w+))")
_WORD = re.compile(r"\w+")
_HYPHENATED = re.compile(r"(?<!\w)(?=(\w++-\w+))")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_CONTROL = re.compile("[\0\x01\x03-\x08\x0b-\x1f]")
_OCR = "add text to it with an OCR program, such as ocrmypdf"

_pdfium = threading.Lock()  # PDFium allows one thread at a time, even for different files
_log = logging.getLogger("phil")


def read_pdf(source: Source, columns: Columns) -> Iterator[tuple[None, Record]]:
    with _pdfium, opened_as(source, "a PDF") as stream, closing(_load(stream)) as pdf:
        title, (pages, scanned) = pdf.get_metadata_value("Title"), _pages(pdf)
    if not any(map(_WORD.search, pages)):
        raise source.error(f"it has no text, so it may be a scan; {_OCR}")
    if scanned:
        warning = "%s has pictures but no text on %d of its %d pages, first on page %d; %s"
        _log.warning(warning, source.name, len(scanned), len(pages), scanned[0], _OCR)
    text = "".join(page + PAGE_END for page in pages)
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return whole_document(source, stated_title(title), _rejoined(text))


def _load(stream: IO[bytes]) -> Any:
    from pypdfium2 import PdfDocument, PdfiumError, raw

    try:
        return PdfDocument(stream)
    except PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(LOCKED) from None
        raise


def _pages(pdf: Any) -> tuple[list[str], list[int]]:
    """Return each page's text, and the numbers of the pages that are only pictures."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    pages, scanned, size = [], [], 0
    for number, page in enumerate(pdf, 1):
        with closing(page):
            pages.append(_CONTROL.sub("", page.get_textpage().get_text_bounded()).strip())
            if not pages[-1] and any(True for _ in page.get_objects([FPDF_PAGEOBJ_IMAGE])):
                scanned.append(number)
        if (size := size + len(pages[-1])) > MAX_DOCUMENT_BYTES:
            raise InputError(f"its text is {TOO_LARGE}; split it up")
    return pages, scanned


def _rejoined(text: str) -> str:
    """Join the words that line ends broke. The rest of the text tells which have a real hyphen."""
    if _BREAK not in text:
        return text
    unbroken = re.sub(rf"(?<!\w)\w++(?:{_BREAK}\w+)+", " ", text).lower()
    known = {*_WORD.findall(unbroken), *_HYPHENATED.findall(unbroken)}

    def mended(match: re.Match[str]) -> str:
        head, tail = match[1].lower(), match[2].lower()
        is_name = match[1][-1].islower() and not match[2][0].islower()
        is_pair = is_name or f"{head}-{tail}" in known or {head, tail} <= known
        return match[1] + "-" * (is_pair and head + tail not in known)

    return _BROKEN.sub(mended, text).replace(_BREAK, "-")
