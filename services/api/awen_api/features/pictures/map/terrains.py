"""The colour and scenery of a terrain, whatever words a table has used for it."""

import re
from colorsys import hls_to_rgb
from typing import NamedTuple
from zlib import crc32

from awen_core.names import fold, identity, is_latin


class Terrain(NamedTuple):
    colour: str
    scenery: str | None = None


_NO_TERRAIN = Terrain("#f3ecd8")
_KNOWN = {
    "forest wood woodland jungle taiga grove": Terrain("#a5c48e", "tree"),
    "mountain peak crag cliff alpine": Terrain("#c2b9b0", "peak"),
    "hill highland upland down foothill": Terrain("#cdc68a", "hill"),
    "plain grassland meadow steppe prairie farmland field valley": Terrain("#d5e2a0", "grass"),
    "desert dune sand": Terrain("#f3d795", "dune"),
    "wasteland waste badland volcano volcanic canyon": Terrain("#dfb293", "rocks"),
    "tundra glacier ice snow arctic": Terrain("#e9f1f2", "flake"),
    "swamp marsh fen bog wetland delta river lake": Terrain("#a9c6b2", "reeds"),
    "moor moorland heath": Terrain("#cdb9cc", "grass"),
    "coast coastal shore beach island isle fjord": Terrain("#c4e0c6", "dune"),
    "cavern cave underground": Terrain("#b5b2c4", "rocks"),
    "plateau mesa": Terrain("#e2c69e", "hill"),
    "ruin city town": Terrain("#d3c5b8", "tower"),
}
_BY_WORD = {word: terrain for words, terrain in _KNOWN.items() for word in words.split()}


def terrain_called(name: str | None) -> Terrain:
    """The last word that is known decides. Any other name has a pale colour of its own."""
    if name is None:
        return _NO_TERRAIN
    for word in map(fold, filter(is_latin, reversed(re.findall(r"\w+", identity(name))))):
        for singular in (word, word.removesuffix("s"), word.removesuffix("es")):
            if singular in _BY_WORD:
                return _BY_WORD[singular]
    shade = hls_to_rgb(crc32(identity(name).encode()) % 360 / 360, 0.82, 0.45)
    return Terrain("#" + bytes(round(255 * part) for part in shade).hex())
