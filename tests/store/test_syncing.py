import random
import shutil
import sys

import docx
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import phil
from pdfs import pdf_of
from phil.documents import to_document
from phil.errors import InputError


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "notes"
    (folder / "inner").mkdir(parents=True)
    (folder / "a.md").write_text("apples")
    (folder / "inner" / "b.txt").write_text("bananas")
    (folder / "rows.csv").write_text("id,text\nr1,cherries\nr2,dates\nr3,elderberries\n")
    return folder


def index(collection, paths, **options):
    documents = phil.read_documents(paths, on_skip=lambda error: None)
    return collection.index(documents, learn=False, **options)


def texts(collection):
    return {record["text"] for record in collection.export()}


def test_sync_follows_changes_and_spares_the_rest(store, folder):
    neighbour = folder.with_name("notes2")
    neighbour.mkdir()
    (neighbour / "c.txt").write_text("figs")
    with phil.open(store) as collection, phil.open(store, "other") as other:
        assert "removed" not in index(collection, [folder, neighbour])
        index(other, folder)
        collection.index([{"id": str(folder / "typed.md"), "text": "grapes"}])
        (folder / "a.md").write_text("apricots")
        (folder / "inner" / "b.txt").unlink()
        (folder / "rows.csv").write_text("id,text\nr1,cherries\nr3,elderberries\nr4,kiwis\n")
        counts = index(collection, folder, sync=True)
        assert counts == {"added": 1, "replaced": 1, "unchanged": 2, "removed": 2}
        kept = {"apricots", "cherries", "elderberries", "kiwis", "figs", "grapes"}
        assert texts(collection) == kept
        assert collection.search("bananas dates").ids == []
        assert collection.get("r1") == {"id": "r1", "text": "cherries"}
        assert len(texts(other)) == 5


def test_what_cannot_be_read_keeps_its_documents(collection, folder, tmp_path):
    drive = tmp_path / "drive"
    drive.mkdir()
    (drive / "c.txt").write_text("figs")
    (folder / "linked").symlink_to(drive)
    for name in (".hidden.txt", "odd.log"):
        (folder / name).write_text(name)
    index(collection, [folder, folder / ".hidden.txt", folder / "odd.log"])
    before = texts(collection)
    shutil.rmtree(drive)
    (folder / "rows.csv").write_bytes(b"\0\1\2\3")
    assert index(collection, folder, sync=True)["removed"] == 0
    assert texts(collection) == before


def test_a_missing_or_bare_folder_changes_nothing(collection, folder):
    index(collection, folder)
    shutil.rmtree(folder)
    with pytest.raises(InputError, match="cannot be read"):
        index(collection, folder, sync=True)
    folder.mkdir()
    with pytest.raises(InputError, match="unmounted"):
        index(collection, folder, sync=True)
    assert len(texts(collection)) == 5
    (folder / ".keep").touch()
    assert index(collection, folder, sync=True)["removed"] == 5


def test_a_sync_that_fails_is_undone_and_cannot_be_resumed(collection, folder):
    index(collection, folder)
    before = texts(collection)
    (folder / "a.md").write_text("apricots")
    (folder / "rows.csv").write_text("id,text\nr1,cherries\nr2,too,wide\n")
    documents = phil.read_documents(folder)
    for message in ("line 3", "not read to their end"):
        with pytest.raises(InputError, match=message):
            collection.index(documents, sync=True)
    with pytest.raises(InputError, match="read_documents"):
        collection.index([{"id": "a"}], sync=True)
    assert texts(collection) == before


