"""Loopy belief propagation: which concepts are active in a text, and what fired its terminals.

A text's own network is a dense table, so that messages are worked out in SIMD lanes. It has a row
for each candidate concept, and a column for each possible child: the text's terminals that a
candidate links to, and then the candidates again.
"""

from typing import Any, NamedTuple

import numpy as np

from phil.arrays import Floats, Ints, Rows
from phil.kernels import float32, helper, kernel, uint64, vector_helper
from phil.network.model import LEVELS, MIN_SCALE, Network

SCREENED = 12  # candidates that the terminals choose
CANDIDATES = 28  # with their ancestors
_SWEEPS, _SETTLED = 5, 0.05  # they end early once no belief moves by more than this
_HOPELESS = -9.0  # log odds below which a concept is no candidate
_OFF = 5e-3  # a candidate whose belief falls below this leaves the text's network
_LANES, _BLOCK = 8, 64
_ONE, _SURE, _MOST_DOUBT = float32(1), float32(0.999), 1e4


class Counts(NamedTuple):
    """Expectations summed over texts: all that learning needs from them."""

    fired: Floats  # for each link, how often it fired
    gain: Floats  # for each link, the log likelihood that its child would lose without it
    universal: Floats  # for each node, how often the universal node fired it
    states: Floats  # for each concept, how often it was at each level
    exposure: Floats  # for each concept, the sum of its activation levels
    worth: Floats  # for each concept, the log likelihood that its texts would lose without it


class _Table(NamedTuple):
    """One text's network. Row 0 takes the links of the concepts that are not candidates."""

    concept: Ints  # of each row
    width: Ints  # of each row: the columns in which it has children
    absent: Floats  # for each row, P(it fires no child that is not here), spread over its blocks
    belief: Floats  # for each row, of each level
    place: Ints  # for each column of a terminal, its place in the text
    link: Ints  # for each cell
    fire: Floats  # for each cell, P(the link fires) at the lowest level
    down: Floats  # for each cell, the message to the child: P(the link fires)
    base: Floats  # for each column, P(the universal node fires it)
    fired: Floats  # for each column, P(anything fires it), from its incoming messages
    doubt: Floats  # for each column, P(evidence | off) / P(evidence | on); 0 for a terminal
    others: Floats  # for each column, `fired` without the row that is being updated


class _Shape(NamedTuple):
    rows: int  # after row 0
    terminals: int  # the column of row n's concept is this plus n
    stride: int
    scale: float


def no_counts(network: Network | None = None) -> Counts:
    """Return counts of zero for a network, or with none, counts that inference skips."""
    links, nodes, concepts = 0, 0, 0
    if network is not None:
        links, nodes, concepts = len(network.links.values), network.links.height, network.concepts
    shapes: tuple[Any, ...] = (links, links, nodes, (concepts, len(LEVELS)), concepts, concepts)
    return Counts(*map(np.zeros, shapes))


_UNCOUNTED = no_counts()


def infer(network: Network, texts: Rows) -> Rows:
    """Return each text's concepts with their beliefs."""
    arrays = _propagate(*network.links, *network[1:], texts.starts, texts.columns, *_UNCOUNTED)
    return Rows(*arrays[:3])


def expect(network: Network, texts: Rows) -> tuple[Rows, Floats, Counts]:
    """Return the beliefs, how far each text's terminals are left unexplained, and the counts."""
    counts = no_counts(network)
    arrays = _propagate(*network.links, *network[1:], texts.starts, texts.columns, *counts)
    return Rows(*arrays[:3]), arrays[3], counts


