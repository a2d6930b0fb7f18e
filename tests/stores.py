"""A store that has some of everything, and what it holds.

`python tests/stores.py` packs one as tests/store/schema-NNNN.db.gz, for later versions to open.
"""

import gzip
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import phil
from databases import run_sql, table_names
from phil_migrations import HEAD
from samples import SAMPLE, sample_documents

FIXTURES = Path(__file__).with_name("store")
ODD = {"id": "é\t\\N\r\n%s", "text": "Nul\0 and 🐆", "size": 2**70}
# Kills itself at the given call of a function of the store.
_KILLED = """import importlib, os, sys, phil
module, name, left = importlib.import_module(sys.argv[1]), sys.argv[2], int(sys.argv[3])
real = getattr(module, name)
def counted(*given, **named):
    global left
    left -= 1
    return real(*given, **named) if left else os._exit(9)
setattr(module, name, counted)
exec(sys.argv[4])"""


def fill(store):
    documents = [each for each in sample_documents() if each["id"].startswith(("cars", "cats"))]
    with phil.open(store) as collection, phil.open(store, "notes") as notes:
        collection.index([*documents, {"id": "gone"}], learn=False)
        collection.delete("gone")
        collection.learn(texts=["jaguar sports car", "jaguar in the jungle"])
        collection.ads.import_(SAMPLE.with_name("ads.jsonl"), learn=False)
        collection.ads.click(collection.ads.match("jaguar")[0].click_token)
        examples = [each | {"kind": each["id"][:4]} for each in documents[::3]]
        collection.classify.train(examples, label_field="kind")
        collection.classify.predict(documents[:2], write="kind")
        notes.index([ODD], language="french")


def rows_of(store):
    """Return every row, but for the ads' revision, which a restore renews."""
    rows = {name: run_sql(store, f"SELECT * FROM {name}") for name in table_names(store)}
    rows["phil_markets"] = [row[:2] + row[3:] for row in rows["phil_markets"]]
    return {name: sorted(each, key=lambda row: row[:5]) for name, each in rows.items()}


def answers_of(store):
    with phil.open(store) as collection:
        ads = collection.ads
        return {
            "documents": list(collection.export()),
            "search": collection.search("jaguar", explain=True).to_dict(),
            "concepts": collection.concepts(),
            "ads": list(ads.export()),
            "match": ads.match("jaguar", preview=True).to_dict(),
            "report": ads.report(),
            "labels": collection.classify.predict(explain=True),
        }


def unpack(version, folder):
    path = folder / f"schema-{version}.db"
    path.write_bytes(gzip.decompress((FIXTURES / f"{path.name}.gz").read_bytes()))
    return path


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def killed(code, at, call=1):
    done = subprocess.run([sys.executable, "-c", _KILLED, *at.rsplit(".", 1), str(call), code])
    assert done.returncode == 9


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        fill(made := Path(scratch, "phil.db"))
        with closing(sqlite3.connect(made)) as connection:
            connection.execute("VACUUM")
        packed = gzip.compress(made.read_bytes(), mtime=0)
    (FIXTURES / f"schema-{HEAD}.db.gz").write_bytes(packed)
