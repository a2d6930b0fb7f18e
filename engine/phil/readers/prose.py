"""Files that are one document: plain text and Markdown."""

import hashlib
import re
from collections.abc import Iterator

from phil.documents import PAGE_END
from phil.readers.columns import Columns, Record
from phil.readers.source import Source, storable

# A key must come first, since a page may also open with a horizontal rule.
_FRONT_MATTER = re.compile(
    r"\s*(?:---|\+\+\+)[ \t]*\n(?=(?:#.*\n|\n)*[\w-]+ *[:=])"
    r"((?s:.*?))\n(?:---|\+\+\+|\.\.\.)[ \t]*$",
    re.MULTILINE,
)
_TITLE_KEY = re.compile(r"""^title *[:=](?: *[>|][+-]?\n)?[ \t]*(.*)\n?""", re.I | re.MULTILINE)
_MADE_UP = re.compile(
    r"^(?:untitled|unknown|(?:word )?document\d*|slide 1|powerpoint presentation)$"
    r"|^microsoft \w+ - |\.(?:docx?|pdf|dvi|tex|indd|qxd|rtf|odt|pptx?|xlsx?|e?ps)$",
    re.IGNORECASE,
)
_CODE_OR_HEADING = re.compile(
    r"^ {0,3}(?:(```|~~~)(?s:.*?)(?:^ {0,3}\1|\Z)"
    r"|#{1,6}[ \t]+(?P<marked>\S.*)"
    r"|(?P<underlined>\w.*)\n(?:=+|--+)[ \t]*$)",
    re.MULTILINE,
)


def read_text(source: Source, columns: Columns) -> Iterator[tuple[None, Record]]:
    return whole_document(source, "", source.text())


def read_markdown(source: Source, columns: Columns) -> Iterator[tuple[None, Record]]:
    text, title, fields = source.text(), "", {}
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        if entry := _TITLE_KEY.search(front[1]):
            title = re.sub(r"""^(["'])(.*)\1$""", r"\2", entry[1].strip())
        if others := _TITLE_KEY.sub("", front[1], count=1).strip():
            fields["front_matter"] = others
    return whole_document(source, title or _first_heading(text), text, **fields)


def whole_document(
    source: Source, title: str, text: str, **fields: str
) -> Iterator[tuple[None, Record]]:
    """Yield the one record of a file; it has no line of its own."""
    text = _trimmed(text)
    if not source.is_pipe:
        key = storable(source.path.resolve())
        title = title or storable(source.unzipped_path.name)
        yield None, {"id": key, "title": title, "text": text, **fields}
    elif text:
        key = "text-" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
        yield None, {"id": key, "title": title, "text": text, **fields}


def stated_title(title: str) -> str:
    """Return the title in a file's properties, unless it is one that a program made up."""
    return "" if _MADE_UP.search(title) else " ".join(title.split())


def _trimmed(text: str) -> str:
    """Strip the space round a text, but keep the ends of pages, by which hits count them."""
    inner = text.strip()
    before, after = text.split(inner, 1) if inner and PAGE_END in text else ("", "")
    return PAGE_END * before.count(PAGE_END) + inner + PAGE_END * (PAGE_END in after)


def _first_heading(text: str) -> str:
    for match in _CODE_OR_HEADING.finditer(text):
        if heading := match["marked"] or match["underlined"]:
            return re.sub(r"\s#+$", "", heading.strip()).strip()
    return ""