@kernel
def _propagate(
    link_starts: Ints, parents: Ints, weights: Floats, universal: Floats, prior: Floats,
    lengths: Floats, chance: Floats, log_chance: Floats, totals: Floats, evidence: Floats,
    text_starts: Ints, terminals: Ints,
    fired: Floats, gain: Floats, fired_universal: Floats, states: Floats, exposure: Floats,
    worth: Floats,
) -> tuple[Ints, Ints, Floats, Floats]:  # fmt: skip
    links = Rows(link_starts, parents, weights)
    network = Network(links, universal, prior, lengths, chance, log_chance, totals, evidence)
    counts, counting = Counts(fired, gain, fired_universal, states, exposure, worth), len(worth) > 0
    starts, longest = np.zeros(len(text_starts), np.int64), 0
    for text in range(len(starts) - 1):
        longest = max(longest, text_starts[text + 1] - text_starts[text])
    room = (len(starts) - 1) * CANDIDATES
    found, beliefs = np.empty(room, np.uint32), np.empty(room, np.float32)
    unexplained = np.ones(len(terminals), np.float32)
    rows, columns = CANDIDATES + 1, _padded(longest + CANDIDATES + 1)
    cells, lines = np.empty((2, rows * columns), np.float32), np.empty((4, columns), np.float32)
    table = _Table(
        np.empty(rows, np.int64), np.empty(rows, np.int64), np.empty(rows), np.empty((rows, 4)),
        np.empty(columns, np.int64), np.empty(rows * columns, np.uint32), cells[0], cells[1],
        lines[0], lines[1], lines[2], lines[3],
    )  # fmt: skip
    score, row_of = np.zeros(len(prior), np.float32), np.zeros(len(prior), np.uint32)
    for text in range(len(starts) - 1):
        present = terminals[text_starts[text] : text_starts[text + 1]]
        count = _add_ancestors(network, table, _screen(network, present, score, table), row_of)
        shape = _connect(network, present, table, count, row_of, counting)
        for sweep in range(_SWEEPS):
            if _sweep(network, table, shape, sweep == 0) < _SETTLED:
                break
        stop = starts[text]
        for row in range(1, count + 1):
            if table.belief[row, 0] < 1 - _OFF:
                found[stop], beliefs[stop] = table.concept[row], 1 - table.belief[row, 0]
                stop += 1
                if counting:
                    _count_row(network, table, shape, row, counts)
        starts[text + 1] = stop
        if counting:
            left = unexplained[text_starts[text] : text_starts[text + 1]]
            _count_universal(network, present, table, shape, left, counts)
    return starts, found[: starts[-1]], beliefs[: starts[-1]], unexplained


@helper
def _padded(columns: int) -> int:
    return (columns + _LANES - 1) // _LANES * _LANES


@helper
def _screen(network: Network, present: Ints, score: Floats, table: _Table) -> int:
    """Give rows to the concepts that would be likeliest if each were the only one active."""
    starts, parents, _ = network.links
    for terminal in present:
        for link in range(uint64(starts[terminal]), uint64(starts[terminal + 1])):
            score[parents[link]] += network.evidence[link]
    odds, totals = table.absent, network.totals[0]
    level, least = float32(max(len(present), MIN_SCALE) * LEVELS[1]), float32(_HOPELESS)
    count = 0
    for concept, heard in enumerate(score):
        value = heard - level * totals[concept] + network.log_chance[concept]
        score[concept] = 0
        if (value > least) & (heard > 0):
            row = count = min(count + 1, SCREENED)
            while row > 1 and odds[row - 1] < value:
                odds[row], table.concept[row] = odds[row - 1], table.concept[row - 1]
                row -= 1
            odds[row], table.concept[row] = value, concept
            if count == SCREENED:
                least = float32(odds[count])
    return count


@helper
def _add_ancestors(network: Network, table: _Table, count: int, row_of: Ints) -> int:
    """Add the candidates' ancestors, and order the rows so that a sweep goes upwards."""
    (starts, parents, _), first, concepts = network.links, len(network.universal), table.concept
    for row in range(1, count + 1):
        row_of[concepts[row]] = row
    row = 1
    while row <= count:
        for parent in parents[starts[first + concepts[row]] : starts[first + concepts[row] + 1]]:
            if not row_of[parent] and count < CANDIDATES:
                count += 1
                concepts[count], row_of[parent] = parent, count
        row += 1
    is_parent = network.totals[1]
    for last in range(2, count + 1):
        row, concept = last, concepts[last]
        while row > 1 and is_parent[concepts[row - 1]] and (
            concepts[row - 1] < concept or not is_parent[concept]
        ):  # fmt: skip
            concepts[row] = concepts[row - 1]
            row -= 1
        concepts[row] = concept
    for row in range(1, count + 1):
        row_of[concepts[row]] = row
    return count


