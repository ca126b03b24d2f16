"""The shape of a map, which follows from its borders and coasts and from nothing else."""

from collections.abc import Iterator

import networkx as nx
import numpy as np

from awen_api.features.pictures.map.borders import Graph, planar_subgraph
from awen_api.features.pictures.map.centres import Lengths, Points, arrangements
from awen_api.features.pictures.map.raster import Raster, closed_contours, contours
from awen_api.features.pictures.map.shapes import Area, Border, Layout

_PIXELS = 300
_SPOTS = 700
_LANDMASS_GAP = 1.7


def lay_out(seed: int, count: int, borders: tuple[Border, ...], coast: tuple[int, ...]) -> Layout:
    """Regions are numbered from 0. The seed shapes only the wandering of their outlines."""
    graph: Graph = nx.empty_graph(count)
    graph.add_edges_from(borders)
    planar: Graph = nx.empty_graph(count)
    parts = [sorted(part) for part in nx.connected_components(graph)]
    arranged = [_arrange(graph, part, coast, seed) for part in parts]
    centres = np.zeros(count, dtype=complex)
    for part, raster, moved in zip(parts, arranged, _packed_in_rows(arranged), strict=True):
        centres[part] = moved
        planar.add_edges_from((part[a], part[b]) for a, b in raster.planar.edges if min(a, b) >= 0)
    raster = Raster(centres, graph, planar, coast, seed)
    size = complex(raster.cells[-1, -1] - raster.cells[0, 0])
    return Layout(
        size=size * _PIXELS,
        water=_area(raster, raster.cells, raster.water, size.real * (0.3 + 0.05j)),
        shore=_path(_in_pixels(raster, contours(raster.cells, raster.water))),
        regions=tuple(_area(raster, *raster.region(n), 0.72 + 0.6j) for n in range(count)),
        undrawn_borders=tuple(raster.undrawn_borders),
        landlocked=tuple(raster.landlocked),
    )


def _arrange(whole: Graph, part: list[int], coastal: tuple[int, ...], seed: int) -> Raster:
    """The first arrangement that shows every border and coast, or else the one that shows most."""
    numbers = {region: number for number, region in enumerate(part)}
    graph: Graph = nx.empty_graph(len(part))
    graph.add_edges_from((numbers[a], numbers[b]) for a, b in whole.edges(part))
    coast = [numbers[region] for region in coastal if region in numbers]
    planar = planar_subgraph(graph, coast)
    tried = []
    for centres in arrangements(planar, coast):
        raster = Raster(centres, graph, planar, coast, seed)
        if len(part) < 3 or not (faults := len(raster.undrawn_borders) + len(raster.landlocked)):
            return raster
        tried.append((faults, centres))
    return Raster(min(tried, key=lambda trial: trial[0])[1], graph, planar, coast, seed)


def _packed_in_rows(landmasses: list[Raster]) -> Iterator[Points]:
    """The centres of landmasses that do not touch, set out in rows."""
    sizes = [
        complex(np.ptp(land.centres.real), np.ptp(land.centres.imag)) + _LANDMASS_GAP * (1 + 1j)
        for land in landmasses
    ]
    width = 1.4 * sum(size.real * size.imag for size in sizes) ** 0.5
    x = y = bottom = 0.0
    for land, size in zip(landmasses, sizes, strict=True):
        if x and x + size.real > width:
            x, y = 0, bottom
        yield land.centres + complex(x - land.centres.real.min(), y - land.centres.imag.min())
        x, bottom = x + size.real, max(bottom, y + size.imag)


def _area(raster: Raster, cells: Points, field: Lengths, box: complex) -> Area:
    lines = _in_pixels(raster, closed_contours(cells, field))
    if not lines:
        return Area("", complex(_in_pixels(raster, [cells])[0].mean()), 0, ())
    edge, inside = np.concatenate(lines), _in_pixels(raster, [cells[field > 0]])[0]
    spots = np.random.default_rng(raster.seed).permutation(inside)[:_SPOTS]
    away = spots[:, None] - edge[:: 1 + len(edge) // 1500]
    fits = 2 * np.maximum(abs(away.real) / box.real, abs(away.imag) / box.imag).min(axis=1)
    middle, room = spots[fits.argmax()], box * min(fits.max() * 0.96, _PIXELS * 1.15)
    off = spots - middle
    clear = (abs(off.real) > room.real / 2 + 6) | (abs(off.imag) > room.imag / 2 + 8)
    scenery = _scattered(spots[clear & (abs(away).min(axis=1) > 16)])
    return Area(_path(lines), complex(middle), complex(room), scenery)


def _scattered(spots: Points) -> tuple[complex, ...]:
    kept: list[complex] = []
    while len(spots) and len(kept) < 24:
        kept.append(complex(spots[0]))
        spots = spots[abs(spots - spots[0]) > 38]
    return tuple(kept)


def _in_pixels(raster: Raster, lines: list[Points]) -> list[Points]:
    return [(line - raster.cells[0, 0]) * _PIXELS for line in lines]


def _path(lines: list[Points]) -> str:
    """Relative steps between whole pixels, which keep the file small."""
    path = []
    for line in lines:
        start, *steps = np.diff(line.round(), prepend=0).tolist()
        moves = " ".join(f"{step.real:.0f},{step.imag:.0f}" for step in steps if step)
        path.append(f"M{start.real:.0f},{start.imag:.0f}l{moves or '0,0'}")
    return "".join(path)
