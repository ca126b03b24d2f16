"""Encrypting a webhook's address and secrets, so that a copy of the database holds neither."""

import os
from base64 import b64decode, b64encode
from functools import cache
from hashlib import scrypt
from typing import TYPE_CHECKING

from pydantic import Field

from awen_api.service import Service
from awen_core.values import Value

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

_NONCE_BYTES = 12


class Credentials(Value):
    url: str = Field(repr=False)
    secret: str = Field(repr=False)
    old_secret: str | None = Field(None, repr=False)
    old_secret_until: float = 0

    def secrets_at(self, now: float) -> list[str]:
        old = [self.old_secret] if self.old_secret and now < self.old_secret_until else []
        return [self.secret, *old]


class Key:
    """AES-GCM. What is encrypted for one webhook cannot be decrypted for another."""

    def __init__(self, password: str) -> None:
        # scrypt, so that a stolen database is no quick way to test guesses at the admin key.
        derived = scrypt(password.encode(), salt=b"awen webhooks", n=2**14, r=8, p=1, dklen=40)
        self._key = derived[:32]
        self.id = derived[32:].hex()
        """Stored with each webhook, to tell whether this key opens it."""

    def encrypt(self, webhook: str, credentials: Credentials) -> str:
        nonce, json = os.urandom(_NONCE_BYTES), credentials.model_dump_json().encode()
        return b64encode(nonce + self._cipher().encrypt(nonce, json, webhook.encode())).decode()

    def decrypt(self, webhook: str, encrypted: str) -> Credentials:
        stored = b64decode(encrypted)
        nonce, rest = stored[:_NONCE_BYTES], stored[_NONCE_BYTES:]
        json = self._cipher().decrypt(nonce, rest, webhook.encode())
        return Credentials.model_validate_json(json)

    def _cipher(self) -> "AESGCM":
        # A server with no webhooks is spared the library's memory.
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        return AESGCM(self._key)


_key_from = cache(Key)


def key_of(service: Service) -> Key:
    return _key_from(service.webhooks.key or service.admin_key)
