"""A place among the things that one revision affects."""

import hmac
import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from hashlib import shake_256
from operator import xor
from typing import NamedTuple

from awen_api.storage.log import Position
from awen_api.storage.mentions import Mention
from awen_core.refusals import InvalidInput

_TAG_BYTES = 16
_PADDED_BYTES = 160


class Cursor(NamedTuple):
    """It may name something hidden, so a client gets it only sealed with the service's key."""

    done: Position
    """The last change that has been followed to its end."""
    reached: Mention | None = None
    """How far the next change has been followed."""

    def seal(self, key: str) -> str:
        text = json.dumps(self).encode().ljust(_PADDED_BYTES)
        tag = _tag(key, text)
        return urlsafe_b64encode(tag + _masked(key, tag, text)).decode()

    @staticmethod
    def unseal(sealed: str, key: str) -> "Cursor":
        with suppress(ValueError):
            data = urlsafe_b64decode(sealed)
            tag = data[:_TAG_BYTES]
            text = _masked(key, tag, data[_TAG_BYTES:])
            if hmac.compare_digest(tag, _tag(key, text)):
                done, reached = json.loads(text)
                return Cursor(Position(*done), reached and Mention(*reached))
        raise InvalidInput("`after` is not the cursor of an earlier page. Ask again without it.")


def _tag(key: str, text: bytes) -> bytes:
    return hmac.digest(key.encode(), b"cursor tag" + text, "sha256")[:_TAG_BYTES]


def _masked(key: str, tag: bytes, text: bytes) -> bytes:
    seed = hmac.digest(key.encode(), b"cursor mask" + tag, "sha256")
    return bytes(map(xor, text, shake_256(seed).digest(len(text))))
