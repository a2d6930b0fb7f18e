"""The files beside a store only ever save time."""

import os
import shutil

import pytest

import phil
from samples import sample_documents, texts


@pytest.fixture
def path(tmp_path):
    with phil.open(tmp_path / "phil.db") as collection:
        collection.index(sample_documents())
        collection.index(texts(new="A jaguar drove past the zeppelin."))
        collection.delete("cats-01")
    return tmp_path / "phil.db"


def files_of(path):
    return sorted(path.parent.glob("*.index/*/*"))


def answers(path):
    with phil.open(path) as collection:
        return [
            each.to_dict()
            for each in collection.search_many(["jaguar", "zeppelin"], 30, explain=True)
        ]


@pytest.mark.parametrize("kind", ["segment", "vectors", "network", ""])
@pytest.mark.parametrize(
    "harm",
    [
        lambda file: file.unlink(),
        lambda file: os.truncate(file, 0),
        lambda file: os.truncate(file, file.stat().st_size - 1),
        lambda file: file.write_bytes(file.read_bytes().replace(b'"phil ', b'"lihp ', 1)),
    ],
)
def test_missing_cut_or_outdated_files_are_made_again(path, kind, harm):
    before = answers(path)
    harmed = [file for file in files_of(path) if file.name.endswith(kind)]
    assert harmed
    for file in harmed:
        harm(file)
    assert answers(path) == before


def test_a_merge_does_not_carry_damage_forward(path):
    (small,) = (file for file in files_of(path) if file.name.endswith("341-341.segment"))
    small.write_bytes(small.read_bytes().replace(b"zeppelin", b"zeppelix"))
    with phil.open(path) as collection:
        collection.index(texts(newer="Another jaguar drove past a balloon."))
        assert "zeppelin" in collection.search("zeppelin").hits[0].snippet


def test_files_of_another_history_are_not_trusted(path, tmp_path):
    shutil.copy(path, tmp_path / "copy")
    with phil.open(path) as collection:
        collection.index(texts(lost="walrus"))
    shutil.move(tmp_path / "copy", path)
    shutil.copytree(f"{path}.index", tmp_path / "stale")
    with phil.open(path) as collection:
        collection.index(texts(other="narwhal"))
    shutil.copytree(tmp_path / "stale", f"{path}.index", dirs_exist_ok=True)
    with phil.open(path) as collection:
        assert collection.search("walrus narwhal").ids == ["other"]


def test_a_small_write_leaves_the_large_files_alone(path):
    large = {file: file.stat().st_mtime_ns for file in files_of(path) if ".1-340." in file.name}
    with phil.open(path) as collection:
        for number in range(60):
            collection.index(texts(**{f"n{number}": f"quokka{number}"}), learn=False)
            assert collection.search(f"quokka{number}").ids[0] == f"n{number}"
        segments = collection.info()["segments"]
    assert len(large) == 2
    assert large == {file: file.stat().st_mtime_ns for file in large}
    assert segments <= 5
    assert len(files_of(path)) == 2 * segments + 1


def test_deleted_text_leaves_when_a_quarter_of_its_segment_has_gone(path):
    with phil.open(path) as collection:
        collection.delete([each["id"] for each in sample_documents()[:90]])
    assert not any(b"Geneva motor show" in file.read_bytes() for file in files_of(path))


def test_a_folder_that_cannot_be_written_only_costs_time(path, caplog):
    before = answers(path)
    shutil.rmtree(f"{path}.index")
    path.with_name("phil.db.index").write_text("in the way")
    assert answers(path) == before
    assert "cannot write to" in caplog.text


def test_files_are_as_private_as_the_store(path):
    path.chmod(0o600)
    shutil.rmtree(f"{path}.index")
    answers(path)
    assert {file.stat().st_mode & 0o777 for file in files_of(path)} == {0o600}


def test_damage_that_a_search_runs_into_is_named_and_mended(path):
    before = answers(path)
    (large,) = (file for file in files_of(path) if file.name.endswith(".1-340.segment"))
    large.write_bytes(large.read_bytes().replace(b'"title":', bytes(8)))
    with pytest.raises(phil.StoreError, match="damaged index file was discarded"):
        answers(path)
    assert answers(path) == before
