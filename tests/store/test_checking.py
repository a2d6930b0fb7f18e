"""`check` passes a sound store, names each kind of damage, and changes nothing."""

import gzip
import shutil
from pathlib import Path

import pytest

import phil
from adverts import ad
from databases import run_sql
from phil.index.files import Folder
from phil.index.images import Images
from samples import on_subjects, texts

HARMS = {
    "is not a record with that id": "UPDATE phil_documents SET body = '{' WHERE id = '0-1'",
    "'0-2' is not a record": """UPDATE phil_documents SET body = '{"id": "x"}' WHERE id = '0-2'""",
    "are stored or known to be deleted": "DELETE FROM phil_documents WHERE id = '0-1'",
    "a revision is missing": "DELETE FROM phil_revisions WHERE revision = 1",
    "fewer document numbers": "UPDATE phil_revisions SET last_number = 9 WHERE revision = 2",
    "no revision gave out": "UPDATE phil_documents SET number = 999 WHERE id = '0-1'",
    "both stored and deleted": "UPDATE phil_deletions SET number = 2",
    "a deletion is of no revision": "UPDATE phil_deletions SET revision = 99",
    "rows of no collection": "DELETE FROM phil_collections WHERE name = 'other'",
    "the network is of no revision": "UPDATE phil_networks SET revision = 99",
    "nodes but no header": "DELETE FROM phil_networks",
    "nodes have a gap": "DELETE FROM phil_terms WHERE node = 3",
    "a link does not go": "UPDATE phil_links SET parent = -parent",
    "out of range": "UPDATE phil_links SET weight = -1",
    "a gap or a repeat": "UPDATE phil_ads SET number = 99 WHERE name = 'b'",
    "phil_ads has no parent": "UPDATE phil_ads SET parent = 99",
    "outlived its parent": "UPDATE phil_campaigns SET status = 'removed'",
    "a keyword has no parent": "UPDATE phil_keywords SET parent = 99",
    "an unknown status": "UPDATE phil_ads SET status = 'activf'",
    "the count of ads": "UPDATE phil_markets SET ads = 7",
    "cannot be read": "UPDATE phil_campaigns SET time_zone = 'Nowhere'",
    "sum of its clicks' charges": "UPDATE phil_clicks SET charge = charge + 1",
    "not that of its traffic": "UPDATE phil_traffic SET micros = 1",
    "not those of its responses": "UPDATE phil_responses SET clicks = 5",
    "ahead of their turn": "UPDATE phil_markets SET turn = 0",
    "segment does not agree": "UPDATE phil_documents SET body = replace(body, 'green', 'black')",
    "network does not agree": "UPDATE phil_links SET weight = weight * 2",
    "words does not agree": "UPDATE phil_ads SET title = 'Boots'",
    "is no language": "UPDATE phil_collections SET language = 'klingon'",
    "arrays but no report": "INSERT INTO phil_classifier_parts VALUES (1, 'x', 0, 'x')",
    "standing does not agree": "UPDATE phil_ads SET bid = 5",
}


def fill(store):
    with phil.open(store) as collection, phil.open(store, "other") as other:
        collection.index(on_subjects([15] * 3))
        collection.delete("0-0")
        collection.ads.import_([ad("a", keywords=["running shoes"]), ad("b")])
        collection.ads.click(collection.ads.match("running shoes")[0].click_token)
        other.index(texts(tea="green tea"))


def causes(store):
    with phil.open(store) as collection:
        return "\n".join(problem.cause for problem in collection.check().problems)


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def path(tmp_path):
    fill(tmp_path / "phil.db")
    return tmp_path / "phil.db"


def test_each_broken_rule_is_named(store):
    fill(store)
    assert causes(store) == ""
    for cause, harm in HARMS.items():
        table = next(word for word in harm.split() if word.startswith("phil_"))
        run_sql(store, f"CREATE TABLE kept AS SELECT * FROM {table}")
        run_sql(store, harm)
        assert cause in causes(store)
        mend = f"DELETE FROM {table}", f"INSERT INTO {table} SELECT * FROM kept", "DROP TABLE kept"
        for statement in mend:
            run_sql(store, statement)
    assert causes(store) == ""


def test_each_damaged_file_is_named_and_left_for_rebuild(path, tmp_path):
    files = sorted(contents(tmp_path / "phil.db.index"))
    assert {".segment", ".vectors", ".network", ".words", ".standing"} == {f.suffix for f in files}
    for place, file in enumerate(files):
        data = file.read_bytes()
        file.write_bytes(data[:-1] if place % 2 else data[:5000] + b"\xff\x01" + data[5002:])
    before = contents(tmp_path)
    assert sorted(causes(path).splitlines()) == sorted(f"{f} fails its checksum" for f in files)
    assert contents(tmp_path) == before
    with phil.open(path) as collection:
        assert collection.rebuild() == {"collections": 2, "documents": 45, "ads": 2, "relearned": 0}
        assert collection.check().to_dict() == {
            "ok": True, "collections": 2, "documents": 45, "files": len(files), "problems": []
        }  # fmt: skip


def test_missing_files_and_leftovers_are_no_damage(path, tmp_path):
    shutil.rmtree(index := tmp_path / "phil.db.index")
    assert causes(path) == ""
    assert not index.exists()
    Folder(index / "1", None, Images()).save(f"99-{'a' * 16}.1-99.segment", [])
    (index / "1" / f"1-{'a' * 16}.1-45.segment.x.draft").write_bytes(b"half")
    assert causes(path) == ""


def test_a_damaged_page_is_found(path):
    ((page,),) = run_sql(path, "SELECT rootpage FROM sqlite_master WHERE name = 'phil_links'")
    with path.open("r+b") as file:
        file.seek((page - 1) * run_sql(path, "PRAGMA page_size")[0][0])
        file.write(b"\xff" * 100)
    assert causes(path).startswith("SQLite")


def test_a_damaged_document_can_be_replaced_even_without_the_derived_files(path, caplog):
    run_sql(path, HARMS["is not a record with that id"])
    shutil.rmtree(f"{path}.index")
    with phil.open(path) as collection:
        assert collection.index([{"id": "0-1", "text": "kettle"}])["replaced"] == 1
        assert collection.search("kettle").ids == ["0-1"]
    assert "a damaged document is left out" in caplog.text
    assert causes(path) == ""


def test_a_write_in_progress_is_no_damage(store):
    found = []

    def look(stage, *_):
        found.append(causes(store))

    fill(store)
    with phil.open(store, progress=look) as collection:
        collection.index(on_subjects([15] * 3, seed=1), learn=False)
        collection.ads.delete("a")
    assert set(found) == {""}


@pytest.mark.parametrize("old", sorted(Path(__file__).parent.glob("schema-*.db.gz")))
def test_stores_of_earlier_schemas_are_sound(old, tmp_path):
    (tmp_path / "old.db").write_bytes(gzip.decompress(old.read_bytes()))
    assert causes(tmp_path / "old.db") == ""


def test_a_network_is_filed_just_as_it_would_be_rebuilt(sample, sample_path, tmp_path):
    assert sample.check().problems == []
    sample.backup(tmp_path / "copy.db")
    with phil.open(tmp_path / "copy.db") as copy:
        assert copy.concepts() == sample.concepts()
        assert (
            copy.search("crane", explain=True).to_dict()
            == sample.search("crane", explain=True).to_dict()
        )


def test_a_changed_letter_in_a_backup_is_found(backup, tmp_path):
    (tmp_path / "copy.db").write_bytes(backup.read_bytes().replace(b"Le Mans", b"Le Mens"))
    assert "rows have changed" in causes(tmp_path / "copy.db")
