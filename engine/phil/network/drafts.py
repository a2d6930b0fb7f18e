"""A network while it is learned: loose lists of links, settled into rows for each pass."""

from typing import Any, NamedTuple

import numpy as np

from phil.arrays import Flags, Floats, Ints, Rows, no_rows, rows_from, stack
from phil.kernels import kernel
from phil.network.model import Network, network_of
from phil.sparse import row_sums, summed

MAX_PARENTS = 32  # bounds the work that a frequent terminal brings to each text
MAX_CONCEPT_PARENTS = 2  # and the ancestors that a concept brings


class Links(NamedTuple):
    children: Ints  # nodes
    parents: Ints  # concepts
    weights: Floats

    def joined(self, other: "Links") -> "Links":
        columns: list[Any] = [np.concatenate(pair) for pair in zip(self, other, strict=True)]
        return Links(*columns)

    def keep(self, chosen: Flags | Ints) -> "Links":
        return Links(self.children[chosen], self.parents[chosen], self.weights[chosen])

    def parted(self, terminals: int) -> tuple["Links", "Links"]:
        """Return the links to terminals, and those to concepts."""
        return self.keep(self.children < terminals), self.keep(self.children >= terminals)

    def by_parent(self, concepts: int) -> Rows:
        return rows_from(self.parents, self.children, self.weights, concepts)


class Draft(NamedTuple):
    links: Links
    universal: Floats
    prior: Floats
    members: Rows  # for each concept, the texts that it was last believed to be active in

    @property
    def terminals(self) -> int:
        return len(self.universal)

    @property
    def concepts(self) -> int:
        return len(self.prior)

    def sizes(self, weights: Floats | None = None) -> Floats:
        """Return the number of texts in which each concept is on, or the sum of their weights."""
        _, texts, beliefs = self.members
        values = beliefs if weights is None else beliefs * weights[texts]
        return row_sums(self.members._replace(values=values.astype(np.float32, copy=False)))

    def pooled_members(self, concepts: Ints, groups: Ints, count: int, texts: int) -> Rows:
        """Return the texts of each of `count` groups, given some concepts and the group of each."""
        held = self.members.take(concepts)
        members = summed(groups[held.row_of_each()], held.columns, held.values, count, texts)
        return members._replace(values=np.minimum(members.values, 1))

    def with_concepts(self, prior: Floats, members: Rows) -> "Draft":
        return self._replace(
            prior=np.concatenate([self.prior, prior]), members=stack([self.members, members])
        )

    def renumbered(self, kept: Ints) -> "Draft":
        """Return a draft of just these concepts, in this order."""
        number = np.full(self.concepts, -1)
        number[kept] = np.arange(len(kept))
        node = np.append(
            np.arange(self.terminals), np.where(number < 0, -1, number + self.terminals)
        )
        links = Links(node[self.links.children], number[self.links.parents], self.links.weights)
        links = links.keep((links.children >= 0) & (links.parents >= 0))
        return Draft(links, self.universal, self.prior[kept], self.members.take(kept))

    def in_order(self) -> "Draft":
        """Number the concepts with each before its children, and otherwise the largest first."""
        sizes, links = self.sizes(), self.links.parted(self.terminals)[1]
        for _ in range(self.concepts):
            needed = sizes[links.children - self.terminals] + 1e-3
            if (sizes[links.parents] >= needed).all():
                break
            np.maximum.at(sizes, links.parents, needed)
        return self.renumbered(np.argsort(-sizes, kind="stable"))

    def without_shortcuts(self) -> "Draft":
        """Drop the links from a concept to its children's children."""
        words, links = self.links.parted(self.terminals)
        links = links.keep(links.parents + self.terminals < links.children)
        children, parents = links.children.astype(np.int64) - self.terminals, links.parents
        above = rows_from(children, parents, links.weights, self.concepts).take(parents)
        indirect = children[above.row_of_each()] * self.concepts + above.columns
        direct = links.keep(~np.isin(children * self.concepts + parents, indirect))
        return self._replace(links=words.joined(direct))

    def settled(self, lengths: Floats) -> Network:
        """Return the network, in which each child keeps its strongest parents."""
        children, parents, weights = self.links
        links = children.astype(np.uint32), parents.astype(np.uint32), weights.astype(np.float32)
        rows = _settle(*links, np.sqrt(self.sizes() + 1).astype(np.float32), self.terminals)
        return network_of(Rows(*rows), self.universal, self.prior, lengths)


def empty_draft(universal: Floats) -> Draft:
    links = Links(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))
    return Draft(links, universal, np.zeros((0, 4)), no_rows(0))


@kernel
def _settle(
    children: Ints, parents: Ints, weights: Floats, standing: Floats, terminals: int
) -> tuple[Ints, Ints, Floats]:
    """Sum repeated links, and drop any that leads to an earlier concept, so there is no cycle."""
    ends = np.zeros(terminals + len(standing) + 1, np.int64)
    for child in children:
        ends[child + 1] += 1
    for node in range(len(ends) - 1):
        ends[node + 1] += ends[node]
    columns, values = np.empty(len(parents), np.uint32), np.empty(len(parents), np.float32)
    for link, child in enumerate(children):
        columns[ends[child]], values[ends[child]] = parents[link], weights[link]
        ends[child] += 1
    starts, sums = np.zeros(len(ends), np.int64), np.zeros(len(standing), np.float32)
    strengths, start = np.empty(MAX_PARENTS, np.float32), 0
    for node in range(len(ends) - 1):
        most = MAX_PARENTS if node < terminals else MAX_CONCEPT_PARENTS
        first, count = starts[node], 0
        for link in range(start, ends[node]):
            sums[columns[link]] += values[link]
        for link in range(start, ends[node]):
            parent = columns[link]
            weight, sums[parent] = sums[parent], 0
            strength = weight * standing[parent]
            allowed = node < terminals or parent < node - terminals
            if allowed and strength > (strengths[count - 1] if count == most else 0):
                count = min(count + 1, most)
                at = count - 1
                while at and strengths[at - 1] < strength:
                    strengths[at] = strengths[at - 1]
                    columns[first + at] = columns[first + at - 1]
                    values[first + at] = values[first + at - 1]
                    at -= 1
                strengths[at], columns[first + at], values[first + at] = strength, parent, weight
        starts[node + 1], start = first + count, ends[node]
    return starts, columns[: starts[-1]].copy(), values[: starts[-1]].copy()