def test_random_writes_leave_each_document_to_its_last_writer(store, tmp_path):
    choose, truth, originals = random.Random(0), {}, {}
    with phil.open(store) as collection:
        for _ in range(80):
            rows = {f"d{n}": choose.choice("aab") for n in choose.sample(range(14), 6)}
            rows = dict(sorted(rows.items()))
            records = [{"id": key, "text": text} for key, text in rows.items()]
            match action := choose.choice(["x", "y", "x", "y", "typed", "amend", "delete"]):
                case "delete" if truth:
                    collection.delete([*rows])
                    truth = {key: each for key, each in truth.items() if key not in rows}
                case "amend":
                    collection.index([to_document(each, source=None) for each in records], False)
                    amended = [k for k in rows if k in truth and truth[k][0] != rows[k]]
                    originals = {key: truth[key][0] for key in amended} | originals
                    truth |= {k: (text, truth.get(k, "??")[1]) for k, text in rows.items()}
                case "typed":
                    collection.index(records, learn=False)
                    originals = {key: text for key, text in originals.items() if key not in rows}
                    truth |= {key: (text, action) for key, text in rows.items()}
                case "x" | "y":
                    held = {key: text for key, (text, _) in truth.items()}
                    path, sync = tmp_path / f"{action}.csv", choose.random() < 0.6
                    path.write_text("id,text\n" + "".join(f"{k},{t}\n" for k, t in rows.items()))
                    index(collection, path, sync=sync)
                    truth = {k: each for k, each in truth.items() if not sync or each[1] != action}
                    kept = {k: held[k] for k in rows if originals.get(k) == rows[k] != held[k]}
                    originals = {k: t for k, t in originals.items() if k not in rows or k in kept}
                    rows |= kept
                    truth |= {key: (text, action) for key, text in rows.items()}
            originals = {key: text for key, text in originals.items() if key in truth}
            if truth:
                held = {record["id"]: record["text"] for record in collection.export()}
                assert held == {key: text for key, (text, _) in truth.items()}


@pytest.mark.parametrize("change", ["hidden", "mistyped", "emptied"])
@pytest.mark.parametrize("named", ["", "book.xlsx"])
def test_a_sheet_that_is_passed_over_keeps_its_rows(collection, folder, caplog, change, named):
    def removed():
        book.save(folder / "book.xlsx")
        return index(collection, folder / named, sync=True)["removed"]

    book = openpyxl.Workbook()
    for name in "AB":
        sheet = book.create_sheet(name)
        for row in (["id", "text"], [name + "1", "one"], [name + "2", "two"]):
            sheet.append(row)
    removed()
    match change:
        case "hidden":
            sheet.sheet_state = "hidden"
        case "mistyped":
            sheet["A1"] = "di"
        case "emptied":
            sheet.delete_rows(1, 3)
    book["A"].delete_rows(3)
    assert removed() == 1
    assert len(collection.get(["A1", "B1", "B2"])) == 3
    assert caplog.text.count("were kept") == 1
    book.remove(sheet)
    assert removed() == 2


@pytest.mark.parametrize(("name", "left"), [("a.csv", ""), ("a.csv", "\ufeff"), ("a.jsonl", "")])
def test_an_empty_file_keeps_its_rows(collection, folder, caplog, name, left):
    (path := folder / name).write_text("id\nx\n" if name == "a.csv" else '{"id": "x"}')
    index(collection, folder)
    path.write_text(left)
    for named in (folder, path):
        assert index(collection, named, sync=True)["removed"] == 0
    assert f"{name} is empty, so its documents were kept (1)" in caplog.text
    path.unlink()
    (folder / "rows.csv").write_text("id,text\n")
    assert index(collection, folder, sync=True)["removed"] == 4


def test_files_that_need_the_extra_keep_their_documents(collection, folder, monkeypatch):
    (folder / "a.pdf").write_bytes(pdf_of(["figs"]))
    docx.Document().save(folder / "a.docx")
    pq.write_table(pa.table({"id": ["p"]}), folder / "a.parquet")
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "id", "x"
    book.save(folder / "a.xlsx")
    assert index(collection, folder)["added"] == 9
    for module in ("pypdfium2", "docx", "openpyxl", "pyarrow", "pyarrow.parquet"):
        monkeypatch.setitem(sys.modules, module, None)
    counts = collection.index(phil.read_documents(folder), learn=False, sync=True)
    assert (counts["unchanged"], counts["removed"]) == (5, 0)


def test_a_link_in_the_folder_may_be_pointed_elsewhere(collection, folder, tmp_path):
    for name in ("v1", "v2"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "c.txt").write_text(name)
        (folder / "current").unlink(missing_ok=True)
        (folder / "current").symlink_to(tmp_path / name)
        index(collection, folder, sync=True)
    assert texts(collection) & {"v1", "v2"} == {"v2"}
