"""Gathers things that are linked, directly or through others."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def connected(links: Iterable[Sequence[Node]]) -> list[list[Node]]:
    """The groups of nodes that the links join, in order of first mention."""
    sets: dict[Node, list[Node]] = {}
    for link in links:
        first = sets.setdefault(link[0], [link[0]])
        for node in link[1:]:
            if (other := sets.setdefault(node, [node])) is not first:
                if len(other) > len(first):
                    first, other = other, first
                first += other
                sets.update(dict.fromkeys(other, first))
    return list({id(nodes): nodes for nodes in sets.values()}.values())