@helper
def _connect(
    network: Network, present: Ints, table: _Table, count: int, row_of: Ints, counting: bool
) -> _Shape:
    """Fill in the table. Absent terminals fold exactly into a row's prior."""
    scale, stride = max(len(present), MIN_SCALE), _padded(len(present) + count + 1)
    table.fire[: (count + 1) * stride] = 0
    table.down[: (count + 1) * stride] = 0
    size = 0
    for place, terminal in enumerate(present):
        table.place[size], table.base[size] = place, scale * network.universal[terminal]
        size += _fill(network.links, terminal, scale, table, size, stride, row_of, counting)
    _rates_to_chances(table.base[:size])
    whole = _padded(size + count + 1)
    table.base[size:whole], table.doubt[:size], table.doubt[size:whole] = 0.5, 0, 1
    for row in range(1, count + 1):
        concept, column = table.concept[row], size + row
        node, table.base[column] = len(network.universal) + concept, 1 - network.prior[concept, 0]
        _fill(network.links, node, MIN_SCALE, table, column, stride, row_of, counting)
    for column in range(whole):
        table.fired[column] = table.base[column]
    for row in range(1, count + 1):
        concept, cells = table.concept[row], table.fire[row * stride : row * stride + whole]
        totals, width = network.totals[:, concept], _padded(size)
        absent = LEVELS[1] * scale * totals[0]
        if totals[1]:  # a child that is no candidate may be active, if it fired no terminal
            others, width = LEVELS[1] * MIN_SCALE * totals[1], whole
            for rate in cells[size:]:
                absent, others = absent + rate, others - rate
            absent += others * _fires(float32(scale * totals[2]))
        absent = max(absent - _rates_to_chances(cells[:width]), 0)
        row_of[concept], table.width[row] = 0, width
        table.absent[row] = np.exp(-absent / (width // _BLOCK + 1))
    return _Shape(count, size, stride, scale)


@helper
def _fill(
    links: Rows, node: int, scale: float, table: _Table, column: int, stride: int, row_of: Ints,
    counting: bool,
) -> bool:  # fmt: skip
    """Put the rates of a node's links in its column, and say whether a candidate has one."""
    level, rows = float32(scale * LEVELS[1]), uint64(0)
    for link in range(uint64(links.starts[node]), uint64(links.starts[node + 1])):
        row = uint64(row_of[links.columns[link]])
        cell, rows = row * uint64(stride) + uint64(column), rows | row
        table.fire[cell] = level * links.values[link]
        if counting:
            table.link[cell] = link
    return rows > 0


@vector_helper
def _fires(rate: float) -> float:
    """Return 1 - exp(-rate) to four digits, in a form that runs in SIMD lanes."""
    part = min(rate, float32(16)) * float32(1 / 8)
    grown = part * (_ONE + part * (float32(1 / 2) + part * float32(1 / 6)))
    for _ in range(3):
        grown *= float32(2) + grown
    return grown / (_ONE + grown)


@vector_helper
def _rates_to_chances(cells: Floats) -> float:
    total = float32(0)
    for at in range(len(cells)):
        total += cells[at]
        cells[at] = _fires(cells[at])
    return total


@vector_helper
def _levels(lowest: float) -> tuple[float, float, float]:
    """Return the chance that a link fires at each level, each being as three tries at the last."""
    three = float32(3)
    middle = lowest * (three + lowest * (lowest - three))
    return lowest, middle, middle * (three + middle * (middle - three))


@vector_helper
def _up(others: float, doubt: float, lowest: float) -> tuple[float, float, float, float]:
    """Return a child's message to a parent: the likelihood of its evidence at each level."""
    off, slope = doubt + (_ONE - doubt) * others, (_ONE - doubt) * (_ONE - others)
    low, middle, high = _levels(lowest)
    return off, off + slope * low, off + slope * middle, off + slope * high


@helper
def _sweep(network: Network, table: _Table, shape: _Shape, is_first: bool) -> float:
    """Update each concept in turn, children first. Return the most that a belief moved."""
    moved = 0.0
    for row in range(1, shape.rows + 1):
        concept, before = table.concept[row], 1.0 if is_first else table.belief[row, 0]
        if is_first or before < 1 - _OFF:
            # On the first sweep its parents have sent nothing yet.
            on = network.chance[concept] if is_first else table.fired[shape.terminals + row]
            _believe(table, shape, row, min(on, _SURE), network.prior[concept])
            if not is_first or table.belief[row, 0] < 1 - _OFF:
                _send_down(table, shape, row)
                moved = max(moved, 1.0 if is_first else abs(table.belief[row, 0] - before))
    return moved


@vector_helper
def _leave_out(table: _Table, shape: _Shape, row: int) -> None:
    down = table.down[row * shape.stride : row * shape.stride + table.width[row]]
    for at in range(len(down)):
        others = (table.fired[at] - down[at]) / (_ONE - down[at])
        table.others[at] = min(max(others, table.base[at]), _SURE)


@helper
def _believe(table: _Table, shape: _Shape, row: int, on: float, prior: Floats) -> None:
    """Work out a concept's belief from its children's messages, and its message to its parents."""
    _leave_out(table, shape, row)
    fire = table.fire[row * shape.stride : row * shape.stride + table.width[row]]
    quiet, off = table.absent[row], prior[1] + prior[2] + prior[3]
    low, middle, high, quieter = prior[1], prior[2], prior[3], quiet * quiet * quiet
    for block in range(0, len(fire) + 1, _BLOCK):  # rescaling after each keeps the products finite
        ratios = _ratios(fire[block : block + _BLOCK], table.others[block:], table.doubt[block:])
        low, middle = low * ratios[0] * quiet, middle * ratios[1] * quieter
        high *= ratios[2] * (quieter * quieter * quieter)
        over = 1 / max(off, low, middle, high)
        off, low, middle, high = max(off * over, 1e-300), low * over, middle * over, high * over
    active, belief = low + middle + high, table.belief[row]
    table.doubt[shape.terminals + row] = min(off / (active + 1e-300), _MOST_DOUBT)
    whole = (1 - on) * off + on * active
    belief[0], belief[1] = (1 - on) * off / whole, on * low / whole
    belief[2], belief[3] = on * middle / whole, on * high / whole


@vector_helper
def _ratios(fire: Floats, others: Floats, doubt: Floats) -> tuple[float, float, float]:
    """Return the likelihood of each level against off, from a block of children."""
    low = middle = high = 1.0
    for at in range(len(fire)):
        message = _up(others[at], doubt[at], fire[at])
        over = _ONE / message[0]
        low *= message[1] * over
        middle *= message[2] * over
        high *= message[3] * over
    return min(low, 1e300), min(middle, 1e300), min(high, 1e300)


@vector_helper
def _send_down(table: _Table, shape: _Shape, row: int) -> None:
    first, last = row * shape.stride, row * shape.stride + table.width[row]
    fire, down, others, states = (
        table.fire[first:last],
        table.down[first:last],
        table.others,
        _states(table, row),
    )
    for at in range(len(fire)):
        off, low, middle, high = _without(states, _up(others[at], table.doubt[at], fire[at]))
        chances = _levels(fire[at])
        fires = low * chances[0] + middle * chances[1] + high * chances[2]
        message = min(fires / (off + low + middle + high), _SURE)
        down[at], table.fired[at] = message, others[at] + (_ONE - others[at]) * message


@helper
def _states(table: _Table, row: int) -> tuple[float, float, float, float]:
    """Return a row's belief in single precision, clear of the tiny numbers that are slow."""
    belief = table.belief[row]
    return (
        float32(belief[0] + 1e-20), float32(belief[1] + 1e-20),
        float32(belief[2] + 1e-20), float32(belief[3] + 1e-20),
    )  # fmt: skip


@vector_helper
def _without(
    belief: tuple[float, float, float, float], message: tuple[float, float, float, float]
) -> tuple[float, float, float, float]:
    """Take one child's message back out of a belief."""
    return (
        belief[0] / message[0], belief[1] / message[1],
        belief[2] / message[2], belief[3] / message[3],
    )  # fmt: skip


@helper
def _count_row(network: Network, table: _Table, shape: _Shape, row: int, counts: Counts) -> None:
    _leave_out(table, shape, row)
    concept, states, first = table.concept[row], _states(table, row), row * shape.stride
    for at, lowest in enumerate(table.fire[first : first + table.width[row]]):
        if lowest:
            message, link = _up(table.others[at], table.doubt[at], lowest), table.link[first + at]
            off, low, middle, high = _without(states, message)
            level = low * LEVELS[1] + middle * LEVELS[2] + high * LEVELS[3]
            scale = shape.scale if at < shape.terminals else MIN_SCALE
            counts.fired[link] += network.links.values[link] * level * scale
            counts.gain[link] -= np.log((off + low + middle + high) * message[0])
    belief, on = table.belief[row], table.fired[shape.terminals + row]
    for state in range(4):
        counts.states[concept, state] += belief[state]
        counts.exposure[concept] += belief[state] * shape.scale * LEVELS[state]
    counts.worth[concept] -= np.log(belief[0])
    unprompted = -np.log(network.prior[concept, 0]) * (1 - belief[0]) / on
    counts.universal[len(network.universal) + concept] += unprompted


@helper
def _count_universal(
    network: Network, present: Ints, table: _Table, shape: _Shape, unexplained: Floats,
    counts: Counts,
) -> None:  # fmt: skip
    for column in range(shape.terminals):
        unexplained[table.place[column]] = table.base[column] / table.fired[column]
    for place, terminal in enumerate(present):
        rate = float32(shape.scale * network.universal[terminal])
        counts.universal[terminal] += unexplained[place] * rate / _fires(rate)
