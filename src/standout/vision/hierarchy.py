"""A hierarchy of ever larger regions, made by removing the weakest outline again and again."""

from typing import NamedTuple

import numpy as np

from standout._jit import kernel
from standout.arrays import Array, Floats
from standout.vision.contacts import Contacts


class Hierarchy(NamedTuple):
    """A binary tree of 2N - 1 nodes: the N regions, then their unions, and last the picture."""

    parents: Array
    """Each node's parent; the last node is its own."""
    outlines: Floats
    """The length of each node's outline, without the picture's border."""
    strengths: Floats
    """The mean strength along that outline."""

    def totals(self, values: Floats) -> Floats:
        """Return each node's sum of the (N,) values of its regions."""
        return _totals(self.parents, np.array(values, float))

    def inherited(self, values: Floats) -> Floats:
        """Return each region's sum of the (2N - 1,) values of the nodes that hold it."""
        return _inherited(self.parents, np.array(values, float))


def merge_weakest(contacts: Contacts, count: int) -> Hierarchy:
    """Join `count` regions in order of the mean strength of the outline between them."""
    ends = np.column_stack([contacts.first, contacts.second])
    sums = np.column_stack([contacts.lengths, contacts.lengths * contacts.strengths])
    parents, around = _merge(ends, sums, count)
    lengths, total = np.maximum(around.T, 0)
    return Hierarchy(parents, lengths, total / np.maximum(lengths, 1))


@kernel
def _merge(ends: Array, sums: Floats, count: int) -> tuple[Array, Floats]:
    """`sums` holds each edge's length and summed strength. Both arrays are used up."""
    nodes, edges = 2 * count - 1, len(ends)
    parents, around = np.arange(nodes), np.zeros((nodes, 2))
    for edge in range(edges):
        for k in range(2):
            around[ends[edge, 0], k] += sums[edge, k]
            around[ends[edge, 1], k] += sums[edge, k]
    edge_to = np.empty(nodes, np.int64)
    for node in range(count, nodes):
        weakest, least = 0, np.inf
        for edge in range(edges):
            if sums[edge, 1] < least * sums[edge, 0]:
                weakest, least = edge, sums[edge, 1] / sums[edge, 0]
        a, b = ends[weakest, 0], ends[weakest, 1]
        parents[a] = parents[b] = node
        for k in range(2):
            around[node, k] = around[a, k] + around[b, k] - 2 * sums[weakest, k]
        edge_to[:], kept = -1, 0
        for edge in range(edges):
            near, far = ends[edge, 0], ends[edge, 1]
            if parents[far] == node:
                near, far = far, near
            if edge == weakest:
                continue
            if parents[near] == node:
                if edge_to[far] >= 0:  # A neighbour of both: its two edges become one.
                    sums[edge_to[far], 0] += sums[edge, 0]
                    sums[edge_to[far], 1] += sums[edge, 1]
                    continue
                near, edge_to[far] = node, kept
            ends[kept, 0], ends[kept, 1] = near, far
            sums[kept, 0], sums[kept, 1] = sums[edge, 0], sums[edge, 1]
            kept += 1
        edges = kept
    return parents, around


@kernel
def _totals(parents: Array, values: Floats) -> Floats:
    totals = np.zeros(len(parents))
    for node in range(len(parents)):
        if node < len(values):
            totals[node] = values[node]
        if parents[node] != node:
            totals[parents[node]] += totals[node]
    return totals


@kernel
def _inherited(parents: Array, values: Floats) -> Floats:
    for node in range(len(parents) - 2, -1, -1):
        values[node] += values[parents[node]]
    return values[: (len(parents) + 1) // 2]
