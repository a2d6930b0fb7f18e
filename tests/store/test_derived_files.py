"""The files beside a store only ever save time."""

import os
import shutil
import time

import pytest

import phil
from phil.index import files, images
from samples import SAMPLE, sample_documents, texts


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    with phil.open(folder / "phil.db") as collection:
        collection.index(sample_documents())
        collection.index(texts(new="A jaguar drove past the zeppelin."))
        collection.delete("cats-01")
        collection.ads.import_(SAMPLE.with_name("ads.jsonl"))
    return folder


@pytest.fixture
def path(original, tmp_path):
    shutil.copytree(original, tmp_path, dirs_exist_ok=True)
    return tmp_path / "phil.db"


@pytest.fixture
def mapped(monkeypatch):
    """Treat every file as a large one."""
    monkeypatch.setattr(images, "COPIED_BYTES", 0)


def files_of(path, pattern="*.*"):
    return sorted(
        file for file in path.parent.glob(f"*.index/*/{pattern}") if file.suffix != ".seal"
    )


def answers_of(collection):
    found = collection.search_many(["jaguar", "zeppelin"], 30, explain=True)
    found.append(collection.ads.match("jaguar", auction=False))
    return [each.to_dict() for each in found]


def answers(path):
    with phil.open(path) as collection:
        return answers_of(collection)


def overwrite(file, keeping_times=False):
    status = file.stat()
    with file.open("r+b") as opened:
        opened.seek(4096)
        opened.write(b"\x7f" * (status.st_size // 2 - 2048))
    if keeping_times:
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


HARMS = [
    lambda file: file.unlink(),
    lambda file: os.truncate(file, 0),
    lambda file: os.truncate(file, file.stat().st_size - 1),
    lambda file: file.write_bytes(file.read_bytes().replace(b'"phil ', b'"lihp ', 1)),
    lambda file: overwrite(file, keeping_times=True),
]


@pytest.mark.parametrize("are_large", [False, True])
def test_any_missing_cut_outdated_or_changed_file_is_made_again(path, are_large, request):
    if are_large:
        request.getfixturevalue("mapped")
    before, count = answers(path), len(files_of(path, "**/*.*"))
    assert count == 8
    for harm in HARMS:
        for place in range(count):
            harm(files_of(path, "**/*.*")[place])
            assert answers(path) == before
    with phil.open(path) as collection:
        assert collection.check().ok


def test_a_large_file_is_verified_only_once(path, mapped, monkeypatch):
    answers(path)
    monkeypatch.setattr(files, "checksum_holds", lambda image: pytest.fail(str(image.path)))
    with phil.open(path) as collection:
        assert collection.search("zeppelin").ids[0] == "new"


@pytest.mark.parametrize("harm", [HARMS[0], HARMS[1], overwrite])
def test_an_open_collection_outlasts_its_files(path, mapped, harm):
    with phil.open(path) as collection:
        before = answers_of(collection)
        for file in files_of(path, "**/*.*"):
            harm(file)
        time.sleep(0.11)
        assert answers_of(collection) == before
        shutil.rmtree(f"{path}.index")
        collection.index(texts(newer="A balloon."))
    stages = []
    with phil.open(path, progress=lambda stage, *_: stages.append(stage)) as collection:
        assert (collection.search("balloon").ids[0], stages) == ("newer", [])


def test_a_merge_does_not_carry_decay_forward(path, mapped, monkeypatch):
    monkeypatch.setattr(files.Folder, "_is_sealed", lambda *_: True)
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


def test_decay_that_a_search_runs_into_is_named_and_mended(path, mapped, monkeypatch):
    before = answers(path)
    monkeypatch.setattr(files.Folder, "_is_sealed", lambda *_: True)  # a failing disk sets no time
    (large,) = files_of(path, "*.1-340.segment")
    large.write_bytes(large.read_bytes().replace(b'"title":', bytes(8)))
    with pytest.raises(phil.StoreError, match="damaged index file was discarded"):
        answers(path)
    assert answers(path) == before


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can give files away")
def test_the_files_that_root_makes_belong_to_the_stores_owner(backup, tmp_path):
    os.chown(store := shutil.copy(backup, tmp_path / "theirs.db"), 4321, 4321)
    with phil.open(store) as collection:
        collection.search("jaguar")
        collection.ads.match("jaguar", preview=True)
    assert {path.stat().st_uid for path in tmp_path.rglob("*")} == {4321}
