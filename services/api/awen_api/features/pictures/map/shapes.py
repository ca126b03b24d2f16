"""A map's layout as plain data, which takes no library to read."""

from dataclasses import dataclass

Border = tuple[int, int]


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
class Layout:
    size: complex
    water: Area
    shore: str
    regions: tuple[Area, ...]
    undrawn_borders: tuple[Border, ...]
    landlocked: tuple[int, ...]
