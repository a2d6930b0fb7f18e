"""Draws concepts for Graphviz, and as a web page that needs nothing else."""

from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template

from phil.concepts.listing import Concept, as_tree


def graphviz_of(concepts: Sequence[Concept]) -> str:
    """Return a graph in the DOT language. A link from a second parent is dashed."""
    ids = {concept.id for concept in concepts}
    lines = [
        "digraph concepts {",
        "  rankdir=LR;",
        '  node [shape=box, style=rounded, fontname="sans-serif"];',
    ]
    lines.append('  universal [label="everything", shape=ellipse];')
    for concept in concepts:
        label = _quoted(f"{concept.id}: {concept.label}")
        lines.append(
            f"  {concept.id} [label={label}, tooltip={_quoted(', '.join(concept.terms))}];"
        )
        first, *others = [str(each) for each in concept.parents if each in ids] or ["universal"]
        lines.append(f"  {first} -> {concept.id};")
        lines += [f"  {parent} -> {concept.id} [style=dashed];" for parent in others]
    return "\n".join([*lines, "}", ""])


def page_of(concepts: Sequence[Concept], title: str) -> str:
    labels = {concept.id: concept.label for concept in concepts}
    widest = max((concept.belief for concept in concepts), default=1.0)
    parts, opened = [], 0
    for depth, concept in as_tree(concepts):
        parts += ["</details>" * (opened - depth), _opening(concept, labels, widest)]
        opened = depth + 1
    page = Template((files(__package__) / "page.html").read_text(encoding="utf-8"))
    tree = "".join(parts) + "</details>" * opened
    return page.substitute(title=escape(title), count=f"{len(concepts):,}", tree=tree)


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _opening(concept: Concept, labels: dict[int, str], widest: float) -> str:
    terms = "".join(f"<li>{escape(term)}</li>" for term in concept.terms)
    others = [parent for parent in concept.parents if parent in labels][1:]
    notes = [f'Also under <a href="#c{each}">{escape(labels[each])}</a>.' for each in others]
    notes += [f"Raised by {escape(', '.join(concept.words))}."] * bool(concept.words)
    return (
        f'\n<details id="c{concept.id}"><summary><b>{escape(concept.label)}</b>'
        f'<i>#{concept.id}</i><meter max="{widest:.3g}" value="{concept.belief:.3g}"></meter>'
        f"<span>{concept.belief:.1%}</span></summary><ul>{terms}</ul>"
        + "".join(f"<p>{note}</p>" for note in notes)
    )
