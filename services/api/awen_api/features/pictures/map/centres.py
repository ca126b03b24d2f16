"""Where the middle of each region lies. Neighbours are about one unit apart."""

from collections.abc import Iterator, Sequence

import networkx as nx
import numpy as np
from networkx.algorithms.planar_drawing import triangulate_embedding
from numpy.typing import NDArray

from awen_api.features.pictures.map.borders import OUTSIDE, Graph, planar_embedding, with_open_rim

Points = NDArray[np.complex128]
Lengths = NDArray[np.float64]
Pairs = NDArray[np.intp]

_CLEARANCE = 0.8
_STEPS = 150
_MOST_TO_SPREAD = 40


def arrangements(planar: Graph, coast: Sequence[int]) -> Iterator[Points]:
    """Centres for connected regions numbered from 0: the best-looking first, the safest last."""
    graph = planar.subgraph(set(planar) - {OUTSIDE})
    if len(graph) < 3:
        yield np.arange(len(graph), dtype=complex)
        return
    apart = nx.floyd_warshall_numpy(graph, sorted(graph))
    borders = np.array(graph.edges)
    centres = _classical_scaling(apart)
    for _ in range(_STEPS):
        centres = centres + _stress_step(centres, apart)
    centres = _oriented(_spread_out(centres, apart, borders, _STEPS // 5), coast)
    if np.ptp(centres.real) > 5 * (np.ptp(centres.imag) + 0.5):
        yield _round_a_bay(centres)
    yield centres
    untangled = _tutte_drawing(with_open_rim(planar))
    untangled = _oriented(_spread_out(untangled, apart, borders, _STEPS), coast)
    yield untangled
    if len(graph) <= _MOST_TO_SPREAD:
        yield from (spread * each for spread in (1.5, 2.2) for each in (centres, untangled))


def offsets(points: Points, starts: Points, ends: Points) -> Points:
    """From the nearest part of each segment to each point. The segments are the last axis."""
    along, away = ends - starts, points[..., None] - starts
    share = (away * along.conj()).real / (abs(along) ** 2 + 1e-30)
    return np.asarray(away - share.clip(0, 1) * along)


def _round_a_bay(centres: Points) -> Points:
    """A long thin land, bent round its southern side so that it suits a page."""
    radius = np.ptp(centres.real) / 3.8
    along = centres.real - (centres.real.min() + centres.real.max()) / 2
    inland = np.quantile(centres.imag, 0.8) - centres.imag
    return np.asarray(-1j * (radius + inland) * np.exp(1j * along / radius))


def _classical_scaling(lengths: Lengths) -> Points:
    """Classical scaling, shaken a little to part regions that have the same neighbours."""
    squares = lengths**2 - (lengths**2).mean(axis=0)
    sizes, axes = np.linalg.eigh((squares.mean(axis=1, keepdims=True) - squares) / 2)
    x, y = (axes[:, -2:] * np.sqrt(abs(sizes[-2:]))).T
    return np.asarray(y + 1j * x + 0.05 * np.exp(2.4j * np.arange(len(lengths))))


def _stress_step(centres: Points, lengths: Lengths) -> Points:
    """One step of stress majorisation, towards every pair being its proper length apart."""
    between = centres[:, None] - centres
    weights = np.divide(1, lengths**2, out=np.zeros_like(lengths), where=lengths > 0)
    wanted = between * (lengths / (abs(between) + 1e-12) - 1)
    return np.asarray(0.9 * (weights * wanted).sum(axis=1) / weights.sum(axis=1))


def _tutte_drawing(planar: Graph) -> Points:
    """Tutte's drawing, in which no borders cross: a ring, and the rest each amid its neighbours."""
    mesh, _ = triangulate_embedding(planar_embedding(planar), fully_triangulate=True)
    ring, regions = list(mesh.neighbors_cw_order(OUTSIDE)), range(len(planar) - 1)
    joined = nx.to_numpy_array(mesh, regions)
    balance = np.diag(joined.sum(axis=1)) - joined
    balance[ring] = np.eye(len(regions))[ring]
    pinned = np.zeros(len(regions), dtype=complex)
    pinned[ring] = np.exp(2j * np.pi * np.arange(len(ring)) / len(ring)) * len(regions) ** 0.5
    return np.asarray(np.linalg.solve(balance, pinned), dtype=complex)


def _spread_out(centres: Points, lengths: Lengths, borders: Pairs, steps: int) -> Points:
    """Give regions room, in steps too short for any to cross a line between two others."""
    own = (np.arange(len(centres))[:, None, None] == borders).any(axis=2)
    for step in range(steps):
        away = offsets(centres, *centres[borders.T])
        gaps = np.where(own, np.inf, abs(away) + 1e-12)
        pushes = away / gaps * (_CLEARANCE / gaps - 1).clip(0)
        moves, room = _stress_step(centres, lengths) + 0.4 * pushes.sum(axis=1), gaps.min(axis=1)
        for ends in borders.T:
            np.add.at(moves, ends, -0.2 * pushes.sum(axis=0))
            np.minimum.at(room, ends, gaps.min(axis=0))
        limit = np.minimum(0.4 * room, 0.5 * (1 - step / steps))
        centres = centres + moves * np.minimum(1, limit / (abs(moves) + 1e-12))
    return centres


def _oriented(centres: Points, coast: Sequence[int]) -> Points:
    """Turned to lie along the page with the coast to the south, and spread if it is crowded."""
    centres = centres - centres.mean()
    centres = centres * np.exp(-0.5j * np.angle((centres**2).sum()))
    nearest = np.sort(abs(centres[:, None] - centres), axis=1)[:, 1]
    centres = centres / np.quantile(nearest, 0.2).clip(0.4, 1.2)
    return np.asarray(centres.conj() if centres[list(coast)].imag.sum() < 0 else centres)
