"""A place among the things that one revision affects."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from awen_api.storage.log import Position
from awen_api.storage.mentions import Mention
from awen_core.refusals import InvalidInput

if TYPE_CHECKING:  # cryptography takes 7 MB, and only a very large revision needs a cursor.
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV

_PADDED_BYTES = 160  # So that its length does not tell what kind of thing it names.


class Cursor(NamedTuple):
    """It may name something hidden, so a client gets it only sealed with the service's key."""

    done: Position
    """The last change that has been followed to its end."""
    reached: Mention | None = None
    """How far the next change has been followed."""

    def seal(self, key: str) -> str:
        text = json.dumps(self).encode().ljust(_PADDED_BYTES)
        return urlsafe_b64encode(_cipher(key).encrypt(text, None)).decode()

    @staticmethod
    def unseal(sealed: str, key: str) -> "Cursor":
        from cryptography.exceptions import InvalidTag

        with suppress(ValueError, InvalidTag):
            done, reached = json.loads(_cipher(key).decrypt(urlsafe_b64decode(sealed), None))
            return Cursor(Position(*done), reached and Mention(*reached))
        raise InvalidInput("`after` is not the cursor of an earlier page. Ask again without it.")


def _cipher(key: str) -> "AESSIV":
    """AES-SIV needs no nonce, so the same page always has the same cursor, and the same ETag."""
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV
    from cryptography.hazmat.primitives.hashes import SHA256
    from cryptography.hazmat.primitives.kdf.hkdf import HKDF

    return AESSIV(HKDF(SHA256(), length=64, salt=None, info=b"sync cursor").derive(key.encode()))
