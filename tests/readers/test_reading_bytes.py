import gzip

import pytest

from phil.documents import MAX_DOCUMENT_BYTES
from phil.errors import InputError

FILLER = "a,plain words\n" * 20_000  # longer than a block


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *((form, "café 😊") for form in ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]),
        ("utf-8", "Ã©±§¤ ÐÑ\ufffd"),
        ("cp1252", "crème brûlée à la française"),
        ("cp1252", "El niño comió piña en España"),
        ("cp1252", "It’s the “best” kettle we sell – it boils a litre in a minute and costs €25"),
        ("cp1250", "Zażółć gęślą jaźń to jest polski tekst"),
        ("cp1251", "Это простой русский текст о кошках"),
        ("cp932", "これは日本語のテキストです。"),
        ("gb18030", "这是一个中文的文本文件，北京欢迎你"),
    ],
)
def test_encodings(read, caplog, encoding, text):
    assert read("a.csv", f"id,text\r\na,{text}\r\n".encode(encoding)) == [{"id": "a", "text": text}]
    assert (f"read as {encoding}" in caplog.text) != encoding.startswith("utf")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(read, encoding):
    text = FILLER + "a small café"
    assert read("a.txt", text.encode(encoding))[0]["text"] == text


def test_a_character_may_straddle_two_blocks(read):
    text = "x" * (2**18 - 1) + "é"
    assert read("a.txt", text)[0]["text"] == text


def test_a_page_may_declare_its_encoding(read):
    page = '<meta charset="koi8-r"><p>Это простой русский текст'
    assert read("a.html", page.encode("koi8-r"))[0]["text"] == "Это простой русский текст"


def test_a_named_encoding(read):
    assert read("a.txt", "é".encode("cp437"), encoding="cp437")[0]["text"] == "é"
    with pytest.raises(InputError, match='no encoding "klingon"'):
        read("a.txt", "x", encoding="klingon")
    with pytest.raises(InputError, match="line 2: it is not cp1252 text"):
        read("a.txt", b"a\n\x81", encoding="cp1252")


@pytest.mark.parametrize(("filler", "line"), [("", 2), (FILLER, 20_002)], ids=["near", "far"])
def test_damaged_utf8_is_an_error_on_its_line(read, filler, line):
    with pytest.raises(InputError, match=f"line {line}: it is not utf-8 text.*--encoding"):
        read("a.txt", f"café\n{filler}".encode() + b"\xff")


@pytest.mark.parametrize(
    "junk", [b"\x89PNG\r\n\x1a\n\0\0", b"\0\1\2\3", b"%PDF-1.4\n\xe2\xe3", bytes(range(256))]
)
def test_binary_is_refused(read, junk):
    with pytest.raises(InputError, match=r"a\.bin.*it is not .*text"):
        read("a.bin", junk)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.txt"])
def test_an_endless_line_is_refused(write, records, name):
    path = write(name, b"x" * (MAX_DOCUMENT_BYTES + 1))
    with pytest.raises(InputError, match=f"larger than {MAX_DOCUMENT_BYTES >> 20} MiB"):
        records(path)
    path.unlink()


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.csv.gz", "a.txt.gz", "a.pdf.gz"])
def test_gzip_that_unpacks_without_end_is_refused(read, name):
    megabyte = gzip.compress(b"x" * 2**20)
    with pytest.raises(InputError, match="unpacks to more than 200 times its size"):
        read(name, megabyte * 1000)
