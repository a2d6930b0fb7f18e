"""The `classify` commands."""

import os
from typing import Annotated

from typer import Argument, BadParameter, Option, Typer

import phil
from phil.labelling.options import DEFAULT_NAME, Kind
from phil_cli.labels import show_predictions, show_report, summary_of
from phil_cli.options import DEFAULT_DB, Db, Encoding, Json, Language, Name, Seed, fraction
from phil_cli.output import plain, write_json
from phil_cli.tables import show_table
from phil_cli.waiting import bars, opened

app = Typer(help="Train classifiers, and label texts.", no_args_is_help=True, rich_markup_mode=None)

Files = Annotated[
    list[str] | None,
    Argument(
        metavar="[FILE]...", help="By default, the collection's documents.", show_default=False
    ),
]
Classifier = Annotated[
    str, Option("--name", metavar="NAME", help="Keeps several classifiers apart.")
]
TextFields = Annotated[
    list[str] | None, Option(metavar="NAME", help="A field to read; it may be repeated.")
]


@app.command()
def train(
    label_field: Annotated[str, Option(metavar="NAME", help="The field that holds the label.")],
    files: Files = None,
    name: Classifier = DEFAULT_NAME,
    model: Annotated[Kind, Option(case_sensitive=False, help="What to fit.")] = Kind.BLEND,
    text_field: TextFields = None,
    language: Language = None,
    encoding: Encoding = None,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Learn from labelled texts, and report the cross-validated accuracy."""
    fields = [label_field, *(text_field or ())]
    with opened(db, collection) as store:
        report = store.classify.train(
            phil.read_records(files, encoding=encoding, fields=fields) if files else None,
            label_field=label_field,
            name=name,
            model=model,
            text_fields=text_field or (),
            language=language,
            seed=seed,
        )
    if as_json:
        write_json(report)
    else:
        show_report(report)


@app.command()
def predict(
    files: Files = None,
    text: Annotated[
        list[str] | None, Option(metavar="TEXT", help="A text to label; it may be repeated.")
    ] = None,
    name: Classifier = DEFAULT_NAME,
    explain: Annotated[
        bool, Option("--explain", help="Show the words and concepts behind it.")
    ] = False,
    write: Annotated[
        str | None, Option(metavar="FIELD", help="Store each label in its document.")
    ] = None,
    min_probability: Annotated[
        float, Option(callback=fraction, metavar="0..1", help="Write no label that is less sure.")
    ] = 0.0,
    overwrite: Annotated[bool, Option("--overwrite", help="Write over a field's value.")] = False,
    id_field: Annotated[
        str | None, Option(metavar="NAME", help="The field that holds the id.")
    ] = None,
    text_field: TextFields = None,
    encoding: Encoding = None,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Give each text a label and its probability."""
    if files and text:
        raise BadParameter("give either FILE or --text.")
    for path in files or ():
        if path != "-" and not os.path.lexists(path):
            raise phil.InputError(f"there is no file {path!r}; to label a text, give --text")
    if write is None and (min_probability or overwrite):
        raise BadParameter("--min-probability and --overwrite go with --write.")
    with opened(db, collection) as store:
        predictions = store.classify.predict_each(
            phil.read_records(files, encoding=encoding, id_field=id_field, fields=text_field or ())
            if files
            else text,
            name=name,
            text_fields=text_field or (),
            explain=explain,
            write=write,
            min_probability=min_probability,
            overwrite=overwrite,
        )
        bars.clear()
        show_predictions(predictions, write, as_json)


@app.command("list")
def list_(db: Db = DEFAULT_DB, collection: Name = "default", as_json: Json = False) -> None:
    """Show the collection's classifiers."""
    with opened(db, collection) as store:
        reports = store.classify.list()
    if as_json:
        for report in reports:
            write_json(report)
    else:
        show_table([*map(summary_of, reports)], False, "There are no classifiers.")


@app.command()
def delete(
    name: Annotated[str, Argument(metavar="NAME", show_default=False)],
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Delete a classifier."""
    with opened(db, collection) as store:
        store.classify.delete(name)
    if as_json:
        write_json({"deleted": name})
    else:
        print(plain(f'Deleted the classifier "{name}".'))
