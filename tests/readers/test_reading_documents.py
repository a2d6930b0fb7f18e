import base64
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
        "", "An inter-national café is well-known.", "It is well known in Baden-Baden.", ""
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("pages", "text"),
    [
        (["high-\nquality"], "high-quality"),
        (["Reim-\nburse, reimburse"], "Reimburse, reimburse"),
        (["re-\nsign, re-sign, resign"], "re-sign, re-sign, resign"),
        (["manu-", "", "facturing, then"], "manu-facturing,\f\fthen"),
        (["manual manu-\n7", "al work"], "manual manual\n7\fwork"),
        (["COVID-\n19", "cases"], "COVID-19\fcases"),
        (["manu-", "Heading"], "manu-\fHeading"),
    ],
)
def test_a_hyphen_stays_unless_the_word_is_known_whole(read, pages, text):
    assert read("a.pdf", pdf_of(pages))[0]["text"] == text + "\f"


def test_a_form_gives_what_it_shows(read):
    fields = ["/FT/Tx/T(a)/V(Zoë)", "/FT/Ch/T(b)/V(Lagos)", "/FT/Btn/T(c)/V/Off", "/FT/Tx/T(d)"]
    fields += ["/FT/Tx/T(e)/V(password)/Ff 8192", "/FT/Tx/T(f)/V(hidden)/F 2"]
    assert read("a.pdf", pdf_of(["Name:"], fields=fields))[0]["text"] == "Name:\nZoë\nLagos\f"


@pytest.mark.parametrize(
    "pages", [["1", "2"], ["Page 1 of 1"], ["Scanned with CamScanner"], ["ACME 001", "ACME 002"]]
)
def test_a_stamp_does_not_hide_a_scan(read, pages):
    with pytest.raises(InputError, match=r"stamp or page numbers.*OCR"):
        read("a.pdf", pdf_of(pages, scanned=True))
    assert read("b.pdf", pdf_of(pages))


def test_captions_and_recognised_text_are_read(read, caplog):
    assert read("a.pdf", pdf_of(["many words\n" * 20] * 2, scanned=True))
    assert not caplog.text
    assert read("b.pdf", pdf_of(["Summer fair", "Winter ball"], scanned=True))
    assert "little or no text on 2 of its 2 pages" in caplog.text


def test_a_word_file_of_pictures_is_reported(read, caplog):
    def saved():
        document.save(file := io.BytesIO())
        return read("a.docx", file.getvalue())

    document = docx.Document()
    document.add_picture(io.BytesIO(base64.b64decode("R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=")))
    with pytest.raises(InputError, match=r"may be a scan.*OCR"):
        saved()
    document.sections[0].footer.paragraphs[0].text = "Confidential"
    assert saved()
    document.add_paragraph("A caption")
    assert saved()
    assert caplog.text.count("pictures but no text") == 1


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
