"""After `rebuild`, no byte on this machine tells what deleted text said."""

import pytest

import phil
from adverts import ad
from databases import is_url
from phil.index.files import Folder
from samples import on_subjects, sample_documents, texts


def holders(folder, word):
    """Return the suffixes of the files that have a word in them."""
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.suffix for file in files if word.encode() in file.read_bytes().lower()}


@pytest.mark.parametrize("is_all_deleted", [False, True])
def test_deleted_and_replaced_documents_leave_no_trace(store, tmp_path, is_all_deleted):
    documents = on_subjects([30] * 3)
    for each in documents[:8]:
        each["text"] += " quokka wombat"  # common enough to be learned
    with phil.open(store) as collection, phil.open(store) as bystander:
        collection.index([*documents, *texts(zanzibar="narwhal", changed="platypus")])
        bystander.search("quokka")
        collection.index(texts(changed="duck"))
        doomed = documents if is_all_deleted else documents[:8]
        assert {".segment", ".network"} <= holders(tmp_path, "quokka")
        collection.delete(["zanzibar", *["changed"] * is_all_deleted, *(d["id"] for d in doomed)])
        assert collection.rebuild()["relearned"] == 1
        for word in ("quokka", "wombat", "zanzibar", "narwhal", "platypus"):
            assert holders(tmp_path, word) == set(), word
        assert collection.search("duck").ids == ["changed"] * (not is_all_deleted)
        assert collection.check().ok


def test_deleted_ads_leave_the_derived_files(store, tmp_path):
    derived = tmp_path / ("phil" if is_url(store) else "phil.db.index")
    with phil.open(store) as collection:
        collection.ads.import_([ad("kept"), ad("zanzibar", "Narwhal", keywords=["quokka"])])
        assert holders(derived, "quokka")
        collection.ads.delete(advertiser="zanzibar")
        collection.rebuild()
        assert not any(holders(derived, word) for word in ("zanzibar", "narwhal", "quokka"))
        assert collection.ads.match("running shoes").ids == ["kept"]


def test_files_that_cannot_be_removed_are_an_error(collection, monkeypatch):
    collection.index(texts(a="quokka"))
    monkeypatch.setattr(Folder, "remove", lambda *_: None)  # as it does without permission
    with pytest.raises(phil.StoreError, match="cannot remove the old files"):
        collection.rebuild()


def test_rebuilding_changes_no_answer(collection, sample):
    collection.index(sample_documents())
    assert collection.rebuild()["relearned"] == 0
    for query in ("jaguar", "java coffee"):
        answer = collection.search(query, explain=True)
        assert answer.to_dict() == sample.search(query, explain=True).to_dict()
