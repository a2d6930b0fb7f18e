"""Splits a text, and tells its sentences from its headings, bylines, menus and tables."""

from statistics import fmean
from typing import NamedTuple

from phil.summaries.budget import count_words
from phil.summaries.paragraphs import Layout, layout_of
from phil.summaries.splitting import split
from phil.summaries.stops import has_stop
from phil.text.languages import code_of

# Set by judgement.
_LONGEST_QUESTION = 8  # words, of one that stands alone as a heading
_LIKE_SENTENCES = 0.4  # of their mean length; headings and menus are shorter
_MOST_HEADINGS = 1 / 3  # of the paragraphs between blank lines


class Piece(NamedTuple):
    text: str
    is_sentence: bool


def pieces_of(text: str, language: str) -> list[Piece]:
    """Return a text's sentences and headings as it has them, but for single spaces."""
    layout, code = layout_of(text), code_of(language)
    pieces: list[Piece] = []
    bare: list[int] = []  # the paragraphs that have no stop
    for number, (paragraph, is_heading) in enumerate(layout.paragraphs, 1):
        found = [] if is_heading else split(paragraph, code)
        if not found or (number < len(layout.paragraphs) and _is_question(found)):
            pieces.append(Piece(paragraph, False))
        elif found[1:] or has_stop(paragraph):
            pieces += [Piece(each, True) for each in found]
        else:
            bare.append(len(pieces))
            pieces.append(Piece(paragraph, False))
    if bare and _omits_stops(pieces, bare, layout):
        for at in bare:
            pieces[at] = Piece(pieces[at].text, True)
    if any(each.is_sentence for each in pieces):
        return pieces
    return [Piece(each.text, True) for each in pieces]


def _is_question(found: list[str]) -> bool:
    first, *others = found
    return not others and first.endswith(("?", "？")) and count_words(first) <= _LONGEST_QUESTION


def _omits_stops(pieces: list[Piece], bare: list[int], layout: Layout) -> bool:
    """Say whether the paragraphs with no stop are sentences too, as in a list of reviews."""
    stopped = [len(each.text) for each in pieces if each.is_sentence]
    if sum(len(pieces[at].text) for at in bare) >= sum(stopped):
        return True
    first = next(at for at, each in enumerate(pieces) if each.is_sentence)
    later = [len(pieces[at].text) for at in bare if at > first]  # a headline proves nothing
    fewest = _MOST_HEADINGS * len(layout.paragraphs) * layout.has_blank_lines
    if layout.is_wrapped or not later or len(later) < fewest:
        return False
    return fmean(later) >= _LIKE_SENTENCES * fmean(stopped)
