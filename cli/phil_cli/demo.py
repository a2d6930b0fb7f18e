"""The `demo` command."""

import shlex
import sys
from contextlib import redirect_stdout
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option

from phil_cli.campaigns import import_ads
from phil_cli.documents import index
from phil_cli.options import Json, Name, Seed
from phil_cli.output import plain, tell
from phil_cli.searching import search

_QUERY = "jaguar"


def demo(
    db: Annotated[
        str | None,
        Option(metavar="STORE", help="Keep the sample here; by default nothing is kept."),
    ] = None,
    collection: Name = "default",
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Index the bundled documents and ads, and search them for an ambiguous word."""
    say = tell if as_json else lambda line: print(plain(line), flush=True)
    sample, ads = (str(files("phil_fixtures") / name) for name in ("sample.jsonl", "ads.jsonl"))
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        store = db or str(Path(scratch, "demo.db"))
        where = ["--db", store, *["--collection", collection] * (collection != "default")]
        say("$ " + shlex.join(["phil", "index", sample, *where]))
        index([sample], seed=seed, db=store, collection=collection, as_json=as_json)
        say("")
        say("$ " + shlex.join(["phil", "ads", "import", ads, *where]))
        with redirect_stdout(sys.stderr if as_json else sys.stdout):
            import_ads([ads], seed=seed, db=store, collection=collection)
        say("")
        say("$ " + shlex.join(["phil", "search", _QUERY, "--ads", *where]))
        search([_QUERY], ads=True, db=store, collection=collection, as_json=as_json)
    if not db:
        say("To keep the sample and try mercury, crane, bank, python, java or bat:")
        say("  phil demo --db demo.db && phil search mercury --ads --db demo.db")
