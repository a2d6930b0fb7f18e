import json
from math import log2

import pytest

from phil import InputError
from phil.search.evaluation import measure
from samples import texts


def test_measures_of_a_worked_example():
    judgements = {"q": {"b": 2, "d": 1, "unfound": 1, "a": 0}, "r": {"z": 1}}
    assert measure({"q": ["a", "b", "c", "d"], "r": []}, judgements) == pytest.approx(
        {
            "queries": 2,
            "ndcg@10": (2 / log2(3) + 1 / log2(5)) / (2 + 1 / log2(3) + 1 / 2) / 2,
            "mrr@10": 1 / 2 / 2,
            "map@100": (1 / 2 + 2 / 4) / 3 / 2,
            "recall@100": 2 / 3 / 2,
        }
    )


def test_a_folder_is_scored_and_its_run_written(collection, tmp_path):
    collection.index([{"id": "a b", "text": "tea tea"}, *texts(c="tea and cake")])
    queries = [{"_id": "1", "text": "tea"}, {"_id": "unjudged", "text": "cake"}]
    (tmp_path / "queries.jsonl").write_text("\n".join(map(json.dumps, queries)))
    (tmp_path / "qrels.tsv").write_text("query-id\tcorpus-id\tscore\n1\tc\t1\n")
    measures = collection.eval(tmp_path, run=tmp_path / "run")
    assert (measures["queries"], measures["mrr@10"]) == (1, 0.5)
    assert (tmp_path / "run").read_text() == "1 Q0 a%20b 1 2 phil\n1 Q0 c 2 1 phil\n"
    (tmp_path / "qrels.tsv").write_text("9\tc\t1\n")
    with pytest.raises(InputError, match="check that the ids agree"):
        collection.eval(tmp_path)
    (tmp_path / "qrels.tsv").write_text("1\telsewhere\t1\n")
    with pytest.raises(InputError, match="no document judged"):
        collection.eval(tmp_path)
