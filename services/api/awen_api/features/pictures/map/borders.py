"""Which borders and coasts can all be drawn at once on a flat sheet."""

from collections.abc import Sequence
from typing import TypeAlias, cast

import networkx as nx

Border = tuple[int, int]
Land: TypeAlias = "nx.Graph[int]"

OUTSIDE = -1
_WORK = 30_000  # Regions visited by planarity tests. It bounds the time that any map takes.


def flattened(land: Land, coast: Sequence[int]) -> Land:
    """As much of some connected land as lies flat, with its coast joined to `OUTSIDE`."""
    flat: Land = nx.Graph(nx.bfs_tree(land, min(land)))
    flat.add_node(OUTSIDE)
    # Borders with a third region in common are the likeliest to be short.
    borders = sorted(land.edges, key=lambda border: -len({*nx.common_neighbors(land, *border)}))
    return _extended(flat, [*borders, *((OUTSIDE, region) for region in coast)])


def opened_out(flat: Land) -> Land:
    """The same with more regions joined to `OUTSIDE`, so that none is needlessly enclosed."""
    land = flat.subgraph(set(flat) - {OUTSIDE})
    embedding = embedded(land)
    rim = max((embedding.traverse_face(*border) for border in embedding.edges), key=len)
    return _extended(flat.copy(), [(OUTSIDE, region) for region in dict.fromkeys([*rim, *land])])


def embedded(flat: Land) -> "nx.PlanarEmbedding[int]":
    """The order of each region's neighbours round it."""
    return cast("nx.PlanarEmbedding[int]", nx.check_planarity(flat)[1])


def _extended(flat: Land, wanted: Sequence[Border]) -> Land:
    """Add borders in bulk, halving any batch that does not fit."""
    batches = [[border for border in wanted if not flat.has_edge(*border)]]
    for _ in range(_WORK // (len(flat) + 10)):
        if not batches:
            break
        batch = batches.pop()
        flat.add_edges_from(batch)
        if not nx.is_planar(flat):
            flat.remove_edges_from(batch)
            if half := len(batch) // 2:
                batches += [batch[half:], batch[:half]]
    return flat
