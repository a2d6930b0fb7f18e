import gzip
import os
import subprocess
import sys
from pathlib import Path

import pytest

from phil.errors import InputError


def test_a_folder_is_read_in_order_past_what_is_no_document(write, records, tmp_path):
    for name in ["b.jsonl", "a/z.jsonl", ".hidden/c.jsonl", ".d.jsonl"]:
        write(name, f'{{"id": "{name}"}}')
    picture = write("picture.png", b"\0")
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.txt")
    ignored = []
    assert records(tmp_path, on_ignore=ignored.append) == [{"id": "a/z.jsonl"}, {"id": "b.jsonl"}]
    assert ignored == [picture, tmp_path / "pipe.txt"]


def test_unreadable_files_are_skipped_whole(write, records, tmp_path):
    lines = '{"id": "é"}\n'.encode() * 50_000
    bad = [
        write("cut.jsonl.gz", gzip.compress(lines)[:-20]),
        write("damaged.jsonl", lines + b"\xff"),
        write("junk.txt", b"\0\0\0\0"),
        tmp_path / "link.md",
        write("package.json", '{"name": "app"}'),
        write("plain.txt.gz", b"not zipped"),
    ]
    (tmp_path / "link.md").symlink_to("nowhere")
    write("good.csv", "id\ngood")
    skipped = []
    assert records(tmp_path, on_skip=skipped.append) == [{"id": "good"}]
    assert [Path(str(error).split(":")[0].split(",")[0]) for error in skipped] == bad
    with pytest.raises(InputError, match=r"cut\.jsonl\.gz: its gzip data is damaged"):
        records(tmp_path)


def test_a_bad_record_after_good_ones_is_not_skipped(write, records, tmp_path):
    write("a.jsonl", '{"id": 1}\nbroken')
    with pytest.raises(InputError, match="line 2"):
        records(tmp_path, on_skip=lambda error: None)


def test_a_missing_path_is_not_skipped(records, tmp_path):
    with pytest.raises(InputError, match=r"gone: it cannot be read \(No such file"):
        records([tmp_path / "gone"], on_skip=lambda error: None)


def test_a_named_file_of_another_kind_is_text(read):
    assert read("a.log", "id,text\na,b")[0]["text"] == "id,text\na,b"


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    "data", [b'{"id": "a", "text": "x"}\n', b'[\n{"id": "a", "text": "x"}]', b"id;text\na;x\n"]
)
def test_standard_input(stdin, records, pack, data):
    stdin(pack(data))
    assert records("-") == [{"id": "a", "text": "x"}]


def test_piped_prose_has_an_id_from_its_content(stdin, records):
    ids = []
    for text in ["Hello, world\nGoodbye, moon", "[1] A note", "[1] A note"]:
        stdin(text.encode())
        [record] = records("-")
        assert record["text"] == text
        ids.append(record["id"])
    assert ids[0] != ids[1] == ids[2]


def test_a_piped_table_without_ids_is_an_error(stdin, records):
    stdin(b"sku,name\n1,cat\n")
    with pytest.raises(InputError, match=r"standard input, line 1: .*--id-field"):
        records("-")


def test_empty_standard_input(stdin, records):
    stdin(b"")
    assert records("-") == []


def test_process_substitution(records):
    reading, writing = os.pipe()
    os.write(writing, gzip.compress(b"id,text\na,x\n"))
    os.close(writing)
    assert records(f"/dev/fd/{reading}") == [{"id": "a", "text": "x"}]
    os.close(reading)


def test_importing_is_light():
    code = "import sys, phil.readers; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "sqlalchemy", "selectolax", "charset_normalizer"} & set(loaded)
