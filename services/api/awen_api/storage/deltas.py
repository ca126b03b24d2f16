"""How the log and stored replies are compressed. This is a stored format, and migrations use it.

A change is one zstd frame that holds an entity's JSON before and after, so the second costs only
what differs from the first. Its dictionary is an earlier *keyframe* of the same entity: a change
that was compressed by itself. Any version is therefore read from at most two rows.
"""

from collections.abc import Hashable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from cachetools import LRUCache
from zstandard import (
    DICT_TYPE_RAWCONTENT,
    ZstdCompressionDict,
    ZstdCompressionParameters,
    ZstdCompressor,
    ZstdDecompressor,
)

# Typical JSON, which every frame can quote. Stored data depends on it, so it must never change.
_COMMON = (files(__package__) / "dictionary.json").read_bytes().strip()
_LEVEL = 3
_SMALL_BYTES = 8192
_MAX_WINDOW_LOG = 27  # The most that a decompressor accepts by default.
_SEPARATOR = b"\0"  # JSON never holds one.
_EXTRA_ROOM = 2000  # Enough for an exchange to need only one keyframe.
_REMEMBERED_BYTES = 32 * 1024**2
_KEYFRAME_OVERHEAD = 500


def compress(text: bytes, dictionary: bytes = b"") -> bytes:
    """The frame is copied, since zstandard leaves it in a buffer as large as the text."""
    return bytes(memoryview(_compressor(text, dictionary).compress(text)))


def _compressor(text: bytes, dictionary: bytes) -> ZstdCompressor:
    if not dictionary and len(text) <= _SMALL_BYTES:
        return ZstdCompressor(dict_data=_common_dictionary())
    dictionary = _COMMON + dictionary
    window = min((len(text) + len(dictionary)).bit_length(), _MAX_WINDOW_LOG)
    # The level's own window and hash table would lose sight of the start of a large record.
    parameters = ZstdCompressionParameters.from_level(
        _LEVEL,
        source_size=len(text),
        dict_size=len(dictionary),
        window_log=window,
        hash_log=window - 3,
    )
    return ZstdCompressor(dict_data=_raw(dictionary), compression_params=parameters)


def decompress(frame: bytes, dictionary: bytes = b"") -> bytes:
    return ZstdDecompressor(_raw(_COMMON + dictionary)).decompress(frame)


@cache
def _common_dictionary() -> ZstdCompressionDict:
    """Indexing it takes five times as long as compressing a small record."""
    dictionary = _raw(_COMMON)
    dictionary.precompute_compress(_LEVEL)
    return dictionary


def _raw(dictionary: bytes) -> ZstdCompressionDict:
    return ZstdCompressionDict(dictionary, DICT_TYPE_RAWCONTENT)


class Versions(NamedTuple):
    """An entity's JSON on each side of a change. It is empty where the entity does not exist."""

    before: bytes
    after: bytes

    @property
    def latest(self) -> bytes:
        return self.after or self.before


class Keyframe(NamedTuple):
    revision: int
    text: bytes
    room: int
    """How many more bytes of deltas may be stored against it before a new one is cheaper."""


class Encoded(NamedTuple):
    """A change as it is stored. Revisions are relative, so a run of changes can be renumbered."""

    frame: bytes
    distance: int
    """How many revisions back its keyframe is. 0 if it is one."""
    room: int
    size: int
    """The bytes of JSON that reading it yields, with its keyframe's."""


def encode(revision: int, versions: Versions, keyframe: Keyframe | None) -> Encoded:
    text = _SEPARATOR.join(versions)
    if keyframe and len(frame := compress(text, keyframe.text)) <= keyframe.room:
        size = len(text) + len(keyframe.text)
        return Encoded(frame, revision - keyframe.revision, keyframe.room - len(frame), size)
    frame = compress(text)
    return Encoded(frame, 0, len(frame) + _EXTRA_ROOM, len(text))


def decode(frame: bytes, keyframe: bytes | None = None) -> Versions:
    """A change, from its frame and, unless it is one, its keyframe's."""
    dictionary = decode(keyframe).latest if keyframe else b""
    return Versions(*decompress(frame, dictionary).split(_SEPARATOR))


class Encoder:
    """Encodes a stream of changes in bounded memory. An entity that it forgets gets a keyframe."""

    def __init__(self) -> None:
        self._keyframes = LRUCache[Hashable, Keyframe](_REMEMBERED_BYTES, _bytes_held)

    def encode(self, entity: Hashable, revision: int, versions: Versions) -> Encoded:
        keyframe = self._keyframes.pop(entity, None)
        encoded = encode(revision, versions, keyframe)
        text = keyframe.text if keyframe and encoded.distance else versions.latest
        keyframe = Keyframe(revision - encoded.distance, text, encoded.room)
        if _bytes_held(keyframe) <= _REMEMBERED_BYTES:
            self._keyframes[entity] = keyframe
        return encoded


def _bytes_held(keyframe: Keyframe) -> int:
    return len(keyframe.text) + _KEYFRAME_OVERHEAD
