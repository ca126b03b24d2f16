"""Dividing a grid of cells among regions whose centres are known.

A region's skeleton is its centre and the nearer half of the line to each neighbour. A cell goes to
the region whose skeleton is nearest, except that a strip is left wild between regions that are not
neighbours. A cell beyond the reach of any region is water, if the nearest is coastal.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import compress, product
from typing import cast

import numpy as np
from contourpy import contour_generator

from awen_api.features.pictures.map.borders import Graph
from awen_api.features.pictures.map.centres import Lengths, Points, offsets
from awen_api.features.pictures.map.shapes import Border

REACH = 0.6
_STRIP = 0.1
_MARGIN = 1.6
_CELLS = 250_000
_FINEST = 0.02

Window = tuple[slice, slice]


@dataclass(frozen=True)
class Raster:
    """A grid of cells. A field has a number for each, which is positive within some area."""

    centres: Points
    graph: Graph
    planar: Graph
    coast: Collection[int]
    seed: int

    @cached_property
    def step(self) -> float:
        size = self._corners[1] - self._corners[0]
        return float(max(_FINEST, (size.real * size.imag / _CELLS) ** 0.5))

    @cached_property
    def cells(self) -> Points:
        low, high = self._corners
        x, y = np.arange(low.real, high.real, self.step), np.arange(low.imag, high.imag, self.step)
        return np.asarray(x + 1j * y[:, None])

    def region(self, region: int) -> tuple[Points, Lengths]:
        """The cells round a region, and its field over them."""
        window, distance = self._distances[region]
        owners, nearest = (ranked[:, *window] for ranked in self._nearest)
        margins = nearest - distance - _STRIP * ~np.isin(owners, list(self.graph[region]))
        rivals = np.where(owners == region, np.inf, margins).min(axis=0)
        strip = np.where(owners[0] == region, self._strip_field[window], np.inf)
        return self.cells[window], np.minimum.reduce([rivals, strip, REACH - distance])

    @cached_property
    def water(self) -> Lengths:
        """Its field. With no coast, it lies beyond the wilds to the south."""
        if not self.coast:
            return np.asarray(self._warped.imag - self._corners[1].imag + 0.5)
        coastal = np.isin(np.arange(len(self.centres)), list(self.coast))
        shore, inland = self._distance_to(coastal), self._distance_to(~coastal)
        water = np.minimum(inland - shore, self._nearest[1][0] - REACH)
        for window, distance in compress(self._distances, ~coastal):
            water[window] = np.minimum(water[window], distance - REACH - _STRIP)
        return np.asarray(water)

    @cached_property
    def undrawn_borders(self) -> list[Border]:
        """The neighbours that share no border to speak of."""
        (first, second, _), (near, next_nearest, third) = self._nearest
        edge = (next_nearest - near < 1.5 * self.step) & (near < REACH)
        edge &= (third - near > _STRIP) & (self._strip_field > 0)
        met = set(zip(first[edge].tolist(), second[edge].tolist(), strict=True))
        return [(a, b) for a, b in self.graph.edges if not {(a, b), (b, a)} & met]

    @cached_property
    def landlocked(self) -> list[int]:
        """The coastal regions that the water does not reach."""
        owners, nearest = self._nearest
        shore = (self.water > 0) & (nearest[0] < REACH + 1.5 * self.step)
        shore &= nearest[1] - nearest[0] > _STRIP
        return sorted(set(self.coast) - set(owners[0][shore].tolist()))

    @cached_property
    def _corners(self) -> tuple[complex, complex]:
        x, y = (self.centres if len(self.centres) else np.zeros(1, complex)).view((float, 2)).T
        side = max(0.9, (3.4 - np.ptp(x)) / 2)
        return complex(x.min() - side, y.min() - 0.85), complex(x.max() + side, y.max() + 1.3)

    @cached_property
    def _warped(self) -> Points:
        """The cells after wavy shears, which roughen every outline but keep what touches what."""
        rng, cells = np.random.default_rng(self.seed), self.cells
        for length, turn in product((2.1, 1.1, 0.6, 0.33, 0.19, 0.11), range(3)):
            heading = np.exp(1j * (turn + rng.random()) * np.pi / 3)
            along = ((cells - self._corners[0]) * heading.conj()).real
            wave = along / (length * rng.uniform(0.8, 1.2))
            ripple = np.sin(2 * np.pi * (wave + rng.random()))
            cells = cells + 1j * heading * ripple * 0.024 * length * (length > 3 * self.step)
        return cells

    @cached_property
    def _distances(self) -> list[tuple[Window, Lengths]]:
        return [self._distance(region) for region in range(len(self.centres))]

    def _distance(self, region: int) -> tuple[Window, Lengths]:
        centre = self.centres[region]
        others = [other for other in self.planar[region] if other >= 0]
        tips = (self.centres[[region, *others]] + centre) / 2
        rows, columns = (
            slice(*np.searchsorted(axis, [held.min() - _MARGIN, held.max() + _MARGIN]))
            for axis, held in ((self.cells[:, 0].imag, tips.imag), (self.cells[0].real, tips.real))
        )
        cells = self._warped[rows, columns]
        lines = reduce(np.minimum, (abs(offsets(cells, centre, tip))[..., 0] for tip in tips))
        # A share of the distance from the centre rounds the region.
        return (rows, columns), 0.75 * lines + 0.25 * np.minimum(abs(cells - centre), lines + 0.5)

    @cached_property
    def _nearest(self) -> tuple[np.typing.NDArray[np.intp], Lengths]:
        """For each cell, the three nearest regions and how far off they are."""
        owners = np.full((3, *self.cells.shape), -1)
        nearest = np.full(owners.shape, 9.0)
        for region, (window, distance) in enumerate(self._distances):
            owner = np.full(distance.shape, region)
            for held, least in zip(owners[:, *window], nearest[:, *window], strict=True):
                nearer = distance < least
                held[:], owner = np.where(nearer, owner, held), np.where(nearer, held, owner)
                least[:], distance = np.minimum(distance, least), np.maximum(distance, least)
        return owners, nearest

    @cached_property
    def _strip_field(self) -> Lengths:
        """A field that is negative in the strips between regions that are not neighbours."""
        (owners, *_), (nearest, *_) = self._nearest
        foreign = np.full(self.cells.shape, 9.0)
        for region, (window, distance) in enumerate(self._distances):
            adjoining = np.isin(owners[window], [region, *self.graph[region]])
            foreign[window] = np.minimum(foreign[window], np.where(adjoining, 9, distance))
        return np.asarray(foreign - nearest - _STRIP)

    def _distance_to(self, chosen: np.typing.NDArray[np.bool]) -> Lengths:
        distance = np.full(self.cells.shape, 1e3)
        for centre in self.centres[chosen]:
            np.minimum(distance, abs(self._warped - centre), out=distance)
        return distance


def contours(cells: Points, field: Lengths) -> list[Points]:
    """The lines along which a field is zero."""
    lines = contour_generator(cells.real, cells.imag, field, line_type="Separate").lines(0)
    return [cast(Lengths, line) @ np.array([1, 1j]) for line in lines]


def closed_contours(cells: Points, field: Lengths) -> list[Points]:
    """The same, closed along the rim of the cells."""
    walled = np.pad(field, 1, constant_values=-1e6)
    return contours(np.pad(cells, 1, mode="reflect", reflect_type="odd"), walled)
