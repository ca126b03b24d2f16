"""Giving a new id to everything that an export declares, wherever the export mentions it."""

import re
import secrets
from functools import lru_cache, partial
from hashlib import blake2b

from awen_api.storage.scratch import DiskSet

_LENGTH = 20
_DECLARED = re.compile(rb'"id"\s*:\s*"([0-9a-f]{20})"')
_OVERLAP = 256
_IS_DIGIT = bytes(code in b"0123456789abcdef" for code in range(256))
_ALL_DIGITS = b"\1" * _LENGTH


class NewIds:
    """A new id is a keyed hash of the old one, so no table of them has to be held."""

    def __init__(self, declared: DiskSet) -> None:
        self._declared, self._tail = declared, b""
        self._new_id = lru_cache(4096)(partial(_new_id, declared, secrets.token_bytes()))

    def collect(self, chunk: bytes) -> None:
        """Note the ids that the next chunk of the file declares."""
        self._declared.update(set(_DECLARED.findall(self._tail + chunk)))
        self._tail = chunk[-_OVERLAP:]

    def replace(self, text: bytes) -> bytearray:
        # A regular expression takes ten times as long, and holds the interpreter lock throughout.
        digits, replaced, end = text.translate(_IS_DIGIT), bytearray(text), 0
        while (start := digits.find(_ALL_DIGITS, end)) >= 0:
            end = start + _LENGTH
            replaced[start:end] = self._new_id(text[start:end])
        return replaced


def count_ids(text: bytes) -> int:
    return text.translate(_IS_DIGIT).count(_ALL_DIGITS)


def _new_id(declared: DiskSet, key: bytes, old: bytes) -> bytes:
    if old not in declared:
        return old
    return blake2b(old, key=key, digest_size=_LENGTH // 2).hexdigest().encode()
