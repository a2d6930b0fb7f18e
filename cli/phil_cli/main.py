"""Assembles the commands, and turns errors into messages."""

import io
import logging
import sys
from typing import Annotated

from typer import Exit, Option, Typer

from phil import PhilError
from phil_cli import (
    ads,
    backups,
    checking,
    classifying,
    concepts,
    demo,
    distances,
    documents,
    searching,
    spelling,
    summaries,
    threads,
)
from phil_cli.masking import mask_passwords
from phil_cli.output import Warnings, tell
from phil_cli.starting import collect_garbage_rarely
from phil_cli.stopping import stoppable

app = Typer(
    help="Search that learns your documents' concepts and shows each meaning of a query.",
    epilog="Options such as --db follow the command: phil search jaguar --db shop.db",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # so that help does not wait for Rich to be imported
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(demo.demo)
app.command()(documents.index)
app.command()(searching.search)
app.command()(searching.rerank)
app.command()(spelling.spell)
app.command()(summaries.summarize)
app.command()(documents.get)
app.command()(documents.delete)
app.command()(documents.export)
app.command()(documents.info)
app.command()(documents.learn)
app.command()(concepts.concepts)
app.command()(concepts.compounds)
app.command()(concepts.generate)
app.command()(distances.compare)
app.command()(distances.similar)
app.command()(distances.cluster)
app.command()(threads.threads)
app.command("eval")(searching.evaluate)
app.command()(checking.check)
app.command()(checking.rebuild)
app.command()(backups.backup)
app.command()(backups.restore)
app.add_typer(classifying.app, name="classify")
app.add_typer(ads.app, name="ads")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("phil", version("philsearch"))
        raise Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool, Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    collect_garbage_rarely()
    mask_passwords()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    logging.getLogger("phil").addHandler(Warnings())
    try:
        with stoppable():
            app(prog_name="phil")
    except PhilError as error:
        tell(f"error: {error}")
        sys.exit(1)
    except OSError as error:
        tell(f"error: cannot use {error.filename or 'the output'}: {error.strerror}")
        sys.exit(1)
