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
from phil.readers.pdf_forms import form_of, values_on
from phil.readers.prose import stated_title, whole_document
from phil.readers.source import TOO_LARGE, Source

_BREAK = "\x02"  # PDFium puts this for a hyphen and the line end after it
_BROKEN = re.compile(rf"(?<!\w)(\w++){_BREAK}(?=(\w+))")
# A hyphen that ends a page, or has only the page's number after it, and the next page's first word
_OVER_PAGES = re.compile(rf"[-{_BREAK}](?<=\w.)(?:(?<={_BREAK})(\d+))?(\f+)(\w\S*)[ \n]*")
_LETTERS = re.compile(r"[^\W\d]+")
_STAMP = re.compile(r"\bscanned (?:with|by|using)\b.*|\bcamscanner|\bpage \d+(?: of)?", re.I)
_LONGEST_STAMP = 100  # characters; about a line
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
    if _is_only_stamped(pages, set(scanned)):
        raise source.error(f"its only text is a stamp or page numbers, so it may be a scan; {_OCR}")
    if scanned:
        where = f"on {len(scanned)} of its {len(pages)} pages, first on page {scanned[0]}"
        _log.warning("%s has pictures but little or no text %s; %s", source.name, where, _OCR)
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
    """Return each page's text, and the numbers of the pages that look scanned."""
    pages, scanned, size = [], [], 0
    with form_of(pdf) as form:
        for number, page in enumerate(pdf, 1):
            with closing(page):
                text = "\n".join([page.get_textpage().get_text_bounded(), *values_on(page, form)])
                pages.append(_CONTROL.sub("", text).strip())
                if _is_scanned(page, pages[-1]):
                    scanned.append(number)
            if (size := size + len(pages[-1])) > MAX_DOCUMENT_BYTES:
                raise InputError(f"its text is {TOO_LARGE}; split it up")
    return pages, scanned


def _is_scanned(page: Any, text: str) -> bool:
    """Say whether a page has pictures and no text, or is mostly pictures with a line or so."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    if len(text) > _LONGEST_STAMP:
        return False
    areas = [_area(picture) for picture in page.get_objects([FPDF_PAGEOBJ_IMAGE])]
    return sum(areas) > page.get_width() * page.get_height() / 2 if text else bool(areas)


def _area(picture: Any) -> float:
    """A picture fills the unit square, as scaled by its own matrix and by those of its groups."""
    matrix, group = picture.get_matrix(), picture.container
    scale = abs(float(matrix.a * matrix.d - matrix.b * matrix.c))
    return scale * _area(group) if group else scale


def _is_only_stamped(pages: list[str], scanned: set[int]) -> bool:
    """Whether the text is all on scans, and is numbers, a scanner's name or a repeated line."""
    texts = {number: page for number, page in enumerate(pages, 1) if page}
    if not texts.keys() <= scanned:
        return False
    wordings = {" ".join(_LETTERS.findall(_STAMP.sub("", text))) for text in texts.values()}
    return wordings == {""} or (len(wordings) == 1 and len(texts) > 1)


def _rejoined(text: str) -> str:
    """Join the words that line ends broke.

    A hyphen stays unless the text has the word whole: high-quality is found by its parts too, and
    inter-national as one word, but highquality only as it stands.
    """
    text = _OVER_PAGES.sub(_carried_back, text)
    if _BREAK not in text:
        return text
    unbroken = re.sub(rf"(?<!\w)\w++(?:{_BREAK}\w+)+", " ", text).lower()
    known = {*_WORD.findall(unbroken), *_HYPHENATED.findall(unbroken)}

    def mended(match: re.Match[str]) -> str:
        head, tail = match[1].lower(), match[2].lower()
        is_whole = head + tail in known and f"{head}-{tail}" not in known
        return match[1] + "-" * (not is_whole)

    return _BROKEN.sub(mended, text).replace(_BREAK, "-")


def _carried_back(match: re.Match[str]) -> str:
    """Move the rest of a word to the page on which it starts."""
    folio, ends, tail = match.groups()
    last = match.string[match.start() - 1]
    if not tail[0].islower() or (folio and not last.islower()):  # as in COVID-19
        return match[0]
    return _BREAK + tail + (f"\n{folio}" if folio else "") + ends
