"""An invitation's code: making one, reading one as it was typed, and the form that is stored."""

import hmac
from unicodedata import normalize

from awen_core.refusals import InvalidInput

ALPHABET = "0123456789ACDEFGHJKMNPQRTVWXY"
"""Crockford's base 32, less the three letters that handwriting confuses with 8, 5 and 2."""
LENGTH = 10
LINK_MARK = "#invite="

_LOOK_ALIKES = str.maketrans("OILBSZU", "011852V")


def derive_code(issuer: str, salt: str) -> str:
    """The same issuer's secret and salt give the same code, so a retry needs none to be stored."""
    number = int.from_bytes(hmac.digest(issuer.encode(), f"invitation {salt}".encode(), "sha256"))
    base = len(ALPHABET)
    return "".join(ALPHABET[number // base**place % base] for place in range(LENGTH))


def written(code: str) -> str:
    return f"{code[: LENGTH // 2]}-{code[LENGTH // 2 :]}"


def read_code(typed: str) -> str:
    """From a code in any case, with any spaces and punctuation, or from a whole link."""
    last_part = normalize("NFKC", typed).upper().rpartition(LINK_MARK.upper())[2]
    code = "".join(filter(str.isalnum, last_part)).translate(_LOOK_ALIKES)
    if not code.isascii():
        raise InvalidInput("A code has only digits and the letters A to Z.")
    if len(code) != LENGTH:
        raise InvalidInput(f"A code has {LENGTH} letters and digits, and this has {len(code)}.")
    return code


def digest_of(code: str, admin_key: str) -> str:
    """Every code could be tried against a plain hash, so it takes a key that no database holds."""
    return hmac.digest(admin_key.encode(), f"code {code}".encode(), "sha256").hex()
