"""Which borders and coasts can all be drawn at once on a flat sheet."""

from collections.abc import Sequence
from typing import TypeAlias, cast

import networkx as nx

from awen_api.features.pictures.map.shapes import Border

Graph: TypeAlias = "nx.Graph[int]"

OUTSIDE = -1
_PLANARITY_BUDGET = 30_000  # Regions visited by planarity tests. It bounds any map's time.


def planar_subgraph(graph: Graph, coast: Sequence[int]) -> Graph:
    """As much of a connected graph as is planar, with its coast joined to `OUTSIDE`."""
    planar: Graph = nx.Graph(nx.bfs_tree(graph, min(graph)))
    planar.add_node(OUTSIDE)
    # Borders with a third region in common are the likeliest to be short.
    borders = sorted(graph.edges, key=lambda border: -len({*nx.common_neighbors(graph, *border)}))
    return _add_borders(planar, [*borders, *((OUTSIDE, region) for region in coast)])


def with_open_rim(planar: Graph) -> Graph:
    """The same with more regions joined to `OUTSIDE`, so that none is needlessly enclosed."""
    graph = planar.subgraph(set(planar) - {OUTSIDE})
    embedding = planar_embedding(graph)
    rim = max((embedding.traverse_face(*border) for border in embedding.edges), key=len)
    regions = dict.fromkeys([*rim, *graph])
    return _add_borders(planar.copy(), [(OUTSIDE, region) for region in regions])


def planar_embedding(planar: Graph) -> "nx.PlanarEmbedding[int]":
    """The order of each region's neighbours round it."""
    return cast("nx.PlanarEmbedding[int]", nx.check_planarity(planar)[1])


def _add_borders(planar: Graph, wanted: Sequence[Border]) -> Graph:
    """Add as many as keep it planar: in bulk, halving any batch that does not."""
    batches = [[border for border in wanted if not planar.has_edge(*border)]]
    for _ in range(_PLANARITY_BUDGET // (len(planar) + 10)):
        if not batches:
            break
        batch = batches.pop()
        planar.add_edges_from(batch)
        if not nx.is_planar(planar):
            planar.remove_edges_from(batch)
            if half := len(batch) // 2:
                batches += [batch[half:], batch[:half]]
    return planar
