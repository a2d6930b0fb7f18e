"""Word: one document of its paragraphs and tables, and then its notes, headers and footers.

The XML is walked here because python-docx's own `text` leaves out tracked insertions, content
controls and text boxes.
"""

import logging
import re
from collections.abc import Iterator
from typing import Any

from phil.documents import PAGE_END
from phil.readers.binary import checked_package, opened_as
from phil.readers.columns import Columns, Record
from phil.readers.prose import stated_title, whole_document
from phil.readers.source import Source

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_UNSEEN = frozenset(("del", "moveFrom", "pPr", "rPr", "Fallback"))  # the last repeats a text box
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_MARGINS = ("/footnotes", "/endnotes", "/header", "/footer")
_HEADING = re.compile(r"title|heading \d", re.IGNORECASE)  # style names are stored in English
_TYPED_BREAK = "\v"
_FULLEST_PAGE = 5_000  # characters
_LETTER = re.compile(r"[^\W\d]")
_OCR = "save it as PDF and add text to that with an OCR program, such as ocrmypdf"

_log = logging.getLogger("phil")


def read_word(source: Source, columns: Columns) -> Iterator[tuple[None, Record]]:
    with opened_as(source, "a Word file") as stream, checked_package(stream):
        import docx

        document = docx.Document(stream)
        walk = _Walk(document, marks_headings=columns.quoted)
        text = _paged(walk.text(document.element.body))
        is_scan = walk.has_pictures and not re.search(r"\w", text)
        margins = [] if columns.quoted else [walk.text(each).strip() for each in _margins(document)]
    notes = "\n\n".join(dict.fromkeys(margins)).replace(_TYPED_BREAK, "").replace(PAGE_END, "")
    if is_scan and not _LETTER.search(notes):
        raise source.error(f"it has pictures but no text, so it may be a scan; {_OCR}")
    if is_scan:
        _log.warning("%s has pictures but no text outside its margins; %s", source.name, _OCR)
    title = walk.first_heading or stated_title(document.core_properties.title)
    return whole_document(source, title, f"{text}\n\n{notes}")


class _Walk:
    def __init__(self, document: Any, marks_headings: bool) -> None:
        styles = document.styles
        self._headings = {each.style_id for each in styles if _HEADING.fullmatch(each.name or "")}
        self._marks_headings = marks_headings  # as Markdown does, which summaries understand
        self.first_heading, self.has_pictures = "", False

    def text(self, element: Any) -> str:
        match tag := str(element.tag).rpartition("}")[2]:
            case "t":
                return element.text or ""
            case "lastRenderedPageBreak":
                return PAGE_END
            case "br" if element.get(_W + "type") == "page":
                return "\n" + _TYPED_BREAK
            case "blip" | "imagedata":
                self.has_pictures = True
            case "p":
                return self._paragraph(element)
            case "tr":
                return self._row(element)
            case "tbl":
                return self._inside(element) + "\n"
        return "" if tag in _UNSEEN else _CHARACTERS.get(tag) or self._inside(element)

    def _inside(self, element: Any) -> str:
        return "".join(map(self.text, element))

    def _paragraph(self, element: Any) -> str:
        text, style = self._inside(element), element.find(f"{_W}pPr/{_W}pStyle")
        if style is not None and style.get(_W + "val") in self._headings and text.strip():
            self.first_heading = self.first_heading or " ".join(text.split())
            text = "# " + text.strip() if self._marks_headings else text
        return text and text + "\n\n"

    def _row(self, element: Any) -> str:
        """Each cell of a row that runs over a page has the break, which must count once."""
        cells = [self.text(cell).split(PAGE_END) for cell in element]
        pages = range(max(map(len, cells), default=0))
        parts = ([" ".join(cell[page].split()) for cell in cells if cell[page:]] for page in pages)
        row = PAGE_END.join(" | ".join(filter(None, part)) for part in parts)
        return f"| {row} |\n" if self._marks_headings else row + "\n"


def _paged(text: str) -> str:
    """Keep the ends of pages, if the file has them all: Word's own, or else the typed ones."""
    if PAGE_END in text:
        # Word marks the page after a typed break too, unless nothing is on it.
        text = re.sub(rf"{_TYPED_BREAK}(?=[ \n]*{PAGE_END})", "", text)
    elif _TYPED_BREAK not in text or max(map(len, text.split(_TYPED_BREAK))) > _FULLEST_PAGE:
        return text.replace(_TYPED_BREAK, "").rstrip()
    return text.replace(_TYPED_BREAK, PAGE_END).rstrip() + PAGE_END


def _margins(document: Any) -> Iterator[Any]:
    from docx.oxml.parser import parse_xml

    for link in document.part.rels.values():
        if link.reltype.endswith(_MARGINS):
            yield parse_xml(link.target_part.blob)
