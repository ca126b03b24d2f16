"""Secrets and signatures, as the Standard Webhooks specification has them."""

import hmac
from base64 import b64decode, b64encode
from collections.abc import Iterable

_PREFIX = "whsec_"


def derive_secret(token: str, salt: str) -> str:
    """A secret that a retry with the same token can be given again, from the stored salt."""
    return _PREFIX + _mac(token.encode(), f"webhook {salt}".encode())


def signed_headers(id: str, now: float, body: bytes, secrets: Iterable[str]) -> dict[str, str]:
    signed = f"{id}.{int(now)}.".encode() + body
    keys = (b64decode(secret.removeprefix(_PREFIX)) for secret in secrets)
    return {
        "webhook-id": id,
        "webhook-timestamp": str(int(now)),
        "webhook-signature": " ".join(f"v1,{_mac(key, signed)}" for key in keys),
    }


def _mac(key: bytes, message: bytes) -> str:
    return b64encode(hmac.digest(key, message, "sha256")).decode()
