"""The commands that show the network."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from phil_cli.options import DEFAULT_DB, Db, Json, Name, Seed
from phil_cli.output import counted, plain, show_each, tell
from phil_cli.queries import text_of
from phil_cli.waiting import opened

if TYPE_CHECKING:
    from phil.concepts.listing import Concept

Words = Annotated[list[str] | None, Argument(metavar="[TEXT]", show_default=False)]
_WORDS = 6


def concepts(
    text: Words = None,
    graphviz: Annotated[str | None, Option(metavar="FILE", help="Write a DOT graph here.")] = None,
    html: Annotated[str | None, Option(metavar="FILE", help="Write a page to browse here.")] = None,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Show the network's concepts as a tree, or those of a text."""
    with opened(db, collection) as store:
        found = store.concepts(text_of(text) if text else None, graphviz=graphviz, html=html)
    written = [path for path in (graphviz, html) if path is not None]
    if as_json:
        show_each(found, str, as_json)
    elif written:
        print(plain(f"Wrote {counted(len(found), 'concept')} to {' and '.join(written)}."))
    else:
        _show_tree(found)
    if not found:
        tell("the text raises no concept; try more words, or others that the collection uses")


def compounds(
    text: Words = None,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """List the learned compounds, or those that a text is split into."""
    with opened(db, collection) as store:
        found = store.compounds(text_of(text) if text else None)
    show_each(({"compound": each} for each in found), lambda each: each["compound"], as_json)
    if not found:
        tell(f"the {'text' if text else 'collection'} has no compounds")


def generate(
    concept: Annotated[
        int | None, Option(metavar="ID", help="Start from this concept, not the universal node.")
    ] = None,
    count: Annotated[int, Option("--count", "-n", min=0, metavar="N", help="How many texts.")] = 1,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Run the network forward to make a text."""
    with opened(db, collection) as store:
        texts = store.generate(concept, count, seed=seed)
    show_each(texts, lambda each: each.text, as_json)


def _show_tree(found: "list[Concept]") -> None:
    from phil.concepts.listing import as_tree

    width = len(str(max((concept.id for concept in found), default=0)))
    for depth, concept in as_tree(found):
        words = concept.label if concept.words else ", ".join(concept.terms[:_WORDS])
        raised = f"  ← {', '.join(concept.words)}" * bool(concept.words)
        print(plain(f"{concept.id:>{width}} {concept.belief:6.1%}  {'│ ' * depth}{words}{raised}"))
