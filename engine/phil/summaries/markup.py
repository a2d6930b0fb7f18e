"""Takes out of a text what is not prose, and sets its headings apart."""

import re

HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]+(.*)", re.MULTILINE)

_QUOTING = re.compile(r"^(?:> ?)+", re.MULTILINE)
_NOT_PROSE = re.compile(
    r"""^[ \t]*(?:
        ```+[^`'\n]*\n(?s:.*?)(?:^[ \t]*```+|\Z)  # code
        | ~~~\w*\n(?s:.*?)(?:^[ \t]*~~~+|\Z)
        | <!--(?s:.*?)(?:-->|\Z).*                # a comment
        | \|.*\|                                  # a table's row
        | [-=*_~]{3,}                             # a rule, or a heading's underline
        | \[[^]\n]+\]:[ \t]+\S+(?:[ \t]+["'(].*)? # a link's definition
        | !\[[^]\n]*\]\(.*\)                      # a picture
    )[ \t]*$""",
    re.MULTILINE | re.VERBOSE,
)
_INDENTED = re.compile(r"\n\n(?:(?: {4}|\t).*(?:\n|\Z))++(?!.)")
_CODE = re.compile(r"\w\((?!s\))|\w_\w|[={}]| \$ ")  # prose is indented too
# A label, and then only names, dates and the little words between them.
_BYLINE = re.compile(
    r"""^(?=[ \t]*
    (?:By|(?:Written|Reporting|Photo)\ by|Published|Posted|(?:Last\ u|U)pdated|Photo|Source):?
    (?:\ +(?:[^a-z\s]\S*|at|on|and|by|[ap]\.?m\.?)){1,16}[ \t]*$(?!\n[a-z]))[ \t]*""",
    re.MULTILINE | re.VERBOSE,
)


def blocks_of(text: str) -> list[str]:
    """Return the runs of lines between blank ones. A heading or a byline is a block with a "#"."""
    text = _NOT_PROSE.sub("", _QUOTING.sub("", "\n".join(text.splitlines())))
    text = _INDENTED.sub(lambda block: "\n" if _CODE.search(block[0]) else block[0], text)
    text = HEADING.sub(r"\n# \1\n", _BYLINE.sub("# ", text))
    return [block.strip("\n") for block in re.split(r"\n(?:[^\S\n]*\n)+", text) if block.strip()]
