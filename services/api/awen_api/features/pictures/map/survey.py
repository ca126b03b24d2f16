"""The shape of a map, which follows from its borders and coasts and from nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import networkx as nx
import numpy as np

from awen_api.features.pictures.map.borders import Border, Land, flattened
from awen_api.features.pictures.map.centres import Lengths, Points, arrangements
from awen_api.features.pictures.map.ground import Ground, edges, outlines

_PIXELS = 300
_SPOTS = 700
_BETWEEN_LANDS = 1.7


@dataclass(frozen=True)
class Area:
    """A region or the water, in pixels. Points are complex numbers."""

    path: str
    middle: complex
    room: complex
    """The width and height of a box round `middle` that lies wholly inside."""
    scenery: tuple[complex, ...]
    """Spots inside it that are clear of the box."""


@dataclass(frozen=True)
class Survey:
    size: complex
    water: Area
    shore: str
    regions: tuple[Area, ...]
    unmet: tuple[Border, ...]
    landlocked: tuple[int, ...]


@lru_cache(maxsize=32)
def survey(seed: int, count: int, borders: tuple[Border, ...], coast: tuple[int, ...]) -> Survey:
    """Regions are numbered from 0. The seed shapes only the wandering of their outlines."""
    land: Land = nx.empty_graph(count)
    land.add_edges_from(borders)
    flat: Land = nx.empty_graph(count)
    parts = [sorted(part) for part in nx.connected_components(land)]
    settled = [_settled(land, part, coast, seed) for part in parts]
    centres = np.zeros(count, dtype=complex)
    for part, ground, moved in zip(parts, settled, _shelved(settled), strict=True):
        centres[part] = moved
        flat.add_edges_from((part[a], part[b]) for a, b in ground.flat.edges if min(a, b) >= 0)
    ground = Ground(centres, land, flat, coast, seed)
    size = complex(ground.plots[-1, -1] - ground.plots[0, 0])
    return Survey(
        size=size * _PIXELS,
        water=_area(ground, ground.plots, ground.water, size.real * (0.3 + 0.05j)),
        shore=_path(_in_pixels(ground, edges(ground.plots, ground.water))),
        regions=tuple(_area(ground, *ground.region(n), 0.72 + 0.6j) for n in range(count)),
        unmet=tuple(ground.unmet),
        landlocked=tuple(ground.landlocked),
    )


def _settled(whole: Land, part: list[int], coastal: tuple[int, ...], seed: int) -> Ground:
    """The first arrangement of connected regions that is true, or else the truest."""
    numbers = {region: number for number, region in enumerate(part)}
    land: Land = nx.empty_graph(len(part))
    land.add_edges_from((numbers[a], numbers[b]) for a, b in whole.edges(part))
    coast = [numbers[region] for region in coastal if region in numbers]
    flat = flattened(land, coast)
    tried = []
    for centres in arrangements(flat, coast):
        ground = Ground(centres, land, flat, coast, seed)
        if len(part) < 3 or not (faults := len(ground.unmet) + len(ground.landlocked)):
            return ground
        tried.append((faults, centres))
    return Ground(min(tried, key=lambda trial: trial[0])[1], land, flat, coast, seed)


def _shelved(lands: list[Ground]) -> Iterator[Points]:
    """The centres of lands that do not touch, set out in rows."""
    sizes = [
        complex(np.ptp(land.centres.real), np.ptp(land.centres.imag)) + _BETWEEN_LANDS * (1 + 1j)
        for land in lands
    ]
    width = 1.4 * sum(size.real * size.imag for size in sizes) ** 0.5
    x = y = bottom = 0.0
    for land, size in zip(lands, sizes, strict=True):
        if x and x + size.real > width:
            x, y = 0, bottom
        yield land.centres + complex(x - land.centres.real.min(), y - land.centres.imag.min())
        x, bottom = x + size.real, max(bottom, y + size.imag)


def _area(ground: Ground, plots: Points, field: Lengths, box: complex) -> Area:
    lines = _in_pixels(ground, outlines(plots, field))
    if not lines:
        return Area("", complex(_in_pixels(ground, [plots])[0].mean()), 0, ())
    edge, inside = np.concatenate(lines), _in_pixels(ground, [plots[field > 0]])[0]
    spots = np.random.default_rng(ground.seed).permutation(inside)[:_SPOTS]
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


def _in_pixels(ground: Ground, lines: list[Points]) -> list[Points]:
    return [(line - ground.plots[0, 0]) * _PIXELS for line in lines]


def _path(lines: list[Points]) -> str:
    """Relative steps between whole pixels, which keep the file small."""
    path = []
    for line in lines:
        start, *steps = np.diff(line.round(), prepend=0).tolist()
        moves = " ".join(f"{step.real:.0f},{step.imag:.0f}" for step in steps if step)
        path.append(f"M{start.real:.0f},{start.imag:.0f}l{moves or '0,0'}")
    return "".join(path)
