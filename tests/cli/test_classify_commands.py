import json

from running import values
from samples import SAMPLE

REVIEWS = """Reviews, March

Review;Mood
"Great kettle; boils fast";Good
Lovely and great value;good
Great, fast and lovely;Good
Broke at once, awful;Bad
Awful lid, leaks;Bad
It leaks and broke;Bad
Not rated yet;
"""


def test_a_spreadsheet_trains_a_classifier_in_a_new_store(phil, tmp_path):
    (tmp_path / "reviews.csv").write_text(REVIEWS, "utf-16")
    shown = phil("classify", "train", "reviews.csv", "--label-field", "mood").stdout
    assert "6 examples of 2 classes, reading Review" in shown
    assert "Left out 1 row with no label" in shown
    assert "accuracy: 100.0% of 6" in shown
    lines = values(phil("classify", "predict", "-", "--json", stdin="so lovely\n\nit leaks\n"))
    assert [(each["id"], each["label"]) for each in lines] == [("1", "Good"), ("3", "Bad")]
    assert list(lines[0]) == ["id", "label", "probability"]
    shown = phil("classify", "predict", "--text", "awful \x1b[31m", "--explain").stdout
    assert shown.startswith("1  Bad  ")
    assert "words: awful +" in shown
    assert "100.0%" in phil("classify", "list").stdout
    phil("classify", "delete", "default")
    assert "no classifier" in phil("classify", "predict", "reviews.csv", status=1).stderr


def test_a_field_of_some_documents_is_spread_to_the_rest(phil):
    documents = [json.loads(line) for line in SAMPLE.read_text("utf-8").splitlines()]
    documents = [each for each in documents if each["id"][:4] in ("cars", "cats")]
    for each in documents[::2]:
        each["subject"] = each["id"][:4]
    phil("index", "-", stdin="\n".join(map(json.dumps, documents)))
    (report,) = values(phil("classify", "train", "--label-field", "subject", "--json"))
    assert (report["examples"], report["unlabelled"]) == (24, 24)
    assert "24 of 48 documents" in phil("classify", "predict", "--write", "subject").stderr
    assert sum(each["subject"] == each["id"][:4] for each in values(phil("export"))) >= 46


def test_wrong_usage_and_a_missing_store_are_told_apart(phil, tmp_path):
    phil("classify", "predict", "a.csv", "--text", "a", status=2)
    phil("classify", "predict", "--overwrite", status=2)
    assert "no store" in phil("classify", "train", "--label-field", "x", status=1).stderr
    assert not list(tmp_path.iterdir())
