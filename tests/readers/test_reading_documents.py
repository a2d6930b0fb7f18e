import io
import sys
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml

from pdfs import PICTURE, pdf_of
from phil.errors import InputError

SAVED = Path(__file__).with_name("saved")  # by LibreOffice; msoffcrypto-tool locked two
LIBRARIES = {
    ".pdf": "pypdfium2",
    ".docx": "docx",
    ".xlsx": "openpyxl",
    ".ods": "python_calamine",
    ".parquet": "pyarrow",
}


def test_a_pdf_keeps_its_pages_and_mends_broken_words(read):
    pages = ["", "An inter-\nnational café is well-\nknown.", "It is well known in Baden-\nBaden."]
    (record,) = read("a.pdf", pdf_of(pages, title="Coffee"))
    assert record["title"] == "Coffee"
    assert record["text"].split("\f") == [
        "", "An international café is well-known.", "It is well known in Baden-Baden.", ""
    ]  # fmt: skip


def test_a_title_that_a_program_made_up_gives_way_to_the_name(read):
    assert read("a.pdf", pdf_of(["words"], "Microsoft Word - draft.doc"))[0]["title"] == "a.pdf"


def test_scans_are_reported(read, caplog):
    with pytest.raises(InputError, match=r"a\.pdf: it has no text, so it may be a scan.*OCR"):
        read("a.pdf", pdf_of([PICTURE, PICTURE]))
    assert len(read("b.pdf", pdf_of(["words", "", PICTURE]))) == 1
    assert "no text on 1 of its 3 pages, first on page 3" in caplog.text


def test_word_gives_headings_tables_changes_and_margins(read):
    document, file = docx.Document(), io.BytesIO()
    document.add_heading("Tea report")
    paragraph = document.add_paragraph("Sales ")
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    for tag, word in ("del", "fell"), ("ins", "rose"):
        paragraph._p.append(parse_xml(f"<w:{tag} {space}><w:r><w:t>{word}</w:t></w:r></w:{tag}>"))
    document.add_page_break()
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Assam", "12"
    document.sections[0].footer.paragraphs[0].text = "Confidential"
    document.save(file)
    (record,) = read("a.docx", file.getvalue())
    assert record["title"] == "Tea report"
    pages = [" ".join(page.split()) for page in record["text"].split("\f")]
    assert pages == ["Tea report Sales rose", "Assam | 12", "Confidential"]


@pytest.mark.parametrize("name", ["locked.pdf", "locked.docx", "locked.xlsx"])
def test_a_password_is_named(records, name):
    with pytest.raises(InputError, match="protected by a password"):
        records(SAVED / name)


@pytest.mark.parametrize("suffix", [*LIBRARIES, ".xls"])
@pytest.mark.parametrize("content", [b"", b"id,text\n1,a\n", b"PK\3\4cut", b"%PDF-1.4 cut"])
def test_damage_is_named(read, suffix, content):
    with pytest.raises(InputError, match=rf"a\{suffix}: it is damaged, or is not"):
        read("a" + suffix, content)


@pytest.mark.parametrize("suffix", [".doc", ".pptx", ".rtf", ".odt", ".zip", ".png"])
def test_other_formats_are_not_read_as_text(read, suffix):
    with pytest.raises(InputError, match=rf"Phil does not read \{suffix} files; \w+"):
        read("a" + suffix, r"{\rtf1 words}")


@pytest.mark.parametrize("suffix", LIBRARIES)
def test_a_missing_extra_is_named(write, records, monkeypatch, caplog, suffix):
    monkeypatch.setitem(sys.modules, LIBRARIES[suffix], None)
    path, command = write("a" + suffix, b"anything"), 'pip install ".[files]"'
    with pytest.raises(InputError) as raised:
        records(path)
    assert command in str(raised.value)
    write("b.txt", "words")
    assert len(records(path.parent)) == 1
    assert command in caplog.text


def test_lock_files_are_passed_over(write, records):
    paths = [write("~$a.docx", b"\5owner"), write("a.txt", "words")]
    assert len(records(paths)) == len(records(paths[0].parent)) == 1
