"""Finding JSON's punctuation without parsing it, so that a value can be measured before it is."""

from typing import IO, NamedTuple

from awen_api.base.budget import checkpoint

CHUNK = 128 * 1024


class Position(NamedTuple):
    """A place in a file, and what the text before it has left open."""

    offset: int
    escape: bytes = b""
    in_string: bool = False
    depth: int = 0


class Outline(NamedTuple):
    """A chunk of a file, and two maps that have a byte for each of its bytes."""

    text: bytes
    depths: bytes
    """For a bracket, comma or colon: the depth of its list or object, modulo 256. Otherwise 0."""
    starts: bytes
    """1 for a comma or an opening bracket, each of which a value follows. Otherwise 0."""
    end: Position


def read_outline(file: IO[bytes], start: Position) -> Outline:
    import numpy as np  # An API process that imports no file is 15 MB smaller without it.

    checkpoint()
    file.seek(start.offset)
    if not (text := file.read(CHUNK)):
        return Outline(b"", b"", b"", start)
    unescaped = (start.escape + text).replace(b"\\\\", b"  ").replace(b'\\"', b"  ")
    codes = np.frombuffer(unescaped, np.uint8, offset=len(start.escape))
    quoted = np.logical_xor.accumulate(codes == ord('"')) ^ start.in_string
    bare = codes * ~quoted
    opens = (bare == ord("[")) | (bare == ord("{"))
    closes = (bare == ord("]")) | (bare == ord("}"))
    starts = opens | (bare == ord(","))
    after = np.cumsum(opens.view(np.uint8) - closes, dtype=np.uint8) + start.depth
    depths = (after + closes) * (starts | closes | (bare == ord(":")))
    escape = b"\\" if unescaped.endswith(b"\\") else b""
    end = Position(start.offset + len(text), escape, bool(quoted[-1]), int(after[-1]))
    return Outline(text, depths.tobytes(), starts.tobytes(), end)
